#include "vouch/Term/Build.h"
#include <gtest/gtest.h>

using namespace vouch;

TEST(Polynomials, AreComparedThroughTruncationAndExtension) {
  std::vector<Term> Words;
  for (unsigned Count = 0; Count < 8; ++Count)
    Words.push_back(mkVariable(Sort::bits(32)));
  auto WideSum = [](auto Summands) {
    Term Sum = mkBits(64, 0);
    for (Term Word : Summands)
      Sum = mkAdd(Sum, mkSignExtend(Word, 64));
    return mkExtract(Sum, 0, 32);
  };
  EXPECT_TRUE(mkEqual(WideSum(Words), WideSum(llvm::reverse(Words))).isTrue());
  EXPECT_FALSE(mkEqual(WideSum(Words), WideSum(llvm::drop_begin(Words))).isConstant());
}
