// Cuts each thread into turns by Lipton's reduction. A turn is any number of locks, at most one
// action, and any number of unlocks, with anything that conflicts with nothing in between. An
// action is an access that conflicts, or an atomic section that has one.
//
// A turn that cannot be completed does not happen, so a yield also parts a visible write from
// whatever could keep the thread from the next one: an assumption, a check, an end, a loop or a
// call. Lastly one goes where paths from different yields meet, so that a step belongs to one turn.
#include "Yields.h"
#include "../Fold.h"

using namespace llvm;

namespace vouch::prepare {
namespace {

class YieldPlanner {
public:
  YieldPlanner(const Conflicts &Found, const PrepareOptions &Options)
      : Found(Found), DelaysLocks(!Options.enabled(CheckKind::Deadlock)) {}

  void visit(Instruction &I, const Context &Before) {
    if (isa<PHINode>(I))
      return;
    bool Meets = I.getIterator() == I.getParent()->getFirstNonPHIIt() && enter(*I.getParent());
    Primitive Which = primitiveOf(I);
    const Instruction *Previous = I.getPrevNode();
    bool Begins = Which == Primitive::AtomicBegin && Before.Depth == 0;
    Behaviour Does = Begins ? behaviourOfSection(I) : behaviourOf(I);
    bool Unlocks = Begins && Previous && primitiveOf(*Previous) == Primitive::Unlocking &&
                   Found.Movers.contains(Previous);
    bool EndsTurn = Now.HasActed && !Unlocks && (Does.Acts || (Does.MayStop && Now.IsDirty));
    if (Before.isOpen() && (Meets || EndsTurn || (Previous && procedureOf(*Previous)))) {
      Yields.push_back(&I);
      Now = {&I};
    }
    if (Begins)
      Now.HadActed = Now.HasActed;
    Now.HasActed |= Does.Acts;
    Now.IsDirty |= Does.Writes;
    // A deadlock may need a switch between two locks.
    if (Which == Primitive::Locked && DelaysLocks && Before.isOpen() && Found.Movers.contains(&I))
      Now.HasActed = Now.HadActed;
    if (I.isTerminator())
      Ends[I.getParent()] = Now;
  }

  std::vector<Instruction *> Yields;

private:
  struct Behaviour {
    bool Acts = false, Writes = false, MayStop = false;
  };

  struct Turn {
    const Instruction *Start = nullptr;
    /// Whether it has had its action, now and before the latest atomic section.
    bool HasActed = false, HadActed = false;
    /// It has written something that another thread could see.
    bool IsDirty = false;
  };

  /// Returns whether the block can be reached in more than one turn.
  bool enter(const BasicBlock &Block) {
    std::optional<Turn> Joined;
    for (const BasicBlock *Before : predecessors(&Block)) {
      auto End = Ends.find(Before);
      if (End == Ends.end() || (Joined && Joined->Start != End->second.Start)) {
        Joined.reset();
        break;
      }
      Turn Other = Joined.value_or(Turn());
      const Turn &Next = End->second;
      Joined = {Next.Start, Next.HasActed || Other.HasActed, Next.HadActed || Other.HadActed,
                Next.IsDirty || Other.IsDirty};
    }
    Now = Joined.value_or(Turn{&Block.front(), true, true, true});
    return !Joined;
  }

  Behaviour behaviourOf(const Instruction &I) const {
    if (procedureOf(I))
      return {true, true, true};
    const Instruction *Previous = I.getPrevNode();
    return {Found.Visible.contains(&I), Found.Visible.lookup(&I),
            primitiveOf(I) == Primitive::Assume || primitiveOf(I) == Primitive::Check ||
                (isa<UnreachableInst>(I) && !(Previous && alwaysStops(*Previous)))};
  }

  /// Takes any section to be one that may block or loop.
  Behaviour behaviourOfSection(const Instruction &Begin) const {
    Behaviour Does = {.MayStop = true};
    SmallPtrSet<const BasicBlock *, 8> Seen;
    SmallVector<std::pair<const Instruction *, Context>> Work = {{&Begin, {}}};
    while (!Work.empty()) {
      auto [Next, Inside] = Work.pop_back_val();
      for (; Next; Next = Next->getNextNode()) {
        Inside.pass(*Next);
        if (Inside.Depth == 0)
          break;
        Does.Acts |= behaviourOf(*Next).Acts;
        Does.Writes |= behaviourOf(*Next).Writes;
        if (Next->isTerminator())
          for (const BasicBlock *After : successors(Next))
            if (Seen.insert(After).second)
              Work.emplace_back(&After->front(), Inside);
      }
    }
    return Does;
  }

  const Conflicts &Found;
  bool DelaysLocks;
  DenseMap<const BasicBlock *, Turn> Ends;
  Turn Now;
};

} // namespace

std::vector<Instruction *> planYields(const Contexts &Known, const Conflicts &Found,
                                      const PrepareOptions &Options) {
  YieldPlanner Planner(Found, Options);
  Known.forEach([&](Instruction &I, const Context &Before) { Planner.visit(I, Before); });
  return std::move(Planner.Yields);
}

} // namespace vouch::prepare
