// Runs several engines on one CFA, each in a forked process, until one of them has evidence that
// passes its checks.
#pragma once
#include "vouch/Engine/Registry.h"
#include "vouch/Model/Findings.h"

namespace vouch {

inline constexpr llvm::StringLiteral TimeoutReason = "timeout";
inline constexpr llvm::StringLiteral OutOfMemoryReason = "out of memory";
inline constexpr llvm::StringLiteral InternalErrorReason = "internal error";

struct PortfolioOptions {
  SolverKind Solver = SolverKind::Auto;
  /// How many workers run at once. The others are paused.
  unsigned Cores = 1;
  /// For all workers together. Beyond it, the largest one is given up.
  uint64_t MemoryBytes = UINT64_MAX;
  bool CollectStatistics = false;
  bool CheckSteps = false;
  std::optional<unsigned> ContextBound;
  TpaOptions Tpa;
  cegar::Options Cegar;
};

/// The portfolio's caller. The first two functions run in the worker that has the evidence. An
/// `inconclusive` error from them sets the evidence aside, and any other is an internal error.
class Referee {
public:
  virtual ~Referee() = default;

  virtual llvm::Expected<Violation> judgeTrace(const Trace &Steps) = 0;
  /// The certificate, if there is one, has been checked against \p View.
  virtual llvm::Expected<ProofDetails> judgeProof(const SystemView *View, const Safe &Proved) = 0;
  /// \p SoFar has the depth, the costliest place and the internal errors.
  virtual void noteProgress(const Findings &SoFar) {}
};

/// An unknown result, with an internal error unless \p Failure is `inconclusive`.
Findings findingsOf(llvm::Error Failure);

struct Conclusion {
  Findings Found;
  /// The check that a trace led to. If the result is unknown, that trace was set aside.
  std::optional<CheckId> Traced;
};

Conclusion runPortfolio(const Cfa &Automaton, llvm::ArrayRef<ScheduledStrategy> Schedule,
                        const PortfolioOptions &Options, Referee &Judge, const Budget &Limit);

} // namespace vouch
