#pragma once
#include "vouch/Frontend/Hardware/Netlist.h"

namespace vouch::hardware {

/// One of BTOR2's operators on one word, or on two words of one width.
struct WordOperator {
  unsigned Arity;
  /// The second operand of a unary operator is null.
  Signal (*Build)(Netlist &, Signal, Signal);
  bool NeedsBits = false;
};

/// Null if no such operator has that name.
const WordOperator *findWordOperator(llvm::StringRef Name);

} // namespace vouch::hardware
