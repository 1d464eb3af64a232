#pragma once
#include <chrono>
#include <cstdint>
#include <llvm/ADT/StringRef.h>
#include <map>
#include <string>

namespace vouch {

/// Every counter of this process, by dotted name such as `bmc.rounds`. `--stats` prints them.
std::map<std::string, uint64_t> &statistics();

/// The counter called \p Name. The reference stays valid, so hot code keeps it.
uint64_t &counter(llvm::StringRef Name);

/// Adds the time until its destruction to the counter `NAME.microseconds`.
class PhaseTimer {
public:
  explicit PhaseTimer(llvm::StringRef Name);
  PhaseTimer(const PhaseTimer &) = delete;
  ~PhaseTimer();

private:
  uint64_t &Total;
  std::chrono::steady_clock::time_point Start;
};

} // namespace vouch
