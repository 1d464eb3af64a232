// Forked children that send messages to their parent, and die with it.
#pragma once
#include <cstdint>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <optional>
#include <string>
#include <sys/types.h>

namespace vouch {

struct Message {
  uint8_t Tag = 0;
  std::string Body;
};

/// Writes one message to \p Descriptor. It allocates nothing, and no signal handler interrupts it.
void sendMessage(int Descriptor, uint8_t Tag, llvm::StringRef Body);

/// Splits a stream of bytes into the messages that were sent.
class MessageBuffer {
public:
  void append(llvm::StringRef Bytes) { Pending += Bytes; }
  /// The next message that has arrived in full.
  std::optional<Message> next();

private:
  std::string Pending;
  size_t Consumed = 0;
};

/// How a child ended.
struct Ending {
  bool RanOutOfMemory = false;
  /// Such as "was ended by signal 11 (Segmentation fault)".
  std::string Description;
};

class ChildProcess {
public:
  /// Runs \p Body in a child, with the descriptor to send messages to. The child's standard output
  /// goes to standard error, and it exits without running destructors.
  explicit ChildProcess(llvm::function_ref<void(int Descriptor)> Body);
  ChildProcess(const ChildProcess &) = delete;
  /// Kills the child, but does not wait while its memory is released.
  ~ChildProcess();

  pid_t id() const { return Id; }
  /// Becomes readable when `receive` would not block.
  int descriptor() const { return Descriptor; }

  /// Reads what has been sent into `messages()`. False if the child has ended.
  bool receive();
  MessageBuffer &messages() { return Messages; }

  /// Signals the child, and the programs that it has started.
  void signal(int Number) const;
  uint64_t residentBytes() const;
  Ending wait();

private:
  pid_t Id = 0;
  int Descriptor = -1;
  MessageBuffer Messages;
};

/// Limits the heap of this process and of each child to \p Bytes. A process that runs out of
/// memory then ends in a way that `Ending` tells from a crash.
void limitMemory(uint64_t Bytes);

/// Runs \p Body on a stack of a gigabyte, of which only the part used costs memory.
void runOnLargeStack(llvm::function_ref<void()> Body);

} // namespace vouch
