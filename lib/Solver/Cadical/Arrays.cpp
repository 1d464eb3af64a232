#include "Arrays.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Lower.h"

namespace vouch {

/// The cases that every read may unfold to.
static constexpr size_t AllowancePerRead = 24;
/// An open read is unfolded in full at this many mistakes.
static constexpr unsigned MistakesBeforeUnfolding = 3;
/// A read of a variable that goes wrong again is related to this many others, doubled each time.
static constexpr size_t FirstCongruenceBatch = 16;
/// Arrays with indices this narrow can be compared at every index.
static constexpr unsigned WidestEnumeratedIndex = 10;

Term ArrayTheory::prepare(Term Read) {
  if (Read[0].isVariable()) {
    ReadsOfVariable[Read[0]].insert(Read);
    return {};
  }
  size_t Allowance = AllowancePerRead + SharedAllowance;
  Term Unfolded = Unfolder.unfold(Read[0], Read[1], Allowance);
  SharedAllowance = std::min(SharedAllowance, Allowance);
  return Unfolded;
}

void ArrayTheory::startRound() {
  Cells.clear();
  Groups.clear();
  IsUndecided = false;
}

void ArrayTheory::checkRead(Term Read, Candidate &Model) {
  if (Term Definition = Definitions.lookup(Read)) {
    Model.markRelevant(Definition);
    return;
  }
  Model.markRelevant(Read[1]);
  if (Read[0].isVariable())
    checkCongruence(Read, Model);
  else
    checkWrites(Read, Model);
}

void ArrayTheory::checkCongruence(Term Read, Candidate &Model) {
  llvm::APInt Index = Model.value(Read[1]);
  Term First = Cells[Read[0]].try_emplace(Index, Read).first->second;
  if (Model.value(First) == Model.value(Read))
    return;
  if (Read[1].isConstant()) {
    Cells[Read[0]][Index] = Read;
    std::swap(First, Read);
  }
  auto Relate = [&](Term Other) {
    bool IsOlder = Other.id() < Read.id();
    if (!RelatedPairs.insert(IsOlder ? std::pair(Other, Read) : std::pair(Read, Other)).second)
      return false;
    Model.addLemma({~Model.equal(Read[1], Other[1]), Model.equal(Read, Other)});
    return true;
  };
  Relate(First);
  unsigned Earlier = Mistakes[Read]++;
  size_t Batch = Earlier == 0 ? 0 : FirstCongruenceBatch << std::min(Earlier - 1, 16U);
  for (Term Other : ReadsOfVariable[Read[0]]) {
    if (Batch == 0)
      break;
    if (Other != Read && !mkEqual(Read[1], Other[1]).isFalse() && Relate(Other))
      --Batch;
  }
}

void ArrayTheory::checkWrites(Term Read, Candidate &Model) {
  Term Array = Read[0], Index = Read[1], Element;
  llvm::APInt Position = Model.value(Index);
  // The lemma's premises: the branches taken, and the writes passed over.
  Word Clause;
  std::vector<std::pair<Term, Term>> Missed;
  auto Takes = [&](Term Condition) {
    Model.markRelevant(Condition);
    bool Holds = Model.holds(Condition);
    Clause.push_back(Model.literal(Condition) ^ Holds);
    return Holds;
  };
  while (!Element) {
    switch (Array.op()) {
    case Op::Store:
      Model.markRelevant(Array[1]);
      if (Model.value(Array[1]) == Position) {
        Clause.push_back(~Model.equal(Index, Array[1]));
        Element = Array[2];
      } else {
        Missed.emplace_back(Index, Array[1]);
        Array = Array[0];
      }
      break;
    case Op::Ite:
      Array = Array[Takes(Array[0]) ? 1 : 2];
      break;
    case Op::Splice:
      if (Takes(isSpliced(Array, Index))) {
        Index = sourceIndex(Array, Index);
        Model.markRelevant(Index);
        Position = Model.value(Index);
        Array = Array[3];
      } else {
        Array = Array[0];
      }
      break;
    case Op::ConstantArray:
      Element = Array[0];
      break;
    case Op::Lambda:
      Element = lowerSelect(Array, Index);
      break;
    default:
      Element = mkSelect(Array, Index);
    }
  }
  Model.markRelevant(Element);
  if (Model.value(Element) == Model.value(Read))
    return;

  if (++Mistakes[Read] >= MistakesBeforeUnfolding) {
    ++counter("solver.reads-unfolded");
    size_t Unlimited = SIZE_MAX;
    Term Definition = Unfolder.unfold(Read[0], Read[1], Unlimited);
    Definitions[Read] = Definition;
    return Model.define(Read, Model.Blaster.blast(Definition));
  }
  for (auto [Wanted, Written] : Missed)
    if (!mkEqual(Wanted, Written).isFalse())
      Clause.push_back(Model.equal(Wanted, Written));
  Clause.push_back(Model.equal(Read, Element));
  Model.addLemma(Clause);
}

void ArrayTheory::collectWrites(Term Array, EqualityGroup &Group, Candidate &Model) {
  while (Array.op() != Op::ConstantArray) {
    if (Array.isVariable()) {
      Group.Variables.insert(Array);
      return;
    }
    if (Array.op() == Op::Ite) {
      Model.markRelevant(Array[0]);
      Array = Array[Model.holds(Array[0]) ? 1 : 2];
      continue;
    }
    Group.HasComputedElements |= Array.op() != Op::Store;
    if (Array.op() == Op::Lambda)
      return;
    Model.markRelevant(Array[1]);
    Group.WrittenIndices.try_emplace(Model.value(Array[1]), Array[1]);
    Array = Array[0];
  }
}

void ArrayTheory::checkEquality(Term Equality, Candidate &Model) {
  Sort IndexSort = Equality[0].sort().index();
  if (Model.holds(Equality)) {
    EqualityGroup &Group = Groups[IndexSort.code()];
    Group.Equalities.push_back(Equality);
    for (Term Side : Equality.operands())
      collectWrites(Side, Group, Model);
    return;
  }
  auto [Entry, IsNew] = Definitions.try_emplace(Equality);
  if (IsNew) {
    Term Witness = mkVariable(IndexSort, "differs");
    Entry->second = mkDistinct(mkSelect(Equality[0], Witness), mkSelect(Equality[1], Witness));
    Model.addLemma({Model.literal(Equality), Model.literal(Entry->second)});
  }
  Model.markRelevant(Entry->second);
}

ArrayTheory::TermsByValue ArrayTheory::indicesToCompare(EqualityGroup &Group, Candidate &Model) {
  Sort IndexSort = Group.Equalities.front()[0].sort().index();
  unsigned Width = bitCount(IndexSort);
  TermsByValue Indices;
  if (Group.HasComputedElements && Width <= WidestEnumeratedIndex) {
    for (unsigned Index = 0; Index < 1U << Width; ++Index)
      Indices[{Width, Index}] = constantOf(IndexSort, {Width, Index});
    return Indices;
  }
  IsUndecided |= Group.HasComputedElements;
  Indices = Group.WrittenIndices;
  Group.Unwritten = llvm::APInt(Width, 0);
  while (Group.Unwritten && Indices.contains(*Group.Unwritten))
    if ((++*Group.Unwritten).isZero())
      Group.Unwritten.reset();
  for (Term Variable : Group.Variables)
    for (const auto &[Index, Read] : Cells[Variable])
      Indices.try_emplace(Index, Read[1]);
  if (Group.Unwritten)
    Indices.try_emplace(*Group.Unwritten, constantOf(IndexSort, *Group.Unwritten));
  return Indices;
}

bool ArrayTheory::instantiateEqualities(Candidate &Model) {
  bool MarkedAny = false;
  for (EqualityGroup &Group : llvm::make_second_range(Groups)) {
    for (const auto &[Position, Index] : indicesToCompare(Group, Model)) {
      for (Term Equality : Group.Equalities) {
        Term Left = mkSelect(Equality[0], Index), Right = mkSelect(Equality[1], Index);
        MarkedAny |= Model.markRelevant(Left);
        MarkedAny |= Model.markRelevant(Right);
        if (RelatedPairs.insert({Equality, Index}).second)
          Model.addLemma({~Model.literal(Equality), Model.equal(Left, Right)});
      }
    }
  }
  return MarkedAny;
}

Term ArrayTheory::value(Term Variable, Candidate &Model) {
  Sort IndexSort = Variable.sort().index();
  const TermsByValue &Known = Cells[Variable];
  Term Default = mkZero(Variable.sort().element());
  if (auto Group = Groups.find(IndexSort.code()); Group != Groups.end() && Group->second.Unwritten)
    if (Term Read = Known.lookup(*Group->second.Unwritten))
      Default = Model.constant(Read);
  Term Array = mkConstantArray(IndexSort, Default);
  for (const auto &[Index, Read] : Known)
    if (Term Element = Model.constant(Read); Element != Default)
      Array = mkStore(Array, constantOf(IndexSort, Index), Element);
  return Array;
}

} // namespace vouch
