#include "vouch/Model/Machine/Program.h"
#include "vouch/Term/Build.h"

namespace vouch::machine {

Term constantAt(const Word *Words, Sort Scalar) {
  if (Scalar.isBool())
    return mkBool(*Words);
  return mkBits(llvm::APInt(Scalar.width(), llvm::ArrayRef(Words, wordsFor(Scalar.width()))));
}

void storeConstant(Term Constant, Word *Words) {
  if (Constant.sort().isBool())
    *Words = Constant.isTrue();
  else
    std::copy_n(Constant.bits().getRawData(), Constant.bits().getNumWords(), Words);
}

static bool isScalar(Sort Type) { return Type.isBool() || Type.isBits(); }

bool Program::supports(Sort Type) {
  if (!Type.isArray())
    return isScalar(Type);
  return isScalar(Type.index()) && isScalar(Type.element()) &&
         bitsIn(Type.index()) <= ObjectBits + WordBits;
}

Program::Program(const Cfa &Automaton, std::optional<Focus> Only)
    : Automaton(Automaton), Blocks(Automaton.Locations.size()), Only(std::move(Only)),
      Owners(Automaton.Locations.size()), Live(Automaton.Locations.size()) {
  if (!this->Only)
    Needed.emplace(Automaton, [](CheckId) { return true; });
  allocate(FixedRegisterCount);
  auto Place = [&](llvm::ArrayRef<Term> Variables) {
    for (Term Variable : Variables)
      if (Sort Type = Variable.sort(); supports(Type))
        Homes[Variable] = Type.isArray() ? addSlot(Type) : allocate(wordsFor(bitsIn(Type)));
  };
  Place(Automaton.Globals);
  std::vector<bool> IsOwned(Owners.size());
  for (auto [Id, P] : llvm::enumerate(Automaton.Procedures)) {
    Place(P.Locals);
    for (std::vector<LocationId> Work = {P.Entry, P.Exit}; !Work.empty();) {
      LocationId At = Work.back();
      Work.pop_back();
      if (IsOwned[At])
        continue;
      IsOwned[At] = true;
      Owners[At] = Id;
      for (const Edge &E : Automaton.Locations[At].Edges)
        Work.push_back(E.Target);
    }
  }
  StateSize = Registers.size();
  for (const Location &L : Automaton.Locations)
    for (const Input &Read : L.Inputs)
      if (!Read.NamesObject && supports(Read.Variable.sort()) &&
          InputNumbers.try_emplace(Read.Variable, Inputs.size()).second)
        Inputs.push_back(Read.Variable);
}

std::optional<Register> Program::homeOf(Term Variable) const {
  auto Found = Homes.find(Variable);
  return Found == Homes.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<uint32_t> Program::inputNumber(Term Variable) const {
  auto Found = InputNumbers.find(Variable);
  return Found == InputNumbers.end() ? std::nullopt : std::optional(Found->second);
}

const Program::LiveState &Program::liveAt(LocationId At) {
  if (Live[At])
    return *Live[At];
  LiveState &State = Live[At].emplace();
  for (Term Variable :
       llvm::concat<const Term>(Automaton.Globals, Automaton.Procedures[Owners[At]].Locals)) {
    std::optional<Register> Home = homeOf(Variable);
    if (!Home || !isLive(At, Variable))
      continue;
    if (Variable.sort().isArray())
      State.ArraySlots.push_back(*Home);
    else
      for (unsigned Part = 0; Part < wordsFor(bitsIn(Variable.sort())); ++Part)
        State.Words.push_back(*Home + Part);
  }
  return State;
}

Register Program::allocate(unsigned Words) {
  Register First = Registers.size();
  Registers.resize(First + Words);
  IsConstant.resize(First + Words);
  return First;
}

Register Program::wideConstant(llvm::ArrayRef<Word> Value) {
  if (Value.size() == 1)
    if (auto [Known, IsNew] = SmallConstants.try_emplace(Value.front(), Registers.size()); !IsNew)
      return Known->second;
  Register First = Registers.size();
  llvm::append_range(Registers, Value);
  IsConstant.resize(Registers.size(), true);
  return First;
}

Layer Program::layerFor(Layer::Type Kind, Sort Type) {
  auto IndexBits = static_cast<uint8_t>(bitsIn(Type.index()));
  auto OffsetBits = static_cast<uint8_t>(IndexBits - (IndexBits > ObjectBits ? ObjectBits : 0));
  return {Kind, IndexBits, OffsetBits, bitsIn(Type.element())};
}

uint32_t Program::addSlot(Sort Type) {
  SlotLayers.push_back(Layers.size());
  return Layers.emplace_back(layerFor(Layer::Type::Slot, Type)).Base = SlotLayers.size() - 1;
}

} // namespace vouch::machine
