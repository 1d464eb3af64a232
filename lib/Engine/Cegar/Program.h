#pragma once
#include "vouch/Model/Relevance.h"
#include "vouch/Term/Walk.h"

namespace vouch::cegar {

/// The target of the way by which a step fails.
inline constexpr LocationId ErrorLocation = ~LocationId(0) - 1;

/// One way for a step to end: along an edge, or by failing any check.
struct Way {
  LocationId Target;
  Term Condition;
  /// Of the variables that are live at the target.
  TermMap Updates;

  bool fails() const { return Target == ErrorLocation; }
  Term valueAfter(Term Variable) const { return Updates.lookup_or(Variable, Variable); }
};

/// The parts of \p Formula below its Boolean operators.
std::vector<Term> atomsOf(Term Formula);

/// A flat CFA in the form that abstraction works on. Its entry reads no variable.
class Program {
public:
  explicit Program(const Cfa &Flat);

  const Cfa &cfa() const { return Flat; }
  size_t size() const { return Ways.size(); }
  /// The one that fails, if there is one, comes first.
  llvm::ArrayRef<Way> ways(LocationId At) const { return Ways[At]; }
  llvm::ArrayRef<Term> variables() const { return Flat.main().Locals; }
  llvm::ArrayRef<Term> liveAt(LocationId At) const {
    return At == ErrorLocation ? llvm::ArrayRef<Term>() : llvm::ArrayRef(Live[At]);
  }
  /// Whether all variables of \p T are the program's, and live at \p At.
  bool isLive(LocationId At, Term T) const;
  /// The small atoms of \p Formula that speak only of the state at \p At.
  std::vector<Term> stateAtoms(LocationId At, Term Formula) const;
  /// Whether \p Variable only ever holds a truth value or one of the program's constants.
  bool isControl(Term Variable) const { return !Data.contains(Variable); }

private:
  const Cfa &Flat;
  Relevance Needed;
  std::vector<std::vector<Term>> Live;
  std::vector<std::vector<Way>> Ways;
  llvm::DenseSet<Term> Data;
};

} // namespace vouch::cegar
