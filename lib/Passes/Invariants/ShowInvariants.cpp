// Only what has a name in the source is shown. Leaving out a conjunct keeps an invariant true,
// though perhaps not inductive.
#include "vouch/Passes/ShowInvariants.h"
#include "../Replay/SourceNames.h"
#include "CExpression.h"
#include "Holders.h"
#include "vouch/Model/Relevance.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {
namespace {

constexpr size_t ShownConjuncts = 32;

/// The part of an invariant that can be written at one loop head.
struct Shown {
  std::vector<CExpression> Conjuncts;
  bool IsPartial = false;
  /// The indices that it holds for all values of.
  std::set<std::string> Indices;
};

class LoopHead {
public:
  LoopHead(const CfaOrigins &Origins, const BasicBlock &Block, const Holders &InFunction,
           function_ref<bool(Term)> IsLive, ArrayRef<Term> Indices)
      : Origins(Origins), Block(Block), InFunction(InFunction), IsLive(IsLive), Indices(Indices) {}

  Shown show(Term Invariant) {
    auto NameOf = [&](Term T) { return T.isVariable() ? nameVariable(T) : nameElement(T); };
    CPrinter Own(NameOf);
    Printer = &Own;
    Shown Result;
    for (Term Conjunct : withUnsignedBounds(conjuncts(Invariant))) {
      std::vector<Term> Mentioned = freeVariables(Conjunct);
      // A variable that no longer matters may have a stale value.
      if (!all_of(Mentioned,
                  [&](Term Each) { return IsLive(Each) || is_contained(Indices, Each); }))
        continue;
      CPrinter::Result Printed = Own.print(Conjunct);
      if (!Printed || Result.Conjuncts.size() == ShownConjuncts) {
        Result.IsPartial = true;
        continue;
      }
      Result.Conjuncts.push_back(*Printed);
      for (Term Each : Mentioned)
        if (is_contained(Indices, Each))
          Result.Indices.insert(nameVariable(Each)->Text);
    }
    return Result;
  }

private:
  /// Of an unsigned `x`, says `x < 4` in place of `(int)x >= 0 && (int)x < 4`.
  std::vector<Term> withUnsignedBounds(std::vector<Term> Conjuncts) const {
    for (Term &Bound : Conjuncts) {
      if (Bound.op() != Op::Slt || !Bound[1].isConstant() || Bound[1].bits().isNegative())
        continue;
      auto Floor = find(Conjuncts, mkSle(mkZero(Bound[0].sort()), Bound[0]));
      if (CPrinter::Result Bounded = Printer->print(Bound[0]);
          Floor != Conjuncts.end() && Bounded && !Bounded->IsSigned) {
        *Floor = mkTrue();
        Bound = mkUlt(Bound[0], Bound[1]);
      }
    }
    erase(Conjuncts, mkTrue());
    return Conjuncts;
  }

  /// A caller's variable is written as a debugger takes it.
  std::string qualified(const DIVariable &Variable, const std::string &Text) const {
    const auto *Scope = dyn_cast_or_null<DILocalScope>(Variable.getScope());
    bool IsVisible =
        !Scope || Scope->getSubprogram() == firstLocation(Block)->getScope()->getSubprogram();
    return IsVisible ? Text : Scope->getSubprogram()->getName().str() + "::" + Text;
  }

  static CPrinter::Result typed(std::string Text, const DIType *Type) {
    std::optional<bool> IsSigned = replay::signednessOf(Type);
    return IsSigned ? CExpression{std::move(Text), Binding::Primary, *IsSigned}
                    : CPrinter::Result();
  }

  CPrinter::Result nameVariable(Term Variable) const {
    if (const auto *Index = find(Indices, Variable); Index != Indices.end())
      return CExpression{"k" + std::to_string(Index - Indices.begin() + 1) + "_"};
    auto [Source, Offset] = Origins.Variables.lookup(Variable);
    if (!Source || Variable.sort().isArray())
      return std::nullopt;
    if (Offset)
      return nameCell(*Source, *Offset, Variable.width() / 8);
    const DILocalVariable *Holder = InFunction.find(*Source, Block);
    return Holder ? typed(qualified(*Holder, Holder->getName().str()), Holder->getType())
                  : std::nullopt;
  }

  CPrinter::Result nameCell(const Value &Object, int64_t Offset, uint64_t Length) const {
    const DIVariable *Declared = declarationOf(Object);
    if (!Declared)
      return std::nullopt;
    replay::Place Cell = replay::placeIn({.Variable = Declared}, Offset, Length);
    return Cell.BitFieldsFrom ? std::nullopt : typed(qualified(*Declared, Cell.Text), Cell.Type);
  }

