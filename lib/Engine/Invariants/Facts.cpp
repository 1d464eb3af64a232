#include "Facts.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

namespace vouch {

using Wide = __int128;

static Wide lowest(const Bounds &B, bool IsSigned) {
  return IsSigned ? Wide(B.Interval.SignedMin) : Wide(B.Interval.UnsignedMin);
}
static Wide highest(const Bounds &B, bool IsSigned) {
  return IsSigned ? Wide(B.Interval.SignedMax) : Wide(B.Interval.UnsignedMax);
}

/// The words whose value under one reading lies from \p Min to \p Max.
static Bounds between(Wide Min, Wide Max, bool IsSigned, unsigned Width) {
  Bounds All = Bounds::any(Width), Result = All;
  Min = std::max(Min, lowest(All, IsSigned));
  Max = std::min(Max, highest(All, IsSigned));
  if (Min > Max)
    return {{1, 0, 1, 0}};
  if (IsSigned)
    std::tie(Result.Interval.SignedMin, Result.Interval.SignedMax) =
        std::pair<int64_t, int64_t>(Min, Max);
  else
    std::tie(Result.Interval.UnsignedMin, Result.Interval.UnsignedMax) =
        std::pair<uint64_t, uint64_t>(Min, Max);
  return Result.meet(All, Width);
}

Bounds Bounds::join(const Bounds &Other) const {
  const Range &A = Interval, &B = Other.Interval;
  auto Agreed =
      std::min<unsigned>({KnownBits, Other.KnownBits,
                          static_cast<unsigned>(std::countr_zero(Residue ^ Other.Residue))});
  return {{std::min(A.UnsignedMin, B.UnsignedMin), std::max(A.UnsignedMax, B.UnsignedMax),
           std::min(A.SignedMin, B.SignedMin), std::max(A.SignedMax, B.SignedMax)},
          Agreed,
          Residue & llvm::maskTrailingOnes<uint64_t>(Agreed)};
}

Bounds Bounds::meet(const Bounds &Other, unsigned Width) const {
  Bounds Both = KnownBits >= Other.KnownBits ? *this : Other;
  Range &R = Both.Interval;
  auto Narrow = [&](const Range &By) {
    R = {std::max(R.UnsignedMin, By.UnsignedMin), std::min(R.UnsignedMax, By.UnsignedMax),
         std::max(R.SignedMin, By.SignedMin), std::min(R.SignedMax, By.SignedMax)};
  };
  Narrow(Interval);
  Narrow(Other.Interval);
  // An interval within one half of the words reads the same way under both.
  uint64_t Mask = llvm::maxUIntN(Width);
  if (!Both.isEmpty() && (R.SignedMin < 0) == (R.SignedMax < 0))
    Narrow({R.SignedMin & Mask, R.SignedMax & Mask, R.SignedMin, R.SignedMax});
  if (!Both.isEmpty() && R.UnsignedMin >> (Width - 1) == R.UnsignedMax >> (Width - 1))
    Narrow({R.UnsignedMin, R.UnsignedMax, llvm::SignExtend64(R.UnsignedMin, Width),
            llvm::SignExtend64(R.UnsignedMax, Width)});
  return Both.isConstant() && !Both.isEmpty() ? exactly(llvm::APInt(Width, R.UnsignedMin)) : Both;
}

Term Bounds::describe(Term T) const {
  if (T.sort().isBool())
    return !isConstant() ? mkTrue() : Interval.UnsignedMin ? T : mkNot(T);
  unsigned Width = T.width();
  if (isConstant())
    return mkEqual(T, mkBits(Width, Interval.UnsignedMin));
  Term Holds =
      KnownBits ? mkEqual(mkExtract(T, 0, KnownBits), mkBits(KnownBits, Residue)) : mkTrue();
  Bounds BySign = between(Interval.SignedMin, Interval.SignedMax, true, Width);
  Holds = mkAnd({Holds, mkSle(mkBits(Width, Interval.SignedMin), T),
                 mkSle(T, mkBits(Width, Interval.SignedMax))});
  if (BySign.Interval.UnsignedMin < Interval.UnsignedMin)
    Holds = mkAnd(Holds, mkUle(mkBits(Width, Interval.UnsignedMin), T));
  if (BySign.Interval.UnsignedMax > Interval.UnsignedMax)
    Holds = mkAnd(Holds, mkUle(T, mkBits(Width, Interval.UnsignedMax)));
  return Holds;
}

Term Difference::atMost(int Limit) const {
  auto Less = IsSigned ? mkSlt : mkUlt;
  if (Limit < 0)
    return Less(Left, Right);
  Term AtMost = mkNot(Less(Right, Left));
  return Limit == 0 ? AtMost : mkOr(AtMost, mkEqual(Left, mkAdd(Right, mkBits(Left.width(), 1))));
}

void Facts::restrict(Term T, const Bounds &To) {
  unsigned Width = Bounds::widthOf(T);
  Bounds Old = boundsOf(T), New = Old.meet(To, Width);
  Contradictory |= New.isEmpty();
  if (New.isEmpty() || New == Old)
    return;
  Given[T] = Derived[T] = New;
  if (T.op() == Op::ZeroExtend || T.op() == Op::SignExtend) {
    bool IsSigned = T.op() == Op::SignExtend;
    restrict(T[0], between(lowest(New, IsSigned), highest(New, IsSigned), IsSigned, T[0].width()));
  } else if (T.op() == Op::Extract && T.parameter() == 0 && Bounds::covers(T[0].sort())) {
    restrict(T[0], {Range::full(T[0].width()), New.KnownBits, New.Residue});
  } else if (T.op() == Op::Add && T[1].isConstant() && !T[0].operands().size()) {
    for (bool IsSigned : {true, false}) {
      Wide Step = T[1].bits().getSExtValue(), Min = lowest(New, IsSigned) - Step,
           Max = highest(New, IsSigned) - Step;
      Bounds All = Bounds::any(Width);
      if (addsExactly(T, IsSigned) ||
          (Min >= lowest(All, IsSigned) && Max <= highest(All, IsSigned)))
        restrict(T[0], between(Min, Max, IsSigned, Width));
    }
  }
}

void Facts::restrict(Difference Of, Wide Limit) {
  auto [Known, IsNew] = Limits.try_emplace(Of.key(), Limit);
  Known->second = std::min(Known->second, Limit);
  unsigned Width = Of.Left.width();
  constexpr Wide Far = Wide(1) << 80;
  restrict(Of.Left,
           between(-Far, highest(boundsOf(Of.Right), Of.IsSigned) + Limit, Of.IsSigned, Width));
  restrict(Of.Right,
           between(lowest(boundsOf(Of.Left), Of.IsSigned) - Limit, Far, Of.IsSigned, Width));
}

void Facts::assumeLess(Term A, Term B, bool IsSigned, bool IsStrict) {
  restrict({A, B, IsSigned}, IsStrict ? -1 : 0);
}

void Facts::assume(Term Root, bool RootTruth) {
  llvm::SmallVector<std::pair<Term, bool>, 8> Work = {{Root, RootTruth}};
  auto Follows = [&](Term Condition, Term Consequence) {
    Consequences[Condition].push_back(Consequence);
  };
  // A branch's condition can be as large as the block, and only its nearest parts are read.
  for (unsigned Budget = Outer ? 24 : UINT_MAX; !Work.empty() && !Contradictory && Budget;
       --Budget) {
    auto [T, Truth] = Work.pop_back_val();
    if (T.op() == Op::Not) {
      Work.emplace_back(T[0], !Truth);
      continue;
    }
    if (auto Known = Given.find(T); Known != Given.end() && Known->second == Bounds::of(Truth))
      continue;
    restrict(T, Bounds::of(Truth));
    Given[T] = Bounds::of(Truth);
    for (const Facts *Level = this; Level; Level = Level->Outer)
      if (auto Found = Level->Consequences.find(Truth ? T : mkNot(T));
          Found != Level->Consequences.end())
        for (Term Consequence : Found->second)
          Work.emplace_back(Consequence, true);

    if (T.op() == Op::And && Truth) {
      Work.append({{T[1], true}, {T[0], true}});
    } else if (T.op() == Op::And) {
      for (unsigned Side : {0, 1}) {
        if (boundsOf(T[Side]) == Bounds::of(true))
          Work.emplace_back(T[1 - Side], false);
        Follows(T[Side], mkNot(T[1 - Side]));
      }
    } else if (T.op() == Op::Ite) {
      if (Bounds Condition = boundsOf(T[0]); Condition.isConstant())
        Work.emplace_back(T[Condition == Bounds::of(true) ? 1 : 2], Truth);
      Follows(T[0], Truth ? T[1] : mkNot(T[1]));
      Follows(mkNot(T[0]), Truth ? T[2] : mkNot(T[2]));
    } else if (T.operands().size() != 2 || !T[0].sort().isBits() || T[0].width() > 64) {
      continue;
    } else if (T.op() == Op::Slt || T.op() == Op::Ult) {
      assumeLess(T[!Truth], T[Truth], T.op() == Op::Slt, Truth);
    } else if (T.op() == Op::Equal && Truth) {
      restrict(T[0], boundsOf(T[1]));
      restrict(T[1], boundsOf(T[0]));
      for (unsigned Side : {0, 1})
        for (bool IsSigned : {true, false})
          if (!T[1].isConstant())
            assumeLess(T[Side], T[1 - Side], IsSigned, false);
    } else if (T.op() == Op::Equal) {
      for (unsigned Side : {0, 1})
        for (bool IsSigned : {true, false})
          if (limitOf({T[Side], T[1 - Side], IsSigned}, 0) == 0)
            assumeLess(T[Side], T[1 - Side], IsSigned, true);
    }
  }
}

Facts Facts::under(Term Condition, bool Truth) {
  Facts Branch;
  Branch.Outer = this;
  Branch.Nesting = Nesting + 1;
  Branch.assume(Condition, Truth);
  Branch.refresh();
  return Branch;
}

bool Facts::isKnownFalse(Term Test) const {
  auto Known = Given.find(Test);
  return Test.isFalse() || (Known != Given.end() ? Known->second == Bounds::of(false)
                                                 : Outer && Outer->isKnownFalse(Test));
}

/// Whether the sum of a term and a constant, read as signed, does not wrap.
bool Facts::addsExactly(Term Sum, bool IsSigned) {
  Bounds Base = boundsOf(Sum[0]), All = Bounds::any(Sum.width());
  Wide Step = Sum[1].bits().getSExtValue();
  if (lowest(Base, IsSigned) + Step >= lowest(All, IsSigned) &&
      highest(Base, IsSigned) + Step <= highest(All, IsSigned))
    return true;
  return IsSigned && isKnownFalse(mkSAddOverflows(Sum[0], Sum[1]));
}

Wide Facts::limitOf(Difference Of, unsigned Depth) {
  auto [A, B, IsSigned] = Of;
  if (A == B)
    return 0;
  ++root().Work;
  Wide Limit = highest(boundsOf(A), IsSigned) - lowest(boundsOf(B), IsSigned);
  for (const Facts *Level = this; Level; Level = Level->Outer)
    if (auto Known = Level->Limits.find(Of.key()); Known != Level->Limits.end())
      Limit = std::min(Limit, Known->second);
  if (Depth == 0 || A.isConstant() || B.isConstant())
    return Limit;
  if (A.op() == B.op() && A.op() == (IsSigned ? Op::SignExtend : Op::ZeroExtend) &&
      A[0].sort() == B[0].sort())
    return std::min(Limit, limitOf({A[0], B[0], IsSigned}, Depth));
  for (bool IsLeft : {true, false}) {
    Term T = IsLeft ? A : B;
    auto With = [&](Term Part) {
      return IsLeft ? Difference{Part, B, IsSigned} : Difference{A, Part, IsSigned};
    };
    if (T.op() == Op::Add && T[1].isConstant() && addsExactly(T, IsSigned))
      return std::min(Limit, limitOf(With(T[0]), Depth - 1) +
                                 (IsLeft ? 1 : -1) * Wide(T[1].bits().getSExtValue()));
    if (T.op() != Op::Ite || Nesting >= MaxNesting)
      continue;
    Wide Worst = -(Wide(1) << 80);
    for (bool Truth : {true, false})
      if (Facts Branch = under(T[0], Truth); !Branch.isContradictory())
        Worst = std::max(Worst, Branch.limitOf(With(T[Truth ? 1 : 2]), Depth - 1));
    return std::min(Limit, Worst);
  }
  return Limit;
}

Bounds Facts::boundsOf(Term T) {
  if (Outer)
    return lookup(T, MaxDepth);
  walk(
      T,
      [&](Term Node) {
        return Node.isConstant() || !Bounds::covers(Node.sort()) || Derived.contains(Node);
      },
      [&](Term Node) { lookup(Node, MaxDepth); });
  return lookup(T, MaxDepth);
}

Bounds Facts::lookup(Term T, unsigned Depth) {
  if (T.isConstant())
    return T.sort().isBool() ? Bounds::of(T.isTrue()) : Bounds::exactly(T.bits());
  if (auto Known = Derived.find(T); Known != Derived.end())
    return Known->second;
  unsigned Width = Bounds::widthOf(T);
  Bounds Result = Outer ? Outer->boundsOf(T) : Bounds::any(Width);
  if (auto Known = Given.find(T); Known != Given.end())
    Result = Result.meet(Known->second, Width);
  if (Depth > 0 && !Result.isConstant() && !T.isVariable() && !Result.isEmpty()) {
    // Reading the term may come back to it, by way of an assumption about it.
    Derived[T] = Result;
    ++root().Work;
    Result = Result.meet(compute(T, Depth - 1), Width);
  }
  if (Result.isEmpty()) {
    Contradictory = true;
    Result = Bounds::any(Width);
  }
  return Derived[T] = Result;
}

Bounds Facts::computeIte(Term T, unsigned Depth) {
  if (Bounds Condition = lookup(T[0], Depth); Condition.isConstant())
    return lookup(T[Condition == Bounds::of(true) ? 1 : 2], Depth);
  std::optional<Bounds> Result;
  for (bool Truth : {true, false}) {
    Term Side = T[Truth ? 1 : 2];
    Bounds Value = lookup(Side, Depth);
    if (!Value.isConstant() && Nesting < 2) {
      Facts Branch = under(T[0], Truth);
      Value = Branch.boundsOf(Side);
      if (Branch.isContradictory())
        continue;
    }
    Result = Result ? Result->join(Value) : Value;
  }
  return Result.value_or(Bounds::any(Bounds::widthOf(T)));
}

std::optional<bool> Facts::decide(Term Test, unsigned Depth) {
  if (Test.op() == Op::Not || Test.op() == Op::And) {
    bool AllTrue = true;
    for (Term Operand : Test.operands()) {
      Bounds Value = lookup(Operand, Depth);
      if (Value == Bounds::of(false))
        return Test.op() == Op::Not;
      AllTrue &= Value.isConstant();
    }
    return AllTrue ? std::optional(Test.op() == Op::And) : std::nullopt;
  }
  if (Test.operands().size() != 2 || !Test[0].sort().isBits() || Test[0].width() > 64)
    return std::nullopt;
  if (std::optional<bool> Answer =
          decideByRange(Test, [&](Term Operand) { return lookup(Operand, Depth).Interval; }))
    return Answer;
  if (Test.op() == Op::Equal) {
    Bounds A = lookup(Test[0], Depth), B = lookup(Test[1], Depth);
    if (A.join(B).KnownBits < std::min(A.KnownBits, B.KnownBits))
      return false;
  } else if (Test.op() == Op::Slt || Test.op() == Op::Ult) {
    bool IsSigned = Test.op() == Op::Slt;
    if (limitOf({Test[0], Test[1], IsSigned}, 1) < 0)
      return true;
    if (limitOf({Test[1], Test[0], IsSigned}, 1) <= 0)
      return false;
  }
  return std::nullopt;
}

Bounds Facts::compute(Term T, unsigned Depth) {
  if (T.op() == Op::Ite)
    return computeIte(T, Depth);
  if (T.sort().isBool()) {
    std::optional<bool> Answer = decide(T, Depth);
    return Answer ? Bounds::of(*Answer) : Bounds::any(1);
  }
  unsigned Width = T.width();
  if (!llvm::all_of(T.operands(), [](Term Operand) { return Bounds::covers(Operand.sort()); }))
    return {rangeOf(T)};
  llvm::SmallVector<Bounds, 2> In;
  llvm::SmallVector<Term, 2> Constants;
  for (Term Operand : T.operands())
    if (In.push_back(lookup(Operand, Depth)); In.back().isConstant())
      Constants.push_back(mkBits(Operand.width(), In.back().Interval.UnsignedMin));
  if (Constants.size() == In.size())
    return Bounds::exactly(rebuild(T, Constants).bits());

  Bounds Result = {transferRange(T, [&](Term Operand) { return lookup(Operand, Depth).Interval; })};
  auto Zeros = [](const Bounds &B) {
    return std::min<unsigned>(B.KnownBits, std::countr_zero(B.Residue));
  };
  switch (T.op()) {
  case Op::Add:
    Result.KnownBits = std::min(In[0].KnownBits, In[1].KnownBits);
    Result.Residue = In[0].Residue + In[1].Residue;
    if (isKnownFalse(mkSAddOverflows(T[0], T[1])))
      Result.Interval = Result
                            .meet(between(lowest(In[0], true) + lowest(In[1], true),
                                          highest(In[0], true) + highest(In[1], true), true, Width),
                                  Width)
                            .Interval;
    break;
  case Op::Mul:
    Result.KnownBits =
        std::min({In[0].KnownBits + Zeros(In[1]), In[1].KnownBits + Zeros(In[0]), Width});
    Result.Residue = In[0].Residue * In[1].Residue;
    break;
  case Op::Neg:
  case Op::ZeroExtend:
  case Op::SignExtend:
    Result.KnownBits = In[0].KnownBits;
    Result.Residue = T.op() == Op::Neg ? -In[0].Residue : In[0].Residue;
    break;
  case Op::Extract:
    Result.KnownBits = std::min(In[0].KnownBits - std::min(In[0].KnownBits, T.parameter()), Width);
    Result.Residue = In[0].Residue >> T.parameter();
    if (Result.KnownBits == Width)
      return Bounds::exactly(llvm::APInt(64, Result.Residue).trunc(Width));
    break;
  default:
    break;
  }
  Result.Residue &= llvm::maskTrailingOnes<uint64_t>(Result.KnownBits);
  return Result;
}

} // namespace vouch
