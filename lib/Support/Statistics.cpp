#include "vouch/Support/Statistics.h"

namespace vouch {
using namespace std::chrono;

std::map<std::string, uint64_t> &statistics() {
  static std::map<std::string, uint64_t> Counters;
  return Counters;
}

uint64_t &counter(llvm::StringRef Name) { return statistics()[Name.str()]; }

PhaseTimer::PhaseTimer(llvm::StringRef Name)
    : Total(counter(Name.str() + ".microseconds")), Start(steady_clock::now()) {}

PhaseTimer::~PhaseTimer() {
  Total += duration_cast<microseconds>(steady_clock::now() - Start).count();
}

} // namespace vouch
