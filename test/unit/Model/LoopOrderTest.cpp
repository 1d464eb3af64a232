#include "vouch/Model/LoopOrder.h"
#include <gtest/gtest.h>

using namespace vouch;

TEST(LoopOrder, OnlyEdgesToEnclosingHeadsGoBack) {
  std::mt19937 Random(1);
  for (unsigned Round = 0; Round < 500; ++Round) {
    LoopOrder::Graph Successors(2 + Random() % 10);
    for (auto &Next : Successors)
      for (unsigned Count = Random() % 3; Count <= 2; ++Count)
        Next.push_back(1 + Random() % (Successors.size() - 1));
    LoopOrder Order(Successors, {0});
    for (uint32_t From : Order.nodes())
      for (uint32_t To : Successors[From]) {
        ASSERT_TRUE(llvm::is_contained(Order.nodes(), To));
        ASSERT_TRUE(Order.rank(From) < Order.rank(To) || Order.isInLoop(To, From));
      }
  }
}

TEST(LoopOrder, TellsWhetherLoopsHaveOneEntry) {
  EXPECT_TRUE(LoopOrder({{1}, {2, 3}, {2, 1}, {}}, {0}).isReducible());
  EXPECT_FALSE(LoopOrder({{1, 2}, {2}, {1}}, {0}).isReducible());
}
