#include "SourceNames.h"
#include "Arithmetic.h"
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>

using namespace llvm;

namespace vouch::replay {
namespace {

constexpr size_t ShownStringBytes = 32;

/// Without typedefs and qualifiers.
const DIType *bare(const DIType *Type) {
  while (isa_and_nonnull<DIDerivedType>(Type) && Type->getTag() != dwarf::DW_TAG_pointer_type)
    Type = cast<DIDerivedType>(Type)->getBaseType();
  return Type;
}

const DIType *pointeeOf(const DIType *Type) {
  const auto *Pointer = dyn_cast_or_null<DIDerivedType>(bare(Type));
  return Pointer ? bare(Pointer->getBaseType()) : nullptr;
}

int64_t bytesOf(const DIType *Type) { return Type ? bare(Type)->getSizeInBits() / 8 : 0; }

bool isArray(const DIType *Type) { return Type && Type->getTag() == dwarf::DW_TAG_array_type; }

bool isRecord(const DIType *Type) {
  return Type && (Type->getTag() == dwarf::DW_TAG_structure_type ||
                  Type->getTag() == dwarf::DW_TAG_union_type);
}

SmallVector<const DIDerivedType *> membersOf(const DIType *Record) {
  SmallVector<const DIDerivedType *> Members;
  for (const DINode *Element : cast<DICompositeType>(Record)->getElements())
    if (const auto *Member = dyn_cast<DIDerivedType>(Element))
      Members.push_back(Member);
  return Members;
}

bool isFlexible(const DIType *Member) { return isArray(bare(Member)) && bytesOf(Member) == 0; }

/// Walks from an object down to the part that holds an offset.
class Descent {
public:
  Descent(const Object &Root, int64_t Offset)
      : Text(nameOf(Root)), Offset(Offset),
        Type(bare(Root.Variable ? Root.Variable->getType() : Root.Element)) {
    bool IsOneRecord = isRecord(Type) && any_of(membersOf(Type), isFlexible);
    if (!Root.Variable && bytesOf(Type) && Root.Size != static_cast<uint64_t>(bytesOf(Type)) &&
        !IsOneRecord)
      index(bytesOf(Type));
  }

  /// Goes one level down, to a union's member of \p Length bytes if it has one.
  bool descend(int64_t Length) {
    return isArray(Type) ? enterArray() : isRecord(Type) && enterMember(Length);
  }

  std::string Text;
  int64_t Offset;
  const DIType *Type;
  bool IsInBitField = false;

private:
  void index(int64_t Stride) {
    int64_t Index = divideFloorSigned(Offset, Stride);
    Text += "[" + std::to_string(Index) + "]";
    Offset -= Index * Stride;
  }

  bool enterArray() {
    const auto *Array = cast<DICompositeType>(Type);
    SmallVector<int64_t> Strides = {bytesOf(Array->getBaseType())};
    DINodeArray Dimensions = Array->getElements();
    for (unsigned Inner = Dimensions.size(); Inner-- > 1;) {
      const auto *Count =
          dyn_cast_if_present<ConstantInt *>(cast<DISubrange>(Dimensions[Inner])->getCount());
      Strides.push_back(Count ? Strides.back() * Count->getSExtValue() : 0);
    }
    if (Strides.back() <= 0)
      return false;
    for (int64_t Stride : reverse(Strides))
      index(Stride);
    Type = bare(Array->getBaseType());
    return true;
  }

