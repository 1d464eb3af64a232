// One turn is run on plain values, which gives a guess at what each turn adds. It is run again on
// lines `Value + t * Slope`, modulo 2^width, and so stands for every turn t at once. Each test on
// the way limits the t for which it comes out the same. If every slot ends one slope further along
// its line, induction on t carries the frame to that limit.
#include "Leap.h"
#include "Arithmetic.h"

using namespace llvm;

namespace vouch::replay {
namespace {

/// A turn may pass its starting point this often, as when it contains a short inner loop.
constexpr unsigned MaximumVisits = 24;
constexpr uint64_t MaximumOperations = 2000;
/// The last turns are left to run, since a report shows them.
constexpr uint64_t LeastTurns = 100, TurnsLeft = 3;

using Wide = __int128;
constexpr Wide Unbounded = Wide(1) << 100;

struct Line {
  APInt Value = APInt(), Slope = APInt();
  bool operator==(const Line &) const = default;
};

Line fixed(const APInt &Value) { return {Value, APInt::getZero(Value.getBitWidth())}; }

Wide numberOf(const APInt &Bits, bool IsSigned) {
  return IsSigned ? Wide(Bits.getSExtValue()) : Wide(Bits.getZExtValue());
}

class Turn {
public:
  Turn(const Routine &Running, ArrayRef<Datum> Frame, const Code &Program, const Choices &Chosen)
      : Running(Running), Frame(Frame), Program(Program), Chosen(Chosen) {}

  /// The slots that the turn has written, or that were given a slope.
  std::map<uint32_t, Line> Written;
  /// The turns for which all tests so far come out the same.
  Wide Limit = Unbounded;
  uint64_t Operations = 0, Lines = 0, Inputs = 0;

  /// Runs from \p At until it is there again. False if it meets anything but plain arithmetic.
  bool visit(uint32_t At) {
    Next = At;
    while (IsPlain && ++Operations <= MaximumOperations) {
      perform(Running.Operations[Next++]);
      if (Next == At)
        return IsPlain;
    }
    return false;
  }

  Line read(Slot From) {
    if (auto Known = Written.find(From.Index); !From.IsConstant && Known != Written.end())
      return Known->second;
    const Datum &Given = From.IsConstant ? Program.constant(From.Index) : Frame[From.Index];
    IsPlain &= !Given.Object && !Given.IsOffset && Given.Bits.isSingleWord();
    return fixed(Given.Bits);
  }

private:
  void keepBetween(Wide Value, Wide Slope, Wide Least, Wide Most) {
    if (Slope != 0)
      Limit = std::min(Limit, (Slope > 0 ? (Most - Value) / Slope : (Least - Value) / Slope) + 1);
  }

  /// Keeps \p Of from wrapping, so that it is a line over the integers too.
  void keepInRange(const Line &Of, bool IsSigned) {
    Wide Count = Wide(1) << Of.Value.getBitWidth(), Least = IsSigned ? -Count / 2 : 0;
    keepBetween(numberOf(Of.Value, IsSigned), numberOf(Of.Slope, true), Least, Least + Count - 1);
  }

  bool holds(const Line &Flag) {
    IsPlain &= Flag.Slope.isZero();
    return !Flag.Value.isZero();
  }

  Line compare(CmpInst::Predicate Relation, const Line &A, const Line &B) {
    bool IsSigned = CmpInst::isSigned(Relation);
    keepInRange(A, IsSigned);
    keepInRange(B, IsSigned);
    // Every comparison is decided by the sign of the difference.
    Wide Gap = numberOf(A.Value, IsSigned) - numberOf(B.Value, IsSigned);
    keepBetween(Gap, numberOf(A.Slope, true) - numberOf(B.Slope, true),
                Gap < 0 ? -Unbounded : std::min<Wide>(Gap, 1),
                Gap > 0 ? Unbounded : std::max<Wide>(Gap, -1));
    return fixed(APInt(1, ICmpInst::compare(A.Value, B.Value, Relation)));
  }

  Line combine(const Operation &Step, unsigned Opcode, const Line &A, const Line &B) {
    if (Opcode == Instruction::Add)
      return {A.Value + B.Value, A.Slope + B.Slope};
    if (Opcode == Instruction::Sub)
      return {A.Value - B.Value, A.Slope - B.Slope};
    IsPlain &= B.Slope.isZero() || (Opcode == Instruction::Mul && A.Slope.isZero());
    if (Opcode == Instruction::Mul)
      return {A.Value * B.Value, A.Slope * B.Value + A.Value * B.Slope};
    // Bits below the lowest of the slope never change.
    if (Opcode == Instruction::URem && B.Value.isPowerOf2())
      return combine(Step, Instruction::And, A, fixed(B.Value - 1));
    if (Opcode == Instruction::And && A.Slope.countr_zero() >= B.Value.getActiveBits())
      return fixed(A.Value & B.Value);
    std::optional<uint64_t> Bits = computeQuickly(Step, {A.Value}, {B.Value});
    IsPlain &= Bits && A.Slope.isZero();
    return fixed(APInt(Step.Width, Bits.value_or(0), false, true));
  }

