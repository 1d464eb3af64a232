#include "vouch/Engine/Cegar/Cegar.h"
#include "RandomCfa.h"
#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Model/Execute.h"
#include "vouch/Model/Slice.h"
#include "vouch/Support/Statistics.h"
#include <gtest/gtest.h>

using namespace vouch;
using namespace vouch::cegar;

namespace {

struct ConfiguredProblem : Problem {
  ConfiguredProblem(const Cfa &Automaton, Options Chosen)
      : Problem(Automaton, SolverKind::Auto), Chosen(std::move(Chosen)) {}
  Options cegarOptions() const override { return Chosen; }
  Options Chosen;
};

struct Sample {
  unsigned Seed;
  Cfa Automaton;
  bool CanFail;
};

/// \p Count automata with the given verdict, in which slicing leaves something to decide.
std::vector<Sample> samples(bool CanFail, size_t Count) {
  std::vector<Sample> Found;
  for (unsigned Seed = 0; Found.size() < Count; ++Seed) {
    test::RandomCfa Made(Seed, Seed % 2);
    Cfa Sliced = slice(Made.cfa(), [](CheckId) { return true; });
    if (Made.canFail() == CanFail && hasChecks(SystemView::create(Sliced)->flat()))
      Found.push_back({Seed, std::move(Sliced), CanFail});
  }
  return Found;
}

/// Whether there is a verdict. It must be the true one, and its evidence must pass its check.
bool decides(const Sample &Given, const Options &Chosen) {
  SCOPED_TRACE(Given.Seed);
  ConfiguredProblem Task(Given.Automaton, Chosen);
  Verdict Result = run(Task, Budget());
  if (const auto *Bug = std::get_if<Unsafe>(&Result)) {
    EXPECT_TRUE(Given.CanFail);
    EXPECT_EQ(llvm::toString(execute(Given.Automaton, Bug->Counterexample)), "");
  } else if (const auto *Proved = std::get_if<Safe>(&Result)) {
    EXPECT_FALSE(Given.CanFail);
    EXPECT_EQ(llvm::toString(checkCertificate(Task.view()->system(), Proved->Proof.value(),
                                              SolverKind::Auto, Budget())),
              "");
  }
  return !std::holds_alternative<Unknown>(Result);
}

struct Combination {
  Options Chosen;
  /// Its options' values, each as "option=number".
  std::vector<std::string> Values;
};

/// Gives each combination each value of one more option, or leaves it out where none makes sense.
template <typename Kind>
void extend(std::vector<Combination> &All, std::optional<Kind> Options::*Field, Kind Last,
            const std::string &Name) {
  for (const Combination &Before : std::exchange(All, {})) {
    size_t Count = All.size();
    for (int Number = 0; Number <= static_cast<int>(Last); ++Number) {
      Combination After = Before;
      After.Chosen.*Field = static_cast<Kind>(Number);
      After.Values.push_back(Name + "=" + std::to_string(Number));
      if (!llvm::errorToBool(checkOptions(After.Chosen)))
        All.push_back(After);
    }
    if (All.size() == Count)
      All.push_back(Before);
  }
}

std::vector<Combination> validCombinations() {
  std::vector<Combination> All;
  constexpr int KindCount = static_cast<int>(DomainKind::Location) + 1;
  for (int Set = 1; Set < 1 << KindCount; ++Set) {
    Combination New = {.Values = {"domain=" + std::to_string(Set)}};
    for (int Kind = 0; Kind < KindCount; ++Kind)
      if (Set >> Kind & 1)
        New.Chosen.Domains.push_back(static_cast<DomainKind>(Kind));
    if (!llvm::errorToBool(checkOptions(New.Chosen)))
      All.push_back(New);
  }
  extend(All, &Options::Refinement, RefinementKind::UnsatCore, "refinement");
  extend(All, &Options::Search, SearchKind::Distance, "search");
  extend(All, &Options::Initial, InitialKind::Property, "initial");
  extend(All, &Options::Precision, PrecisionKind::Local, "precision");
  extend(All, &Options::Split, SplitKind::Whole, "split");
  return All;
}

TEST(Cegar, EveryCombinationAgreesWithExhaustiveSearch) {
  std::vector<Combination> All = validCombinations();
  ASSERT_EQ(All.size(), 987U);
  std::set<std::string> Values;
  for (const Combination &Each : All)
    Values.insert(Each.Values.begin(), Each.Values.end());
  for (bool CanFail : {false, true}) {
    std::vector<Sample> Samples = samples(CanFail, 41);
    std::set<std::string> Deciding;
    for (auto [Number, Each] : llvm::enumerate(All)) {
      SCOPED_TRACE(testing::PrintToString(Each.Values));
      // The location domain has few combinations and decides little, so it gets every sample.
      llvm::ArrayRef<Sample> Own = Samples;
      if (Each.Chosen.Refinement)
        Own = Own.slice(Number % Samples.size(), 1);
      for (const Sample &Given : Own)
        if (decides(Given, Each.Chosen))
          Deciding.insert(Each.Values.begin(), Each.Values.end());
    }
    EXPECT_EQ(Deciding, Values);
  }
}

TEST(Cegar, CompleteDomainsDecideEverySmallAutomatonByRefining) {
  const Options Complete[] = {
      {.Initial = InitialKind::Empty},
      {.Refinement = RefinementKind::UnsatCore, .Initial = InitialKind::Empty},
      {{DomainKind::Predicate}, RefinementKind::Forward},
      {{DomainKind::Predicate}, RefinementKind::Backward},
      {{DomainKind::Predicate}, RefinementKind::Sequence}};
  for (bool CanFail : {false, true}) {
    std::vector<Sample> Samples = samples(CanFail, 20);
    for (auto [Number, Chosen] : llvm::enumerate(Complete)) {
      SCOPED_TRACE(Number);
      uint64_t Refinements = counter("cegar.refinements"), Kept = counter("cegar.kept");
      for (const Sample &Given : Samples)
        EXPECT_TRUE(decides(Given, Chosen)) << Given.Seed;
      EXPECT_GT(counter("cegar.refinements"), Refinements);
      EXPECT_GT(counter("cegar.kept"), Kept);
    }
  }
}

} // namespace
