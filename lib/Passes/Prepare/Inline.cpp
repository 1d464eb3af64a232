// Inlines calls, which is what gives the points-to analysis its context.
//
// Each function that stays is copied once, from the top down, and a call that is inlined is copied
// in its place with its arguments known. Constants fold on the way and dead branches are never
// copied, so the time is in proportion to the result. LLVM's inliner is not used because its
// simplifier exploits undefined behaviour.
#include "Fold.h"
#include "Hooks.h"
#include <queue>

using namespace llvm;

namespace vouch::prepare {
namespace {

/// The program may grow to this many instructions, or by this factor if that is more.
constexpr uint64_t SizeBudget = 200'000;
constexpr uint64_t GrowthBudget = 3;
/// Calls nested deeper than this stay, which bounds our own recursion.
constexpr unsigned MaxDepth = 400;

/// Decides which functions stay as procedures.
class InliningPlan {
public:
  InliningPlan(Function &Start, const PrepareOptions &Options) {
    visit(Start);
    uint64_t Original = 0;
    for (Function *F : BottomUp)
      Original += Nodes[F].Size;
    uint64_t Budget = std::max(SizeBudget, GrowthBudget * Original);
    // The analysis of atomic sections and locks looks at one function at a time.
    bool InlinesAll = Options.Optimise || isThreaded(*Start.getParent());
    for (uint64_t Limit = InlinesAll ? Budget : 0; choose(Limit) > Budget && Limit > 0;)
      Limit /= 2;
  }

  bool inlines(Function &F) const { return !F.isDeclaration() && !Nodes.at(&F).Stays; }

private:
  struct Node {
    SmallVector<Function *> Callees;
    uint64_t Size = 0;
    uint64_t ExpandedSize = 0;
    unsigned Depth = 0;
    unsigned CallSites = 0;
    bool IsOpen = true;
    /// The target of a back edge in the call graph. Every cycle has one.
    bool IsRecursive = false;
    bool Stays = false;
  };

  void visit(Function &Start) {
    SmallVector<std::pair<Function *, unsigned>> Path;
    auto Open = [&](Function &F) {
      Node &New = Nodes[&F];
      for (Instruction &I : instructions(F)) {
        ++New.Size;
        if (auto *Call = dyn_cast<CallInst>(&I); Call && !calleeOf(*Call)->isDeclaration())
          New.Callees.push_back(calleeOf(*Call));
      }
      Path.emplace_back(&F, 0);
    };
    Open(Start);
    while (!Path.empty()) {
      auto &[F, Next] = Path.back();
      if (Next == Nodes[F].Callees.size()) {
        Nodes[F].IsOpen = false;
        BottomUp.push_back(F);
        Path.pop_back();
        continue;
      }
      Function *Callee = Nodes[F].Callees[Next++];
      if (!Nodes.contains(Callee))
        Open(*Callee);
      else if (Nodes[Callee].IsOpen)
        Nodes[Callee].IsRecursive = true;
      ++Nodes[Callee].CallSites;
    }
  }

  /// Inlines the models, and those of the user's functions that have one caller or expand to at
  /// most \p Limit instructions. Returns the size of the result.
  uint64_t choose(uint64_t Limit) {
    uint64_t Total = 0;
    for (Function *F : BottomUp) {
      Node &N = Nodes[F];
      N.ExpandedSize = N.Size;
      N.Depth = 0;
      for (Function *Callee : N.Callees)
        if (const Node &Inner = Nodes[Callee]; !Inner.IsRecursive && !Inner.Stays) {
          N.ExpandedSize = SaturatingAdd(N.ExpandedSize, Inner.ExpandedSize);
          N.Depth = std::max(N.Depth, Inner.Depth + 1);
        }
      bool IsCheap = Limit > 0 && (N.CallSites == 1 || N.ExpandedSize <= Limit);
      N.Stays = N.IsRecursive || N.CallSites == 0 || isThreadBody(*F) || N.Depth > MaxDepth ||
                !(IsCheap || isModel(*F));
      if (N.Stays)
        Total = SaturatingAdd(Total, N.ExpandedSize);
    }
    return Total;
  }

  DenseMap<Function *, Node> Nodes;
  std::vector<Function *> BottomUp;
};

/// What all copies into one function share.
struct Output {
  const InliningPlan &Plan;
  const PrepareOptions &Options;
  Function &Into;
  /// The callees that stay, in the order found.
  SetVector<Function *> &Procedures;
  /// The block being filled, or null where no execution gets.
  BasicBlock *Current;
  /// Debug records that wait for the next instruction.
  SmallVector<DbgRecord *> Records;

  void append(Instruction *I) {
    I->insertInto(Current, Current->end());
    for (DbgRecord *Record : Records)
      Current->insertDbgRecordBefore(Record, I->getIterator());
    Records.clear();
    if (I->isTerminator())
      Current = nullptr;
  }

