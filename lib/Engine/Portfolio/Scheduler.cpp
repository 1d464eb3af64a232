// With fewer cores than workers, the workers take turns: those that have had the least time for
// their weight run, and the others are stopped. A worker is forked when its first turn comes.
#include "Worker.h"
#include "vouch/Model/FindingsCodec.h"
#include "vouch/Support/Process.h"
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace vouch {
namespace {

using Clock = std::chrono::steady_clock;

/// The first worker runs alone for this long, so that an easy task pays for no other.
constexpr double HeadStartSeconds = 0.02;
/// Turns lengthen as the run goes on, because each switch costs the caches their contents.
constexpr double TurnShareOfElapsed = 0.125;
constexpr double ShortestTurnSeconds = 0.01;
constexpr double LongestTurnSeconds = 0.15;
/// A worker that is near its verdict is likely to end the run.
constexpr unsigned NearVerdictBoost = 8;
constexpr double SurrenderSeconds = 0.15;

double secondsSince(Clock::time_point Then) {
  return std::chrono::duration<double>(Clock::now() - Then).count();
}

struct Worker {
  enum class Phase : uint8_t { Waiting, Running, Paused, Finished };

  ScheduledStrategy Plan;
  WorkerStatus *Status;
  Phase State = Phase::Waiting;
  std::unique_ptr<ChildProcess> Process;
  /// Time run, divided by the weight.
  double VirtualSeconds = 0;
  Clock::time_point PausedAt;
  std::optional<CheckId> Traced;
  /// Why it finished without a verdict.
  std::string Reason;

  StringRef name() const { return Plan.Chosen->Name; }
  double weight() const { return Plan.Weight * (Status->IsNearVerdict ? NearVerdictBoost : 1); }
};

class Scheduler {
public:
  Scheduler(const Cfa &Automaton, ArrayRef<ScheduledStrategy> Schedule,
            const PortfolioOptions &Options, Referee &Judge, const Budget &Limit)
      : Automaton(Automaton), Options(Options), Judge(Judge), Limit(Limit),
        InvariantLog(memfd_create("invariants", MFD_CLOEXEC)),
        SharedBytes(Schedule.size() * sizeof(WorkerStatus)),
        Shared(
            mmap(nullptr, SharedBytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) {
    if (Shared == MAP_FAILED)
      report_bad_alloc_error("no memory for the workers");
    for (auto [Index, Plan] : enumerate(Schedule))
      Workers.push_back({Plan, new (static_cast<WorkerStatus *>(Shared) + Index) WorkerStatus()});
  }

  ~Scheduler() {
    Workers.clear();
    munmap(Shared, SharedBytes);
    close(InvariantLog);
  }

  Conclusion run() {
    Clock::time_point Start = Clock::now();
    resume(Workers.front());
    takeTurn(HeadStartSeconds);
    // The head start is a gift, which the others do not get to make up for.
    Workers.front().VirtualSeconds = 0;
    while (!isOver()) {
      enforceMemoryLimit();
      if (gatherProgress())
        Judge.noteProgress(Result.Found);
      double Turn = std::clamp(secondsSince(Start) * TurnShareOfElapsed, ShortestTurnSeconds,
                               LongestTurnSeconds);
      chooseRunners(Turn);
      takeTurn(Turn);
    }
    gatherProgress();
    if (!IsConcluded)
      Result.Found.Reason = reasonUndecided();
    if (Options.CollectStatistics)
      collectCounters();
    return std::move(Result);
  }

private:
  bool anyIs(Worker::Phase State) const {
    return any_of(Workers, [&](const Worker &Each) { return Each.State == State; });
  }

  bool allFinished() const {
    return all_of(Workers,
                  [](const Worker &Each) { return Each.State == Worker::Phase::Finished; });
  }

  bool isOver() const { return IsConcluded || Limit.isSpent() || allFinished(); }

  void resume(Worker &Chosen) {
    if (Chosen.State == Worker::Phase::Waiting) {
      auto Number = static_cast<uint8_t>(&Chosen - Workers.data());
      Chosen.Process = std::make_unique<ChildProcess>([&](int Descriptor) {
        runWorker(
            {Automaton, *Chosen.Plan.Chosen, Options, Judge, *Chosen.Status, Number, InvariantLog},
            Descriptor, Limit);
      });
    } else if (Chosen.State == Worker::Phase::Paused) {
      Chosen.Status->PausedTicks += (Clock::now() - Chosen.PausedAt).count();
      Chosen.Process->signal(SIGCONT);
    }
    Chosen.State = Worker::Phase::Running;
  }

  void pause(Worker &Chosen) {
    // A shell's `fg` continues paused workers too, so they are stopped at every turn.
    if (Chosen.Process)
      Chosen.Process->signal(SIGSTOP);
    if (Chosen.State != Worker::Phase::Running)
      return;
    Chosen.PausedAt = Clock::now();
    Chosen.State = Worker::Phase::Paused;
  }

  void finish(Worker &Done, StringRef Reason) {
    Done.Reason = Reason;
    Done.State = Worker::Phase::Finished;
    Done.Process.reset();
  }

  void chooseRunners(double Turn) {
    SmallVector<Worker *> Candidates;
    for (Worker &Each : Workers)
      if (Each.State != Worker::Phase::Finished)
        Candidates.push_back(&Each);
    // The first worker has just had its head start, so at first each other one comes before it.
    auto Key = [&](const Worker *Each) {
      return Each->VirtualSeconds + (Each->Process ? Turn / 2 / Each->weight() : 0);
    };
    stable_sort(Candidates, [&](const Worker *A, const Worker *B) { return Key(A) < Key(B); });
    size_t Running = std::min<size_t>(Options.Cores, Candidates.size());
    for (Worker *Each : drop_begin(Candidates, Running))
      pause(*Each);
    for (Worker *Each : ArrayRef(Candidates).take_front(Running))
      resume(*Each);
  }

  /// Handles messages for \p Seconds, or until a worker finishes.
  void takeTurn(double Seconds) {
    Clock::time_point Start = Clock::now();
    Budget Turn = Limit.slice(Seconds);
    while (listen(Turn) && !Turn.isSpent())
      ;
    for (Worker &Each : Workers)
      if (Each.State == Worker::Phase::Running)
        Each.VirtualSeconds += secondsSince(Start) / Each.weight();
  }

  /// Waits for messages and handles them. False if a worker has finished.
  bool listen(const Budget &Until) {
    SmallVector<pollfd> Descriptors;
    for (const Worker &Each : Workers)
      Descriptors.push_back({Each.Process ? Each.Process->descriptor() : -1, POLLIN, 0});
    poll(Descriptors.data(), Descriptors.size(), static_cast<int>(Until.secondsLeft() * 1000) + 1);
    bool AllGoOn = true;
    for (auto [Each, Polled] : zip(Workers, Descriptors))
      if (Polled.revents) {
        receiveFrom(Each);
        AllGoOn &= Each.State != Worker::Phase::Finished;
      }
    return AllGoOn;
  }

  void receiveFrom(Worker &Sender) {
    if (!Sender.Process->receive())
      return handleEnding(Sender);
    while (Sender.Process)
      if (std::optional<Message> Next = Sender.Process->messages().next())
        handle(Sender, *Next);
      else
        break;
  }

  void handle(Worker &Sender, const Message &Received) {
    switch (static_cast<WorkerMessage>(Received.Tag)) {
    case InvariantMessage:
      return sendMessage(InvariantLog, &Sender - Workers.data(), Received.Body);
    case CounterMessage: {
      auto [Name, Value] = StringRef(Received.Body).rsplit('=');
      Result.Found.Statistics[Name.str()] += std::stoull(Value.str());
      return;
    }
    case TracedMessage:
      Sender.Traced = std::stoul(Received.Body);
      return;
    case FindingsMessage:
      return handleFindings(Sender, decodeFindings(Received.Body));
    }
  }

  void handleFindings(Worker &Sender, Findings Found) {
    finish(Sender, Found.Reason);
    for (const std::string &Error : Found.InternalErrors)
      addInternalError(Sender, Error);
    // The others would mostly find a trace that is set aside too, so that also ends the round.
    bool Concludes = Found.Result != Outcome::Unknown || Sender.Traced;
    if (IsConcluded || !Concludes || !Found.InternalErrors.empty())
      return;
    IsConcluded = true;
    Result.Traced = Sender.Traced;
    Result.Found.Result = Found.Result;
    Result.Found.Reason = Found.Reason;
    Result.Found.Engine = Sender.name();
    Result.Found.Violations = std::move(Found.Violations);
    Result.Found.Proof = std::move(Found.Proof);
  }

  void handleEnding(Worker &Lost) {
    Ending How = Lost.Process->wait();
    finish(Lost, How.RanOutOfMemory ? OutOfMemoryReason : InternalErrorReason);
    if (!How.RanOutOfMemory && !IsSurrendering)
      addInternalError(Lost, "the worker " + How.Description);
  }

  void addInternalError(const Worker &Source, const Twine &Error) {
    Result.Found.InternalErrors.push_back((Source.name() + ": " + Error).str());
    Judge.noteProgress(Result.Found);
  }

  void enforceMemoryLimit() {
    uint64_t Total = 0, Most = 0;
    Worker *Largest = nullptr;
    for (Worker &Each : Workers) {
      uint64_t Bytes = Each.Process ? Each.Process->residentBytes() : 0;
      Total += Bytes;
      if (Bytes > Most)
        std::tie(Most, Largest) = std::pair(Bytes, &Each);
    }
    if (Total > Options.MemoryBytes)
      finish(*Largest, OutOfMemoryReason);
  }

  /// True if there is news.
  bool gatherProgress() {
    Findings &Found = Result.Found;
    auto Before = std::pair(Found.BugFreeDepth, Found.Costliest);
    for (Worker &Each : reverse(Workers)) {
      WorkerStatus &Status = *Each.Status;
      if (uint64_t Cleared = Status.DepthsCleared)
        Found.BugFreeDepth = std::max(Found.BugFreeDepth.value_or(0), Cleared - 1);
      if (Status.IsLocked.test_and_set())
        continue;
      if (Status.Costliest[0])
        Found.Costliest = Status.Costliest;
      Status.IsLocked.clear();
    }
    return Before != std::pair(Found.BugFreeDepth, Found.Costliest);
  }

  std::string reasonUndecided() const {
    if (Limit.isSpent())
      return TimeoutReason.str();
    SmallVector<StringRef> Reasons;
    for (const Worker &Each : Workers)
      if (!is_contained(Reasons, Each.Reason))
        Reasons.push_back(Each.Reason);
    return join(Reasons, "; ");
  }

  void collectCounters() {
    IsConcluded = IsSurrendering = true;
    for (Worker &Each : Workers)
      if (Each.Process) {
        Each.Process->signal(SurrenderSignal);
        resume(Each);
      }
    Budget Grace = Budget().slice(SurrenderSeconds);
    while (anyIs(Worker::Phase::Running) && !Grace.isSpent())
      listen(Grace);
  }

  const Cfa &Automaton;
  const PortfolioOptions &Options;
  Referee &Judge;
  const Budget &Limit;
  int InvariantLog;
  size_t SharedBytes;
  void *Shared;
  std::vector<Worker> Workers;
  Conclusion Result;
  bool IsConcluded = false;
  bool IsSurrendering = false;
};

} // namespace

Conclusion runPortfolio(const Cfa &Automaton, ArrayRef<ScheduledStrategy> Schedule,
                        const PortfolioOptions &Options, Referee &Judge, const Budget &Limit) {
  assert(!Schedule.empty());
  // Collects the killed workers of earlier rounds.
  while (waitpid(-1, nullptr, WNOHANG) > 0)
    ;
  return Scheduler(Automaton, Schedule, Options, Judge, Limit).run();
}

} // namespace vouch
