// IVC_UC and IVC_UCBF are from Ghassabani, Gacek and Whalen. UMIVC, of which MARCO and CAMIVC are
// the two ends, is from Berryhill and Veneris.
#include "vouch/Cores/Cores.h"
#include "Checker.h"
#include "Vacuity.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

namespace vouch {
namespace {

using namespace cores;

/// Shares of the time that is left, so that one hard question does not take it all.
constexpr double ShareOfCheck = 0.5, ShareOfCorrections = 0.25, ShareOfVacuity = 0.2;
/// Vacuity is looked for briefly before the cores, and at length after them.
constexpr double FirstVacuitySeconds = 1, LastVacuitySeconds = 12;
/// A quick core may be trimmed for this long, and for as long again as it took to find.
constexpr double TrimmingSeconds = 1;
/// Shrinking comes across unsafe seeds. The map takes those that make short clauses.
constexpr unsigned ShortClause = 16;

Budget shareOf(const Budget &Limit, double Share) {
  return Limit.isLimited() ? Limit.slice(Share * Limit.secondsLeft()) : Limit;
}

class CoreSearch {
public:
  CoreSearch(const Abstractions &Design, Checker &Seeds, const Budget &Limit, CoreFindings &Found,
             llvm::function_ref<void()> Report)
      : Design(Design), Seeds(Seeds), Map(Seeds.map()), Limit(Limit), Found(Found), Report(Report) {
    draft({Design.whole()});
  }

  /// Whether it has reached its goal.
  bool run(const CoreOptions &Options) {
    switch (Options.Goal) {
    case CoreGoal::Quick:
      return findQuick();
    case CoreGoal::Minimal:
      return findMinimal();
    case CoreGoal::Smallest:
      return findSmallest();
    default:
      return findAll(Options.CorrectionSize);
    }
  }

private:
  struct SafeSeed {
    Seed Kept;
    bool IsMinimal = false;
  };

  Core coreOf(const SafeSeed &Safe) const {
    Core Result{.IsMinimal = Safe.IsMinimal || Safe.Kept.none()};
    for (unsigned Member : Safe.Kept.set_bits())
      Result.Members.push_back(Design.elementOf(Member));
    return Result;
  }

  /// What to report if time runs out before the first core is finished.
  void draft(const SafeSeed &Safe) {
    if (!Found.Cores.empty())
      return;
    Found.Status.Drafts = {coreOf(Safe)};
    Report();
  }

  void publish(const SafeSeed &Safe) {
    Found.Status.Drafts.clear();
    Found.Cores.push_back(coreOf(Safe));
    Report();
  }

  Judgement check(const Seed &Kept) { return Seeds.check(Kept, shareOf(Limit, ShareOfCheck)); }

  /// The part of the design that one proof of it uses.
  Seed firstSupport() {
    Judgement Proved = Seeds.check(Design.whole(), Limit);
    if (Proved.isUnsafe())
      llvm::reportFatalInternalError("marking the elements has made the design unsafe");
    Seed Kept = Proved.isSafe() ? Proved.Witness : Design.whole();
    draft({Kept});
    return Kept;
  }

  /// IVC_BF. Later elements go first, since they tend to read the earlier ones.
  SafeSeed shrink(Seed Kept) {
    bool IsMinimal = true;
    Seed Untried = without(Kept, Map.needed());
    Seeds.focus(without(Kept, Untried), Untried);
    Untried.reset(Seeds.screen(Kept, Untried, shareOf(Limit, ShareOfCorrections)));
    while (Untried.any() && !Limit.isSpent()) {
      unsigned Member = Untried.find_last();
      Untried.reset(Member);
      Judgement Rest = check(without(Kept, Member));
      if (Rest.isSafe()) {
        Untried &= Kept = Rest.Witness;
        Seeds.focus(without(Kept, Untried), Untried);
        if (!Seeds.knowsAllCorrections())
          draft({Kept});
      } else if (Rest.isUnsafe()) {
        if (Design.size() - Rest.Witness.count() <= ShortClause)
          Seeds.noteUnsafe(Rest.Witness);
        Untried.reset(Seeds.screenNearby(Kept, Untried));
      } else {
        IsMinimal = false;
      }
    }
    return {Kept, IsMinimal && Untried.none()};
  }

  /// Adds all that it can to an unsafe seed. Whenever the rest together make it safe, one element
  /// of the proof's support is held back, and only those are then tried one by one.
  Seed grow(Seed Unsafe) {
    Seed Larger = Design.whole();
    while (Larger != Unsafe && !Limit.isSpent()) {
      Judgement Verdict = check(Larger);
      if (Verdict.isUnsafe())
        Unsafe = Verdict.Witness;
      if (!Verdict.isSafe())
        break;
      Larger.reset(without(Verdict.Witness, Unsafe).find_last());
    }
    for (unsigned Member = 0; Member < Design.size() && !Limit.isSpent(); ++Member)
      if (!Unsafe[Member])
        if (Judgement Verdict = check(Seed(Unsafe).set(Member)); Verdict.isUnsafe())
          Unsafe = Verdict.Witness;
    return Unsafe;
  }

