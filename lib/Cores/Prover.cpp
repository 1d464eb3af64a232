#include "Prover.h"
#include "vouch/Engine/Bit/Decide.h"
#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Model/Execute.h"
#include "vouch/Model/Slice.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Serialize.h"

namespace vouch::cores {
namespace {

/// In this process the bit-level engines cost no fork, and often decide a small program at once.
constexpr double SecondsAsCircuit = 0.05;
constexpr int FirstCircuitCredit = 3;

/// BMC has had its turn already, and merging pays only on a hard seed.
const std::vector<bit::Role> &plan() {
  static const std::vector<bit::Role> Plan = {
      {bit::Method::Pdr, 6, 0, {{.IsDynamic = true}}},
      {bit::Method::Merging, 3, 0.02},
      {bit::Method::Bmc, 2, 0.02},
      {bit::Method::Induction, 1, 0.1},
      {bit::Method::Pdr, 3, 0.5, {{.IsDynamic = true, .Seed = 1}, true}}};
  return Plan;
}

/// Runs in a worker, and sends what the search wants of the evidence back as terms.
class Courier final : public Referee {
public:
  Courier(const Abstractions &Design, const Cfa &Automaton)
      : Design(Design), Automaton(Automaton) {}

  /// The length, and then the first step's inputs, each with its value.
  llvm::Expected<Violation> judgeTrace(const Trace &Steps) override {
    if (llvm::Error Failure = execute(Automaton, Steps))
      return Failure;
    std::vector<Term> Parcel = {mkBits(64, Steps.length())};
    for (auto [Variable, Value] : Steps.Steps.front())
      llvm::append_values(Parcel, Variable, Value);
    return Violation{.Artefacts = {wrap(Parcel)}};
  }

  /// The depth and the invariant, if the certificate is no more than those.
  llvm::Expected<ProofDetails> judgeProof(const SystemView *View, const Safe &Proved) override {
    const std::optional<Certificate> &Proof = Proved.Proof;
    if (!Design.system() || !View || !Proof || !Proof->Invariant || !Proof->Indices.empty() ||
        !Proof->Solution.empty() || Proof->Transitions)
      return ProofDetails();
    return ProofDetails{
        .Artefacts = {wrap({mkBits(64, Proof->Depth), Design.adopt(Proof->Invariant, *View)})}};
  }

  static std::vector<Term> unwrap(llvm::ArrayRef<Artefact> Parcels) {
    return llvm::cantFail(readTerms(Parcels.front().Contents));
  }

private:
  Artefact wrap(llvm::ArrayRef<Term> Parcel) const { return {"", writeTerms(Parcel, SharedTerms)}; }

  const Abstractions &Design;
  const Cfa &Automaton;
  uint32_t SharedTerms = termCount();
};

} // namespace

Prover::Prover(const Abstractions &Design, const CoreEngines &Engines, Findings &Log)
    : Design(Design), Engines(Engines), Log(Log),
      IsPlainCircuit(Engines.IsCircuit && Design.system() &&
                     llvm::none_of(Design.system()->States,
                                   [](const auto &S) { return S.Variable.sort().isArray(); })),
      CircuitCredit(Engines.IsChoiceFree && Design.system() ? FirstCircuitCredit : 0) {}

void Prover::note(const Findings &Round) {
  llvm::append_range(Log.InternalErrors, Round.InternalErrors);
  if (Round.Result == Outcome::Unknown)
    Log.Reason = Round.Reason;
}

Prover::Answer Prover::decide(const Family &Seeds, const Budget &Limit) {
  PhaseTimer Timer("cores.engines");
  ++counter("cores.engines.calls");
  if (CircuitCredit > 0) {
    Answer Found = decideAsCircuit(Seeds, IsPlainCircuit ? Limit : Limit.slice(SecondsAsCircuit));
    if (Found.Kind != Judgement::Type::Unknown) {
      ++CircuitCredit;
      return Found;
    }
    CircuitCredit -= Limit.isSpent() ? 0 : 1;
  }
  return decideAsAutomaton(Seeds, Limit);
}

Prover::Answer Prover::decideAsCircuit(const Family &Seeds, const Budget &Limit) {
  TransitionSystem System = Design.systemOf(Seeds);
  Verdict Found = bit::decide(System, plan(), Limit);
  if (const auto *Failed = std::get_if<Unsafe>(&Found))
    return {Judgement::unsafe(Design.seedOf(Seeds, Failed->Counterexample.Initial)), std::nullopt,
            Failed->Counterexample.length()};
  const auto *Proved = std::get_if<Safe>(&Found);
  if (!Proved)
    return {};
  if (llvm::Error Fault = checkCertificate(System, *Proved->Proof, Engines.Solver, Limit)) {
    note(findingsOf(std::move(Fault)));
    return {};
  }
  return {Judgement::safe(Seeds.Kept), Proved->Proof};
}

Conclusion Prover::runPortfolio(const Cfa &Sliced, const Budget &Limit) {
  Conclusion Reached{{.Result = Outcome::Safe}};
  if (Limit.isSpent()) {
    Reached = {{.Reason = TimeoutReason.str()}};
  } else if (hasChecks(Sliced)) {
    Courier Judge(Design, Sliced);
    Reached = Engines.Portfolio(Sliced, Judge, Limit);
  }
  note(Reached.Found);
  return Reached;
}

/// Engines take failures and recurrences apart.
Prover::Answer Prover::decideAsAutomaton(const Family &Seeds, const Budget &Limit) {
  if (Limit.isSpent()) {
    Log.Reason = TimeoutReason;
    return {};
  }
  Cfa Automaton = Design.automatonOf(Seeds);
  llvm::DenseSet<CheckId> Recurring;
  for (const Location &L : Automaton.Locations)
    for (const CheckCondition &Each : L.Recurrences)
      Recurring.insert(Each.Check);
  Answer Proved{Judgement::safe(Seeds.Kept)};
  for (bool IsLiveness : {false, true}) {
    Cfa Sliced = slice(Automaton, [&](CheckId Id) { return Recurring.contains(Id) == IsLiveness; });
    Sliced.MustExhaust &= !IsLiveness;
    Findings Found = runPortfolio(Sliced, Limit).Found;
    if (Found.Result == Outcome::Unknown)
      return {};
    if (Found.Result == Outcome::Unsafe) {
      std::vector<Term> Parcel = Courier::unwrap(Found.Violations.front().Artefacts);
      std::vector<Assignment> Start;
      for (size_t Next = 1; Next < Parcel.size(); Next += 2)
        Start.push_back({Parcel[Next], Parcel[Next + 1]});
      return {Judgement::unsafe(Design.seedOf(Seeds, Start)), std::nullopt,
              Parcel.front().bits().getZExtValue()};
    }
    if (!Found.Proof.Artefacts.empty()) {
      std::vector<Term> Parcel = Courier::unwrap(Found.Proof.Artefacts);
      Proved.Proof = {Parcel[1], static_cast<unsigned>(Parcel[0].bits().getZExtValue())};
    }
  }
  return Proved;
}

} // namespace vouch::cores
