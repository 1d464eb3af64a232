#include "vouch/Passes/Intrinsics.h"
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace vouch {
namespace {

constexpr StringLiteral Prefix = "__vouch_";
constexpr StringLiteral CheckMetadata = "vouch.check";
constexpr StringLiteral LabelMetadata = "vouch.label";

/// Indexed by `Primitive`.
constexpr StringLiteral Names[] = {
    "",       "nondet",    "assume",     "check",      "monitor",  "recur",        "observe",
    "heap",   "stack",     "release",    "readable",   "writable", "freeable",     "remaining",
    "havoc",  "allocated", "lost",       "read",       "write",    "fill",         "same",
    "yield",  "self",      "new_thread", "watched",    "blocked",  "atomic_begin", "atomic_end",
    "locked", "unlocking", "lock_reset", "thread_exit"};

/// The type that tells the variants of \p Which apart, if it has several.
Type *overloadedType(Primitive Which, Type *Result, ArrayRef<Value *> Arguments) {
  switch (Which) {
  case Primitive::Nondet:
  case Primitive::Fill:
    return Result;
  case Primitive::Observe:
  case Primitive::Read:
  case Primitive::Write:
  case Primitive::Same:
    return Arguments.front()->getType();
  default:
    return nullptr;
  }
}

void printSuffix(raw_ostream &Out, Type *T) {
  if (auto *Array = dyn_cast<TargetExtType>(T)) {
    Out << ".array";
    for (Type *Part : Array->type_params())
      printSuffix(Out, Part);
  } else {
    Out << '.' << *T;
  }
}

StringRef stringOperand(const MDNode *Node, unsigned Index) {
  return cast<MDString>(Node->getOperand(Index))->getString();
}

} // namespace

Primitive primitiveOf(const Function &F) {
  StringRef Name = F.getName();
  if (!F.isDeclaration() || !Name.consume_front(Prefix))
    return Primitive::None;
  const auto *Found = find(Names, Name.split('.').first);
  return Found == std::end(Names) ? Primitive::None
                                  : static_cast<Primitive>(Found - std::begin(Names));
}

Primitive primitiveOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? primitiveOf(*Callee) : Primitive::None;
}

bool isThreadBody(const Function &F) { return F.getName().starts_with(ThreadPrefix); }

bool isThreaded(const Module &M) { return any_of(M, isThreadBody); }

CallInst *emitPrimitive(IRBuilderBase &Builder, Primitive Which, Type *Result,
                        ArrayRef<Value *> Arguments) {
  SmallString<48> Name;
  raw_svector_ostream Out(Name);
  Out << Prefix << Names[static_cast<unsigned>(Which)];
  if (Type *Overloaded = overloadedType(Which, Result, Arguments))
    printSuffix(Out, Overloaded);
  auto Types = map_to_vector(Arguments, [](Value *V) { return V->getType(); });
  Module &M = *Builder.GetInsertBlock()->getModule();
  return Builder.CreateCall(M.getOrInsertFunction(Name, FunctionType::get(Result, Types, false)),
                            Arguments);
}

void setCheck(Instruction &Call, CheckKind Kind, StringRef Message) {
  LLVMContext &Context = Call.getContext();
  Call.setMetadata(CheckMetadata, MDNode::get(Context, {MDString::get(Context, checkName(Kind)),
                                                        MDString::get(Context, Message)}));
}

Check checkOf(const Instruction &Call) {
  Check Result;
  if (const MDNode *Node = Call.getMetadata(CheckMetadata)) {
    Result.Kind = parseCheckName(stringOperand(Node, 0)).value_or(CheckKind::Assertion);
    Result.Message = stringOperand(Node, 1);
  }
  const DILocation *Where = userLocation(Call.getDebugLoc());
  Result.Position = positionOf(Where);
  Result.Scope =
      Where ? Where->getScope()->getSubprogram()->getName() : Call.getFunction()->getName();
  return Result;
}

void setLabel(Instruction &Call, StringRef Label) {
  LLVMContext &Context = Call.getContext();
  Call.setMetadata(LabelMetadata, MDNode::get(Context, MDString::get(Context, Label)));
}

StringRef labelOf(const Instruction &Call) {
  const MDNode *Node = Call.getMetadata(LabelMetadata);
  return Node ? stringOperand(Node, 0) : "";
}

bool isModelFile(StringRef File) { return File.starts_with("<vouch>/"); }

const DILocation *userLocation(const DILocation *Location) {
  while (Location && isModelFile(Location->getFilename()))
    Location = Location->getInlinedAt();
  return Location;
}

SourcePosition positionOf(const DILocation *Location) {
  if (!Location)
    return {};
  return {Location->getFilename().str(), Location->getLine(), Location->getColumn()};
}

SiteMap numberSites(const Module &M) {
  SiteMap Sites;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      Sites.try_emplace(&I, Sites.size());
  return Sites;
}

} // namespace vouch