  /// IVC_UC, and then whatever else can go under the same certificate. A proof that has followed
  /// every execution leaves none, and then only further proofs can tell what it needed.
  bool findQuick() {
    auto Start = Budget::Clock::now();
    Seed Kept = firstSupport();
    if (!Seeds.hasProofs()) {
      publish(shrink(Kept));
      return !Limit.isSpent();
    }
    std::chrono::duration<double> Taken = Budget::Clock::now() - Start;
    Budget Short = Limit.slice(TrimmingSeconds + Taken.count());
    Seeds.focus(Seed(Design.size()), Kept);
    Seed Needed = Seeds.screen(Kept, Kept, Short);
    for (unsigned Member = Design.size(); Member-- > 0 && !Short.isSpent();)
      if (Kept[Member] && !Needed[Member])
        Kept = Seeds.reuseProofs(without(Kept, Member), Short).value_or(Kept);
    publish({Kept, Kept == Needed});
    return true;
  }

  bool findMinimal() {
    SafeSeed Safe = shrink(firstSupport());
    publish(Safe);
    return Safe.IsMinimal;
  }

  /// Phase 1 of UMIVC. Only the unbounded check ends it, and that finds the correction sets that
  /// lie beyond the depth of BMC.
  void findCorrections(unsigned Size, const Seed &Suspects, const Budget &Share) {
    PhaseTimer Timer("cores.phase-1");
    while (!Share.isSpent()) {
      Seeds.findShallowCorrections(Size, Suspects, Share);
      Judgement Rest = Seeds.checkUnexplored(Size, Share);
      if (!Rest.isUnsafe())
        return;
      Seeds.noteUnsafe(grow(Rest.Witness));
    }
  }

  /// UMIVC. Short of CAMIVC it starts with one core, which every correction set must meet.
  bool findAll(unsigned CorrectionSize) {
    bool HasGaps = false;
    auto Accept = [&](const SafeSeed &Safe) {
      HasGaps |= !Safe.IsMinimal;
      Seeds.noteCore(Safe.Kept);
      if (Safe.IsMinimal || !Limit.isSpent())
        publish(Safe);
    };
    if (CorrectionSize == AnySize) {
      findCorrections(AnySize, Design.whole(), Limit);
    } else if (CorrectionSize > 0) {
      SafeSeed First = shrink(firstSupport());
      Accept(First);
      findCorrections(CorrectionSize, First.Kept, shareOf(Limit, ShareOfCorrections));
    }
    // Phase 2. All supersets of a maximal seed are safe, so if it is unsafe it needs no growing.
    PhaseTimer Timer("cores.phase-2");
    while (!Limit.isSpent()) {
      std::optional<Seed> Kept = Map.drawMaximal(Limit);
      if (!Kept)
        break;
      Judgement Verdict = check(*Kept);
      if (Verdict.isSafe()) {
        Accept(shrink(Verdict.Witness));
      } else if (Verdict.isUnsafe()) {
        Seeds.noteUnsafe(Verdict.Witness);
      } else {
        Map.abandon(*Kept);
        HasGaps = true;
      }
    }
    return Found.Status.IsComplete = !HasGaps && !Limit.isSpent();
  }

  /// Every core meets every correction set. So this tries the minimal hitting sets of those found
  /// so far that are smaller than the best core, until there are none.
  bool findSmallest() {
    SafeSeed Best = shrink(firstSupport());
    Seeds.noteCore(Best.Kept);
    draft(Best);
    Seeds.findShallowCorrections(1, Best.Kept, shareOf(Limit, ShareOfCorrections));
    while (Best.Kept.any() && !Limit.isSpent()) {
      std::optional<Seed> Kept = Map.drawMinimal(Best.Kept.count() - 1, Limit);
      if (!Kept)
        break;
      Judgement Verdict = Seeds.check(*Kept, Limit);
      if (Verdict.isUnsafe()) {
        Seeds.noteUnsafe(grow(Verdict.Witness));
      } else if (Verdict.isSafe()) {
        Seeds.noteCore(*Kept);
        draft(Best = {*Kept, true});
      } else {
        return false;
      }
    }
    Found.Status.IsSmallest = !Limit.isSpent();
    publish({Best.Kept, Best.IsMinimal || Found.Status.IsSmallest});
    return Found.Status.IsSmallest;
  }

  const Abstractions &Design;
  Checker &Seeds;
  SeedMap &Map;
  const Budget &Limit;
  CoreFindings &Found;
  llvm::function_ref<void()> Report;
};

} // namespace

void findCores(MarkedCfa Design, const CoreOptions &Options, const CoreEngines &Engines,
               const Budget &Limit, Findings &Found, llvm::function_ref<void()> Report) {
  PhaseTimer Timer("cores");
  CoreStatus &Status = Found.Explanation.Status;
  Abstractions Parts(Design);
  Found.Explanation.Elements = std::move(Design.Elements);
  Findings Log;
  Prover Judge(Parts, Engines, Log);
  Checker Seeds(Parts, Judge, Engines.Solver);
  CoreSearch Search(Parts, Seeds, Limit, Found.Explanation, Report);

  VacuitySearch Probes(Parts, std::move(Design.Probes), Judge);
  Status.Vacuities = Probes.run(shareOf(Limit, ShareOfVacuity).slice(FirstVacuitySeconds));
  if (!Search.run(Options))
    Status.Reason = Limit.isSpent() || Log.Reason.empty() ? TimeoutReason.str() : Log.Reason;
  Status.HasEnded = true;
  Report();
  llvm::append_range(Status.Vacuities,
                     Probes.run(shareOf(Limit, ShareOfVacuity).slice(LastVacuitySeconds)));
  llvm::append_range(Found.InternalErrors, Log.InternalErrors);
  Report();
}

} // namespace vouch
