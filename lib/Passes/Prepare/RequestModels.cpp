// Declares what the program needs from the library models beyond the functions that it calls by
// name, and simplifies calls of printf and scanf whose format is a constant.
#include "Rewrite.h"
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// The name in math.h of an operation that prepared IR does not have, or the empty string.
std::string mathFunctionOf(const Instruction &I) {
  StringRef Base;
  if (I.getOpcode() == Instruction::FRem)
    Base = "fmod";
  Type *T = I.getNumOperands() ? I.getOperand(0)->getType() : I.getType();
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I); Call && T->isFloatingPointTy()) {
    StringRef Name = Intrinsic::getBaseName(Call->getIntrinsicID()).drop_front(strlen("llvm."));
    Base = StringSwitch<StringRef>(Name)
               .Case("minnum", "fmin")
               .Case("maxnum", "fmax")
               .Cases({"lround", "llround", "lrint", "llrint", "ldexp", "pow", "exp", "exp2"}, Name)
               .Cases({"log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan"}, Name)
               .Cases({"atan2", "sinh", "cosh", "tanh", "modf", "frexp"}, Name)
               .Default("");
  }
  if (Base.empty() || !(T->isFloatTy() || T->isDoubleTy() || T->isX86_FP80Ty()))
    return "";
  return (Base + (T->isFloatTy() ? "f" : T->isDoubleTy() ? "" : "l")).str();
}

Value *callModel(Builder &B, const Twine &Name, Type *Result, ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types(map_range(Arguments, [](Value *V) { return V->getType(); }));
  return B.CreateCall(
      B.module().getOrInsertFunction(Name.str(), FunctionType::get(Result, Types, false)),
      Arguments);
}

/// `modf` and `frexp` return their second result through a pointer.
void callMathFunction(Instruction &I, StringRef Name, const PrepareOptions &Options) {
  auto *Call = dyn_cast<CallInst>(&I);
  SmallVector<Value *> Operands(Call ? Call->args() : I.operands());
  Builder B(&I, Options);
  auto *Pair = dyn_cast<StructType>(I.getType());
  if (!Pair)
    return replace(I, callModel(B, Name, I.getType(), Operands));
  Operands.push_back(B.variable(Pair->getElementType(1)));
  Value *First = callModel(B, Name, Pair->getElementType(0), Operands);
  Value *Second = B.CreateLoad(Pair->getElementType(1), Operands.back());
  replace(I, B.CreateInsertValue(B.CreateInsertValue(Constant::getNullValue(Pair), First, 0),
                                 Second, 1));
}

/// One `%` directive of a format.
struct Conversion {
  /// The flags, the width and the precision.
  StringRef Field;
  StringRef Length;
  char Kind;
};

/// Looks through a variable that is assigned only once, as generated code has for every operand.
const Value *assignedValue(const Value *V) {
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !isa<AllocaInst>(Load->getPointerOperand()))
    return V;
  SmallVector<const User *> Others(Load->getPointerOperand()->users());
  erase_if(Others, IsaPred<LoadInst>);
  return Others.size() == 1 && isa<StoreInst>(Others.front()) ? Others.front()->getOperand(0) : V;
}

/// The conversions of the format that is argument \p Index, if that is a constant.
std::optional<SmallVector<Conversion>> conversionsOf(const CallInst &Call, unsigned Index) {
  StringRef Format;
  if (Index >= Call.arg_size() ||
      !getConstantStringInfo(assignedValue(Call.getArgOperand(Index)), Format, false) ||
      !Format.contains('\0'))
    return std::nullopt;
  Format = Format.split('\0').first;
  SmallVector<Conversion> Found;
  while (!(Format = Format.substr(Format.find('%'))).empty()) {
    size_t FieldEnd = Format.find_first_not_of("-+ #'0123456789.*", 1);
    size_t End = Format.find_first_not_of("hlLqjzt", FieldEnd);
    if (End == StringRef::npos)
      return std::nullopt;
    if (Format[End] != '%')
      Found.push_back({Format.slice(1, FieldEnd), Format.slice(FieldEnd, End), Format[End]});
    Format = Format.drop_front(End + 1);
  }
  return Found;
}

/// The strings that \p Call prints in full, if it touches no other memory and has its arguments.
std::optional<SmallVector<Value *>> printedStrings(const CallInst &Call, unsigned FormatIndex) {
  std::optional<SmallVector<Conversion>> Conversions = conversionsOf(Call, FormatIndex);
  if (!Conversions)
    return std::nullopt;
  SmallVector<Value *> Strings;
  unsigned Next = FormatIndex + 1;
  for (auto [Field, Length, Kind] : *Conversions) {
    Next += Field.count('*');
    bool IsString = Kind == 's' && Length.empty() && !Field.contains('.');
    if (Next >= Call.arg_size() || !(IsString || StringRef("diouxXcpeEfFgGaA").contains(Kind)))
      return std::nullopt;
    if (IsString)
      Strings.push_back(Call.getArgOperand(Next));
    ++Next;
  }
  return Strings;
}

