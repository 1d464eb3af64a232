// Makes the checks on arithmetic and array indices explicit.
//
// Clang's sanitizers see what the IR has lost: constant operands, the width of a shift count, the
// bound of a member array. Their branches to a trap or handler become `check` calls. IR from
// elsewhere gets the checks that its instructions still justify.
#include "Rewrite.h"
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace vouch::prepare {
namespace {

struct Fault {
  CheckKind Kind;
  StringRef Message;
};

constexpr Fault AdditionOverflow{CheckKind::Overflow, "signed overflow in addition"};
constexpr Fault SubtractionOverflow{CheckKind::Overflow, "signed overflow in subtraction"};
constexpr Fault ProductOverflow{CheckKind::Overflow, "signed overflow in multiplication"};
constexpr Fault DivisionOverflow{CheckKind::Overflow, "signed overflow in division"};
constexpr Fault DivisionByZero{CheckKind::Division, "division by zero"};
constexpr Fault ShiftCount{CheckKind::Shift, "shift count is negative or too large for the type"};

/// The operands of `llvm.ubsantrap`: positions in Clang's CodeGen/SanitizerHandler.h.
enum Trap : uint8_t {
  AddOverflow = 0,
  DivremOverflow = 3,
  MulOverflow = 12,
  NegateOverflow = 13,
  OutOfBounds = 18,
  ShiftOutOfBounds = 20,
  SubOverflow = 21,
  VlaBoundNotPositive = 24,
};

Fault faultOfTrap(uint64_t Code, const PrepareOptions &Options) {
  switch (Code) {
  case AddOverflow:
    return AdditionOverflow;
  case SubOverflow:
    return SubtractionOverflow;
  case MulOverflow:
    return ProductOverflow;
  case DivremOverflow:
    return DivisionOverflow;
  case NegateOverflow:
    return {CheckKind::Overflow, "signed overflow in negation"};
  case OutOfBounds:
    return {CheckKind::Deref, "array index out of bounds"};
  case ShiftOutOfBounds:
    return {Options.Competition ? CheckKind::Overflow : CheckKind::Shift,
            "signed left shift of a negative value or into the sign bit"};
  case VlaBoundNotPositive:
    return {CheckKind::Deref, "variable-length array has a size that is not positive"};
  default:
    return {CheckKind::Unsupported, "a sanitizer check that has no model"};
  }
}

/// Clang gives both faults of a division one trap code, and both of a shift. The front end tells
/// them apart by asking for a trap for one and a handler for the other.
std::optional<Fault> faultOf(const BasicBlock &Handler, const PrepareOptions &Options) {
  const auto *Call = dyn_cast<CallInst>(&Handler.front());
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  if (!Callee)
    return std::nullopt;
  if (Callee->getIntrinsicID() == Intrinsic::ubsantrap)
    return faultOfTrap(cast<ConstantInt>(Call->getArgOperand(0))->getZExtValue(), Options);
  if (Callee->getName() == "__ubsan_handle_divrem_overflow_minimal_abort")
    return DivisionByZero;
  if (Callee->getName() == "__ubsan_handle_shift_out_of_bounds_minimal_abort")
    return ShiftCount;
  return std::nullopt;
}

/// Whether the code reads or writes the element at \p Pointer, or a member of it.
bool isDereferenced(const Value &Pointer) {
  return any_of(Pointer.users(), [&](const User *U) {
    const auto *Member = dyn_cast<GetElementPtrInst>(U);
    const auto *First =
        Member && Member->hasIndices() ? dyn_cast<Constant>(Member->getOperand(1)) : nullptr;
    return getLoadStorePointerOperand(U) == &Pointer ||
           (First && First->isNullValue() && Member->getNumIndices() > 1 &&
            isDereferenced(*Member));
  });
}

/// Clang compares with `<=` where an index forms a pointer, as in `a + i`. That is too weak if the
/// pointer is used at once, and otherwise no fault under SV-COMP's rules. Returns whether to check.
bool refineBound(BranchInst &Branch, const PrepareOptions &Options) {
  auto *Compare = dyn_cast<ICmpInst>(Branch.getCondition());
  if (!Compare || Compare->getPredicate() != ICmpInst::ICMP_ULE)
    return true;
  auto Next = find_if_not(*Branch.getSuccessor(0), IsaPred<CastInst>);
  if (!isa<GetElementPtrInst>(*Next) || !isDereferenced(*Next))
    return !Options.Competition;
  Compare->setPredicate(ICmpInst::ICMP_ULT);
  return true;
}

void convertSanitizerChecks(Function &F, const PrepareOptions &Options) {
  for (BranchInst *Branch : collect<BranchInst>(F)) {
    if (!Branch->isConditional())
      continue;
    std::optional<Fault> Found = faultOf(*Branch->getSuccessor(1), Options);
    if (!Found)
      continue;
    Builder B(Branch, Options);
    if (Found->Kind != CheckKind::Deref || refineBound(*Branch, Options))
      B.check(Branch->getCondition(), Found->Kind, Found->Message);
    B.CreateBr(Branch->getSuccessor(0));
    Branch->eraseFromParent();
  }
  EliminateUnreachableBlocks(F);
}

/// Only `__builtin_unreachable()` and the end of a `noreturn` function are a fault to reach.
void checkUnreachable(UnreachableInst &End, const PrepareOptions &Options) {
  const auto *Last = dyn_cast_or_null<CallInst>(End.getPrevNode());
  if (!Options.Competition && End.getDebugLoc() && !(Last && Last->doesNotReturn())) {
    Builder B(&End, Options);
    B.check(B.getFalse(), CheckKind::Assertion, "code marked as unreachable is reached");
  }
}

/// An optimiser may compute a result that overflows and is then not used.
bool mayBeSpeculated(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  return F.hasAtLeastLocalUnnamedAddr() || (Source && Source->isOptimized());
}

void checkOperation(BinaryOperator &Operation, const PrepareOptions &Options) {
  auto *T = dyn_cast<IntegerType>(Operation.getType());
  if (!T || Operation.hasMetadata(LLVMContext::MD_nosanitize))
    return;
  Builder B(&Operation, Options);
  Value *Left = Operation.getOperand(0);
  Value *Right = Operation.getOperand(1);
  auto Check = [&](Value *Holds, Fault What) { B.check(Holds, What.Kind, What.Message); };
  auto CheckFits = [&](Intrinsic::ID Exact, Fault What) {
    if (Operation.hasNoSignedWrap())
      Check(B.CreateNot(B.CreateExtractValue(B.CreateBinaryIntrinsic(Exact, Left, Right), 1)),
            What);
  };
  unsigned Opcode = Operation.getOpcode();
  if (Operation.isIntDivRem())
    Check(B.CreateIsNotNull(Right), DivisionByZero);
  if (Opcode == Instruction::SDiv || Opcode == Instruction::SRem) {
    Value *NotLeast = B.CreateICmpNE(Left, B.getInt(APInt::getSignedMinValue(T->getBitWidth())));
    Check(B.CreateOr(NotLeast, B.CreateICmpNE(Right, Constant::getAllOnesValue(T))),
          DivisionOverflow);
  }
  if (mayBeSpeculated(*Operation.getFunction()))
    return;
  if (Operation.isShift())
    Check(B.CreateICmpULT(Right, ConstantInt::get(T, T->getBitWidth())), ShiftCount);
  else if (Opcode == Instruction::Add)
    CheckFits(Intrinsic::sadd_with_overflow, AdditionOverflow);
  else if (Opcode == Instruction::Sub)
    CheckFits(Intrinsic::ssub_with_overflow, SubtractionOverflow);
  else if (Opcode == Instruction::Mul)
    CheckFits(Intrinsic::smul_with_overflow, ProductOverflow);
}

} // namespace

void makeArithmeticChecks(Module &M, const PrepareOptions &Options) {
  for (Function *F : definitions(M)) {
    convertSanitizerChecks(*F, Options);
    for (UnreachableInst *End : collect<UnreachableInst>(*F))
      checkUnreachable(*End, Options);
    if (!F->hasFnAttribute(SourceAttribute))
      for (BinaryOperator *Operation : collect<BinaryOperator>(*F))
        checkOperation(*Operation, Options);
  }
}

} // namespace vouch::prepare
