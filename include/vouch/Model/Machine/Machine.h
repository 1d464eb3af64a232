// Concrete execution of a CFA at speed, for long traces and for simulation.
#pragma once
#include "vouch/Model/Machine/ArrayStore.h"
#include "vouch/Model/Machine/Program.h"

namespace vouch::machine {

/// Where a run's inputs come from. An input is asked for only if the step's result may depend on
/// it, and at most once in a step. Inputs are numbered as in `Program::Inputs`.
class Environment {
public:
  virtual ~Environment() = default;
  virtual void draw(uint32_t Input, Word *Value) = 0;
  virtual SharedArray drawArray(uint32_t Input) = 0;
  /// An element of an array whose fill has a seed was read.
  virtual void noteRead(const Fill &From, Key Index) {}
  virtual void observe(const Event &Happened, const Word *Value) {}
};

/// A state between two steps. Equal snapshots have the same futures, up to the names of objects.
struct Snapshot {
  /// The location, the live scalars and the stack, in few bytes.
  std::string Words;
  llvm::SmallVector<SharedArray, 0> Arrays;
  uint64_t NextName = 0;

  bool operator==(const Snapshot &Other) const;
  uint64_t hash() const;
  /// About how many bytes this takes beyond what it shares with \p Earlier.
  size_t footprint(const Snapshot &Earlier) const;
};

/// What the watched runs have found that none had before.
struct Novelty {
  /// The new pairs of an instruction and a kind of result. For a comparison that is its truth, or
  /// the magnitude of the difference between its operands.
  uint64_t Count = 0;
  /// The operands of the latest comparisons that counted.
  std::array<std::pair<Word, Word>, 4> Compared = {};
};

class Machine {
public:
  explicit Machine(const Cfa &Automaton, std::optional<Program::Focus> Only = std::nullopt);

  Program &program() { return Code; }

  /// Goes to the start of the CFA, or to a snapshot, and sets the steps and the work to zero.
  void restart() { restore(Start); }
  void restore(const Snapshot &State);
  Snapshot snapshot();

  /// Takes steps until `work()` reaches \p WorkLimit, and at least one. After any outcome but
  /// `OutOfWork` the state is that before the step which gave it. With \p Watch, takes coverage.
  Outcome run(Environment &Outside, uint64_t WorkLimit, Novelty *Watch = nullptr);
  /// Stops before the next later step that may read a scalar input.
  void pauseAtInputs() { Code.Registers[PauseAfterRegister] = steps(); }
  void ignoreFailuresBefore(uint64_t Step) { Code.Registers[FailFromRegister] = Step; }

  LocationId location() const { return Code.Registers[AtRegister]; }
  uint64_t steps() const { return Code.Registers[StepsRegister]; }
  /// Grows with the size of the steps tried, however they are run.
  uint64_t work() const { return Code.Registers[WorkRegister]; }
  CheckId failedCheck() const { return Code.Registers[DetailRegister]; }
  /// After `Blocked`, an index into `Program::Blockers`.
  uint32_t blocker() const { return Code.Registers[DetailRegister]; }
  size_t stackSize() const { return Code.Registers[StackSizeRegister]; }
  /// Of the blocks reached so far.
  uint32_t highestCost() const { return HighestCost; }
  /// About how many bytes the state takes.
  size_t footprint();

  /// Carries out an instruction for which `isPerformed` holds.
  static void perform(Machine *Self, const Instruction *Next);

private:
  template <bool Watches> Outcome interpret(Novelty *Watch);
  void prepare(BlockId Id);
  void read(const Instruction &Access);
  SharedArray build(Word LayerId, SharedArray *Disposable);
  void assign(const Instruction &Update);
  void computeGeneral(const GeneralOperation &Operation, Word *Result);
  Key keyOf(IndexRegisters At, unsigned OffsetBits) const {
    return Key(Code.Registers[At.Object]) << OffsetBits | Code.Registers[At.Offset];
  }

  Program Code;
  std::vector<SharedArray> Slots;
  std::vector<Word> Stack;
  uint32_t HighestCost = 0;
  Environment *Outside = nullptr;
  Snapshot Start;
};

} // namespace vouch::machine
