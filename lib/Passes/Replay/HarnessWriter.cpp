// A harness includes no header, so its definitions cannot clash with any declaration. Only the way
// in which arguments are passed has to agree, and the types of the IR say that.
#include "HarnessWriter.h"
#include "Arithmetic.h"
#include "Narrate.h"
#include "SourceNames.h"
#include "vouch/Passes/Harness.h"
#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace vouch::replay {
namespace {

constexpr size_t BytesPerLiteral = 16;
/// A trace may choose huge sizes for what it hardly reads. The harness keeps only so much.
constexpr uint64_t MostArguments = 4096, LongestString = 1 << 16;
/// Enough of an overflowing write to cross the end of its object.
constexpr uint64_t OverflowBytes = 1;

constexpr StringLiteral Preamble = R"(
   Compile it with the program, using Clang, and run the result:
     clang -g -fsanitize=address,undefined -fno-sanitize-recover=all{0} PROGRAM.c HARNESS.c */

int dprintf(int, const char *, ...);
void exit(int), _Exit(int);

__attribute__((unused)) static void vouch_fail(const char *what) {{
  dprintf(2, "harness: %s\n", what);
  __builtin_abort();
}

__attribute__((unused)) static void vouch_put(char *target, const char *bytes, unsigned count) {{
  while (count--)
    *target++ = *bytes++;
}
)";

bool isIdentifier(StringRef Name) {
  return !Name.empty() && !isDigit(Name.front()) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_' || C == '$' || !isASCII(C); });
}

Type *typeOf(const Moment &Observed) { return Observed.Step->Source->getOperand(0)->getType(); }

std::string spell(const Type &T) {
  if (T.isPointerTy())
    return "char *";
  unsigned Width = T.getPrimitiveSizeInBits();
  if (T.isFloatingPointTy())
    return Width == 16   ? "_Float16 "
           : Width == 32 ? "float "
           : Width == 64 ? "double "
           : Width == 80 ? "long double "
                         : "__float128 ";
  return Width == 1 ? "_Bool " : Width <= 32 ? "int " : Width <= 64 ? "long long " : "__int128 ";
}

std::string floatLiteral(const APInt &Bits) {
  APFloat Value(floatFormat(Bits.getBitWidth()), Bits);
  if (!Value.isFinite())
    return (Value.isNegative() ? "-" : "") +
           std::string(Value.isNaN() ? "__builtin_nan(\"\")" : "__builtin_inf()");
  char Text[64];
  Value.convertToHexString(Text, 0, false, RoundingMode::NearestTiesToEven);
  return Text + std::string(Bits.getBitWidth() == 80 ? "L" : Bits.getBitWidth() == 128 ? "Q" : "");
}

std::string integerLiteral(const APInt &Bits) {
  if (Bits.getBitWidth() > 64)
    return formatv("(unsigned __int128){0:x} << 64 | {1:x}", Bits.lshr(64).getLimitedValue(),
                   Bits.trunc(64).getZExtValue());
  if (Bits.getBitWidth() == 64 && Bits.isMinSignedValue())
    return "-9223372036854775807LL - 1";
  return toString(Bits, 10, Bits.getBitWidth() > 1);
}

StringRef textOf(const MDNode *Node, unsigned Index = 0) {
  return cast<MDString>(Node->getOperand(Index))->getString();
}

class HarnessWriter {
public:
  HarnessWriter(const Module &M, const Story &Told, const Memory &Store)
      : M(M), Told(Told), Store(Store) {}

  std::string write(std::vector<Note> &Notes) {
    MapVector<StringRef, std::vector<const ExternalCall *>> Called;
    for (const ExternalCall &Call : Told.Calls)
      Called[Call.Name].push_back(&Call);
    for (const MDNode *Undefined : M.getNamedMetadata(UndefinedMetadata)->operands()) {
      StringRef Name = textOf(Undefined);
      if (!isIdentifier(Name))
        continue;
      if (Undefined->getNumOperands() > 1)
        defineVariable(Name, textOf(Undefined, 1));
      else if (!Called.contains(Name))
        Body << "\nvoid " << Name
             << (verifierDefinitionOf(Name).empty() ? "(void) {}" : verifierDefinitionOf(Name))
             << '\n';
    }
    for (const auto &[Name, Calls] : Called)
      if (isIdentifier(Name))
        defineFunction(Name, Calls);
    defineEntry();
    findUncontrolledInputs();
    for (const std::string &Each : Uncontrolled)
      Notes.push_back({{}, "the harness cannot control " + Each});

    std::string Text = HarnessHeading.str();
    Text += formatv(Preamble.data(), M.getDataLayout().getPointerSize() == 4 ? " -m32" : "");
    for (const auto &[Name, Declaration] : Variables)
      Text += Declaration;
    return Text + BodyText;
  }

private:
  /// The bytes of \p Part that matter, by their offset in it.
  std::vector<std::pair<uint64_t, uint8_t>> bytesOf(const Run &Part) const {
    if (Part.Kind == Run::Type::Arbitrary)
      return Store.bytesRead(Part);
    std::vector<std::pair<uint64_t, uint8_t>> Bytes;
    APInt Bits = Part.Value.Bits.zext(alignTo(Part.Value.Bits.getBitWidth(), 8));
    for (uint64_t Index = 0; Index < Part.Length; ++Index)
      Bytes.emplace_back(Index, Bits.extractBitsAsZExtValue(8, (Part.Skip + Index) * 8));
    return Bytes;
  }

  /// Initialisers for the bytes read of \p Part, which lies at \p Start in an array of \p Size.
  std::string designatedBytes(const Run &Part, uint64_t Start, uint64_t Size) const {
    std::string Text;
    for (auto [Offset, Byte] : Store.bytesRead(Part))
      if (Start + Offset < Size)
        Text += formatv("[{0}] = '\\x{1:x-2}', ", Start + Offset, Byte);
    return Text;
  }

  /// The name by which the harness refers to a variable of the program, whatever its own names are.
  std::string aliasOf(StringRef Name) {
    std::string Alias = "vouch_variable_" + Name.str();
    Variables.try_emplace(Name.str(),
                          formatv("\nextern char {0}[] __asm__(\"{1}\");\n", Alias, Name));
    return Alias;
  }

  void defineVariable(StringRef Name, StringRef Size) {
    std::string Bytes;
    for (const Moment &Input : Told.Inputs)
      if (kindOf(Input, Store) == InputKind::External &&
          Store[Store.source(Input.Source).Start.Object].Origin->getName() == Name) {
        Bytes = designatedBytes({.Source = Input.Source, .Length = UINT64_MAX}, 0, UINT64_MAX);
        break;
      }
    Variables[Name.str()] = formatv(
        "\n__attribute__((aligned(16))) char vouch_variable_{0}[{1}] __asm__(\"{0}\") = {{{2}};\n",
        Name, Size, Bytes);
  }

  /// An expression for \p Address within \p Call, if an argument or a name leads to it.
  std::optional<std::string> reach(const Datum &Address, const ExternalCall &Call) {
    auto Displaced = [](const std::string &Base, int64_t Offset) {
      return Offset ? formatv("{0} + {1}", Base, Offset).str() : Base;
    };
    for (auto [Index, Argument] : enumerate(Call.Arguments))
      if (Argument.Value.IsOffset && Argument.Value.Object == Address.Object)
        return Displaced("a" + std::to_string(Index),
                         (Address.Bits - Argument.Value.Bits).getSExtValue());
    const auto *Global = dyn_cast_or_null<GlobalVariable>(Store[Address.Object].Origin);
    if (Global && !Global->hasLocalLinkage() && isIdentifier(Global->getName()))
      return Displaced(aliasOf(Global->getName()), Address.Bits.getSExtValue());
    if (!Call.Results.empty() && Call.Results.front().Value.Object == Address.Object)
      return Displaced("made", Address.Bits.getSExtValue());
    return std::nullopt;
  }

  /// Whether \p Address is in memory that only the result of \p Call leads to.
  bool isMadeBy(const ExternalCall &Call, const Datum &Address) {
    return Address.IsOffset && reach(Address, Call).value_or("").starts_with("made");
  }

  std::string literal(const Datum &Value, const Type &T, const ExternalCall &Call) {
    if (Value.IsOffset)
      return reach(Value, Call).value_or("0");
    if (T.isFloatingPointTy())
      return floatLiteral(Value.Bits);
    return (T.isPointerTy() ? "(char *)" : "") + integerLiteral(Value.Bits);
  }

  void perform(const MemoryWrite &Write, const ExternalCall &Call) {
    const Run &Part = Write.Written;
    auto Target = [&](uint64_t Offset) {
      return reach({Write.Address.Bits + Offset, Write.Address.Object, true}, Call);
    };
    if (Write.Address.Bits.uge(LongestString) && isMadeBy(Call, Write.Address))
      return;
    if (!Target(0) || Part.Value.Object) {
      // A model's own variables are nothing to the program.
      if (const Object &Written = Store[Write.Address.Object];
          (isUsersVariable(Written) || Written.Kind == Storage::Heap) &&
          (Part.Value.Object || Part.Kind == Run::Type::Arbitrary) && !bytesOf(Part).empty())
        Uncontrolled.insert(formatv("what {0}() writes to {1}", Call.Name, nameOf(Written)));
      return;
    }
    if (Part.Kind == Run::Type::Repeated) {
      Body << formatv("    __builtin_memset({0}, {1}, {2});\n", *Target(0),
                      Part.Value.Bits.getZExtValue(), Part.Length);
      return;
    }
    auto Bytes = bytesOf(Part);
    for (size_t Next = 0; Next < Bytes.size();) {
      uint64_t Start = Bytes[Next].first;
      std::string Adjacent;
      while (Next < Bytes.size() && Bytes[Next].first == Start + Adjacent.size() &&
             Adjacent.size() < BytesPerLiteral)
        Adjacent += static_cast<char>(Bytes[Next++].second);
      Body << formatv("    vouch_put({0}, {1}, {2});\n", *Target(Start), quoted(Adjacent),
                      Adjacent.size());
    }
  }

  /// The violation is inside \p Call, so its stand-in makes the bad write itself.
  void performBadWrite(const ExternalCall &Call) {
    std::optional<std::string> Target;
    if (Told.Query && Told.Query->Which == Primitive::Writable)
      Target = Told.Query->Pointer.Object ? reach(Told.Query->Pointer, Call) : "0";
    if (Target)
      Body << formatv("    __builtin_memset({0}, 'x', {1});\n", *Target,
                      std::min(Told.Query->Length,
                               Store.remaining(Told.Query->Pointer).value_or(0) + OverflowBytes));
    else
      Uncontrolled.insert("the violation inside " + Call.Name.str() + "()");
  }

  void performCall(const ExternalCall &Call, StringRef ResultType) {
    if (!Call.Results.empty())
      if (const Datum &Result = Call.Results.front().Value; isMadeBy(Call, Result))
        Body << formatv("    static char made[{0}];\n",
                        std::clamp<uint64_t>(Store[Result.Object].Size, 1, LongestString));
    for (const MemoryWrite &Write : Call.Writes)
      perform(Write, Call);
    if (!Call.HasReturned)
      performBadWrite(Call);
    SmallVector<std::string> Parts;
    for (const Moment &Result : Call.Results)
      Parts.push_back(literal(Result.Value, *typeOf(Result), Call));
    if (Parts.size() > 1)
      Body << formatv("    return ({0}){{{1}};\n", ResultType.rtrim(), join(Parts, ", "));
    else
      Body << (Parts.empty() ? "    break;\n" : "    return " + Parts.front() + ";\n");
  }

  /// Spells the type of \p Results, and declares it if it is a struct.
  std::string declareResult(StringRef Name, ArrayRef<Moment> Results) {
    if (Results.size() < 2)
      return Results.empty() ? "void " : spell(*typeOf(Results.front()));
    Body << "\nstruct " << Name << "_result {\n";
    for (auto [Index, Part] : enumerate(Results))
      Body << "  " << spell(*typeOf(Part)) << "part" << Index << ";\n";
    Body << "};\n";
    return "struct " + Name.str() + "_result ";
  }

  void defineFunction(StringRef Name, ArrayRef<const ExternalCall *> Calls) {
    ArrayRef<Moment> Results = Calls.front()->Results;
    std::string ResultType = declareResult(Name, Results);
    // A function with variable arguments gets a parameter for each that any call passes.
    SmallVector<std::string> Parameters;
    for (const ExternalCall *Call : Calls)
      for (const Moment &Argument :
           drop_begin(Call->Arguments, std::min(Parameters.size(), Call->Arguments.size())))
        Parameters.push_back(spell(*typeOf(Argument)) + "a" + std::to_string(Parameters.size()));
    std::string Signature = formatv("{0}vouch_function_{1}({2})", ResultType, Name,
                                    Parameters.empty() ? "void" : join(Parameters, ", "));
    Body << formatv("\n{0} __asm__(\"{1}\");\n{0} {{\n  static unsigned long calls;\n", Signature,
                    Name);
    if (Results.size() == 1 && all_of(Calls, [](const ExternalCall *Call) {
          return Call->HasReturned && Call->Writes.empty() && !Call->Results.front().Value.IsOffset;
        }))
      return returnFromTable(ResultType, Calls);
    Body << "  switch (calls++) {\n";
    for (auto [Index, Call] : enumerate(Calls)) {
      Body << "  case " << Index << ": {\n";
      performCall(*Call, ResultType);
      Body << "  }\n";
    }
    Body << "  }\n";
    if (!Results.empty())
      Body << "  return (" << StringRef(ResultType).rtrim() << "){0};\n";
    Body << "}\n";
  }

  void returnFromTable(StringRef ResultType, ArrayRef<const ExternalCall *> Calls) {
    Body << "  static " << ResultType << "const results[] = {\n";
    auto Returned = [&](size_t Index) {
      const Moment &Result = Calls[Index]->Results.front();
      return literal(Result.Value, *typeOf(Result), *Calls[Index]);
    };
    for (size_t First = 0, End = 1; First < Calls.size(); First = End++) {
      std::string Value = Returned(First);
      while (End < Calls.size() && Returned(End) == Value)
        ++End;
      Body << "      " << (End - First > 1 ? formatv("[{0} ... {1}] = ", First, End - 1).str() : "")
           << Value << ",\n";
    }
    Body << "  };\n  return calls < " << Calls.size() << " ? results[calls++] : 0;\n}\n";
  }

  /// Statements that set up `argv` with the bytes that the execution reads of it.
  std::string buildArgumentVector() const {
    std::string Text = formatv("  static char *argv[{0}], *environment[1];\n", MostArguments);
    auto Vector = find_if(Store.objects(), [](const Object &Each) {
      return Each.Kind == Storage::Stack &&
             modelOf(*cast<Instruction>(Each.Origin)) == "__vouch_argv";
    });
    if (Vector == Store.objects().end())
      return Text;
    for (const auto &[Offset, Element] : Vector->Bytes.runs()) {
      uint64_t Index = Offset / M.getDataLayout().getPointerSize();
      if (!Element.Value.IsOffset || Index >= MostArguments)
        continue;
      const Object &String = Store[Element.Value.Object];
      uint64_t Size = std::min(String.Size, LongestString);
      std::string Bytes;
      for (const auto &[Start, Part] : String.Bytes.runs())
        if (Part.Kind == Run::Type::Arbitrary)
          Bytes += designatedBytes(Part, Start, Size);
      Text += formatv("  static char argument{0}[{1}] = {{{2}};\n  argv[{0}] = argument{0};\n",
                      Index, Size, Bytes);
    }
    return Text;
  }

  void defineEntry() {
    const NamedMDNode &Entries = *M.getNamedMetadata(EntryMetadata);
    StringRef Entry = textOf(Entries.getOperand(0));
    SmallVector<std::string> Types, Arguments;
    for (const Moment &Input : Told.Inputs)
      if (kindOf(Input, Store) == InputKind::Parameter) {
        const Type &T = *Input.Step->Source->getType();
        Types.push_back(StringRef(spell(T)).rtrim().str());
        Arguments.push_back(literal(Input.Value, T, {}));
      }
    std::string Setup;
    if (Entry == "main") {
      if (Arguments.empty())
        return;
      Setup = buildArgumentVector();
      Types = {"int", "char **", "char **"};
      Arguments = {Arguments.front(), "argv", "environment"};
    }
    if (!isIdentifier(Entry))
      return void(Uncontrolled.insert("an entry function that is static"));
    Body << formatv("\nvoid vouch_entry({0}) __asm__(\"{1}\");\n\n",
                    Types.empty() ? "void" : join(Types, ", "), Entry);
    // If the program has a `main` of its own, the entry runs before it and in its place.
    Body << (Entries.getNumOperands() > 1 ? "__attribute__((constructor)) static void vouch_start"
                                          : "int main");
    Body << formatv("(void) {{\n{0}  vouch_entry({1});\n  exit(0);\n}\n", Setup,
                    join(Arguments, ", "));
  }

  void findUncontrolledInputs() {
    for (const Moment &Input : Told.Inputs)
      if (kindOf(Input, Store) == InputKind::Uninitialised)
        Uncontrolled.insert("uninitialised values");
      else if (Input.Step->Which == Primitive::Nondet && !Input.IsInMarkedCall &&
               labelOf(Input.Step->instruction()) != "argv" &&
               kindOf(Input, Store) == InputKind::Call)
        Uncontrolled.insert("the result of " + labelOf(Input.Step->instruction()).str() + "()");
  }

  const Module &M;
  const Story &Told;
  const Memory &Store;
  /// The declaration or definition of each variable, by name.
  std::map<std::string, std::string> Variables;
  std::string BodyText;
  raw_string_ostream Body{BodyText};
  std::set<std::string> Uncontrolled;
};

} // namespace

std::string writeHarness(const Module &Prepared, const Story &Told, const Memory &Store,
                         std::vector<Note> &Notes) {
  return HarnessWriter(Prepared, Told, Store).write(Notes);
}

} // namespace vouch::replay

StringRef vouch::verifierDefinitionOf(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Cases({"__VERIFIER_assume", "__CPROVER_assume"},
             "(int holds) {\n  if (!holds)\n    _Exit(0);\n}")
      .Cases({"__VERIFIER_assert", "__CPROVER_assert", "assert"},
             "(int holds) {\n  if (!holds)\n    vouch_fail(\"assertion fails\");\n}")
      .Cases({"reach_error", "__VERIFIER_error"},
             "(void) { vouch_fail(\"the error function is reached\"); }")
      .Default("");
}
