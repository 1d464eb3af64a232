#include "vouch/Support/Folding.h"
#include <gtest/gtest.h>
#include <random>

using namespace vouch;

namespace {

/// Each line is its own number, and is alike to the others of its letter.
class Lines {
public:
  explicit Lines(size_t Capacity) : Folded(Capacity) {}

  void add(std::string_view Letters) {
    for (char Letter : Letters) {
      Folded.add(&Keys[Letter - 'a'], All.size());
      All += Letter;
    }
  }

  /// The letters that are kept, with `[PERIOD*TURNS]` for a fold. Every line must be accounted for.
  std::string finish() {
    std::deque<Folder<size_t>::Entry> Kept = Folded.finish();
    std::string Text;
    size_t Position = Folded.omitted();
    for (const Folder<size_t>::Entry &Each : Kept) {
      if (Each.isFold()) {
        Text += llvm::formatv("[{0}*{1}]", Each.Hidden.Period, Each.Hidden.Turns);
      } else {
        EXPECT_EQ(Each.Shown, Position);
        Text += All[Position];
      }
      Position += Each.Weight;
    }
    EXPECT_EQ(Position, All.size());
    return Text;
  }

  std::string All;

private:
  std::array<char, 26> Keys = {};
  Folder<size_t> Folded;
};

std::string repeated(const std::string &Turn, size_t Count) {
  std::string Text;
  while (Count-- != 0)
    Text += Turn;
  return Text;
}

std::string folded(const std::string &Letters, size_t Capacity = 100) {
  Lines Sequence(Capacity);
  Sequence.add(Letters);
  return Sequence.finish();
}

TEST(Folding, KeepsTheFirstAndLastTurnOfEachPhase) {
  EXPECT_EQ(folded("s" + repeated("ab", 1000) + repeated("cde", 500) + "cz"),
            "sab[2*998]abcde[3*498]cdecz");
}

TEST(Folding, LeavesShortRunsAlone) { EXPECT_EQ(folded(repeated("ab", 10)), repeated("ab", 10)); }

TEST(Folding, FoldsNests) {
  EXPECT_EQ(folded(repeated("o" + repeated("i", 100), 50)), "oi[1*98]i[4*48]oi[1*98]i");
}

TEST(Folding, DropsAFoldWithItsTurn) { EXPECT_EQ(folded(repeated("abc", 100) + "z", 6), "abcz"); }

TEST(Folding, AccountsForEveryLine) {
  for (unsigned Seed = 0; Seed < 30; ++Seed) {
    std::mt19937 Random(Seed);
    std::string Letters;
    for (unsigned Part = 0; Part < 12; ++Part) {
      std::string Turn =
          Letters.substr(Letters.size() - std::min<size_t>(Letters.size(), Random() % 3 * 40));
      for (unsigned Length = 1 + (Random() % 5); Length != 0; --Length)
        Turn += static_cast<char>('a' + (Random() % 3));
      Letters += repeated(Turn, 1 + (Random() % 40));
    }
    EXPECT_EQ(folded(Letters, 1 + (Seed % 50)).back(), Letters.back());
  }
}

} // namespace
