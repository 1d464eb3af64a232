// The code that a CFA is compiled to for concrete runs.
//
// A value lies in consecutive 64-bit registers, lowest word first, with its spare bits clear. A
// Bool is one bit. Each location is one block, whose jumps all go forward. A block changes the
// state only after its last test, so a step that fails or is blocked can be taken again.
#pragma once
#include "vouch/Term/Term.h"
#include <vector>

namespace vouch::machine {

using Word = uint64_t;
using Register = uint32_t;
/// A location's id, or a later number for the code that follows a call.
using BlockId = uint32_t;

inline constexpr unsigned WordBits = 64;
inline unsigned bitsIn(Sort Scalar) { return Scalar.isBool() ? 1 : Scalar.width(); }
inline unsigned wordsFor(unsigned Bits) { return (Bits + WordBits - 1) / WordBits; }
/// \p Bits is between 1 and 64.
inline Word lowBits(unsigned Bits) { return ~Word(0) >> (WordBits - Bits); }

/// The constant of sort \p Scalar that lies at \p Words, and the reverse.
Term constantAt(const Word *Words, Sort Scalar);
void storeConstant(Term Constant, Word *Words);

/// The registers that every program has.
enum FixedRegister : Register {
  /// The block to run next.
  AtRegister,
  /// What a stop has to tell: the check that failed, or the number of the blocker.
  DetailRegister,
  StepsRegister,
  /// The costs of the blocks run so far. The machine stops between steps once this is at the limit.
  WorkRegister,
  WorkLimitRegister,
  /// `Checkpoint` stops once more steps than this are done.
  PauseAfterRegister,
  /// `FailIf` is ignored until this many steps are done.
  FailFromRegister,
  NextNameRegister,
  StackSizeRegister,
  FixedRegisterCount
};

/// Why a run stopped.
enum class Outcome : uint8_t {
  /// Internal: the next block is to be run by other means.
  Continue,
  OutOfWork,
  /// Before a step that may read inputs.
  Paused,
  Failed,
  /// The step's assumption or all its guards are false.
  Blocked,
  /// The step has a term that the machine cannot evaluate.
  Unsupported,
};

/// `Result`, `A` and `B` are registers, and `C` is a number, unless stated otherwise.
enum class Opcode : uint8_t {
  Move,
  Select, // A ? B : the register C
  Add,
  Sub,
  Mul,
  And,
  AndNot,
  Nor,
  Or,
  Xor,
  UDiv,
  URem,
  SDiv,
  SRem,
  Shl,
  LShr,
  AShr,
  Concat,     // B has C bits
  Extract,    // from bit C
  SignExtend, // from C bits
  FAdd,
  FMul,
  FDiv,
  // For these, `Width` is that of the operands.
  Equal,
  Ult,
  Slt,
  SAddOverflows,
  SSubOverflows,
  SMulOverflows,
  UMulOverflows,
  FLess,
  FEqual,

  // `Machine::perform` carries these out.
  General,   // the general operation C
  Draw,      // a value for the input C
  DrawArray, // likewise, into the array slot Result
  Read,      // from the array A, at the offset B of `Width` bits in the object in the register C
  Assign,    // the array A to the array slot Result
  Observe,   // if A, the event C of the location Result has the value B

  // A test takes effect if A is equal to `Width`.
  Jump,    // to the instruction C
  JumpIf,  // likewise
  FailIf,  // the check C
  BlockIf, // by the blocker C
  Stop,    // with the outcome C
  Checkpoint,
  Push,
  Pop,
  // These add `Width` to the steps and the block's cost to the work.
  Goto,   // the block C
  Return, // to the block on top of the stack
};

inline bool isPerformed(Opcode Code) { return Code >= Opcode::General && Code <= Opcode::Observe; }

struct Instruction {
  Opcode Code;
  uint8_t Width = 0;
  Register Result = 0, A = 0, B = 0;
  uint32_t C = 0;
};

/// An operation on wide words or unusual floats.
struct GeneralOperation {
  Term Node;
  llvm::SmallVector<Register, 3> Operands;
};

/// An array index or a count: an object's name, above an offset.
struct IndexRegisters {
  Register Object = 0, Offset = 0;
};

/// Within a step an array is the number of a layer, which describes it by registers. Stores thus
/// cost nothing until an edge assigns the array, and are then made in place.
struct Layer {
  enum class Type : uint8_t { Slot, Constant, Store, Splice };
  Type Kind;
  uint8_t IndexBits = 0, OffsetBits = 0;
  uint32_t ElementBits = 0;
  /// For `Slot` the array slot, and else the register of the array that this one changes.
  uint32_t Base = 0;
  /// The element, or the source of a splice.
  Register Value = 0;
  IndexRegisters At, Count, SourceStart;
};

class Machine;
/// Runs from the block in `AtRegister`, as the interpreter would.
using NativeCode = Outcome (*)(Word *Registers, Word *Stack, Machine *Owner);

struct Block {
  /// Empty until the block is first needed.
  std::vector<Instruction> Code;
  /// At least one, and at least the number of words that the block pushes.
  uint32_t Cost = 0;
  /// The registers that `Machine::perform` touches for this block.
  std::vector<Register> Pinned;
  /// The instructions interpreted here while no coverage was taken.
  uint64_t Interpreted = 0;
  NativeCode Native = nullptr;
  /// For each instruction, the kinds of result that it has had.
  std::vector<uint64_t> Covered;
};

} // namespace vouch::machine
