// The instructions that the interpreter and native code both leave to a call.
#include "vouch/Model/Machine/Machine.h"
#include "vouch/Term/Bits.h"
#include <cmath>

namespace vouch::machine {
namespace {

bool isHostFloat(unsigned Width) { return Width == 32 || Width == 64; }

double doubleOf(Word Bits, unsigned Width) {
  return Width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(Bits))
                     : std::bit_cast<double>(Bits);
}

template <typename Number> Word floatOf(Number Value, unsigned Width) {
  return Width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(Value))
                     : std::bit_cast<Word>(static_cast<double>(Value));
}

/// The common cases of the unary float operators, which the host does far faster than `APFloat`.
std::optional<Word> convertOnHost(Term T, Word Operand) {
  if (T.operands().size() != 1 || T.width() > WordBits || T[0].width() > WordBits)
    return std::nullopt;
  unsigned From = T[0].width(), To = T.width();
  if (T.op() == Op::SignedToFloat && isHostFloat(To))
    return floatOf(llvm::SignExtend64(Operand, From), To);
  if (T.op() == Op::UnsignedToFloat && isHostFloat(To))
    return floatOf(Operand, To);
  double Value = isHostFloat(From) ? doubleOf(Operand, From) : NAN;
  if (T.op() == Op::FConvert && isHostFloat(To) && !std::isnan(Value))
    return floatOf(Value, To);
  // A double has over twice the digits of a float, so rounding its root again does no harm.
  if (T.op() == Op::FSqrt && Value >= 0)
    return floatOf(std::sqrt(Value), To);
  bool Truncates = T.op() == Op::FloatToSigned || (T.op() == Op::FloatToUnsigned && Value >= 0);
  if (Truncates && std::abs(Value) < static_cast<double>(Word(1) << (To - 1)))
    return static_cast<Word>(static_cast<int64_t>(Value)) & lowBits(To);
  return std::nullopt;
}

} // namespace

void Machine::computeGeneral(const GeneralOperation &Operation, Word *Result) {
  Term T = Operation.Node;
  if (std::optional<Word> Converted = convertOnHost(T, Code.Registers[Operation.Operands[0]])) {
    *Result = *Converted;
    return;
  }
  llvm::SmallVector<llvm::APInt, 3> Operands;
  for (auto [Operand, First] : llvm::zip_equal(T.operands(), Operation.Operands))
    Operands.emplace_back(Operand.width(),
                          llvm::ArrayRef(&Code.Registers[First], wordsFor(Operand.width())));
  llvm::APInt Value = evaluateBits({T.op(), bitsIn(T.sort()), Operands, T.parameter()});
  std::copy_n(Value.getRawData(), Value.getNumWords(), Result);
}

void Machine::read(const Instruction &Access) {
  Word *Registers = Code.Registers.data(), *Result = Registers + Access.Result;
  Key At = keyOf({Access.C, Access.B}, Access.Width);
  const Layer *Top = &Code.Layers[Registers[Access.A]];
  const Word *Element = nullptr;
  while (!Element) {
    switch (Top->Kind) {
    case Layer::Type::Slot: {
      const ArrayStore &Array = *Slots[Top->Base];
      if ((Element = Array.find(At)))
        break;
      const Fill &From = Array.fillAt(At);
      At = (At + From.Shift) & ArrayStore::lastIndex(Top->IndexBits);
      if (From.Seed)
        Outside->noteRead(From, At);
      return From.elementAt(At, Result);
    }
    case Layer::Type::Constant:
      Element = Registers + Top->Value;
      break;
    case Layer::Type::Store:
      if (keyOf(Top->At, Top->OffsetBits) == At)
        Element = Registers + Top->Value;
      else
        Top = &Code.Layers[Registers[Top->Base]];
      break;
    case Layer::Type::Splice:
      Key Mask = ArrayStore::lastIndex(Top->IndexBits);
      Key Distance = (At - keyOf(Top->At, Top->OffsetBits)) & Mask;
      bool IsInside = Distance < keyOf(Top->Count, Top->OffsetBits);
      if (IsInside)
        At = (keyOf(Top->SourceStart, Top->OffsetBits) + Distance) & Mask;
      Top = &Code.Layers[Registers[IsInside ? Top->Value : Top->Base]];
    }
  }
  *Result = *Element;
  if (Top->ElementBits > WordBits)
    std::copy_n(Element, wordsFor(Top->ElementBits), Result);
}

