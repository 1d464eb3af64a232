#include "Design.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

Bit bitOfDigit(char Digit) { return Digit == '0' ? Bit0 : Digit == '1' ? Bit1 : BitX; }

Bits bitsOfDigits(StringRef Digits) {
  Bits Result;
  for (char Digit : reverse(Digits))
    Result.push_back(bitOfDigit(Digit));
  return Result;
}

/// The members of the object under \p Key, in order of their names.
std::map<StringRef, const json::Object *> membersOf(const json::Object &Module, StringRef Key) {
  std::map<StringRef, const json::Object *> Sorted;
  if (const json::Object *Members = Module.getObject(Key))
    for (const auto &[Name, Member] : *Members)
      Sorted[Name] = Member.getAsObject();
  return Sorted;
}

} // namespace

ArrayRef<Bit> Cell::input(StringRef Port) const {
  auto Found = Inputs.find(Port);
  return Found == Inputs.end() ? ArrayRef<Bit>() : ArrayRef(Found->second);
}

StringRef Cell::text(StringRef Parameter) const {
  return Parameters->getString(Parameter).value_or("");
}

Bits Cell::constant(StringRef Parameter) const { return bitsOfDigits(text(Parameter)); }

uint64_t Cell::number(StringRef Parameter) const {
  uint64_t Value = 0;
  return text(Parameter).getAsInteger(2, Value) ? 0 : Value;
}

bool NamedNet::has(StringRef Attribute) const {
  return Attributes->getString(Attribute).value_or("").contains('1');
}

Bits NamedNet::initialValue() const {
  return bitsOfDigits(Attributes->getString("init").value_or(""));
}

Design readDesign(const json::Object &Module) {
  Design Result;
  auto BitsOf = [&](const json::Array &Encoded) {
    Bits Decoded;
    for (const json::Value &Each : Encoded) {
      std::optional<int64_t> Net = Each.getAsInteger();
      Decoded.push_back(Net ? *Net : bitOfDigit(Each.getAsString()->front()));
      Result.NetCount = std::max(Result.NetCount, Decoded.back() + 1);
    }
    return Decoded;
  };

  for (auto [Name, Fields] : membersOf(Module, "cells")) {
    Cell &New = Result.Cells.emplace_back();
    New.Type = *Fields->getString("type");
    New.Parameters = Fields->getObject("parameters");
    const json::Object *Directions = Fields->getObject("port_directions");
    for (const auto &[Port, Connected] : *Fields->getObject("connections")) {
      bool IsOutput = Directions && Directions->getString(Port) == "output";
      (IsOutput ? New.Output : New.Inputs[Port]) = BitsOf(*Connected.getAsArray());
    }
  }
  for (auto [Name, Fields] : membersOf(Module, "netnames")) {
    const json::Object *Port = Module.getObject("ports")->getObject(Name);
    Result.Nets.push_back(
        {Name, BitsOf(*Fields->getArray("bits")), Port ? *Port->getString("direction") : "",
         Fields->getObject("attributes"),
         Fields->getInteger("hide_name") == 1 || Name.contains("$func$"),
         Fields->getInteger("offset").value_or(0), Fields->getInteger("upto") == 1});
  }
  for (auto [Name, Fields] : membersOf(Module, "memories"))
    Result.Memories.push_back({Name, static_cast<unsigned>(*Fields->getInteger("width")),
                               *Fields->getInteger("start_offset"),
                               static_cast<uint64_t>(*Fields->getInteger("size")),
                               Fields->getObject("attributes")->get("anyseq") != nullptr});
  return Result;
}

} // namespace vouch::hardware
