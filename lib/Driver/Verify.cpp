// Each round slices the automaton to some open checks and runs the portfolio on it. A proof closes
// them all. A trace closes its own check, and the next round goes on with the others.
#include "Verify.h"
#include "Inputs.h"
#include "vouch/Engine/Word/Engines.h"
#include "vouch/Model/Execute.h"
#include "vouch/Model/Slice.h"
#include "vouch/Support/Statistics.h"
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace vouch {
namespace {

/// Safety checks that resist must leave time for the liveness checks.
constexpr double SafetyShareBeforeLiveness = 0.5;
/// Covers never change the verdict, so they may delay it only so much.
constexpr double CoverShare = 0.2;
/// So may the search for invariants to show, once the program is known to be safe.
constexpr double CertificateShare = 0.1;
/// What shares are taken of when there is no timeout.
constexpr double NominalSeconds = 60;

Budget shareOf(const Budget &Limit, double Share) {
  return Limit.slice(Share * (Limit.isLimited() ? Limit.secondsLeft() : NominalSeconds));
}

/// Engines take one group at a time.
enum class Group : uint8_t { Safety, Liveness, Covers };

enum class Status : uint8_t {
  Open,
  Holds,
  Fails,
  /// A trace reaches it, but shows no violation.
  SetAside
};

class Verification : Referee {
public:
  Verification(Subject &Verified, const Options &Given, InterimObserver Observer)
      : Verified(Verified), Given(Given), Observer(Observer), Automaton(Verified.translate()),
        Statuses(Automaton.Checks.size(), Status::Open) {
    Found.Warnings = Verified.warnings();
    for (const Check &Each : Automaton.Checks)
      Groups.push_back(Each.Kind == CheckKind::Cover ? Group::Covers : Group::Safety);
    for (const Location &Place : Automaton.Locations)
      for (const CheckCondition &Each : Place.Recurrences)
        if (Groups[Each.Check] == Group::Safety)
          Groups[Each.Check] = Group::Liveness;
  }

  Findings run(const Budget &Limit) {
    bool HasLiveness = isOpen(Group::Liveness);
    Budget First = HasLiveness ? shareOf(Limit, SafetyShareBeforeLiveness) : Limit;
    // Even without checks there is a round, in which the front end judges the empty proof.
    if (isOpen(Group::Safety) || !HasLiveness)
      runRound(Group::Safety, First);
    decide(Group::Safety, First);
    if (HasLiveness) {
      bool WasCutShort = First.isSpent();
      decide(Group::Liveness, Limit);
      if (WasCutShort) {
        Abandoned.erase(Group::Safety);
        decide(Group::Safety, Limit);
      }
    }
    decide(Group::Covers, shareOf(Limit, CoverShare));
    if (Given.Output == Format::Chc && isClauses(Given.Input) && report().Result == Outcome::Safe)
      findModel(Limit);
    return report();
  }

private:
  bool isOpen(Group Which, CheckId Id) const {
    return Groups[Id] == Which && Statuses[Id] == Status::Open;
  }

  bool isOpen(Group Which) const {
    return any_of(seq<CheckId>(Statuses.size()), [&](CheckId Id) { return isOpen(Which, Id); });
  }

  void decide(Group Which, const Budget &Limit) {
    while (isOpen(Which) && !Abandoned.contains(Which) &&
           (Which == Group::Covers || Given.KeepGoing || Found.Violations.empty()))
      runRound(Which, Limit);
  }

  void runRound(Group Which, const Budget &Limit) {
    Current = Which;
    Conclusion Reached = conclude(Limit);
    absorb(Found, Reached.Found);
    if (Reached.Traced) {
      recordTrace(*Reached.Traced, Reached.Found);
    } else if (Reached.Found.Result == Outcome::Safe) {
      recordProof(Reached.Found);
    } else {
      Abandoned[Which] = Reached.Found.Reason;
    }
    Observer(report());
  }

  Conclusion conclude(const Budget &Limit) {
    if (Limit.isSpent())
      return {{.Reason = TimeoutReason.str()}};
    {
      PhaseTimer Timer("slice");
      Sliced = slice(Automaton, [&](CheckId Id) { return isOpen(Current, Id); });
    }
    if (!hasChecks(Sliced)) {
      Expected<ProofDetails> Details = judgeProof(nullptr, Safe());
      if (!Details)
        return {findingsOf(Details.takeError())};
      return {{.Result = Outcome::Safe, .Proof = std::move(*Details)}};
    }
    Observer(report());
    Conclusion Reached = runEngines(Sliced, Given, *this, Limit);
    if (Given.Input.Program.ShowsInvariants && Reached.Found.Result == Outcome::Safe &&
        !Reached.Found.Proof.HasCertificate && !Sliced.IsThreaded && shapeOf(Sliced).IsProvable)
      seekCertificate(Reached.Found, shareOf(Limit, CertificateShare));
    return Reached;
  }

  /// Following every execution proves safety, but leaves no invariants to show.
  void seekCertificate(Findings &Proved, const Budget &Limit) {
    SaveAndRestore Insist(NeedsCertificate, true);
    Findings Again = runEngines(Sliced, Given, *this, Limit).Found;
    append_range(Proved.InternalErrors, Again.InternalErrors);
    if (Again.Result == Outcome::Safe)
      std::tie(Proved.Engine, Proved.Proof) = std::tie(Again.Engine, Again.Proof);
    if (Again.Result == Outcome::Unsafe)
      Proved = findingsOf(
          createStringError(Again.Engine + " refutes what " + Proved.Engine + " has proved"));
  }

  /// Most proofs speak only of the loops of a slice, and a model must define every predicate.
  void findModel(const Budget &Limit) {
    static constexpr Strategy Solving = {"pdr", word::runPdrForSolution, nullptr};
    SeeksModel = true;
    Conclusion Reached = runPortfolio(Automaton, {{&Solving, 1}}, Given.Portfolio, *this, Limit);
    append_range(Found.InternalErrors, Reached.Found.InternalErrors);
    Found.Proof.Model = Reached.Found.Proof.Model;
  }

  /// Takes over what a round has to say apart from its result.
  void absorb(Findings &Total, const Findings &Round) const {
    append_range(Total.InternalErrors, Round.InternalErrors);
    for (const auto &[Name, Value] : Round.Statistics)
      Total.Statistics[Name] += Value;
    if (Current != Group::Covers && Round.Result != Outcome::Safe) {
      Total.BugFreeDepth = Round.BugFreeDepth;
      Total.Costliest = Round.Costliest;
    }
  }

  void recordProof(Findings &Round) {
    for (CheckId Id : seq<CheckId>(Statuses.size()))
      if (isOpen(Current, Id))
        Statuses[Id] = Status::Holds;
    if (Current == Group::Covers || !Found.Violations.empty())
      return;
    Found.Engine = Round.Engine;
    append_range(Found.Proof.Notes, Round.Proof.Notes);
    append_range(Found.Proof.Artefacts, Round.Proof.Artefacts);
  }

  void recordTrace(CheckId Id, Findings &Round) {
    Statuses[Id] = Round.Violations.empty() ? Status::SetAside : Status::Fails;
    if (Current == Group::Covers)
      return;
    if (Round.Violations.empty())
      return doubt(Round.Reason);
    Violation &Reached = Round.Violations.front();
    if (Reached.Failed.Kind != CheckKind::Unsupported) {
      if (Found.Violations.empty())
        Found.Engine = Round.Engine;
      return Found.Violations.push_back(std::move(Reached));
    }
    const auto &[Kind, Position, Scope, Text] = Reached.Failed;
    Found.Warnings.push_back({Position, Text});
    append_range(Found.Warnings, Reached.Notes);
    std::string Place = SourcePosition{Position.File, Position.Line}.str();
    doubt(Place.empty() ? Text : Place + ": " + Text);
    for (auto [Each, State] : zip(Automaton.Checks, Statuses))
      if (Each.Kind == CheckKind::Unsupported)
        State = Status::SetAside;
  }

  void doubt(const std::string &Reason) {
    if (!Doubt)
      Doubt = Reason;
  }

  /// Why some check other than a cover is undecided, if one is. Empty if it is still being tried.
  std::optional<std::string> reasonUndecided() const {
    if (Doubt)
      return Doubt;
    for (const auto &[Which, Reason] : Abandoned)
      if (Which != Group::Covers)
        return Reason;
    if (isOpen(Group::Safety) || isOpen(Group::Liveness))
      return "";
    return std::nullopt;
  }

  Outcome outcomeOf(CheckId Id) const {
    if (Statuses[Id] == Status::Fails)
      return Outcome::Unsafe;
    // A proof says nothing of the executions that go on past something without a model.
    return Statuses[Id] == Status::Holds && !Doubt ? Outcome::Safe : Outcome::Unknown;
  }

  Findings report() const {
    Findings Now = Found;
    std::optional<std::string> Undecided = reasonUndecided();
    Now.Result = !Now.Violations.empty() ? Outcome::Unsafe
                 : Undecided             ? Outcome::Unknown
                                         : Outcome::Safe;
    if (Now.Result != Outcome::Safe)
      Now.Proof = {};
    if (Now.Result == Outcome::Unknown)
      Now.Engine.clear();
    if (Undecided && (Now.Result == Outcome::Unknown || Given.KeepGoing)) {
      Now.Reason = *Undecided;
    } else {
      Now.BugFreeDepth.reset();
      Now.Costliest.clear();
    }
    for (auto [Id, Each] : enumerate(Automaton.Checks))
      if (Each.Kind == CheckKind::Cover)
        Now.Covers.push_back({Each, outcomeOf(Id)});
      else if (Given.KeepGoing && Each.Kind != CheckKind::Unsupported)
        Now.Checks.push_back({Each, outcomeOf(Id)});
    if (Given.Portfolio.CollectStatistics)
      for (const auto &[Name, Value] : statistics())
        Now.Statistics[Name] += Value;
    return Now;
  }

  Expected<Violation> judgeTrace(const Trace &Steps) override {
    if (Steps.Check >= Statuses.size() || !isOpen(Current, Steps.Check))
      return createStringError("the trace leads to a check that was not asked about");
    if (!Verified.executesTraces())
      if (Error Failure = execute(Automaton, Steps))
        return Failure;
    return Verified.explainTrace(Automaton, Steps);
  }

  Expected<ProofDetails> judgeProof(const SystemView *View, const Safe &Proved) override {
    if (SeeksModel)
      return ProofDetails{.Model = Verified.describeSolution(Proved.Proof->Solution)};
    if (Current == Group::Covers)
      return ProofDetails();
    if (NeedsCertificate && !View)
      return inconclusive("the proof has no certificate");
    return Verified.explainProof(Sliced, View, Proved);
  }

  void noteProgress(const Findings &SoFar) override {
    Findings Now = report();
    absorb(Now, SoFar);
    Observer(Now);
  }

  Subject &Verified;
  const Options &Given;
  InterimObserver Observer;
  Cfa Automaton;
  /// Both indexed by `CheckId`.
  std::vector<Status> Statuses;
  std::vector<Group> Groups;
  /// The groups on which the engines gave up, and why.
  std::map<Group, std::string> Abandoned;
  /// Why the verdict cannot be `safe`, whatever is proved.
  std::optional<std::string> Doubt;
  Findings Found;
  Group Current = Group::Safety;
  Cfa Sliced;
  bool SeeksModel = false;
  bool NeedsCertificate = false;
};

} // namespace

Conclusion runEngines(const Cfa &Sliced, const Options &Given, Referee &Judge,
                      const Budget &Limit) {
  PhaseTimer Timer("portfolio");
  Shape Structure = shapeOf(Sliced);
  Structure.IsCircuit = isCircuit(Given.Input);
  Structure.MayBitBlast =
      is_contained({SolverKind::Auto, SolverKind::Cadical}, Given.Portfolio.Solver);
  Structure.Cores = Given.Portfolio.Cores;
  return runPortfolio(Sliced, scheduleFor(Given.Engine, Structure), Given.Portfolio, Judge, Limit);
}

Findings verify(Subject &Verified, const Options &Given, const Budget &Limit,
                InterimObserver Observer) {
  // The process is about to exit, and freeing a large automaton would delay the report.
  auto *Run = new Verification(Verified, Given, Observer);
  BuryPointer(Run);
  return Run->run(Limit);
}

} // namespace vouch
