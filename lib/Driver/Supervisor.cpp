// A run has three tiers of processes. The supervisor only waits, so it can answer at any moment.
// Its child, the session, runs the front end and forks the workers. The session leads a process
// group that holds all the rest, including the programs that anyone starts.
#include "Supervisor.h"
#include "Explain.h"
#include "Inputs.h"
#include "Verify.h"
#include "vouch/Model/FindingsCodec.h"
#include "vouch/Report/Report.h"
#include "vouch/Support/Process.h"
#include "vouch/Support/Statistics.h"
#include <csignal>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/FileSystem.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace vouch {
namespace {

/// The session watches the timeout too, and has this long to send a fuller report.
constexpr double GraceSeconds = 0.25;
/// Killed processes may take longer than this to release their memory, but need no one to wait.
constexpr double ReapingSeconds = 0.5;
constexpr int TickMilliseconds = 250;
/// Shorter runs show no progress line.
constexpr double QuietSeconds = 0.5;
constexpr unsigned DefaultColumns = 80;

enum SessionMessage : uint8_t {
  InterimMessage,
  CoresMessage,
  FinalMessage,
  RefusalMessage,
  ListingMessage
};

sigset_t signalSet(std::initializer_list<int> Numbers) {
  sigset_t Set;
  sigemptyset(&Set);
  for (int Number : Numbers)
    sigaddset(&Set, Number);
  return Set;
}

Error answerFromSession(const Options &Given, const Budget &Limit, int Descriptor) {
  std::unique_ptr<Subject> Owned;
  if (PhaseTimer Timer("frontend"); Error Failure = loadSubject(Given.Input).moveInto(Owned))
    return Failure;
  Subject &Loaded = *Owned;
  BuryPointer(std::move(Owned));
  if (Given.Emit != Stage::None) {
    std::string Text;
    raw_string_ostream Out(Text);
    if (Error Failure = emit(Loaded, Given, Limit, Out))
      return Failure;
    sendMessage(Descriptor, ListingMessage, Text);
    return Error::success();
  }
  Findings Found = verify(Loaded, Given, Limit, [&](const Findings &SoFar) {
    sendMessage(Descriptor, InterimMessage, encodeFindings(SoFar));
  });
  if (Given.Cores.Goal != CoreGoal::None && Found.Result == Outcome::Safe) {
    sendMessage(Descriptor, InterimMessage, encodeFindings(Found));
    explainByCores(Given, Limit, Found, [&](const CoreFindings &News) {
      sendMessage(Descriptor, CoresMessage, encodeFindings({.Explanation = News}));
    });
  }
  sendMessage(Descriptor, FinalMessage, encodeFindings(Found));
  return Error::success();
}

void runSession(const Options &Given, const Budget &Limit, int Descriptor) {
  setpgid(0, 0);
  // If the supervisor is killed, the session takes the whole group with it.
  signal(SIGHUP, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  // The group is in a terminal's background, where writing could stop it.
  signal(SIGTTOU, SIG_IGN);
  sigset_t None = signalSet({});
  sigprocmask(SIG_SETMASK, &None, nullptr);
  limitMemory(Given.Portfolio.MemoryBytes);
  runOnLargeStack([&] {
    handleAllErrors(
        answerFromSession(Given, Limit, Descriptor),
        [&](const Inconclusive &Why) {
          sendMessage(Descriptor, FinalMessage, encodeFindings({.Reason = Why.message()}));
        },
        [&](const ErrorInfoBase &Mistake) {
          sendMessage(Descriptor, RefusalMessage, Mistake.message());
        });
  });
}

/// The run's own `TMPDIR`, since a process that is killed cannot remove its files.
class ScratchFolder {
public:
  ScratchFolder() {
    if (sys::fs::createUniqueDirectory("vouch", Path))
      Path.clear();
    else
      setenv("TMPDIR", Path.c_str(), 1);
  }

  ~ScratchFolder() {
    if (!Path.empty() && sys::fs::remove(Path))
      std::ignore = sys::fs::remove_directories(Path);
  }

private:
  SmallString<128> Path;
};

/// One line on a terminal that is rewritten as the run goes on, and erased at its end.
class ProgressLine {
public:
  ~ProgressLine() { erase(); }

  void show(const Findings &SoFar) {
    double Elapsed = std::chrono::duration<double>(Budget::Clock::now() - Start).count();
    if (Elapsed < QuietSeconds || !errs().is_displayed())
      return;
    std::string Text = formatv("{0:f0} s", Elapsed);
    if (!SoFar.Violations.empty())
      Text += formatv(", {0} failed", SoFar.Violations.size());
    if (std::string Reached = describeProgress(SoFar); !Reached.empty())
      Text += ": " + printable(Reached);
    winsize Window{};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &Window);
    errs() << "\r" + Text.substr(0, (Window.ws_col ? Window.ws_col : DefaultColumns) - 1) +
                  "\033[K";
    IsShown = true;
  }

  void erase() {
    if (std::exchange(IsShown, false))
      errs() << "\r\033[K";
  }

private:
  Budget::Clock::time_point Start = Budget::Clock::now();
  bool IsShown = false;
};

class Supervisor {
public:
  explicit Supervisor(const Options &Given)
      : Cores{Given.Cores.Goal}, ShowsCores(Given.Output == Format::Text) {
    Budget Limit;
    if (Given.TimeoutSeconds > 0) {
      Limit = Budget().slice(Given.TimeoutSeconds);
      HardLimit = Budget().slice(Given.TimeoutSeconds + GraceSeconds);
    }
    // What the caller ignores, as `nohup` does, stays ignored.
    sigset_t Watched = signalSet({});
    for (int Number : {SIGINT, SIGTERM, SIGHUP, SIGTSTP})
      if (struct sigaction Inherited{};
          sigaction(Number, nullptr, &Inherited) == 0 && Inherited.sa_handler != SIG_IGN)
        sigaddset(&Watched, Number);
    Signals = signalfd(-1, &Watched, SFD_CLOEXEC);
    sigaddset(&Watched, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &Watched, &MaskBefore);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    Session.emplace([&](int Descriptor) { runSession(Given, Limit, Descriptor); });
    Group = Session->id();
    setpgid(Group, Group);
  }

