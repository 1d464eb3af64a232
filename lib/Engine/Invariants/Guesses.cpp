#include "Guesses.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include "vouch/Term/Walk.h"

namespace vouch {

/// Templates over two and three variables are tried up to these numbers of variables.
static constexpr size_t MaxPairedVariables = 14, MaxSummedVariables = 5;
static constexpr size_t MaxConditions = 40, MaxImplicationAtoms = 16, MaxImplications = 120;

static bool isAtom(Term T) {
  return T.sort().isBool() && !T.isConstant() && (T.operands().empty() || !T[0].sort().isBool());
}

static bool isWord(Term T) { return T.sort().isBits() && T.width() >= 8 && T.width() <= 64; }

Vocabulary::Vocabulary(const Cfa &Flat) {
  Constants.insert_range(std::initializer_list<int64_t>{0, 1, -1});
  Moduli.insert(2);
  for (const Location &L : Flat.Locations) {
    std::vector<Term> &Here = Atoms.emplace_back();
    for (Term T : topologicalOrder(L.terms())) {
      if (isAtom(T))
        Here.push_back(T);
      for (Term Operand : T.operands()) {
        if (T.op() == Op::Ult || T.op() == Op::ZeroExtend)
          Unsigned.insert(Operand);
        if (Operand.isConstant() && isWord(Operand) && isAtom(T))
          Constants.insert(Operand.bits().getSExtValue());
      }
      if ((T.op() == Op::URem || T.op() == Op::SRem) && T[1].isConstant() && isWord(T))
        Moduli.insert(T[1].bits().getSExtValue());
    }
  }
}

Term Vocabulary::widen(Term Variable, unsigned Width) const {
  return (Unsigned.contains(Variable) ? mkZeroExtend : mkSignExtend)(Variable, Width);
}

bool Observations::isSettled(Term Formula) const {
  return Substitution(Settled)(Formula).isConstant();
}

bool Observations::holdsInSamples(Term Formula) const {
  return llvm::all_of(Samples, [&](const std::vector<Term> &Sample) {
    return Evaluator([&](Term Variable) {
             auto Found = llvm::find(Variables, Variable);
             return Found == Variables.end() ? Term() : Sample[Found - Variables.begin()];
           })(Formula)
        .isTrue();
  });
}

static bool isOver(Term T, const Observations &Seen) {
  return llvm::all_of(freeVariables({T}),
                      [&](Term Variable) { return llvm::is_contained(Seen.Variables, Variable); });
}

static void propose(Term Formula, const Observations &Seen, Guesses &Into) {
  if (!Into.contains(Formula) && Seen.holdsInSamples(Formula) && !Seen.isSettled(Formula))
    Into.insert(Formula);
}

/// The atom, its negation, and for a comparison the weaker forms that hold when a loop has ended.
static llvm::SmallVector<Term, 6> relativesOf(Term Atom) {
  llvm::SmallVector<Term, 6> Found = {Atom, mkNot(Atom)};
  if (Atom.op() == Op::Slt || Atom.op() == Op::Ult || (Atom.op() == Op::Equal && isWord(Atom[0]))) {
    auto AtMost = Atom.op() == Op::Ult ? mkUle : mkSle;
    Found.append({AtMost(Atom[0], Atom[1]), AtMost(Atom[1], Atom[0])});
    if (Atom.op() != Op::Equal)
      Found.push_back(AtMost(Atom[0], mkAdd(Atom[1], mkBits(Atom[1].width(), 1))));
  }
  return Found;
}

/// Visits the program's atoms that can be read at \p At, the nearest first.
static void forEachAtom(const Cfa &Flat, LocationId At, const Observations &Seen,
                        const Vocabulary &Words, llvm::function_ref<void(Term)> Visit) {
  llvm::SetVector<Term> Atoms(llvm::from_range, Words.Atoms[At]);
  // What the next loop tests, in this loop's terms.
  for (const Edge &E : Flat.Locations[At].Edges) {
    Substitution Back;
    for (const Assignment &Update : E.Updates)
      Back.bind(Update.Variable, Update.Value);
    if (E.Target != At)
      for (Term Atom : Words.Atoms[E.Target])
        Atoms.insert(Back(Atom));
  }
  // What was tested on the way here, of the values that this loop's variables were given.
  for (auto [From, L] : llvm::enumerate(Flat.Locations))
    for (const Edge &E : L.Edges) {
      if (E.Target != At || From == At)
        continue;
      TermMap Names;
      for (const Assignment &Update : E.Updates)
        if (!Update.Value.isConstant())
          Names.try_emplace(Update.Value, Update.Variable);
      Substitution Forward(std::move(Names));
      for (Term Atom : Words.Atoms[From])
        Atoms.insert(Forward(Atom));
    }
  for (const std::vector<Term> &Elsewhere : Words.Atoms)
    Atoms.insert_range(llvm::ArrayRef(Elsewhere).take_front(MaxConditions));
  size_t Count = 0;
  for (Term Atom : Atoms)
    if (Count < MaxConditions && isOver(Atom, Seen) && !Seen.isSettled(Atom)) {
      Visit(Atom.op() == Op::Not ? Atom[0] : Atom);
      ++Count;
    }
}

void guessStatedEqualities(const Cfa &Flat, LocationId At, const Observations &Seen,
                           const Vocabulary &Words, Guesses &Into) {
  forEachAtom(Flat, At, Seen, Words, [&](Term Atom) {
    if (Atom.op() == Op::Equal)
      propose(Atom, Seen, Into);
  });
}

void guessConditions(const Cfa &Flat, LocationId At, const Observations &Seen,
                     const Vocabulary &Words, Guesses &Into) {
  for (const CheckCondition &Failure :
       llvm::ArrayRef(Flat.Locations[At].Failures).take_front(MaxConditions))
    if (Term Passes = Substitution(Seen.Settled)(mkNot(Failure.Condition)); isOver(Passes, Seen))
      propose(Passes, Seen, Into);
  forEachAtom(Flat, At, Seen, Words, [&](Term Atom) {
    for (Term Relative : relativesOf(Atom))
      propose(Relative, Seen, Into);
  });
}

static void guessBounds(Term Variable, const Observations &Seen, const Vocabulary &Words,
                        Guesses &Into) {
  // Of the constants that bound the samples, the nearest few.
  constexpr size_t Kept = 3;
  unsigned Width = Variable.width();
  std::vector<int64_t> Constants;
  for (int64_t Constant : Words.Constants.getArrayRef().take_front(40))
    if (llvm::isIntN(Width, Constant))
      Constants.push_back(Constant);
  llvm::sort(Constants);
  for (bool IsUpper : {true, false}) {
    size_t Before = Into.size();
    for (int64_t Constant : Constants)
      if (Term Limit = mkBits(Width, Constant); Into.size() < Before + Kept)
        propose(IsUpper ? mkSle(Variable, Limit) : mkSle(Limit, Variable), Seen, Into);
    std::ranges::reverse(Constants);
  }
  if (Seen.Samples.empty())
    return;
  Term First = Seen.Samples.front()[llvm::find(Seen.Variables, Variable) - Seen.Variables.begin()];
  for (int64_t Modulus : Words.Moduli.getArrayRef().take_front(4)) {
    auto Remainder = Words.Unsigned.contains(Variable) || Modulus == 2 ? mkURem : mkSRem;
    Term Divisor = mkBits(Width, Modulus);
    propose(mkEqual(Remainder(Variable, Divisor), Remainder(First, Divisor)), Seen, Into);
  }
}

void guessTemplates(const Observations &Seen, const Vocabulary &Words, Guesses &Into) {
  llvm::SmallVector<Term> Numbers;
  for (auto [Position, Variable] : llvm::enumerate(Seen.Variables)) {
    if (Variable.sort().isBool())
      for (Term Literal : {Variable, mkNot(Variable)})
        propose(Literal, Seen, Into);
    bool IsCopy = llvm::any_of(Numbers, [&](Term Other) {
      return Other.sort() == Variable.sort() &&
             Seen.Settled.lookup(mkEqual(Other, Variable)) == mkTrue();
    });
    if (isWord(Variable) && !IsCopy && Numbers.size() < MaxPairedVariables)
      Numbers.push_back(Variable);
  }
  for (Term A : Numbers) {
    guessBounds(A, Seen, Words, Into);
    for (Term B : Numbers) {
      if (A == B)
        continue;
      unsigned Width = std::max(A.width(), B.width());
      Term Left = Words.widen(A, Width), Right = Words.widen(B, Width);
      auto Less = Words.Unsigned.contains(A) && Words.Unsigned.contains(B) ? mkUlt : mkSlt;
      size_t Before = Into.size();
      propose(Less(Left, Right), Seen, Into);
      propose(mkNot(Less(Right, Left)), Seen, Into);
      if (Into.size() == Before)
        propose(mkNot(Less(mkAdd(Right, mkBits(Width, 1)), Left)), Seen, Into);
      if (Numbers.size() > MaxSummedVariables || A.id() > B.id() || A.sort() != B.sort())
        continue;
      for (Term C : Numbers)
        if (C != A && C != B && C.sort() == A.sort())
          for (Term Order : {mkSle(mkAdd(A, B), C), mkSle(C, mkAdd(A, B))})
            propose(Order, Seen, Into);
    }
  }
}

void guessImplications(const Observations &Seen, const Vocabulary &Words, Guesses &Into) {
  llvm::SetVector<Term> Conditions;
  for (const std::vector<Term> &Atoms : Words.Atoms)
    for (Term Atom : Atoms)
      if (Conditions.size() < MaxImplicationAtoms && isOver(Atom, Seen))
        Conditions.insert_range(std::array{Atom, mkNot(Atom)});
  for (Term Variable : llvm::ArrayRef(Seen.Variables).take_front(MaxSummedVariables))
    if (isWord(Variable))
      Conditions.insert_range(std::array{mkEqual(Variable, mkZero(Variable.sort())),
                                         mkSlt(mkZero(Variable.sort()), Variable)});

  size_t Limit = Into.size() + MaxImplications;
  for (Term Condition : Conditions) {
    Observations Within = {Seen.Variables};
    for (const std::vector<Term> &Sample : Seen.Samples)
      if (Observations{Seen.Variables, {Sample}}.holdsInSamples(Condition))
        Within.Samples.push_back(Sample);
    if (Within.Samples.empty() || Within.Samples.size() == Seen.Samples.size())
      continue;
    Guesses Found;
    guessEqualities(Within, Words, 1, Found);
    for (Term Other : Conditions)
      if (Other != Condition)
        propose(Other, Within, Found);
    for (Term Conclusion : Found)
      if (Into.size() < Limit && !Seen.holdsInSamples(Conclusion))
        propose(mkImplies(Condition, Conclusion), Seen, Into);
  }
}

} // namespace vouch
