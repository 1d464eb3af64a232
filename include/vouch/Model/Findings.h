// What a run has found, in the user's terms. This is plain data without terms or IR, so it can
// cross between processes and be printed in any format.
#pragma once
#include "vouch/Model/Check.h"
#include "vouch/Model/CoreFindings.h"
#include <map>
#include <vector>

namespace vouch {

/// A remark about a place. The place may be empty.
struct Note {
  SourcePosition Position;
  std::string Text;
};

/// One line of a program's trace.
struct TraceLine {
  SourcePosition Position;
  std::string Function;
  /// What gets a value, such as `ring.items[3]`. Empty for a branch or a call.
  std::string Name;
  /// The value as C would write it, or else what happens.
  std::string Text;
};

/// One row of a circuit's trace.
struct SignalRow {
  std::string Name;
  /// One for each cycle.
  std::vector<std::string> Values;
};

/// A file that the user asked for. Only the driver writes it.
struct Artefact {
  std::string Path;
  /// Any bytes.
  std::string Contents;
};

/// A replayed execution that fails a check, or reaches a cover.
struct Violation {
  Check Failed;
  std::vector<Note> Notes;
  std::vector<TraceLine> Inputs;
  /// The end of the execution, after `OmittedSteps` lines that are left out.
  std::vector<TraceLine> Steps;
  uint64_t OmittedSteps = 0;
  std::vector<SignalRow> Signals;
  /// For a liveness check: the cycle that follows the last one.
  std::optional<uint64_t> LoopStart;
  std::vector<Artefact> Artefacts;
};

/// What there is to show of a checked proof.
struct ProofDetails {
  std::vector<Note> Notes;
  std::vector<Artefact> Artefacts;
  bool HasCertificate = false;
  /// For Horn clauses: the predicates' definitions in SMT-LIB, if they were asked for and found.
  std::string Model;
};

enum class Outcome : uint8_t { Unknown, Safe, Unsafe };

/// `unknown`, `safe` or `unsafe`.
llvm::StringRef outcomeName(Outcome Result);

/// A cover is `Unsafe` when it is reached, and `Safe` when it cannot be.
struct CheckOutcome {
  Check Checked;
  Outcome Result = Outcome::Unknown;
};

struct Findings {
  Outcome Result = Outcome::Unknown;
  /// Why the result is unknown, or why some checks stay undecided.
  std::string Reason;
  /// The engine behind the result. Empty if none was needed.
  std::string Engine;
  std::vector<Violation> Violations;
  ProofDetails Proof;
  /// Every check, under `--keep-going`.
  std::vector<CheckOutcome> Checks;
  std::vector<CheckOutcome> Covers;
  /// What the result rests on, and what could not be checked.
  std::vector<Note> Warnings;
  /// As in an engine's `Progress`.
  std::optional<uint64_t> BugFreeDepth;
  std::string Costliest;
  /// Each worker that crashed, and each trace or certificate that failed its check.
  std::vector<std::string> InternalErrors;
  std::map<std::string, uint64_t> Statistics;
  CoreFindings Explanation;
};

} // namespace vouch