  ~Supervisor() {
    kill(-Group, SIGKILL);
    Session.reset();
    reapAll();
    close(Signals);
    sigprocmask(SIG_SETMASK, &MaskBefore, nullptr);
  }

  Answer await() {
    std::optional<Answer> Result;
    while (!Result) {
      pollfd Events[] = {{Signals, POLLIN, 0}, {Session->descriptor(), POLLIN, 0}};
      double Milliseconds = std::min<double>(TickMilliseconds, HardLimit.secondsLeft() * 1000 + 1);
      poll(Events, std::size(Events), static_cast<int>(Milliseconds));
      if (Events[0].revents)
        Result = handleSignal();
      else if (Events[1].revents)
        Result = handleMessages();
      if (!Result && HardLimit.isSpent())
        Result = cutShort(TimeoutReason);
      Line.show(Latest);
    }
    if (auto *Found = std::get_if<Findings>(&*Result)) {
      append_range(Cores.Cores, std::exchange(Cores.Status.Drafts, {}));
      Found->Explanation = std::move(Cores);
    }
    return std::move(*Result);
  }

private:
  std::optional<Answer> handleSignal() {
    signalfd_siginfo Received{};
    if (read(Signals, &Received, sizeof Received) < 0 || Received.ssi_signo != SIGTSTP)
      return cutShort("interrupted");
    // Ctrl-Z reaches only this process. The session's next turn pauses surplus workers again.
    Line.erase();
    kill(-Group, SIGSTOP);
    raise(SIGSTOP);
    kill(-Group, SIGCONT);
    return std::nullopt;
  }

  std::optional<Answer> handleMessages() {
    if (!Session->receive()) {
      Ending How = Session->wait();
      if (!How.RanOutOfMemory)
        Latest.InternalErrors.push_back("the front end " + How.Description);
      return cutShort(How.RanOutOfMemory ? OutOfMemoryReason : InternalErrorReason);
    }
    while (std::optional<Message> Next = Session->messages().next()) {
      if (Next->Tag == RefusalMessage)
        return Refusal{std::move(Next->Body)};
      if (Next->Tag == ListingMessage)
        return Listing{std::move(Next->Body)};
      if (Next->Tag == CoresMessage) {
        addCores(decodeFindings(Next->Body).Explanation);
        continue;
      }
      Latest = decodeFindings(Next->Body);
      if (Next->Tag == FinalMessage)
        return std::move(Latest);
    }
    return std::nullopt;
  }

  void addCores(CoreFindings News) {
    append_range(Cores.Elements, News.Elements);
    append_range(Cores.Cores, News.Cores);
    Cores.Status = std::move(News.Status);
    if (!ShowsCores || News.Cores.empty())
      return;
    Line.erase();
    printNewCores(outs(), Cores);
    outs().flush();
    Cores.Shown = Cores.Cores.size();
  }

  Findings cutShort(StringRef Reason) {
    if (Cores.Goal != CoreGoal::None && Latest.Result == Outcome::Safe && !Cores.Status.HasEnded)
      Cores.Status.Reason = Reason;
    auto IsUndecided = [](const CheckOutcome &Each) { return Each.Result == Outcome::Unknown; };
    if (Latest.Reason.empty() &&
        (Latest.Result == Outcome::Unknown || any_of(Latest.Checks, IsUndecided)))
      Latest.Reason = Reason;
    return std::move(Latest);
  }

  /// Orphans of the session have become children of this process.
  static void reapAll() {
    Budget Patience = Budget().slice(ReapingSeconds);
    sigset_t Ended = signalSet({SIGCHLD});
    for (pid_t Reaped; (Reaped = waitpid(-1, nullptr, WNOHANG)) >= 0 && !Patience.isSpent();)
      if (timespec Wait{0, static_cast<long>(Patience.secondsLeft() * 1e9)}; Reaped == 0)
        sigtimedwait(&Ended, nullptr, &Wait);
  }

  Budget HardLimit;
  int Signals = -1;
  sigset_t MaskBefore;
  ScratchFolder Scratch;
  std::optional<ChildProcess> Session;
  pid_t Group = 0;
  ProgressLine Line;
  Findings Latest;
  CoreFindings Cores;
  bool ShowsCores;
};

} // namespace

Answer supervise(const Options &Given) { return Supervisor(Given).await(); }

} // namespace vouch
