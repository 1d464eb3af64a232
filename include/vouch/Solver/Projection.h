// Reasoning from one model: implicants, projection, and separation by Farkas's lemma.
#pragma once
#include "vouch/Term/Linear.h"
#include <llvm/ADT/SetVector.h>

namespace vouch {

/// Gives the value of any term, as `Solver::value` does.
using Valuation = llvm::function_ref<Term(Term)>;

/// A sum of Ints or Reals compared with zero.
struct LinearConstraint {
  enum class Relation : uint8_t { AtMost, Below, Equal };
  LinearSum Sum;
  /// Never `Below` for Ints.
  Relation Kind = Relation::AtMost;
  Sort Type;

  /// Nothing for other literals, such as disequalities.
  static std::optional<LinearConstraint> of(Term Literal);
  Term toTerm() const;
};

/// Whether \p Atom is an integer quotient or remainder by a positive constant.
inline bool dividesByConstant(Term Atom) {
  return (Atom.op() == Op::Div || Atom.op() == Op::Mod) && Atom.sort() == Sort::integer() &&
         Atom[1].isConstant() && numberOf(Atom[1]) > 0;
}

/// Literals that hold in a model and imply given formulas. They have no `Ite`, no read of a write,
/// and no disequality of numbers.
class Implicant {
public:
  explicit Implicant(Valuation ValueOf) : ValueOf(ValueOf) {}

  /// Makes the literals imply that \p Formula has its value in the model.
  void justify(Term Formula);
  /// Makes the literals imply that \p T equals the result, which is in their form.
  Term resolve(Term T);
  llvm::ArrayRef<Term> literals() const { return Literals.getArrayRef(); }

private:
  void drain();
  void justifyAtom(Term Atom, bool Holds);
  Term resolveParts(Term Root);
  Term forward(Term T);

  Valuation ValueOf;
  llvm::SmallVector<Term, 32> Pending;
  llvm::DenseSet<Term> Justified;
  TermMap Resolved;
  llvm::SetVector<Term> Literals;
};

/// Model-based projection. The model satisfies \p Formulas. The result is literals over the kept
/// variables that hold in it, and every solution of which extends to a solution of \p Formulas.
/// Equations between numbers come as two inequalities, of which a caller may need only one.
std::vector<Term> project(llvm::ArrayRef<Term> Formulas, llvm::function_ref<bool(Term)> IsKept,
                          Valuation ValueOf);

/// The model satisfies \p Formulas, and those contradict the images of the literals \p Cube under
/// the substitution \p Image. Gives a literal that \p Cube implies and whose image is false in the
/// model. Where it can, that is a sum of the inequalities that rules out a whole implicant.
Term separate(llvm::ArrayRef<Term> Formulas, llvm::ArrayRef<Term> Cube,
              llvm::function_ref<Term(Term)> Image, Valuation ValueOf);

} // namespace vouch
