#include "vouch/Engine/Registry.h"
#include "vouch/Model/Cycles.h"
#include "vouch/Model/DataVariables.h"

namespace vouch {

static bool isStateMachine(const Cfa &Automaton) {
  constexpr size_t LeastControl = 4, ControlPerData = 2;
  size_t Count = Automaton.Globals.size(), Data = dataVariables(Automaton).size();
  for (const Procedure &Each : Automaton.Procedures)
    Count += Each.Locals.size();
  return Count - Data >= std::max(LeastControl, ControlPerData * Data);
}

Shape shapeOf(const Cfa &Automaton) {
  bool HasCycles = countCyclicLocations(Automaton) > 0;
  Shape Result{.IsThreaded = Automaton.IsThreaded, .IsBitLevel = true};
  auto Classify = [&](Term Variable) {
    Sort Type = Variable.sort();
    Result.HasArrays |= Type.isArray();
    Result.HasNumbers |= (Type.isArray() ? Type.element() : Type).isArithmetic();
    Result.IsBitLevel &= Type.isBool() || Type == Sort::bits(1);
  };
  llvm::for_each(Automaton.Globals, Classify);
  for (const Procedure &Each : Automaton.Procedures)
    llvm::for_each(Each.Locals, Classify);
  for (const Location &Place : Automaton.Locations) {
    Result.IsProvable |= !Place.Failures.empty() && HasCycles && !Automaton.MustExhaust;
    Result.HasRecurrences |= !Place.Recurrences.empty();
    for (const Input &Read : Place.Inputs)
      Classify(Read.Variable);
  }
  Result.IsStateMachine = Result.IsProvable && !Result.IsBitLevel && isStateMachine(Automaton);
  return Result;
}

} // namespace vouch
