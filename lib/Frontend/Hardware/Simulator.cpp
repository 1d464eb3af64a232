#include "vouch/Frontend/Hardware/Simulator.h"

using namespace llvm;

namespace vouch::hardware {

Cells Datum::cells() const {
  Cells All;
  for (const Layer *Each = Newest.get(); Each; Each = Each->Older.get())
    All.insert(Each->Written.begin(), Each->Written.end());
  std::erase_if(All, [&](const auto &Cell) { return Cell.second == Word; });
  return All;
}

const APInt &Datum::read(const APInt &Index) const {
  for (const Layer *Each = Newest.get(); Each; Each = Each->Older.get())
    if (auto Found = Each->Written.find(Index); Found != Each->Written.end())
      return Found->second;
  return Word;
}

Datum Datum::written(const APInt &Index, const APInt &Element) const {
  Datum Result(Word);
  Result.Newest = std::make_shared<Layer>(Layer{{{Index, Element}}, Newest});
  return Result;
}

Datum Datum::flattened() const {
  if (!Newest || !Newest->Older)
    return *this;
  Datum Result(Word);
  Result.Newest = std::make_shared<Layer>(Layer{cells(), nullptr});
  return Result;
}

bool Datum::equals(const Datum &Other, Shape Type) const {
  if (!Type.isArray())
    return Word == Other.Word;
  Cells Listed = cells();
  Listed.merge(Other.cells());
  bool ListsAll = Type.IndexWidth < 64 && Listed.size() == uint64_t{1} << Type.IndexWidth;
  return (ListsAll || Word == Other.Word) && all_of(make_first_range(Listed), [&](const APInt &At) {
           return read(At) == Other.read(At);
         });
}

Simulator::Simulator(const Netlist &Circuit, ArrayRef<Datum> Initial)
    : Circuit(Circuit), Values(Circuit.size()), NextState(Initial.begin(), Initial.end()) {
  std::optional<std::vector<NodeId>> Order = Circuit.initialOrder();
  for (NodeId Id : *Order) {
    const Node &Of = Circuit[Id];
    if (Of.Kind == Gate::State && !Circuit.Registers[Of.Parameter].startsArbitrary())
      NextState[Of.Parameter] = valueOf(Circuit.Registers[Of.Parameter].Initial).flattened();
    Values[Id] = compute(Id);
  }
}

Datum Simulator::valueOf(Signal S) const {
  const Datum &Plain = Values[S.node()];
  return S.isInverted() ? Datum(~Plain.word()) : Plain;
}

Datum Simulator::compute(NodeId Id) const {
  const Node &Of = Circuit[Id];
  auto [A, B, C] = Of.Operands;
  switch (Of.Kind) {
  case Gate::Constant:
    return Datum(*Circuit.constantOf(Signal::of(Id)));
  case Gate::Input:
    return Values[Id];
  case Gate::State:
    return NextState[Of.Parameter];
  case Gate::Ite:
    return valueOf(holds(A) ? B : C);
  case Gate::Equal:
    return Datum(APInt(1, valueOf(A).equals(valueOf(B), Circuit.shapeOf(A))));
  case Gate::Read:
    return Datum(Values[A.node()].read(valueOf(B).word()));
  case Gate::Write:
    return Values[A.node()].written(valueOf(B).word(), valueOf(C).word());
  case Gate::Fill:
    return valueOf(A);
  default:
    return Datum(evaluate(Of, valueOf(A).word(), valueOf(B ? B : A).word()));
  }
}

void Simulator::step(ArrayRef<Datum> Inputs) {
  for (auto [Port, Given] : zip_equal(Circuit.Inputs, Inputs))
    Values[Port.Value.node()] = Given;
  for (NodeId Id = 0; Id < Circuit.size(); ++Id)
    Values[Id] = compute(Id);
  for (auto [Each, Next] : zip_equal(Circuit.Registers, NextState))
    Next = valueOf(Each.Next).flattened();
}

void simulate(const Netlist &Circuit, const Stimulus &Run,
              function_ref<void(size_t, const Simulator &)> Visit) {
  Simulator Machine(Circuit, Run.Initial);
  for (size_t Cycle = 0; Cycle < Run.Cycles.size(); ++Cycle) {
    Machine.step(Run.Cycles[Cycle]);
    Visit(Cycle, Machine);
  }
}

} // namespace vouch::hardware
