#pragma once
#include "vouch/Term/Linear.h"
#include <llvm/ADT/EquivalenceClasses.h>

namespace vouch {

/// Reads bit-vector terms as linear integer ones, with wrap-around spelled out. What is not linear,
/// such as a product of variables, a float or an array's element, becomes a new variable. So a
/// formula that has a solution still has one when read, and the converse holds if `isExact`.
class IntegerReading {
public:
  /// Looks at how \p Roots use their variables, to choose for each between a signed and an unsigned
  /// number. The two terms of each pair in \p Alike are read the same way.
  IntegerReading(llvm::ArrayRef<Term> Roots, llvm::ArrayRef<std::pair<Term, Term>> Alike = {});

  /// Whether \p Roots have words and no numbers, with which the readings could get mixed.
  static bool suits(llvm::ArrayRef<Term> Roots);

  /// The reading of a formula, a number or a variable. Null for an array.
  Term read(Term T) { return readAs(T, T); }
  /// The reading of \p Value when it is assigned to \p Variable.
  Term readAs(Term Value, Term Variable);
  /// The reading of \p Formula, and the bounds of its variables.
  Term readWithBounds(Term Formula);
  /// The bounds of \p Number, a variable in a reading.
  Term boundsOf(Term Number) const;
  /// The word that \p Number, a variable in a reading, stands for. Null if it stands for itself.
  Term originOf(Term Number) const { return Origins.lookup(Number); }
  /// The constant of sort \p Type whose reading is the constant \p Value.
  static Term valueOfSort(Term Value, Sort Type);
  bool isExact() const { return IsExact; }

  /// A formula over the original variables that is equivalent to \p Formula, which is over their
  /// readings and has no `Ite` of numbers.
  Term writeBack(Term Formula);

private:
  /// A number that is congruent to a word modulo 2^width, with bounds on it.
  struct Number {
    Term Value;
    Rational Min, Max;
  };

  bool isSigned(Term Word) const;
  void visit(Term Root);
  Number wrapped(Term Word, bool IsSigned) const;
  Number unknown(Term Word);
  Number readWord(Term Word);
  Number readDivision(Term Word);
  Term readTest(Term Test) const;
  Term readOther(Term T);
  Rational magnitudeOf(Term T) const;
  Term asWord(Term T, unsigned Width) const;

  llvm::EquivalenceClasses<uint32_t> Classes;
  /// By leader of a class: signed uses less unsigned ones.
  llvm::DenseMap<uint32_t, int> Votes;
  llvm::DenseMap<Term, Number> Readings;
  /// From the variable that stands for a word to the word.
  TermMap Origins;
  TermMap Written;
  bool IsExact = true;
};

} // namespace vouch
