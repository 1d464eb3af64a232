#include "vouch/Model/CellMap.h"
#include "vouch/Term/Build.h"
#include <gtest/gtest.h>

using namespace vouch;

TEST(CellMap, BehavesLikeAnOrderedMap) {
  using Key = CellMap::Key;
  std::mt19937_64 Random(1);
  auto AnyKey = [&] { return CellMap::key(Random() % 3 * (~uint64_t(0) / 2), Random() % 24 - 8); };
  std::vector<std::pair<CellMap, std::map<Key, Term>>> Versions(1);
  for (unsigned Round = 0; Round < 1500; ++Round) {
    auto [Map, Expected] = Versions[Random() % Versions.size() / 2 + Versions.size() / 2];
    auto [First, Last] = std::minmax({AnyKey(), AnyKey()});
    if (Random() % 8) {
      Map.set(First, Expected[First] = mkBits(2, Random()));
    } else {
      Map.erase(First, Last);
      Expected.erase(Expected.lower_bound(First), Expected.upper_bound(Last));
    }
    std::tie(First, Last) = std::minmax({AnyKey(), AnyKey()});
    std::vector<std::pair<Key, Term>> Within(Expected.lower_bound(First),
                                             Expected.upper_bound(Last));
    ASSERT_TRUE(Map.entries(First, Last) == Within);
    ASSERT_EQ(Map.count(First, Last), Within.size());
    ASSERT_TRUE(Map.lookup(Last) == (Expected.contains(Last) ? Expected[Last] : Term()));

    // The differences from an older version, which must be unharmed, turn it into this one.
    auto [Older, Patched] = Versions[Random() % Versions.size()];
    CellMap::compare(Older, Map, [&](Key At, Term Was, Term Is) {
      EXPECT_TRUE(Was != Is && Was == Patched[At]);
      if (!(Patched[At] = Is))
        Patched.erase(At);
    });
    ASSERT_TRUE(Patched == Expected);
    Versions.emplace_back(Map, Expected);
  }
}
