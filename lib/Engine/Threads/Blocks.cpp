// TCBMC (Rabinovitz and Grumberg, CAV 2005). Each turn has a block number that never falls along
// its thread, and each block belongs to one thread. A shared place has a copy for each block, which
// is the last value of the block before. The size is linear in the events and in the blocks.
#include "Events.h"
#include "vouch/Term/Build.h"

namespace vouch::threads {
namespace {

class BlockEncoding : public Encoding {
public:
  BlockEncoding(const Events &Unrolled, const Dependences &Shared, Solver &Prover, unsigned Count)
      : Unrolled(Unrolled), Turns(Shared.Turns), Prover(Prover), Count(Count) {
    for (unsigned Block = 0; Block < Count; ++Block)
      Owners.push_back(mkVariable(Sort::bits(llvm::Log2_32(Unrolled.Threads.size()) + 1), "owner"));
    for (uint32_t Turn : Turns)
      number(Turn);
    for (const Dependence &Read : Shared.Reads)
      encodeRead(Read);
  }

  std::vector<uint32_t> schedule() override {
    std::vector<uint32_t> Running;
    for (unsigned Block = 0; Block < Count; ++Block)
      for (uint32_t Turn : Turns)
        if (Prover.value(mkAnd(Unrolled.Turns[Turn].Guard, isIn(Turn, Block))).isTrue())
          Running.push_back(Turn);
    return Running;
  }

private:
  Term isIn(uint32_t Turn, unsigned Block) const {
    const std::vector<Term> &Number = AtMost.at(Turn);
    return Block == 0 ? Number[0] : mkAnd(Number[Block], mkNot(Number[Block - 1]));
  }

  /// The latest numbered turn of \p Thread up to \p Last, or else of the threads that it stems
  /// from.
  std::optional<uint32_t> latestNumbered(uint32_t Thread, uint32_t Last) const {
    if (auto After = AtMost.upper_bound(Last);
        After != AtMost.begin() && Unrolled.Turns[std::prev(After)->first].Thread == Thread)
      return std::prev(After)->first;
    std::optional<uint32_t> Spawn = Unrolled.Threads[Thread].Spawn;
    return Spawn ? latestNumbered(Unrolled.threadOf(*Spawn), Unrolled.Visits[*Spawn].Turn)
                 : std::nullopt;
  }

  void number(uint32_t Turn) {
    auto [Thread, Guard] = Unrolled.Turns[Turn];
    std::optional<uint32_t> Previous = latestNumbered(Thread, Turn);
    std::vector<Term> &Number = AtMost[Turn];
    for (unsigned Block = 0; Block < Count; ++Block) {
      Number.push_back(Block + 1 == Count ? mkTrue() : mkVariable(Sort::boolean(), "block"));
      if (Block > 0)
        Prover.add(mkImplies(Number[Block - 1], Number[Block]));
      if (Previous)
        Prover.add(mkImplies(Number[Block], AtMost.at(*Previous)[Block]));
      Prover.add(mkImplies(mkAnd(Guard, isIn(Turn, Block)),
                           mkEqual(Owners[Block], mkBits(Owners[Block].width(), Thread))));
    }
  }

  /// For each block: whether the place has been written in an earlier one, and with what.
  const std::vector<Effect> &copiesOf(const Dependence &Read) {
    auto [Known, IsNew] = Copies.try_emplace(Read.Sources.get());
    Effect Last = {mkFalse(), mkZero(Read.Of->Value.sort())};
    for (unsigned Block = 0; IsNew && Block < Count; ++Block) {
      Known->second.push_back(Last);
      for (const Dependence::Source &Write : *Read.Sources) {
        Term Happens = mkAnd(Write.Happens, isIn(Unrolled.Visits[Write.Visit].Turn, Block));
        Last = {mkOr(Last.Happens, Happens), mkIte(Happens, Write.Value, Last.Value)};
      }
    }
    return Known->second;
  }

  void encodeRead(const Dependence &Read) {
    uint32_t At = Read.Of->Visit;
    Term SeesCopy = mkFalse();
    for (auto [Block, Copy] : llvm::enumerate(copiesOf(Read))) {
      Term IsOverwritten = mkFalse();
      for (const Dependence::Source &Write : *Read.Sources)
        if (Write.Visit < At && Unrolled.threadOf(Write.Visit) == Unrolled.threadOf(At))
          IsOverwritten = mkOr(
              IsOverwritten, mkAnd(Write.Happens, isIn(Unrolled.Visits[Write.Visit].Turn, Block)));
      Term Sees =
          mkAnd({isIn(Unrolled.Visits[At].Turn, Block), Copy.Happens, mkNot(IsOverwritten)});
      Prover.add(mkImplies(Sees, mkEqual(Read.Of->Value, Copy.Value)));
      SeesCopy = mkOr(SeesCopy, Sees);
    }
    Prover.add(mkOr(SeesCopy, mkEqual(Read.Of->Value, Read.Of->Own)));
  }

  const Events &Unrolled;
  llvm::ArrayRef<uint32_t> Turns;
  Solver &Prover;
  unsigned Count;
  std::vector<Term> Owners;
  /// A turn's block number in unary: whether it is at most each block.
  std::map<uint32_t, std::vector<Term>> AtMost;
  llvm::DenseMap<const void *, std::vector<Effect>> Copies;
};

} // namespace

std::unique_ptr<Encoding> encodeBlocks(const Events &Unrolled, const Dependences &Shared,
                                       Solver &Prover, unsigned Count) {
  return std::make_unique<BlockEncoding>(Unrolled, Shared, Prover, Count);
}

} // namespace vouch::threads
