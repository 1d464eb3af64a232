#include "PartialEvaluator.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

namespace vouch::cegar {

/// A variable with at most this many values left is given each of them, rather than guessed about.
static constexpr uint64_t MaxEnumerated = 32;

static unsigned wordWidth(Sort Type) {
  return Type.isBool() ? 1 : Type.isBits() && Type.width() <= 64 ? Type.width() : 0;
}

static Word onesOf(unsigned Width) { return llvm::maskTrailingOnes<Word>(Width); }

Word wordOf(Term Constant) {
  if (Constant.sort().isBool())
    return Constant.isTrue();
  return wordWidth(Constant.sort()) ? Constant.bits().getZExtValue()
                                    : std::bit_cast<Word>(Constant);
}

Term constantOf(Word Value, Sort Type) {
  if (Type.isBool())
    return mkBool(Value);
  return wordWidth(Type) ? mkBits(Type.width(), Value) : std::bit_cast<Term>(Value);
}

PartialEvaluator::NodeId PartialEvaluator::compile(Term Root) {
  auto Add = [&](Term T) {
    Node New = {.Operator = T.op(),
                .Width = static_cast<uint8_t>(wordWidth(T.sort())),
                .IsBool = T.sort().isBool()};
    uint32_t Depth = 0;
    for (auto [Position, Operand] : llvm::enumerate(T.operands())) {
      NodeId Number = Numbers[Operand];
      Depth = std::max(Depth, Depths[Number] + 1);
      if (Position < std::size(New.Operands))
        New.Operands[Position] = Number;
    }
    if (Depth)
      New.OperandWidth = wordWidth(T[0].sort());
    if (T.isConstant())
      New.Now = {wordOf(T), Stamps[0], 0, Status::Known};
    Numbers[T] = Nodes.size();
    Nodes.push_back(New);
    Terms.push_back(T);
    Depths.push_back(Depth);
    Narrowed.push_back(0);
  };
  walk(Root, [&](Term T) { return Numbers.contains(T); }, Add);
  return Numbers[Root];
}

void PartialEvaluator::reset() { Stamps[BaseLevel] = ++LastStamp; }

const PartialEvaluator::Result &PartialEvaluator::compute(NodeId Id) {
  ++Work;
  Node &Here = Nodes[Id];
  Result New;
  switch (Here.Operator) {
  case Op::Variable:
    New = {Id, 0, Narrowed[Id], Here.IsBool ? Status::Blocked : Status::Variable};
    break;
  case Op::Not:
    New = evaluate(Here.Operands[0]);
    New.Value ^= New.Is == Status::Known;
    break;
  case Op::And: {
    auto IsFalse = [](const Result &R) { return R.Is == Status::Known && !R.Value; };
    New = evaluate(Here.Operands[0]);
    if (IsFalse(New))
      break;
    const Result &Second = evaluate(Here.Operands[1]);
    uint32_t Both = std::max(New.Level, Second.Level);
    if (New.Is == Status::Known || IsFalse(Second))
      New = Second;
    if (!IsFalse(Second))
      New.Level = Both;
    break;
  }
  case Op::Ite:
    New = evaluate(Here.Operands[0]);
    if (New.Is == Status::Known) {
      uint32_t Chosen = New.Level;
      New = evaluate(Here.Operands[New.Value ? 1 : 2]);
      New.Level = std::max(New.Level, Chosen);
    }
    break;
  case Op::Lambda:
    // A test of its index has no one outcome, so evaluation stays out of the body.
    New = {NoNode, 0, 0, Status::Opaque};
    break;
  default:
    New = computeOperator(Id);
  }
  New.Stamp = Stamps[New.Is == Status::Known ? New.Level : Level];
  return Here.Now = New;
}

PartialEvaluator::Result PartialEvaluator::computeOperator(NodeId Id) {
  const Node &Here = Nodes[Id];
  llvm::ArrayRef<Term> Operands = Terms[Id].operands();
  Result New = {.Is = Status::Known};
  for (size_t Position = 0; Position < Operands.size(); ++Position) {
    const Result &Operand =
        evaluate(Position < std::size(Here.Operands) ? Here.Operands[Position]
                                                     : Numbers[Operands[Position]]);
    if (Operand.Is == Status::Blocked)
      return Operand;
    New.Level = std::max(New.Level, Operand.Level);
    if (Operand.Is != Status::Known && (New.Is == Status::Known || !isEnumerable(Operand))) {
      New.Is = Status::Opaque;
      New.Value = Operand.Value;
    }
  }
  if (New.Is == Status::Known) {
    if (std::optional<Word> Plain = applyToWords(Here, Id))
      return {*Plain & onesOf(Here.Width), 0, New.Level, Status::Known};
    // The equality of two known arrays need not fold.
    if (Term Folded = applyToTerms(Id); Folded.isConstant() || Folded.sort().isArray())
      return {wordOf(Folded), 0, New.Level, Status::Known};
    New = {NoNode, 0, New.Level, Status::Opaque};
  }
  return Here.IsBool ? computeTest(Id, New) : New;
}

PartialEvaluator::Result PartialEvaluator::computeTest(NodeId Id, Result Unknown) {
  std::optional<Comparison> Simple = comparisonAt(Id);
  if (!Simple)
    return {isEnumerable(Unknown) ? Unknown.Value : Id, 0, 0, Status::Blocked};
  ValueSet Values = valuesOf(Simple->Variable);
  bool MayHold = Simple->Range && !Values.within(*Simple->Range).isEmpty();
  if (MayHold && !Values.outside(*Simple->Range).isEmpty())
    return {Id, 0, 0, Status::Blocked};
  return {MayHold, 0, Unknown.Level, Status::Known};
}

/// The commonest operators, without a term for each value.
std::optional<Word> PartialEvaluator::applyToWords(const Node &Applied, NodeId Id) const {
  unsigned Width = Applied.OperandWidth;
  if (!Width || !Applied.Width)
    return std::nullopt;
  Word A = Nodes[Applied.Operands[0]].Now.Value, B = Nodes[Applied.Operands[1]].Now.Value;
  auto Signed = [&](Word Value) { return llvm::SignExtend64(Value, Width); };
  // clang-format off
  switch (Applied.Operator) {
  case Op::Equal: return A == B;
  case Op::Ult: return A < B;
  case Op::Slt: return Signed(A) < Signed(B);
  case Op::Add: return A + B;
  case Op::Mul: return A * B;
  case Op::Neg: return -A;
  case Op::BitNot: return ~A;
  case Op::BitAnd: return A & B;
  case Op::BitOr: return A | B;
  case Op::BitXor: return A ^ B;
  case Op::ZeroExtend: return A;
  case Op::SignExtend: return Signed(A);
  case Op::Extract: return A >> Terms[Id].parameter();
  case Op::Concat: return A << (Applied.Width - Width) | B;
  case Op::UDiv: if (B) return A / B; break;
  case Op::URem: if (B) return A % B; break;
  case Op::SDiv: if (Signed(B) > 0) return Signed(A) / Signed(B); break;
  case Op::SRem: if (Signed(B) > 0) return Signed(A) % Signed(B); break;
  case Op::SAddOverflows: return (~(A ^ B) & (A ^ (A + B))) >> (Width - 1);
  case Op::SSubOverflows: return ((A ^ B) & (A ^ (A - B))) >> (Width - 1);
  default: break;
  }
  // clang-format on
  return std::nullopt;
}

Term PartialEvaluator::applyToTerms(NodeId Id) {
  llvm::SmallVector<Term, 5> Values;
  for (Term Operand : Terms[Id].operands())
    Values.push_back(constantOf(Nodes[Numbers[Operand]].Now.Value, Operand.sort()));
  return rebuild(Terms[Id], Values);
}

ValueSet PartialEvaluator::valuesOf(NodeId Variable) const {
  uint32_t At = Narrowed[Variable];
  return At ? *Trail[At - BaseLevel - 1].Values : ValueSet(onesOf(Nodes[Variable].Width));
}

bool PartialEvaluator::isEnumerable(const Result &Unknown) const {
  return Unknown.Value != NoNode && Nodes[Unknown.Value].Width &&
         valuesOf(Unknown.Value).isAtMost(MaxEnumerated);
}

std::optional<PartialEvaluator::Comparison> PartialEvaluator::comparisonAt(NodeId Test) {
  const Node &Here = Nodes[Test];
  if (!Here.OperandWidth || !llvm::is_contained({Op::Equal, Op::Ult, Op::Slt}, Here.Operator))
    return std::nullopt;
  Result Unknown = evaluate(Here.Operands[0]), Bound = evaluate(Here.Operands[1]);
  bool IsAbove = Unknown.Is == Status::Known;
  if (IsAbove)
    std::swap(Unknown, Bound);
  if (Unknown.Is != Status::Variable || Bound.Is != Status::Known)
    return std::nullopt;
  auto Variable = static_cast<NodeId>(Unknown.Value);
  if (Here.Operator == Op::Equal)
    return Comparison{Variable, Arc{Bound.Value, Bound.Value}};
  Word Ones = onesOf(Here.OperandWidth), Greatest = Here.Operator == Op::Slt ? Ones >> 1 : Ones,
       Least = (Greatest + 1) & Ones;
  if (Bound.Value == (IsAbove ? Greatest : Least))
    return Comparison{Variable, std::nullopt};
  return Comparison{Variable, IsAbove ? Arc{(Bound.Value + 1) & Ones, Greatest}
                                      : Arc{Least, (Bound.Value - 1) & Ones}};
}

bool PartialEvaluator::assume(Assumption New, Word Outcome, llvm::function_ref<bool()> Then) {
  NodeId Subject = New.Subject;
  if (++Level == Stamps.size())
    Stamps.emplace_back();
  Stamps[Level] = ++LastStamp;
  if (!New.Values) {
    fix(Subject, Outcome);
  } else {
    New.Previous = std::exchange(Narrowed[Subject], Level);
    if (New.Values->isAtMost(1))
      fix(Subject, New.Values->least());
  }
  Trail.push_back(std::move(New));
  bool GoesOn = Then();
  Narrowed[Subject] = Trail.back().Previous;
  Trail.pop_back();
  Stamps[Level--] = ++LastStamp;
  return GoesOn;
}

bool PartialEvaluator::branch(NodeId Blocker, llvm::function_ref<bool()> Then) {
  std::optional<Comparison> Simple = comparisonAt(Blocker);
  if (Nodes[Blocker].Operator == Op::Variable) {
    Word Least = valuesOf(Blocker).least();
    Simple = {Blocker, Arc{Least, Least}};
  }
  if (!Simple)
    return assume({Blocker}, true, Then) && assume({Blocker}, false, Then);
  ValueSet Values = valuesOf(Simple->Variable);
  return assume({Simple->Variable, Values.within(*Simple->Range)}, 0, Then) &&
         assume({Simple->Variable, Values.outside(*Simple->Range)}, 0, Then);
}

bool PartialEvaluator::hasGuessed() const {
  return llvm::any_of(Trail, [](const Assumption &Each) { return !Each.Values; });
}

Term PartialEvaluator::rebuilt(NodeId Id) {
  llvm::SmallVector<Term, 5> Operands;
  for (Term Operand : Terms[Id].operands())
    Operands.push_back(residual(Numbers[Operand]));
  return Operands.empty() ? Terms[Id] : rebuild(Terms[Id], Operands);
}

Term PartialEvaluator::residual(NodeId Id) {
  if (Term Known = Residuals.lookup(Id))
    return Known;
  const Node &Here = Nodes[Id];
  auto IsKnown = [&](NodeId Part) {
    return !Terms[Part].node()->IsOpen && evaluate(Part).Is == Status::Known;
  };
  if (IsKnown(Id))
    return constantOf(Here.Now.Value, Terms[Id].sort());
  if (Here.Operator == Op::Ite && IsKnown(Here.Operands[0]))
    return residual(Here.Operands[Nodes[Here.Operands[0]].Now.Value ? 1 : 2]);
  Term Rest = rebuilt(Id);
  return Residuals[Id] = Rest;
}

Term PartialEvaluator::residuals(llvm::ArrayRef<NodeId> Roots, llvm::ArrayRef<NodeId> Watched,
                                 std::vector<Term> &Simplified) {
  Residuals.clear();
  for (NodeId Root : Roots)
    Simplified.push_back(residual(Root));
  Term Condition = mkTrue();
  for (const Assumption &Each : Trail)
    if (!Each.Values) {
      Term Test = rebuilt(Each.Subject);
      Condition = mkAnd(Condition, Nodes[Each.Subject].Now.Value ? Test : mkNot(Test));
    }
  for (NodeId Variable : Watched)
    Condition = mkAnd(Condition, mkEqual(Terms[Variable], residual(Variable)));
  // Only a variable that is still unknown has a residual.
  for (const Assumption &Each : Trail)
    if (Each.Values && !Each.Previous && Residuals.contains(Each.Subject))
      Condition = mkAnd(Condition, valuesOf(Each.Subject).formula(Terms[Each.Subject]));
  return Condition;
}

} // namespace vouch::cegar
