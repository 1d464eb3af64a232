#include "vouch/Model/Machine/Machine.h"
#include <cmath>

namespace vouch::machine {
namespace {

int64_t signedOf(Word Value, unsigned Width) {
  return static_cast<int64_t>(Value << (WordBits - Width)) >> (WordBits - Width);
}

bool exceeds(__int128 Exact, unsigned Width) {
  return Exact != signedOf(static_cast<Word>(Exact), Width);
}

Word magnitude(Word Value, unsigned Width) {
  return signedOf(Value, Width) < 0 ? -Value & lowBits(Width) : Value;
}

Word signedQuotient(Word A, Word B, unsigned Width) {
  Word Quotient = B ? magnitude(A, Width) / magnitude(B, Width) : ~Word(0);
  return signedOf(A ^ B, Width) < 0 ? -Quotient : Quotient;
}

Word signedRemainder(Word A, Word B, unsigned Width) {
  Word Remainder = B ? magnitude(A, Width) % magnitude(B, Width) : magnitude(A, Width);
  return signedOf(A, Width) < 0 ? -Remainder : Remainder;
}

template <typename Float, typename Bits, typename Operation>
Word applyAs(Word A, Word B, Operation Apply) {
  auto Result =
      Apply(std::bit_cast<Float>(static_cast<Bits>(A)), std::bit_cast<Float>(static_cast<Bits>(B)));
  if constexpr (std::is_same_v<decltype(Result), bool>)
    return Result;
  else
    return std::bit_cast<Bits>(std::isnan(Result) ? std::numeric_limits<Float>::quiet_NaN()
                                                  : Result);
}

template <typename Operation> Word applyToFloats(Word A, Word B, unsigned Width, Operation Apply) {
  return Width == 32 ? applyAs<float, uint32_t>(A, B, Apply) : applyAs<double, Word>(A, B, Apply);
}

} // namespace

template <bool Watches> Outcome Machine::interpret(Novelty *Watch) {
  Word *R = Code.Registers.data();
  Block *Running = &Code.Blocks[R[AtRegister]];
  const Instruction *First = Running->Code.data();
  uint64_t Count = 0;
  auto StopWith = [&](Outcome Why, Word Detail) {
    if (!Watches)
      Running->Interpreted += Count;
    R[DetailRegister] = Detail;
    return Why;
  };

  for (const Instruction *Next = First;; ++Count) {
    const Instruction &I = *Next++;
    Word A = R[I.A], B = R[I.B];
    unsigned Width = I.Width;
    auto Set = [&](Word Value) { R[I.Result] = Value; };
    auto Wrap = [&](Word Value) { Set(Value & lowBits(Width)); };
    auto IsNew = [&](unsigned Kind) {
      uint64_t &Seen = Running->Covered[&I - First];
      if (Seen >> Kind & 1)
        return false;
      Seen |= uint64_t(1) << Kind;
      ++Watch->Count;
      return true;
    };
    auto Decide = [&](bool Holds) {
      if constexpr (Watches)
        IsNew(Holds);
      return Holds;
    };
    auto Compare = [&](bool Holds) {
      if constexpr (Watches) {
        // The magnitudes of a wide difference share kinds, to leave one bit for the truth.
        unsigned Distance = std::bit_width(magnitude((A - B) & lowBits(Width), Width));
        if (IsNew((Distance < 24 ? Distance : 20 + Distance / 6) << 1 | Holds))
          Watch->Compared[Watch->Count % Watch->Compared.size()] = {A, B};
      }
      Set(Holds);
    };

    // clang-format off
    switch (I.Code) {
    case Opcode::Move: Set(A); break;
    case Opcode::Select: Set(Decide(A) ? B : R[I.C]); break;
    case Opcode::Add: Wrap(A + B); break;
    case Opcode::Sub: Wrap(A - B); break;
    case Opcode::Mul: Wrap(A * B); break;
    case Opcode::And: Set(A & B); Decide(A & B); break;
    case Opcode::AndNot: Set(Decide(A & ~B)); break;
    case Opcode::Nor: Set(Decide(!(A | B))); break;
    case Opcode::Or: Set(A | B); break;
    case Opcode::Xor: Set(A ^ B); break;
    case Opcode::UDiv: Wrap(B ? A / B : ~Word(0)); break;
    case Opcode::URem: Set(B ? A % B : A); break;
    case Opcode::SDiv: Wrap(signedQuotient(A, B, Width)); break;
    case Opcode::SRem: Wrap(signedRemainder(A, B, Width)); break;
    case Opcode::Shl: Wrap(B < Width ? A << B : 0); break;
    case Opcode::LShr: Set(B < Width ? A >> B : 0); break;
    case Opcode::AShr: Wrap(signedOf(A, Width) >> std::min<Word>(B, Width - 1)); break;
    case Opcode::Concat: Set(A << I.C | B); break;
    case Opcode::Extract: Wrap(A >> I.C); break;
    case Opcode::SignExtend: Wrap(signedOf(A, I.C)); break;
    case Opcode::FAdd: Set(applyToFloats(A, B, Width, std::plus())); break;
    case Opcode::FMul: Set(applyToFloats(A, B, Width, std::multiplies())); break;
    case Opcode::FDiv: Set(applyToFloats(A, B, Width, std::divides())); break;
    case Opcode::Equal: Compare(A == B); break;
    case Opcode::Ult: Compare(A < B); break;
    case Opcode::Slt: Compare(signedOf(A, Width) < signedOf(B, Width)); break;
    case Opcode::FLess: Compare(applyToFloats(A, B, Width, std::less())); break;
    case Opcode::FEqual: Compare(applyToFloats(A, B, Width, std::equal_to())); break;
    // clang-format on
    case Opcode::SAddOverflows:
      Set(exceeds(__int128(signedOf(A, Width)) + signedOf(B, Width), Width));
      break;
    case Opcode::SSubOverflows:
      Set(exceeds(__int128(signedOf(A, Width)) - signedOf(B, Width), Width));
      break;
    case Opcode::SMulOverflows:
      Set(exceeds(__int128(signedOf(A, Width)) * signedOf(B, Width), Width));
      break;
    case Opcode::UMulOverflows:
      Set(Key(A) * B > lowBits(Width));
      break;
    case Opcode::General:
    case Opcode::Draw:
    case Opcode::DrawArray:
    case Opcode::Read:
    case Opcode::Assign:
    case Opcode::Observe:
      perform(this, &I);
      break;
    case Opcode::Jump:
      Next = First + I.C;
      break;
    case Opcode::JumpIf:
      if (Decide(A == Width))
        Next = First + I.C;
      break;
    case Opcode::FailIf:
      if (A == Width && R[StepsRegister] >= R[FailFromRegister])
        return StopWith(Outcome::Failed, I.C);
      break;
    case Opcode::BlockIf:
      if (Decide(A == Width))
        return StopWith(Outcome::Blocked, I.C);
      break;
    case Opcode::Stop:
      return StopWith(static_cast<Outcome>(I.C), 0);
    case Opcode::Checkpoint:
      if (R[StepsRegister] > R[PauseAfterRegister])
        return StopWith(Outcome::Paused, 0);
      break;
    case Opcode::Push:
      Stack[R[StackSizeRegister]++] = A;
      break;
    case Opcode::Pop:
      Set(Stack[--R[StackSizeRegister]]);
      break;
    case Opcode::Goto:
    case Opcode::Return: {
      Decide(true);
      R[StepsRegister] += Width;
      R[WorkRegister] += Running->Cost;
      R[AtRegister] = I.Code == Opcode::Goto ? I.C : Stack[--R[StackSizeRegister]];
      if (I.Code == Opcode::Goto && R[WorkRegister] >= R[WorkLimitRegister])
        return StopWith(Outcome::OutOfWork, 0);
      Block *Target = &Code.Blocks[R[AtRegister]];
      if (Target->Code.empty() || (!Watches && Target->Native))
        return StopWith(Outcome::Continue, 0);
      if (!Watches)
        Running->Interpreted += std::exchange(Count, 0);
      Running = Target;
      Next = First = Running->Code.data();
      break;
    }
    default:
      llvm_unreachable("all opcodes are handled");
    }
  }
}

template Outcome Machine::interpret<false>(Novelty *);
template Outcome Machine::interpret<true>(Novelty *);

} // namespace vouch::machine
