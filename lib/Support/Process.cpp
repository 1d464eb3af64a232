#include "vouch/Support/Process.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FormatVariadic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

using namespace llvm;

namespace vouch {
namespace {

/// Z3 exits with this code when it runs out of memory, so we do too.
constexpr int OutOfMemoryCode = 101;
constexpr size_t LargeStackBytes = size_t(1) << 30;
constexpr size_t ChunkBytes = 1 << 16;

struct Header {
  uint64_t Tag;
  uint64_t Length;
};

void writeAll(int Descriptor, StringRef Bytes) {
  while (!Bytes.empty()) {
    ssize_t Written = write(Descriptor, Bytes.data(), Bytes.size());
    if (Written < 0)
      _exit(1);
    Bytes = Bytes.drop_front(Written);
  }
}

[[noreturn]] void exitOutOfMemory() { _exit(OutOfMemoryCode); }

/// Libraries written in C abort or crash when `malloc` fails, which leaves its mark in `errno`.
void onCrash(int Number) {
  if (errno == ENOMEM)
    exitOutOfMemory();
  raise(Number);
}

} // namespace

void sendMessage(int Descriptor, uint8_t Tag, StringRef Body) {
  sigset_t All, Before;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Before);
  Header Head{Tag, Body.size()};
  writeAll(Descriptor, {reinterpret_cast<const char *>(&Head), sizeof Head});
  writeAll(Descriptor, Body);
  sigprocmask(SIG_SETMASK, &Before, nullptr);
}

std::optional<Message> MessageBuffer::next() {
  StringRef Rest = StringRef(Pending).drop_front(Consumed);
  if (Header Head; Rest.size() >= sizeof Head) {
    std::memcpy(&Head, Rest.data(), sizeof Head);
    if (Rest.size() - sizeof Head >= Head.Length) {
      Consumed += sizeof Head + Head.Length;
      return Message{static_cast<uint8_t>(Head.Tag), Rest.substr(sizeof Head, Head.Length).str()};
    }
  }
  Pending.erase(0, std::exchange(Consumed, 0));
  return std::nullopt;
}

ChildProcess::ChildProcess(function_ref<void(int)> Body) {
  int Ends[2];
  pid_t Parent = getpid();
  if (pipe2(Ends, O_CLOEXEC) != 0 || (Id = fork()) < 0) {
    if (errno == ENOMEM)
      exitOutOfMemory();
    reportFatalUsageError(Twine("cannot start a process: ") + std::strerror(errno));
  }
  if (Id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != Parent)
      _exit(1);
    close(Ends[0]);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    Body(Ends[1]);
    _exit(0);
  }
  close(Ends[1]);
  Descriptor = Ends[0];
}

ChildProcess::~ChildProcess() {
  signal(SIGKILL);
  close(Descriptor);
}

bool ChildProcess::receive() {
  char Chunk[ChunkBytes];
  ssize_t Count = read(Descriptor, Chunk, sizeof Chunk);
  if (Count > 0)
    Messages.append({Chunk, static_cast<size_t>(Count)});
  return Count > 0;
}

void ChildProcess::signal(int Number) const {
  if (!Id)
    return;
  std::ifstream Children(formatv("/proc/{0}/task/{0}/children", Id).str());
  std::vector<pid_t> Targets = {Id};
  for (pid_t Child; Children >> Child;)
    Targets.push_back(Child);
  for (pid_t Target : Targets)
    kill(Target, Number);
}

uint64_t ChildProcess::residentBytes() const {
  uint64_t Size = 0, Resident = 0;
  std::ifstream(formatv("/proc/{0}/statm", Id).str()) >> Size >> Resident;
  return Resident * getpagesize();
}

Ending ChildProcess::wait() {
  int Status = 0;
  waitpid(std::exchange(Id, 0), &Status, 0);
  if (WIFEXITED(Status))
    return {WEXITSTATUS(Status) == OutOfMemoryCode,
            formatv("exited with code {0}", WEXITSTATUS(Status))};
  // The kernel sends SIGKILL when the machine runs out of memory.
  return {WTERMSIG(Status) == SIGKILL,
          formatv("was ended by signal {0} ({1})", WTERMSIG(Status), strsignal(WTERMSIG(Status)))};
}

void limitMemory(uint64_t Bytes) {
  rlimit Limit;
  getrlimit(RLIMIT_DATA, &Limit);
  Limit.rlim_cur = std::min<rlim_t>(Limit.rlim_cur, Bytes);
  setrlimit(RLIMIT_DATA, &Limit);
  std::set_new_handler(exitOutOfMemory);
  install_bad_alloc_error_handler([](void *, const char *, bool) { exitOutOfMemory(); });

  static char HandlerStack[ChunkBytes];
  stack_t Alternate{.ss_sp = HandlerStack, .ss_size = sizeof HandlerStack};
  sigaltstack(&Alternate, nullptr);
  struct sigaction Action{};
  Action.sa_handler = onCrash;
  Action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (int Number : {SIGSEGV, SIGABRT})
    sigaction(Number, &Action, nullptr);
}

void runOnLargeStack(function_ref<void()> Body) {
  // A mapping that grows down counts as stack, and so not towards the limit on the heap.
  void *Stack =
      mmap(nullptr, LargeStackBytes, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK | MAP_GROWSDOWN, -1, 0);
  if (Stack == MAP_FAILED)
    return Body();
  static function_ref<void()> Pending;
  Pending = Body;
  ucontext_t Caller, Callee;
  getcontext(&Callee);
  Callee.uc_stack = {.ss_sp = Stack, .ss_size = LargeStackBytes};
  Callee.uc_link = &Caller;
  makecontext(&Callee, [] { Pending(); }, 0);
  swapcontext(&Caller, &Callee);
  munmap(Stack, LargeStackBytes);
}

} // namespace vouch