  void startBlock(BasicBlock *Block) {
    Block->insertInto(&Into);
    Current = Block;
  }
};

/// One copy of one function's body.
class Copy {
public:
  /// \p Site is where the body is inlined, and null for the function that is being filled.
  Copy(Output &Out, Function &From, ArrayRef<Value *> Arguments, const CallInst *Site)
      : Out(Out), From(From), IsInlined(Site), SiteLocation(Site ? Site->getDebugLoc() : nullptr) {
    for (auto [Parameter, Argument] : zip_equal(From.args(), Arguments))
      Values[&Parameter] = Argument;
    if (DISubprogram *Outer = Out.Into.getSubprogram(); Site && Outer)
      InlinedAt =
          SiteLocation
              ? DILocation::getDistinct(Context, SiteLocation->getLine(), SiteLocation->getColumn(),
                                        SiteLocation->getScope(), SiteLocation->getInlinedAt())
              : DILocation::getDistinct(Context, 0, 0, Outer);
  }

  /// Leaves the output where the body has returned, and gives its result.
  Value *run() {
    From.renumberBlocks();
    copyFrom(&From.front());
    while (!Pending.empty()) {
      BasicBlock *Next = Pending.top().second;
      Pending.pop();
      Out.startBlock(Starts[Next]);
      copyFrom(Next);
    }
    fillPhis();
    return joinReturns();
  }

private:
  Value *mapped(Value *V) const { return isa<Instruction, Argument>(V) ? Values.lookup(V) : V; }

  DebugLoc mapped(const DebugLoc &Location) {
    if (!IsInlined)
      return Location;
    if (!Location || !InlinedAt)
      return From.getSubprogram() ? DebugLoc() : DebugLoc(SiteLocation);
    DebugLoc Chain = DebugLoc::appendInlinedAt(Location, InlinedAt, Context, Chains);
    return DILocation::get(Context, Location.getLine(), Location.getCol(), Location.getScope(),
                           Chain);
  }

  void copyRecords(Instruction &I) {
    if (IsInlined && !InlinedAt)
      return;
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
      if (Record.hasArgList() || Record.isDbgAssign() || !Record.getVariableLocationOp(0))
        continue;
      if (Value *Described = mapped(Record.getVariableLocationOp(0))) {
        DbgVariableRecord *New = Record.clone();
        New->setRawLocation(ValueAsMetadata::get(Described));
        New->setDebugLoc(mapped(Record.getDebugLoc()));
        Out.Records.push_back(New);
      }
    }
  }

  /// Copies \p Block, and the blocks that can only follow it, to the current block.
  void copyFrom(BasicBlock *Block) {
    while (Block) {
      for (Instruction &I : *Block) {
        copyRecords(I);
        if (I.isTerminator())
          break;
        copyInstruction(I);
        if (!Out.Current)
          return;
      }
      Block = copyTerminator(*Block->getTerminator());
    }
  }

  Instruction *clone(Instruction &I) {
    Instruction *New = I.clone();
    for (Use &Operand : New->operands())
      Operand.set(mapped(Operand.get()));
    New->setDebugLoc(mapped(I.getDebugLoc()));
    return New;
  }

  void copyInstruction(Instruction &I) {
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      PHINode *New = PHINode::Create(Phi->getType(), Phi->getNumIncomingValues());
      New->insertInto(Out.Current, Out.Current->end());
      Values[&I] = New;
      return;
    }
    Instruction *New = clone(I);
    auto *Call = dyn_cast<CallInst>(New);
    Function *Callee = Call ? calleeOf(*Call) : nullptr;
    Value *Result = answerHook(*New);
    if (!Result && Out.Options.Optimise)
      Result = fold(*New, From.getDataLayout());
    if (Callee && Out.Plan.inlines(*Callee)) {
      Result = Copy(Out, *Callee, SmallVector<Value *>(Call->args()), Call).run();
    } else if (!Result && !hasNoEffect(*New)) {
      if (Callee && !Callee->isDeclaration()) {
        Out.Procedures.insert(Callee);
        if (DISubprogram *Outer = Out.Into.getSubprogram(); Outer && !New->getDebugLoc())
          New->setDebugLoc(DILocation::get(Context, 0, 0, Outer));
      }
      Out.append(New);
      if (alwaysStops(*New))
        Out.append(new UnreachableInst(Context));
      Values[&I] = New;
      return;
    }
    New->deleteValue();
    Values[&I] = Result;
  }

