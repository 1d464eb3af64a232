// Formulas that the command line gives over a circuit's wires.
#pragma once
#include "vouch/Frontend/Hardware/Netlist.h"

namespace vouch::hardware {

/// Adds the property that \p Text holds from the one cycle in which \p Start is true.
llvm::Error addLtlProperty(Netlist &Circuit, llvm::StringRef Text, Signal Start);

/// Constrains the condition \p Text to be true in the first cycle, and false in every other.
llvm::Error constrainReset(Netlist &Circuit, llvm::StringRef Text);

} // namespace vouch::hardware
