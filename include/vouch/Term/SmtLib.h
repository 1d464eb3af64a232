// Terms as SMT-LIB text.
#pragma once
#include "vouch/Term/Term.h"
#include <llvm/ADT/StringSet.h>
#include <string>

namespace vouch {

/// Prints a script that asks whether \p Assertions can hold together. Floats and overflow tests are
/// spelled out in bit-vector operators. `Splice` and `Lambda` need a solver that reads `lambda`.
void printSmtLibScript(llvm::raw_ostream &Out, llvm::ArrayRef<Term> Assertions);

/// \p Name as an SMT-LIB symbol: in bars if it needs them, and without what bars cannot hold.
std::string smtLibSymbol(llvm::StringRef Name);

/// Prints terms in standard operators, and gives distinct variables distinct symbols.
class SmtLibPrinter {
public:
  /// Without \p UsesNames, symbols are a letter and a number, which every solver prints back alike.
  explicit SmtLibPrinter(bool UsesNames = true) : UsesNames(UsesNames) {}

  /// Keeps \p Name from being given to a variable.
  void reserve(llvm::StringRef Name) { Taken.insert(Name); }
  /// The symbol of \p Variable, which follows its name as far as it can.
  std::string symbol(Term Variable);
  /// Prints \p T, naming its shared parts with `let`.
  void print(llvm::raw_ostream &Out, Term T);

private:
  bool UsesNames;
  llvm::DenseMap<Term, std::string> Symbols;
  llvm::StringSet<> Taken;
};

} // namespace vouch