  /// Returns the block to copy next into the same block, if any.
  BasicBlock *copyTerminator(Instruction &I) {
    if (auto *Return = dyn_cast<ReturnInst>(&I); Return && IsInlined) {
      Value *Result = Return->getReturnValue();
      Returns.push_back({std::exchange(Out.Current, nullptr), Result ? mapped(Result) : nullptr,
                         std::exchange(Out.Records, {})});
      return nullptr;
    }
    Value *Condition = conditionOf(I);
    BasicBlock *Only =
        Condition ? successorFor(I, mapped(Condition)) : I.getParent()->getSingleSuccessor();
    if (Only && Only->getUniquePredecessor() && Only->phis().empty())
      return Only;
    Instruction *New = Only ? BranchInst::Create(Only) : clone(I);
    New->setDebugLoc(mapped(I.getDebugLoc()));
    for (unsigned Index = 0; Index < New->getNumSuccessors(); ++Index) {
      BasicBlock *Target = New->getSuccessor(Index);
      BasicBlock *&Start = Starts[Target];
      if (!Start) {
        Start = BasicBlock::Create(Context);
        Pending.emplace(Target->getNumber(), Target);
      }
      New->setSuccessor(Index, Start);
      if (!Target->phis().empty())
        Edges[{I.getParent(), Target}].push_back(Out.Current);
    }
    Out.append(New);
    return nullptr;
  }

  void fillPhis() {
    for (BasicBlock &Block : From) {
      if (!Starts.contains(&Block))
        continue;
      for (PHINode &Phi : Block.phis()) {
        SmallPtrSet<BasicBlock *, 8> Seen;
        for (auto [Incoming, Source] : zip_equal(Phi.incoming_values(), Phi.blocks()))
          if (Seen.insert(Source).second)
            for (BasicBlock *NewSource : Edges.lookup({Source, &Block}))
              cast<PHINode>(Values[&Phi])->addIncoming(mapped(Incoming.get()), NewSource);
      }
    }
  }

  Value *joinReturns() {
    if (Returns.empty())
      return nullptr;
    if (Returns.size() == 1) {
      Out.Current = Returns.front().Block;
      Out.Records = std::move(Returns.front().Records);
      return Returns.front().Result;
    }
    BasicBlock *Join = BasicBlock::Create(Context);
    PHINode *Result = From.getReturnType()->isVoidTy()
                          ? nullptr
                          : PHINode::Create(From.getReturnType(), Returns.size());
    for (Exit &Return : Returns) {
      Out.Current = Return.Block;
      Out.Records = std::move(Return.Records);
      Out.append(BranchInst::Create(Join));
      if (Result)
        Result->addIncoming(Return.Result, Return.Block);
    }
    Out.startBlock(Join);
    if (Result)
      Result->insertInto(Join, Join->end());
    return Result;
  }

  struct Exit {
    BasicBlock *Block;
    Value *Result;
    SmallVector<DbgRecord *> Records;
  };
  using NumberedBlock = std::pair<unsigned, BasicBlock *>;

  Output &Out;
  Function &From;
  LLVMContext &Context = From.getContext();
  bool IsInlined;
  DILocation *SiteLocation;
  DILocation *InlinedAt = nullptr;
  DenseMap<const MDNode *, MDNode *> Chains;
  DenseMap<Value *, Value *> Values;
  DenseMap<BasicBlock *, BasicBlock *> Starts;
  /// For each original edge into a block with phis, the source of each of its copies.
  DenseMap<std::pair<BasicBlock *, BasicBlock *>, SmallVector<BasicBlock *, 1>> Edges;
  /// A block is pending once a predecessor is copied, so its dominators are copied before it.
  std::priority_queue<NumberedBlock, std::vector<NumberedBlock>, std::greater<>> Pending;
  SmallVector<Exit, 1> Returns;
};

} // namespace

void inlineCalls(Module &M, const PrepareOptions &Options) {
  Function *Start = M.getFunction(StartFunction);
  if (!Start)
    return;
  InliningPlan Plan(*Start, Options);
  SetVector<Function *> Procedures;
  Procedures.insert(Start);
  for (size_t Index = 0; Index < Procedures.size(); ++Index) {
    Function &F = *Procedures[Index];
    Function *Original = Function::Create(F.getFunctionType(), F.getLinkage(), "", M);
    Original->splice(Original->end(), &F);
    SmallVector<Value *> Arguments(make_pointer_range(F.args()));
    for (auto [Parameter, Standin] : zip_equal(F.args(), Original->args()))
      Parameter.replaceAllUsesWith(&Standin);
    Output Out{Plan, Options, F, Procedures, BasicBlock::Create(M.getContext(), "", &F)};
    Copy(Out, *Original, Arguments, nullptr).run();
    Original->eraseFromParent();
  }
  // The other functions are now at most an address.
  for (Function *F : definitions(M))
    if (!Procedures.contains(F))
      F->deleteBody();
}

} // namespace vouch::prepare