  bool enterMember(int64_t Length) {
    const DIDerivedType *Best = nullptr;
    for (const DIDerivedType *Member : membersOf(Type)) {
      int64_t Inside = Offset - static_cast<int64_t>(Member->getOffsetInBits() / 8);
      if (Member->isBitField())
        IsInBitField |=
            static_cast<int64_t>(
                Member->getStorageOffsetInBits()->getUniqueInteger().getZExtValue() / 8) == Offset;
      else if (Inside >= 0 && (Inside < bytesOf(Member) || isFlexible(Member)) &&
               (!Best || (bytesOf(Best) != Length && bytesOf(Member) == Length)))
        Best = Member;
    }
    if (!Best)
      return false;
    if (!Best->getName().empty())
      Text += "." + Best->getName().str();
    Offset -= static_cast<int64_t>(Best->getOffsetInBits() / 8);
    Type = bare(Best);
    IsInBitField = false;
    return true;
  }
};

std::string formatFloat(const APInt &Bits) {
  APFloat Value(floatFormat(Bits.getBitWidth()), Bits);
  if (!Value.isFinite())
    return Value.isNaN() ? "NAN" : Value.isNegative() ? "-INFINITY" : "INFINITY";
  // The fewest digits that read back as the same value.
  SmallString<48> Text;
  for (unsigned Digits = 1; Text.empty() || APFloat(Value.getSemantics(), Text) != Value;
       ++Digits) {
    Text.clear();
    Value.toString(Text, Digits, /*FormatMaxPadding=*/6);
  }
  return Text.str().lower() + (Text.find_first_of(".E") == StringRef::npos ? ".0" : "");
}

std::string formatInteger(const APInt &Bits, const DIType *Type) {
  if (const auto *Enumeration = dyn_cast_or_null<DICompositeType>(Type);
      Enumeration && Type->getTag() == dwarf::DW_TAG_enumeration_type) {
    for (const DINode *Element : Enumeration->getElements())
      if (const auto *Named = cast<DIEnumerator>(Element);
          Named->getValue().sextOrTrunc(Bits.getBitWidth()) == Bits)
        return Named->getName().str();
  }
  const auto *Basic = dyn_cast_or_null<DIBasicType>(Type);
  if (Basic && Basic->getEncoding() == dwarf::DW_ATE_boolean && Bits.ule(1))
    return Bits.isZero() ? "false" : "true";

  std::string Text =
      toString(Bits, 10, signednessOf(Type).value_or(true) && Bits.getBitWidth() > 1);
  if (char Letter = static_cast<char>(Bits.getLimitedValue());
      Basic && Basic->getName() == "char" && Bits.getBitWidth() == 8 && isPrint(Letter))
    Text += formatv(" /* '{0}{1}' */", Letter == '\'' || Letter == '\\' ? "\\" : "", Letter);
  return Text;
}

std::string formatBitFields(const APInt &Word, const DIType *Record, uint64_t FirstBit) {
  SmallVector<std::string> Fields;
  for (const DIDerivedType *Member : membersOf(Record)) {
    uint64_t Low = Member->getOffsetInBits() - FirstBit, Width = Member->getSizeInBits();
    if (Member->isBitField() && Width && Low < Word.getBitWidth() &&
        Low + Width <= Word.getBitWidth())
      Fields.push_back("." + Member->getName().str() + " = " +
                       formatInteger(Word.extractBits(Width, Low), bare(Member)));
  }
  return "{" + join(Fields, ", ") + "}";
}

} // namespace

std::string quoted(StringRef Bytes) {
  std::string Text;
  raw_string_ostream Out(Text);
  (Out << '"').write_escaped(Bytes) << '"';
  return Text;
}

std::optional<bool> signednessOf(const DIType *Type) {
  Type = bare(Type);
  if (Type && Type->getTag() == dwarf::DW_TAG_enumeration_type)
    Type = bare(cast<DICompositeType>(Type)->getBaseType());
  const auto *Basic = dyn_cast_or_null<DIBasicType>(Type);
  if (!Basic || Basic->getEncoding() == dwarf::DW_ATE_float ||
      Basic->getEncoding() == dwarf::DW_ATE_complex_float)
    return std::nullopt;
  return Basic->getSignedness() == DIBasicType::Signedness::Signed;
}

bool isNamed(const Object &Given) {
  return Given.Kind == Storage::Heap || Given.Kind == Storage::Global || hasType(Given);
}

bool isUsersVariable(const Object &Given) {
  return Given.Variable && !isModelFile(Given.Variable->getFilename());
}

bool hasType(const Object &Given) { return Given.Variable || Given.Element; }

std::string nameOf(const Object &Given) {
  if (Given.Variable && !Given.Variable->getName().empty())
    return Given.Variable->getName().str();
  if (!Given.Alias.empty())
    return Given.Alias;
  if (Given.Kind == Storage::Heap)
    return "heap" + std::to_string(Given.HeapNumber);
  if (StringRef Text; Given.Kind == Storage::Constant &&
                      Given.Origin->getName().starts_with(".str") &&
                      getConstantStringInfo(Given.Origin, Text))
    return quoted(Text.take_front(ShownStringBytes)) +
           (Text.size() > ShownStringBytes ? "..." : "");
  return isa_and_nonnull<GlobalValue>(Given.Origin) ? Given.Origin->getName().str() : "temporary";
}

StringRef modelOf(const Instruction &I) {
  const DILocation *Where = I.getDebugLoc();
  return Where && isModelFile(Where->getFilename()) ? Where->getScope()->getSubprogram()->getName()
                                                    : "";
}

void learnType(Memory &Store, const Datum &Pointer, const Place &Holder) {
  const DIType *Pointee = pointeeOf(Holder.Type);
  if (!bytesOf(Pointee))
    return;
  Object &Target = Store[Pointer.Object];
  Target.Element = Pointee;
  if (Target.Kind == Storage::Stack && !modelOf(*cast<Instruction>(Target.Origin)).empty())
    Target.Alias = Holder.Text;
}

Place placeAt(const Memory &Store, const Datum &Address, uint64_t Length) {
  return placeIn(Store[Address.Object], Address.Bits.getSExtValue(), Length);
}

Place placeIn(const Object &Root, int64_t Offset, uint64_t Length) {
  Descent Walk(Root, Offset);
  auto Wanted = static_cast<int64_t>(Length);
  std::optional<Place> Fitting;
  if (!Walk.Type && Walk.Offset == 0 && Length == Root.Size)
    return {Walk.Text};
  do {
    if (Walk.Offset == 0 && bytesOf(Walk.Type) == Wanted &&
        !(Fitting && (isArray(Walk.Type) || isRecord(Walk.Type))))
      Fitting = Place{Walk.Text, Walk.Type};
  } while (Walk.descend(Wanted));
  if (Walk.IsInBitField)
    return {Walk.Text, Walk.Type, Walk.Offset * 8};
  // A `long double` has padding that no store writes.
  if (Walk.Offset == 0 && isa_and_nonnull<DIBasicType>(Walk.Type) && Length == 10)
    return {Walk.Text, Walk.Type};
  if (Fitting)
    return *Fitting;
  std::string Name = nameOf(Root);
  return {Length == 1 ? formatv("byte {0} of {1}", Offset, Name).str()
                      : formatv("bytes {0}..{1} of {2}", Offset, Offset + Wanted - 1, Name).str()};
}

std::string formatPointer(const Memory &Store, const Datum &Pointer, const DIType *PointerType) {
  if (!Pointer.Object)
    return Pointer.Bits.isZero()
               ? "NULL"
               : "(void *)0x" + StringRef(toString(Pointer.Bits, 16, false)).lower();
  const Object &Target = Store[Pointer.Object];
  const DIType *Pointee = pointeeOf(PointerType);
  Descent Walk(Target, Pointer.Bits.getSExtValue());
  if (Target.Kind == Storage::Function || (Walk.Text.starts_with('"') && Walk.Offset == 0))
    return Walk.Text;
  std::optional<std::string> Outermost;
  do {
    if (Walk.Offset == 0 && Walk.Type == Pointee)
      return "&" + Walk.Text;
    if (Walk.Offset == 0 && !Outermost && !isArray(Walk.Type))
      Outermost = Walk.Text;
  } while (Walk.descend(bytesOf(Pointee)));
  if (Outermost)
    return "&" + *Outermost;
  return formatv("(char *)&{0} {1} {2}", nameOf(Target), Pointer.Bits.isNegative() ? '-' : '+',
                 Pointer.Bits.abs().getZExtValue());
}

std::string formatValue(const Memory &Store, const Datum &Value, const llvm::Type &Raw,
                        const Place &Holder) {
  const DIType *Type = bare(Holder.Type);
  if (Holder.BitFieldsFrom && Raw.isIntegerTy())
    return formatBitFields(Value.Bits, Type, *Holder.BitFieldsFrom);
  if (Raw.isPointerTy())
    return formatPointer(Store, Value, Type);
  return Raw.isFloatingPointTy() ? formatFloat(Value.Bits) : formatInteger(Value.Bits, Type);
}

} // namespace vouch::replay