  /// An array is indexed by byte offset.
  CPrinter::Result nameElement(Term Read) const {
    auto [Source, Start] = Origins.Variables.lookup(Read[0]);
    if (!Source || !Start)
      return std::nullopt;
    uint64_t Length = Read.width() / 8;
    Term Offset = Read[1];
    if (Offset.isConstant())
      return nameCell(*Source, Offset.bits().getSExtValue(), Length);
    const DIVariable *Declared = declarationOf(*Source);
    CPrinter::Result First = nameCell(*Source, 0, Length);
    if (!First || First->Text != qualified(*Declared, Declared->getName().str() + "[0]"))
      return std::nullopt;
    Term Stride = mkBits(Offset.width(), Length);
    Term Index = Offset.op() == Op::Mul && Offset[1] == Stride ? Offset[0] : mkUDiv(Offset, Stride);
    CPrinter::Result Printed = Printer->print(
        Index.op() == Op::SignExtend || Index.op() == Op::ZeroExtend ? Index[0] : Index);
    if (!Printed)
      return std::nullopt;
    First->Text.replace(First->Text.size() - 2, 1, Printed->Text);
    return First;
  }

  const CfaOrigins &Origins;
  const BasicBlock &Block;
  const Holders &InFunction;
  function_ref<bool(Term)> IsLive;
  ArrayRef<Term> Indices;
  CPrinter *Printer = nullptr;
};

/// A loop in a function that is called from several places has an invariant for each.
std::string describeLoop(ArrayRef<Shown> Copies) {
  std::vector<std::string> Cases;
  std::set<std::string> Indices;
  bool IsPartial = false;
  for (const Shown &Each : Copies) {
    auto Bracketed = [&](const CExpression &Conjunct) {
      return Each.Conjuncts.size() > 1 ? Conjunct.within(Binding::And) : Conjunct.Text;
    };
    std::string Case =
        Each.Conjuncts.empty() ? "1" : join(map_range(Each.Conjuncts, Bracketed), " && ");
    if (!is_contained(Cases, Case))
      Cases.push_back(Case);
    Indices.insert(Each.Indices.begin(), Each.Indices.end());
    IsPartial |= Each.IsPartial;
  }
  std::string Text = "loop invariant";
  if (IsPartial)
    Text += ", in part";
  if (!Indices.empty())
    Text += ", for all " + join(Indices, ", ");
  return Text + ": " + (Cases.size() == 1 ? Cases.front() : "(" + join(Cases, ") || (") + ")");
}

} // namespace

std::vector<Note> showInvariants(const CfaOrigins &Origins, const SystemView *View,
                                 const Safe &Proved) {
  if (!View)
    return {{{}, "the proof needs no invariant, since it follows every execution"}};
  const TransitionSystem &System = View->system();
  const Certificate &Proof = *Proved.Proof;
  if (Proof.Transitions)
    return {{{}, "the proof relates pairs of states, and has no invariant of a single one"}};
  Relevance Needed(View->flat(), [](CheckId) { return true; });
  DenseMap<const Function *, std::unique_ptr<Holders>> Functions;
  std::map<SourcePosition, std::vector<Shown>> Loops;
  for (LocationId At : System.Locations) {
    const Location &Head = View->flat().Locations[At];
    const BasicBlock *Block = Origins.Heads.lookup(Head.Name);
    if (!Block || !firstLocation(*Block) || !replay::modelOf(*Block->getTerminator()).empty())
      continue;
    std::unique_ptr<Holders> &InFunction = Functions[Block->getParent()];
    if (!InFunction)
      InFunction = std::make_unique<Holders>(*Block->getParent());
    Substitution Here;
    if (System.Counter)
      Here.bind(System.Counter, mkBits(System.Counter.width(), At));
    auto IsLive = [&](Term Variable) { return Needed.isLive(At, Variable); };
    Loops[Head.Position].push_back(
        LoopHead(Origins, *Block, *InFunction, IsLive, Proof.Indices).show(Here(Proof.Invariant)));
  }
  std::vector<Note> Notes;
  for (const auto &[Position, Copies] : Loops)
    Notes.push_back({Position, describeLoop(Copies)});
  if (Proof.Depth)
    Notes.push_back({{}, formatv("the proof is by k-induction, with k = {0}", Proof.Depth)});
  return Notes;
}

} // namespace vouch
