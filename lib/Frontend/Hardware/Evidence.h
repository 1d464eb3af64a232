// From the engines' traces and certificates to what a circuit's user sees.
#pragma once
#include "vouch/Frontend/Hardware/Simulator.h"
#include "vouch/Model/Findings.h"
#include "vouch/Model/Verdict.h"

namespace vouch::hardware {

/// Reads the choices out of a trace of \p Automaton, which was built from the lowered \p Circuit.
llvm::Expected<Stimulus> stimulusOf(const Netlist &Circuit, const Cfa &Automaton,
                                    const Trace &Steps);

/// The nodes that bear on whether an execution fails \p Failed.
llvm::BitVector coneOf(const Netlist &Circuit, const Property &Failed);

/// Repeats the loop of a lasso until every register among the nodes \p Watched comes back to an
/// earlier value. Registers that the engine never saw may need several turns for that.
llvm::Error closeLoop(const Netlist &Circuit, const llvm::BitVector &Watched, Stimulus &Run);

/// Succeeds if \p Run keeps the constraints and fails \p Failed. A lasso must have been closed.
llvm::Error replay(const Netlist &Circuit, const Property &Failed, const Stimulus &Run);

/// Fills in the table of the signals that bear on \p Failed.
void tabulate(const Netlist &Circuit, const Property &Failed, const Stimulus &Run, Violation &Into);

/// The waveform of every wire, as an IEEE 1364 value change dump.
std::string writeVcd(const Netlist &Circuit, const Stimulus &Run);

std::string writeAigerWitness(const Netlist &Circuit, const Property &Failed, const Stimulus &Run);
std::string writeBtor2Witness(const Netlist &Circuit, const Property &Failed, const Stimulus &Run);

/// An AIGER witness circuit for the safety properties of \p Circuit, which came from AIGER. The
/// invariant's variables are registers and inputs, which \p Variables finds by name.
llvm::Expected<std::string>
writeWitnessCircuit(const Netlist &Circuit, const Certificate &Proof,
                    const llvm::DenseMap<llvm::StringRef, Signal> &Variables, bool IsBinary);

/// All the bits of \p Word, highest first.
inline std::string binaryDigits(const llvm::APInt &Word) {
  std::string Digits;
  for (unsigned Index = Word.getBitWidth(); Index-- > 0;)
    Digits += Word[Index] ? '1' : '0';
  return Digits;
}

} // namespace vouch::hardware
