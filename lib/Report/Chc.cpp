#include "vouch/Report/Report.h"

namespace vouch {

void printChc(llvm::raw_ostream &Out, const Findings &Found) {
  if (Found.Result == Outcome::Safe)
    Out << "sat\n" << Found.Proof.Model;
  else if (Found.Result == Outcome::Unsafe)
    Out << "unsat\n";
  else
    Out << "unknown\n; " << printable(Found.Reason) << '\n';
}

} // namespace vouch
