#include "Contention.h"
#include "vouch/Term/Build.h"

namespace vouch::threads {

Contention::Place Contention::summaryOf(const Place &Exact) {
  auto [Thread, Variable, At] = Exact;
  return At.isConstant() || At == Variable ? Exact : Place{Thread, Variable, mkTrue()};
}

bool Contention::isContested(uint32_t Thread, Term Variable, Term At, uint32_t Spawns) {
  if (Thread == 0 && Spawns == 0)
    return false;
  Place Read = {Thread, Variable, At ? At : Variable};
  if (Spawns >= ContestedFrom.lookup_or(summaryOf(Read), UINT32_MAX))
    return true;
  Private[Read] = Spawns;
  return false;
}

bool Contention::confirm(const Events &Unrolled) {
  llvm::DenseMap<Term, std::vector<const Events::Write *>> Writes;
  for (const Events::Write &Made : Unrolled.Writes)
    Writes[Made.Variable].push_back(&Made);
  // How many spawns a thread has made once `Writer` exists, or nothing if its write came first.
  auto ReachesFrom = [&](uint32_t Reader, uint32_t Visit) -> std::optional<uint32_t> {
    uint32_t Writer = Unrolled.threadOf(Visit);
    std::optional<uint32_t> Birth = Unrolled.spawnIn(Writer, Reader);
    if (Writer == Reader || (Birth && Visit <= *Birth))
      return std::nullopt;
    std::optional<uint32_t> Spawn = Unrolled.spawnIn(Reader, Writer);
    return llvm::count_if(Unrolled.Threads, [&](const Events::Thread &Child) {
      return Spawn && Child.Spawn && Unrolled.threadOf(*Child.Spawn) == Reader &&
             *Child.Spawn <= *Spawn;
    });
  };
  bool Holds = true;
  for (const auto &[Read, Spawns] : std::exchange(Private, decltype(Private)())) {
    auto [Reader, Variable, At] = Read;
    for (const Events::Write *Made : Writes[Variable]) {
      std::optional<uint32_t> From = ReachesFrom(Reader, Made->Visit);
      if (!From || Spawns < *From || (At != Variable && effectOn(*Made, At).Happens.isFalse()))
        continue;
      uint32_t &Known = ContestedFrom.try_emplace(summaryOf(Read), *From).first->second;
      Known = std::min(Known, *From);
      Holds = false;
    }
  }
  return Holds;
}

} // namespace vouch::threads
