#include "Worker.h"
#include "vouch/Engine/Threads.h"
#include "vouch/Evidence/CheckCertificate.h"
#include "vouch/Evidence/CheckSolution.h"
#include "vouch/Model/FindingsCodec.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Support/Process.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Serialize.h"
#include "vouch/Term/Walk.h"
#include <unistd.h>

using namespace llvm;

namespace vouch {
namespace {

/// Allocates nothing, so that a signal handler can call it.
void sendCounters(int Descriptor) {
  for (const auto &[Name, Value] : statistics()) {
    SmallString<256> Body;
    raw_svector_ostream(Body) << Name << '=' << Value;
    sendMessage(Descriptor, CounterMessage, Body);
  }
}

void sendCountersOnSurrender(int Descriptor) {
  static int Target;
  Target = Descriptor;
  signal(SurrenderSignal, [](int) {
    sendCounters(Target);
    _exit(0);
  });
}

class WorkerProblem : public Problem {
public:
  WorkerProblem(const WorkerSetup &Setup, int Descriptor)
      : Problem(Setup.Automaton, Setup.Options.Solver), Setup(Setup), Descriptor(Descriptor) {}

  bool checksSteps() const override { return Setup.Options.CheckSteps; }
  std::optional<unsigned> contextBound() const override { return Setup.Options.ContextBound; }
  TpaOptions tpaOptions() const override { return Setup.Options.Tpa; }
  cegar::Options cegarOptions() const override { return Setup.Options.Cegar; }

  void report(const Progress &Reached) override {
    WorkerStatus &Status = Setup.Status;
    Status.IsNearVerdict = Reached.IsNearVerdict;
    if (Reached.BugFreeDepth)
      Status.DepthsCleared = *Reached.BugFreeDepth + 1;
    if (Reached.Costliest.empty() || Status.IsLocked.test_and_set())
      return;
    Status.Costliest[Reached.Costliest.copy(Status.Costliest, sizeof Status.Costliest - 1)] = 0;
    Status.IsLocked.clear();
  }

  void publish(Term Invariant) override {
    // Each worker builds the same system from variables of its own, so those travel with the
    // formula, each followed by its position.
    std::vector<Term> Parts = {Invariant};
    DenseSet<Term> Mentioned(from_range, freeVariables(Invariant));
    for (auto [Position, Each] : enumerate(view()->system().States))
      if (Mentioned.contains(Each.Variable))
        append_values(Parts, Each.Variable, mkBits(32, Position));
    sendMessage(Descriptor, InvariantMessage, writeTerms(Parts, InheritedTerms));
  }

  std::vector<Term> receive() override {
    char Chunk[1 << 14];
    for (ssize_t Count; (Count = pread(Setup.InvariantLog, Chunk, sizeof Chunk, LogOffset)) > 0;
         LogOffset += Count)
      Log.append({Chunk, static_cast<size_t>(Count)});
    std::vector<Term> Invariants;
    while (std::optional<Message> Next = Log.next())
      if (Next->Tag != Setup.Number)
        Invariants.push_back(adopt(cantFail(readTerms(Next->Body))));
    return Invariants;
  }

  Findings judge(const Verdict &Answer, const Budget &Limit) {
    Setup.Status.IsNearVerdict = true;
    Findings Found;
    if (Error Failure =
            std::visit([&](const auto &Each) { return examine(Each, Found, Limit); }, Answer))
      return findingsOf(std::move(Failure));
    return Found;
  }

private:
  Term adopt(ArrayRef<Term> Parts) {
    Substitution ToOwn;
    for (size_t Next = 1; Next < Parts.size(); Next += 2)
      ToOwn.bind(Parts[Next],
                 view()->system().States[Parts[Next + 1].bits().getZExtValue()].Variable);
    return ToOwn(Parts.front());
  }

  Error examine(const Unknown &Answer, Findings &, const Budget &) {
    return inconclusive(Answer.Reason);
  }

  Error examine(const Unsafe &Answer, Findings &Found, const Budget &) {
    PhaseTimer Timer("evidence.trace");
    sendMessage(Descriptor, TracedMessage, std::to_string(Answer.Counterexample.Check));
    if (Error Failure =
            Setup.Judge.judgeTrace(Answer.Counterexample).moveInto(Found.Violations.emplace_back()))
      return Failure;
    Found.Result = Outcome::Unsafe;
    return Error::success();
  }

  Error examine(const Safe &Answer, Findings &Found, const Budget &Limit) {
    PhaseTimer Timer("evidence.proof");
    if (Answer.Proof && cfa().MustExhaust)
      return inconclusive("an endless execution might lose memory");
    bool IsSolution = Answer.Proof && !Answer.Proof->Solution.empty();
    const SystemView *View = Answer.Proof && !IsSolution ? view() : nullptr;
    if (IsSolution)
      if (Error Failure =
              checkSolution(clausesOf(cfa()), Answer.Proof->Solution, solverKind(), Limit))
        return Failure;
    if (View)
      if (Error Failure = checkCertificate(View->system(), *Answer.Proof, solverKind(), Limit))
        return Failure;
    if (Error Failure = Setup.Judge.judgeProof(View, Answer).moveInto(Found.Proof))
      return Failure;
    Found.Proof.HasCertificate = View != nullptr;
    Found.Result = Outcome::Safe;
    return Error::success();
  }

  const WorkerSetup &Setup;
  int Descriptor;
  uint32_t InheritedTerms = termCount();
  MessageBuffer Log;
  off_t LogOffset = 0;
};

} // namespace

Findings findingsOf(Error Failure) {
  Findings Found;
  handleAllErrors(
      std::move(Failure), [&](const Inconclusive &Why) { Found.Reason = Why.message(); },
      [&](const ErrorInfoBase &Fault) {
        Found.Reason = InternalErrorReason;
        Found.InternalErrors.push_back(Fault.message());
      });
  return Found;
}

void runWorker(const WorkerSetup &Setup, int Descriptor, const Budget &Limit) {
  RunningClock::Paused = &Setup.Status.PausedTicks;
  if (Setup.Options.CollectStatistics) {
    for (auto &[Name, Value] : statistics())
      Value = 0;
    sendCountersOnSurrender(Descriptor);
  }
  WorkerProblem Task(Setup, Descriptor);
  Findings Found = Task.judge(Setup.Automaton.IsThreaded && !Setup.Chosen.KnowsThreads
                                  ? threads::runInterleaved(Setup.Chosen.Run, Task, Limit)
                                  : Setup.Chosen.Run(Task, Limit),
                              Limit);
  if (Setup.Options.CollectStatistics) {
    signal(SurrenderSignal, SIG_IGN);
    sendCounters(Descriptor);
  }
  sendMessage(Descriptor, FindingsMessage, encodeFindings(Found));
  _exit(0);
}

} // namespace vouch
