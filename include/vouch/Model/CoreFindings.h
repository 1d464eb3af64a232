// Inductive validity cores in the user's terms, as plain data.
#pragma once
#include "vouch/Support/Diagnostic.h"
#include <vector>

namespace vouch {

enum class CoreGoal : uint8_t { None, Quick, Minimal, All, Smallest };

/// A part of a design whose output can be replaced by a free input.
struct Element {
  enum class Type : uint8_t { Gate, Operator, Assignment, Condition, Assumption };
  Type Kind = Type::Gate;
  /// The literal of an AIGER gate, or the id of a BTOR2 operator. Zero for a statement.
  uint32_t Number = 0;
  SourcePosition Position;

  auto operator<=>(const Element &) const = default;
};

/// Elements with which the design is safe, whatever the others give.
struct Core {
  /// Rising indices into `CoreFindings::Elements`.
  std::vector<uint32_t> Members;
  /// It is proved that no member can go.
  bool IsMinimal = false;
};

/// A place that an execution must reach for the proof to mean what it seems to.
struct VacuityProbe {
  SourcePosition Position;
  /// What to tell the user if none does.
  std::string Complaint;
};

/// The part of the findings that changes as the search goes on. The rest only grows.
struct CoreStatus {
  /// The best core so far, while a better one is sought. There is at most one.
  std::vector<Core> Drafts;
  /// It is proved that the cores are all the minimal ones.
  bool IsComplete = false;
  /// It is proved that no core has fewer elements than the first.
  bool IsSmallest = false;
  bool HasEnded = false;
  /// Why the goal was not reached, if it was not.
  std::string Reason;
  /// The probes that are proved unreachable.
  std::vector<VacuityProbe> Vacuities;
};

struct CoreFindings {
  CoreGoal Goal = CoreGoal::None;
  std::vector<Element> Elements;
  std::vector<Core> Cores;
  CoreStatus Status;
  /// How many of the cores were printed as they were found.
  size_t Shown = 0;
};

} // namespace vouch