/// The array that a layer describes. If it rests on the slot \p Disposable, that is used up.
SharedArray Machine::build(Word LayerId, SharedArray *Disposable) {
  const Word *Registers = Code.Registers.data();
  llvm::SmallVector<const Layer *, 16> Changes;
  // The sources of splices are built first, since they may rest on the same slot.
  llvm::SmallVector<SharedArray, 2> Sources;
  const Layer *Bottom = &Code.Layers[LayerId];
  for (; Bottom->Kind >= Layer::Type::Store; Bottom = &Code.Layers[Registers[Bottom->Base]]) {
    Changes.push_back(Bottom);
    if (Bottom->Kind == Layer::Type::Splice)
      Sources.push_back(Registers[Bottom->Value] == Registers[Bottom->Base]
                            ? nullptr
                            : build(Registers[Bottom->Value], nullptr));
  }
  SharedArray Array;
  if (Bottom->Kind == Layer::Type::Constant) {
    llvm::ArrayRef Element(Registers + Bottom->Value, wordsFor(Bottom->ElementBits));
    Array = new ArrayStore(Bottom->IndexBits, {llvm::SmallVector<Word, 1>(Element)});
  } else if (SharedArray &Held = Slots[Bottom->Base]; &Held == Disposable) {
    Array = std::move(Held);
  } else {
    Array = Held;
  }
  if (!Changes.empty() && Array->isShared())
    Array = new ArrayStore(*Array);
  for (const Layer *Change : llvm::reverse(Changes)) {
    Key At = keyOf(Change->At, Change->OffsetBits);
    if (Change->Kind == Layer::Type::Store) {
      Array->store(At, Registers + Change->Value);
      continue;
    }
    SharedArray Source = Sources.pop_back_val();
    Array->splice(At, keyOf(Change->Count, Change->OffsetBits), Source ? *Source : *Array,
                  keyOf(Change->SourceStart, Change->OffsetBits));
  }
  return Array;
}

void Machine::assign(const Instruction &Update) {
  const Word *Registers = Code.Registers.data();
  SharedArray &Slot = Slots[Update.Result];
  Word Own = Code.SlotLayers[Update.Result], New = Registers[Update.A];
  if (New == Own)
    return;
  const Layer &Top = Code.Layers[New];
  if (Top.Kind == Layer::Type::Store && Registers[Top.Base] == Own && !Slot->isShared())
    Slot->store(keyOf(Top.At, Top.OffsetBits), Registers + Top.Value);
  else
    Slot = build(New, &Slot);
}

void Machine::perform(Machine *Self, const Instruction *Next) {
  Word *Registers = Self->Code.Registers.data();
  switch (Next->Code) {
  case Opcode::General:
    return Self->computeGeneral(Self->Code.Generals[Next->C], Registers + Next->Result);
  case Opcode::Draw:
    return Self->Outside->draw(Next->C, Registers + Next->Result);
  case Opcode::DrawArray:
    Self->Slots[Next->Result] = Self->Outside->drawArray(Next->C);
    return;
  case Opcode::Read:
    return Self->read(*Next);
  case Opcode::Assign:
    return Self->assign(*Next);
  case Opcode::Observe:
    if (Registers[Next->A])
      Self->Outside->observe(Self->Code.Automaton.Locations[Next->Result].Events[Next->C],
                             Registers + Next->B);
    return;
  default:
    llvm_unreachable("not an instruction that is left to a call");
  }
}

} // namespace vouch::machine
