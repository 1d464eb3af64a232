#include "Translate.h"
#include "vouch/Model/Machine/Machine.h"
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace vouch::sim {
namespace {

using namespace machine;
using llvm::BasicBlock, llvm::Intrinsic::ID;
using Value = llvm::Value;

class Translator {
public:
  Translator(const Program &Code, bool UsesLocals, llvm::Module &M, llvm::StringRef Name)
      : Code(Code), UsesLocals(UsesLocals), B(M.getContext()), WordType(B.getInt64Ty()) {
    llvm::Type *Pointer = B.getPtrTy();
    F = llvm::Function::Create(
        llvm::FunctionType::get(B.getInt32Ty(), {Pointer, Pointer, Pointer}, false),
        llvm::Function::ExternalLinkage, Name, M);
    F->setDoesNotThrow();
  }

  void run(llvm::ArrayRef<BlockId> Blocks) {
    Entry = addBlock();
    Dispatch = addBlock();
    Exit = addBlock();
    B.SetInsertPoint(Exit);
    Result = B.CreatePHI(B.getInt32Ty(), 0);
    Pinned.insert(PauseAfterRegister);
    for (BlockId Id : Blocks) {
      Starts[Id] = addBlock();
      Pinned.insert_range(Code.Blocks[Id].Pinned);
    }
    BasicBlock *Elsewhere = addBlock();
    B.SetInsertPoint(Dispatch);
    llvm::SwitchInst *Cases = B.CreateSwitch(read(AtRegister), Elsewhere);
    for (BlockId Id : Blocks)
      Cases->addCase(B.getInt64(Id), Starts[Id]);
    B.SetInsertPoint(Elsewhere);
    leave(Outcome::Continue);
    for (BlockId Id : Blocks)
      translateBlock(Id);

    for (auto [Each, Local] : Locals) {
      if (Each >= Code.stateSize())
        continue;
      B.SetInsertPoint(Entry);
      B.CreateStore(B.CreateLoad(WordType, inFile(Each)), Local);
      B.SetInsertPoint(Exit);
      B.CreateStore(B.CreateLoad(WordType, Local), inFile(Each));
    }
    B.SetInsertPoint(Entry);
    B.CreateBr(Dispatch);
    B.SetInsertPoint(Exit);
    B.CreateRet(Result);
  }

private:
  BasicBlock *addBlock() { return BasicBlock::Create(B.getContext(), "", F); }
  Value *inFile(Register Each) { return B.CreateConstGEP1_64(WordType, F->getArg(0), Each); }
  bool isLocal(Register Each) const { return UsesLocals && !Pinned.contains(Each); }

  Value *addressOf(Register Each) {
    if (!isLocal(Each))
      return inFile(Each);
    Value *&Local = Locals[Each];
    if (!Local)
      Local = llvm::IRBuilder<>(Entry, Entry->begin()).CreateAlloca(WordType);
    return Local;
  }

  Value *read(Register Each, unsigned Width = WordBits) {
    Value *Whole = B.getInt64(Code.Registers[Each]);
    if (!Code.IsConstant[Each])
      Whole = B.CreateLoad(WordType, addressOf(Each));
    return B.CreateTrunc(Whole, B.getIntNTy(Width));
  }
  void write(Register Each, Value *New) {
    B.CreateStore(B.CreateZExt(New, WordType), addressOf(Each));
  }
  Value *increase(Register Each, int64_t Amount) {
    Value *Sum = B.CreateAdd(read(Each), B.getInt64(Amount));
    write(Each, Sum);
    return Sum;
  }
  Value *stackSlot(Value *Position) { return B.CreateGEP(WordType, F->getArg(1), Position); }
  Value *pop() { return B.CreateLoad(WordType, stackSlot(increase(StackSizeRegister, -1))); }

  void leave(Outcome Why) {
    Result->addIncoming(B.getInt32(static_cast<uint32_t>(Why)), B.GetInsertBlock());
    B.CreateBr(Exit);
  }
  void stop(Outcome Why, BlockId At, uint32_t Detail = 0) {
    write(AtRegister, B.getInt64(At));
    write(DetailRegister, B.getInt64(Detail));
    leave(Why);
  }
  void stopIf(Value *Condition, Outcome Why, BlockId At, uint32_t Detail = 0) {
    BasicBlock *Next = addBlock(), *Stops = addBlock();
    B.CreateCondBr(Condition, Stops, Next);
    B.SetInsertPoint(Stops);
    stop(Why, At, Detail);
    B.SetInsertPoint(Next);
  }

  /// LLVM leaves division by zero, and of the least number by -1, undefined.
  Value *divide(Opcode Code, Value *X, Value *Y) {
    auto Constant = [&](int64_t Number) {
      return llvm::ConstantInt::get(X->getType(), Number, true, true);
    };
    Value *ByZero = B.CreateIsNull(Y), *ByMinusOne = B.CreateICmpEQ(Y, Constant(-1));
    if (Code == Opcode::UDiv || Code == Opcode::URem) {
      Value *Safe = B.CreateSelect(ByZero, Constant(1), Y);
      return Code == Opcode::UDiv ? B.CreateSelect(ByZero, Constant(-1), B.CreateUDiv(X, Safe))
                                  : B.CreateSelect(ByZero, X, B.CreateURem(X, Safe));
    }
    // A single bit has no positive value to divide by.
    llvm::Type *Wide = X->getType()->isIntegerTy(1) ? B.getInt8Ty() : X->getType();
    Value *Safe = B.CreateSelect(B.CreateOr(ByZero, ByMinusOne), llvm::ConstantInt::get(Wide, 1),
                                 B.CreateSExt(Y, Wide));
    Value *Plain = B.CreateTrunc(
        B.CreateBinOp(Code == Opcode::SDiv ? llvm::Instruction::SDiv : llvm::Instruction::SRem,
                      B.CreateSExt(X, Wide), Safe),
        X->getType());
    if (Code == Opcode::SRem)
      return B.CreateSelect(ByZero, X, Plain);
    Value *Extreme = B.CreateSelect(B.CreateIsNeg(X), Constant(1), Constant(-1));
    return B.CreateSelect(ByZero, Extreme, B.CreateSelect(ByMinusOne, B.CreateNeg(X), Plain));
  }

  Value *shift(Opcode Code, Value *X, Value *Y, unsigned Width) {
    Value *Most = B.getIntN(Width, Width - 1), *IsWithin = B.CreateICmpULE(Y, Most);
    Value *Amount = B.CreateSelect(IsWithin, Y, Most);
    if (Code == Opcode::AShr)
      return B.CreateAShr(X, Amount);
    Value *Shifted = Code == Opcode::Shl ? B.CreateShl(X, Amount) : B.CreateLShr(X, Amount);
    return B.CreateSelect(IsWithin, Shifted, B.getIntN(Width, 0));
  }

  Value *computeFloat(Opcode Code, Value *XBits, Value *YBits, unsigned Width) {
    llvm::Type *Format = Width == 32 ? B.getFloatTy() : B.getDoubleTy();
    Value *X = B.CreateBitCast(XBits, Format), *Y = B.CreateBitCast(YBits, Format);
    if (Code == Opcode::FLess || Code == Opcode::FEqual)
      return Code == Opcode::FLess ? B.CreateFCmpOLT(X, Y) : B.CreateFCmpOEQ(X, Y);
    Value *Raw = Code == Opcode::FAdd   ? B.CreateFAdd(X, Y)
                 : Code == Opcode::FMul ? B.CreateFMul(X, Y)
                                        : B.CreateFDiv(X, Y);
    return B.CreateSelect(B.CreateFCmpUNO(Raw, Raw),
                          B.CreateBitCast(llvm::ConstantFP::getQNaN(Format), XBits->getType()),
                          B.CreateBitCast(Raw, XBits->getType()));
  }

  Value *computeBinary(Opcode Code, Value *X, Value *Y, unsigned Width) {
    auto Overflows = [&](ID Test) {
      return B.CreateExtractValue(B.CreateBinaryIntrinsic(Test, X, Y), 1);
    };
    switch (Code) {
    case Opcode::Add:
      return B.CreateAdd(X, Y);
    case Opcode::Sub:
      return B.CreateSub(X, Y);
    case Opcode::Mul:
      return B.CreateMul(X, Y);
    case Opcode::And:
      return B.CreateAnd(X, Y);
    case Opcode::AndNot:
      return B.CreateAnd(X, B.CreateNot(Y));
    case Opcode::Nor:
      return B.CreateNot(B.CreateOr(X, Y));
    case Opcode::Or:
      return B.CreateOr(X, Y);
    case Opcode::Xor:
      return B.CreateXor(X, Y);
    case Opcode::UDiv:
    case Opcode::URem:
    case Opcode::SDiv:
    case Opcode::SRem:
      return divide(Code, X, Y);
    case Opcode::Shl:
    case Opcode::LShr:
    case Opcode::AShr:
      return shift(Code, X, Y, Width);
    case Opcode::Equal:
      return B.CreateICmpEQ(X, Y);
    case Opcode::Ult:
      return B.CreateICmpULT(X, Y);
    case Opcode::Slt:
      return B.CreateICmpSLT(X, Y);
    case Opcode::SAddOverflows:
      return Overflows(llvm::Intrinsic::sadd_with_overflow);
    case Opcode::SSubOverflows:
      return Overflows(llvm::Intrinsic::ssub_with_overflow);
    case Opcode::SMulOverflows:
      return Overflows(llvm::Intrinsic::smul_with_overflow);
    case Opcode::UMulOverflows:
      return Overflows(llvm::Intrinsic::umul_with_overflow);
    default:
      return computeFloat(Code, X, Y, Width);
    }
  }

  Value *compute(const Instruction &I) {
    switch (I.Code) {
    case Opcode::Move:
      return read(I.A);
    case Opcode::Select:
      return B.CreateSelect(B.CreateIsNotNull(read(I.A)), read(I.B), read(I.C));
    case Opcode::Concat:
      return B.CreateOr(B.CreateShl(read(I.A), I.C), read(I.B));
    case Opcode::Extract:
      return B.CreateAnd(B.CreateLShr(read(I.A), I.C), lowBits(I.Width));
    case Opcode::SignExtend:
      return B.CreateSExt(read(I.A, I.C), B.getIntNTy(I.Width));
    case Opcode::Pop:
      return pop();
    default:
      return computeBinary(I.Code, read(I.A, I.Width), read(I.B, I.Width), I.Width);
    }
  }

  void transfer(const Instruction &I, const Block &From) {
    increase(StepsRegister, I.Width);
    Value *Work = increase(WorkRegister, From.Cost);
    if (I.Code == Opcode::Return) {
      write(AtRegister, pop());
      B.CreateBr(Dispatch);
      return;
    }
    stopIf(B.CreateICmpUGE(Work, read(WorkLimitRegister)), Outcome::OutOfWork, I.C);
    if (BasicBlock *Target = Starts.lookup(I.C))
      B.CreateBr(Target);
    else
      stop(Outcome::Continue, I.C);
  }

  void perform(const Instruction &I) {
    auto Pointer = [&](auto *To) {
      return B.CreateIntToPtr(B.getInt64(reinterpret_cast<uintptr_t>(To)), B.getPtrTy());
    };
    B.CreateCall(llvm::FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getPtrTy()}, false),
                 Pointer(&Machine::perform), {F->getArg(2), Pointer(&I)});
  }

  void translateBlock(BlockId Id) {
    const Block &From = Code.Blocks[Id];
    B.SetInsertPoint(Starts[Id]);
    // A skipped temporary must not seem to carry its value from the step before.
    for (const Instruction &I : From.Code)
      if (I.Code < Opcode::General && I.Result >= Code.stateSize() && isLocal(I.Result))
        write(I.Result, B.getInt64(0));
    llvm::DenseMap<uint32_t, BasicBlock *> Labels;
    auto Label = [&](uint32_t Position) {
      BasicBlock *&Known = Labels[Position];
      return Known ? Known : Known = addBlock();
    };
    for (auto [Position, I] : llvm::enumerate(From.Code)) {
      if (BasicBlock *Here = Labels.lookup(Position)) {
        if (!B.GetInsertBlock()->getTerminator())
          B.CreateBr(Here);
        B.SetInsertPoint(Here);
      }
      auto Test = [&, &I = I] { return B.CreateICmpEQ(read(I.A), B.getInt64(I.Width)); };
      switch (I.Code) {
      case Opcode::Jump:
        B.CreateBr(Label(I.C));
        break;
      case Opcode::JumpIf:
        B.CreateCondBr(Test(), Label(I.C), Label(Position + 1));
        break;
      case Opcode::FailIf:
        stopIf(B.CreateAnd(Test(), B.CreateICmpUGE(read(StepsRegister), read(FailFromRegister))),
               Outcome::Failed, Id, I.C);
        break;
      case Opcode::BlockIf:
        stopIf(Test(), Outcome::Blocked, Id, I.C);
        break;
      case Opcode::Stop:
        stop(static_cast<Outcome>(I.C), Id);
        break;
      case Opcode::Checkpoint:
        stopIf(B.CreateICmpUGT(read(StepsRegister), read(PauseAfterRegister)), Outcome::Paused, Id);
        break;
      case Opcode::Push:
        B.CreateStore(read(I.A), stackSlot(read(StackSizeRegister)));
        increase(StackSizeRegister, 1);
        break;
      case Opcode::Goto:
      case Opcode::Return:
        transfer(I, From);
        break;
      default:
        if (isPerformed(I.Code))
          perform(I);
        else
          write(I.Result, compute(I));
      }
    }
  }

  const Program &Code;
  bool UsesLocals;
  llvm::IRBuilder<> B;
  llvm::Type *WordType;
  llvm::Function *F;
  BasicBlock *Entry = nullptr, *Dispatch = nullptr, *Exit = nullptr;
  llvm::PHINode *Result = nullptr;
  llvm::DenseMap<BlockId, BasicBlock *> Starts;
  llvm::DenseSet<Register> Pinned;
  llvm::MapVector<Register, Value *> Locals;
};

} // namespace

void translate(const Program &Code, llvm::ArrayRef<BlockId> Blocks, bool UsesLocals,
               llvm::Module &Into, llvm::StringRef Name) {
  Translator(Code, UsesLocals, Into, Name).run(Blocks);
}

} // namespace vouch::sim
