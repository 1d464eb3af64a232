#pragma once
#include "vouch/Model/Cfa.h"
#include "vouch/Model/Path.h"
#include "vouch/Passes/BuildCfa.h"
#include "vouch/Term/Build.h"
#include <map>

namespace vouch {

/// A scalar of the IR as terms. A pointer is an object and an offset, and object zero is none. An
/// integer that may come from an address remembers the object, and others have a null `Object`.
struct Scalar {
  Term Bits;
  Term Object;

  Term object() const { return Object ? Object : mkBits(ObjectBits, 0); }
};

/// Names one of the CFA's variables while it is built.
struct Slot {
  enum class Plane : uint8_t {
    Bits,
    Objects,
    Live,
    Size,
    Addresses,
    LatestName,
    Root,
    Watched,
    Local
  };
  Plane Kind;
  /// The number of a memory object, or of a region if `IsRegion`.
  uint32_t Owner = 0;
  bool IsRegion = false;
  uint32_t Field = 0;
  uint64_t Offset = 0;

  CellMap::Key key() const {
    return CellMap::key(
        uint64_t(Kind) << 60 | uint64_t(IsRegion) << 59 | uint64_t(Owner) << 28 | Field, Offset);
  }
};

/// The large block being built, and the point in it that the translation has reached.
class Block {
public:
  explicit Block(Cfa &Automaton) : Automaton(Automaton) {}

  Location &location() { return Automaton.Locations[At]; }

  /// A new input of the block.
  Term input(Sort Type, const llvm::Twine &Name, bool NamesObject = false) {
    return location().Inputs.emplace_back(Input{mkVariable(Type, Name), NamesObject}).Variable;
  }

  /// A new input that is the number of a thread.
  Term threadInput(Input::Names Which) {
    Term Number = input(Sort::bits(32), "thread");
    location().Inputs.back().Thread = Which;
    return Number;
  }

  bool isThreaded() const { return Automaton.IsThreaded; }
  void assume(Term Condition) { State.Assumed = State.Assumed & Condition; }

  /// Makes the global variable for \p S, unless it exists.
  void declare(const Slot &S, Sort Type, llvm::function_ref<std::string()> Name) {
    Term &Variable = Variables[S.key()];
    if (!Variable)
      Variable = Automaton.Globals.emplace_back(mkVariable(Type, Name()));
  }

  Term get(const Slot &S) const {
    Term Assigned = State.Values.lookup(S.key());
    return Assigned ? Assigned : variableAt(S.key());
  }
  void set(const Slot &S, Term Value) { State.Values.set(S.key(), Value); }

  /// From now on the slot is not a variable, but stands for its present value if that is constant.
  void freeze(const Slot &S) {
    if (Term Value = get(S); Value.isConstant()) {
      Variables[S.key()] = Value;
      State.Values.erase(S.key(), S.key());
    }
  }

  Term variableAt(CellMap::Key Key) const { return Variables.at(Key); }
  void bindLocal(const Slot &S, Term Variable) { Variables[S.key()] = Variable; }

  LocationId At = 0;
  BlockState State;
  CfaOrigins Origins;

private:
  Cfa &Automaton;
  std::map<CellMap::Key, Term> Variables;
};

} // namespace vouch
