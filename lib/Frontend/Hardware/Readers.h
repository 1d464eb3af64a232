#pragma once
#include "vouch/Frontend/Hardware/Netlist.h"
#include "vouch/Frontend/Subject.h"

namespace vouch::hardware {

/// Reads AIGER 1.9, in text or binary. If the file has no bad state and no justice property, its
/// outputs are the bad states, provided that \p OutputsMayBeBad.
llvm::Expected<Netlist> readAiger(const std::string &Path, llvm::StringRef Contents,
                                  bool OutputsMayBeBad, bool MarksElements = false);

llvm::Expected<Netlist> readBtor2(const std::string &Path, llvm::StringRef Contents,
                                  bool MarksElements = false);

/// Reads all the files of \p Options as one design, and applies the options that concern Verilog.
llvm::Expected<Netlist> readVerilog(const SubjectOptions &Options, std::vector<Note> &Warnings);

/// A safety or justice property of an AIGER or BTOR2 file, which is the \p Index-th of its kind.
inline Property numberedProperty(CheckKind Kind, size_t Index, llvm::StringRef Symbol,
                                 SourcePosition Position, std::vector<Signal> Conditions) {
  bool IsJustice = Kind == CheckKind::Liveness;
  std::string Number = (IsJustice ? "j" : "b") + std::to_string(Index);
  std::string Name = Symbol.empty() ? Number : Symbol.str();
  std::string Message =
      IsJustice ? "justice property " + Name + " fails" : "bad state " + Name + " is reached";
  return {Kind, Name, Message, std::move(Position), std::move(Conditions), Number};
}

} // namespace vouch::hardware