  /// Follows a checked sum or difference for as long as it does not overflow.
  void check(const Operation &Step, const WithOverflowInst &Call, const Line &A, const Line &B) {
    IsPlain &= Call.getBinaryOp() != Instruction::Mul;
    int Sign = Call.getBinaryOp() == Instruction::Add ? 1 : -1;
    Line Result = combine(Step, Sign > 0 ? Instruction::Add : Instruction::Sub, A, B);
    bool IsSigned = Call.isSigned();
    for (const Line &Each : {A, B, Result})
      keepInRange(Each, IsSigned);
    auto IsExact = [&](APInt Line::*Part, bool AsSigned) {
      return numberOf(Result.*Part, AsSigned) ==
             numberOf(A.*Part, AsSigned) + Sign * numberOf(B.*Part, AsSigned);
    };
    IsPlain &= IsExact(&Line::Value, IsSigned) && IsExact(&Line::Slope, true);
    Written[Step.Results[0].Index] = Result;
    Written[Step.Results[1].Index] = fixed(APInt::getZero(1));
  }

  void jump(const Jump &Edge) {
    SmallVector<Line> Arriving;
    for (Slot Each : Edge.Values)
      Arriving.push_back(read(Each));
    for (auto [Phi, Value] : zip_equal(Edge.Phis, Arriving))
      Written[Phi.Index] = Value;
    Next = Edge.Target;
  }

  Line calculate(const Operation &Step, ArrayRef<Line> In) {
    if (Step.Which == Primitive::Nondet) {
      ++Inputs;
      const std::optional<APInt> &Steady = Chosen.steadyValue(Step.Site);
      IsPlain &= Steady.has_value();
      return fixed(Steady.value_or(APInt()).zextOrTrunc(Step.Width));
    }
    if (Step.Opcode == Instruction::ICmp)
      return compare(cast<CmpInst>(Step.Source)->getPredicate(), In[0], In[1]);
    if (Instruction::isBinaryOp(Step.Opcode))
      return combine(Step, Step.Opcode, In[0], In[1]);
    if (Step.Opcode == Instruction::Select)
      return In[holds(In[0]) ? 1 : 2];
    bool IsSigned = Step.Opcode == Instruction::SExt;
    if (IsSigned || Step.Opcode == Instruction::ZExt)
      keepInRange(In[0], IsSigned);
    else if (Step.Opcode != Instruction::Trunc)
      IsPlain = false;
    if (!IsPlain)
      return {};
    return {IsSigned ? In[0].Value.sext(Step.Width) : In[0].Value.zextOrTrunc(Step.Width),
            In[0].Slope.sextOrTrunc(Step.Width)};
  }

  void perform(const Operation &Step) {
    if (Step.Opcode == Operation::Describe) {
      Lines += Step.IsUsers && !Step.Record->isDbgDeclare() ? 1 : 0;
      return;
    }
    SmallVector<Line, 3> In;
    for (Slot Each : Step.Operands)
      In.push_back(read(Each));
    if (!IsPlain)
      return;
    if (Step.Opcode == Instruction::Br)
      jump(Step.Jumps[Step.Jumps.size() > 1 && !holds(In[0]) ? 1 : 0]);
    else if (Step.Which == Primitive::Check || Step.Which == Primitive::Assume)
      IsPlain &= holds(In[0]);
    else if (const auto *Checked = dyn_cast<WithOverflowInst>(Step.Source))
      check(Step, *Checked, In[0], In[1]);
    else if (Step.Results.size() == 1 && Step.Source->getType()->isIntegerTy() && Step.Width <= 64)
      Written[Step.Results[0].Index] = calculate(Step, In);
    else
      IsPlain = false;
  }

  const Routine &Running;
  ArrayRef<Datum> Frame;
  const Code &Program;
  const Choices &Chosen;
  uint32_t Next = 0;
  bool IsPlain = true;
};

/// \p Guess has run one turn, of \p Visits visits. Runs the same turn for all t.
std::optional<Turn> generalise(const Turn &Guess, Turn General, uint32_t At, unsigned Visits) {
  for (const auto &[Index, After] : Guess.Written) {
    APInt Before = General.read({Index}).Value;
    if (Before.getBitWidth() != After.Value.getBitWidth())
      return std::nullopt;
    General.Written[Index] = {Before, After.Value - Before};
  }
  std::map<uint32_t, Line> Expected = General.Written;
  for (auto &[Index, Each] : Expected)
    Each.Value += Each.Slope;
  while (Visits-- != 0)
    if (!General.visit(At))
      return std::nullopt;
  return General.Written == Expected ? std::optional(General) : std::nullopt;
}

} // namespace

Leap leap(const Routine &Running, uint32_t At, MutableArrayRef<Datum> Frame, const Code &Program,
          const Choices &Chosen, uint64_t MostOperations) {
  const Turn Fresh(Running, Frame, Program, Chosen);
  Turn Guess = Fresh;
  for (unsigned Visits = 1; Visits <= MaximumVisits && Guess.visit(At); ++Visits) {
    std::optional<Turn> All = generalise(Guess, Fresh, At, Visits);
    Wide Valid = All ? std::min<Wide>(All->Limit, MostOperations / All->Operations) : 0;
    if (!All || Valid < LeastTurns)
      continue;
    Leap Made = {static_cast<uint64_t>(Valid) - TurnsLeft, All->Operations, All->Lines,
                 All->Inputs};
    for (const auto &[Index, Each] : All->Written)
      Frame[Index].Bits += Each.Slope * Made.Turns;
    return Made;
  }
  return {};
}

} // namespace vouch::replay