/// Output is not observable, so printing whose result is unused only has to be valid.
void simplifyPrint(CallInst &Call, StringRef Name, const PrepareOptions &Options) {
  unsigned FormatIndex = Name.ends_with("fprintf");
  Builder B(&Call, Options);
  std::optional<SmallVector<Value *>> Strings;
  if (!Name.starts_with("v"))
    Strings = printedStrings(Call, FormatIndex);
  if (!Strings) {
    // Only the exact model has the count that `%n` stores.
    std::optional<SmallVector<Conversion>> Conversions = conversionsOf(Call, FormatIndex);
    if (!Conversions || none_of(*Conversions, [](const Conversion &C) { return C.Kind == 'n'; }))
      Call.setCalledFunction(
          B.module().getOrInsertFunction(("__vouch_" + Name).str(), Call.getFunctionType()));
    return;
  }
  if (Options.enabled(CheckKind::Deref)) {
    if (FormatIndex > 0)
      callModel(B, "__vouch_fprintf_stream", B.getVoidTy(), Call.getArgOperand(0));
    for (Value *String : *Strings)
      callModel(B, "__vouch_printf_string", B.getVoidTy(), String);
  }
  replace(Call, nullptr);
}

/// One step for each conversion spares the engines a loop, and keeps the targets' types apart.
void unrollScan(CallInst &Call, StringRef Name, const PrepareOptions &Options) {
  unsigned FormatIndex = Name == "fscanf";
  std::optional<SmallVector<Conversion>> Conversions = conversionsOf(Call, FormatIndex);
  auto IsSimple = [](const Conversion &C) {
    return C.Field.size() < 8 && all_of(C.Field, isDigit) &&
           StringRef(C.Length.empty() ? "diouxXefgcs" : "diouxXefg").contains(C.Kind);
  };
  if (!Conversions || !all_of(*Conversions, IsSimple) ||
      FormatIndex + Conversions->size() >= Call.arg_size())
    return;
  Builder B(&Call, Options);
  SmallVector<Value *> Arguments(Call.args());
  Value *Stored = callModel(B, "__vouch_" + Name + "_start", B.getInt32Ty(),
                            ArrayRef(Arguments).take_front(FormatIndex));
  for (auto [Index, C] : enumerate(*Conversions)) {
    unsigned Width = 0;
    to_integer(C.Field, Width, 10);
    Stored = callModel(B, "__vouch_scanf_step", B.getInt32Ty(),
                       {Stored, B.getInt32(Index), B.getInt32(C.Kind), B.getInt32(Width),
                        B.getInt8(C.Length.empty() ? 0 : C.Length.front()),
                        B.getInt1(C.Length.size() > 1), Arguments[FormatIndex + 1 + Index]});
  }
  replace(Call, B.convert(Stored, Call.getType()));
}

void simplifyFormatted(CallInst &Call, const PrepareOptions &Options) {
  const Function *Callee = calleeOf(Call);
  if (!Callee || !Callee->isDeclaration() || is_contained(Options.PureFunctions, Callee->getName()))
    return;
  StringRef Name = Callee->getName();
  if (!Name.consume_front("__isoc99_"))
    Name.consume_front("__isoc23_");
  if (Name == "scanf" || Name == "fscanf")
    unrollScan(Call, Name, Options);
  else if (Call.use_empty() && is_contained({"printf", "fprintf", "vprintf", "vfprintf"}, Name))
    simplifyPrint(Call, Name, Options);
}

} // namespace

void requestModels(Module &M, const PrepareOptions &Options) {
  for (Instruction *I : collect<Instruction>(M)) {
    if (std::string Name = mathFunctionOf(*I); !Name.empty())
      callMathFunction(*I, Name, Options);
    else if (auto *Call = dyn_cast<CallInst>(I))
      simplifyFormatted(*Call, Options);
  }
  for (Function &F : make_early_inc_range(M))
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();

  IRBuilder<> B(M.getContext());
  if (M.getFunction("atexit"))
    M.getOrInsertFunction("__vouch_exit_handlers", B.getVoidTy());
  if (const Function *Main = M.getFunction("main"); Main && Main->arg_size() > 1)
    M.getOrInsertFunction("__vouch_argv", B.getPtrTy(), B.getInt32Ty(), B.getInt32Ty());
}

} // namespace vouch::prepare
