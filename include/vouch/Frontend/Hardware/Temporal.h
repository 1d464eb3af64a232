// Sequences and properties as in IEEE 1800, of which LTL is a part, and circuits that watch them.
#pragma once
#include "vouch/Frontend/Hardware/Netlist.h"
#include <memory>

namespace vouch::hardware {

/// A range of cycles or repetitions, with both ends included.
struct Span {
  static constexpr unsigned Unbounded = ~0U;
  unsigned Min = 0, Max = Unbounded;

  bool isBounded() const { return Max != Unbounded; }
};

struct Formula;
using Temporal = std::shared_ptr<const Formula>;

/// The forms from which the functions below derive all others. Executions are endless, so a strong
/// operator differs from a weak one only if it is unbounded.
struct Formula {
  enum class Form : uint8_t {
    // Sequences.
    Boolean,    // Bit
    Delay,      // Left ##[Range] Right, where Left may be null
    Repeat,     // Left[*Range]
    Union,      // Left or Right
    Intersect,  // Left intersect Right
    FirstMatch, // first_match(Left)
    // Properties.
    Matches,     // strong(Left) or weak(Left)
    Not,         // not Left
    And,         // Left and Right
    Implication, // Left |-> Right
    Always,      // always [Range] Left
    Until,       // Left s_until Right, or Left until Right
    AcceptOn,    // sync_accept_on(Bit) Left
  };

  Form Kind;
  Temporal Left, Right;
  Span Range;
  Signal Bit;
  bool IsStrong = false;
};

namespace temporal {

Temporal boolean(Signal Bit);
Temporal delay(Temporal Left, Span Range, Temporal Right);
Temporal repeat(Temporal Sequence, Span Range);
/// `Bit[->Range]` and `Bit[=Range]`.
Temporal gotoRepeat(Signal Bit, Span Range);
Temporal nonconsecutiveRepeat(Signal Bit, Span Range);
Temporal sequenceOr(Temporal Left, Temporal Right);
Temporal sequenceAnd(Temporal Left, Temporal Right);
Temporal intersect(Temporal Left, Temporal Right);
Temporal throughout(Temporal Condition, Temporal Sequence);
Temporal within(Temporal Inner, Temporal Outer);
Temporal firstMatch(Temporal Sequence);

Temporal matches(Temporal Sequence, bool IsStrong);
Temporal holds(Signal Bit);
Temporal negation(Temporal Property);
Temporal conjunction(Temporal Left, Temporal Right);
Temporal disjunction(Temporal Left, Temporal Right);
Temporal implies(Temporal Left, Temporal Right);
Temporal iff(Temporal Left, Temporal Right);
/// `|->` if the two overlap, and else `|=>`.
Temporal implication(Temporal Sequence, bool Overlaps, Temporal Property);
/// `#-#` or `#=#`.
Temporal followedBy(Temporal Sequence, bool Overlaps, Temporal Property);
Temporal always(Temporal Property, Span Range = {});
Temporal eventually(Temporal Property, Span Range = {});
Temporal until(Temporal Left, Temporal Right, bool IsStrong);
Temporal acceptOn(Signal Bit, Temporal Property);
Temporal rejectOn(Signal Bit, Temporal Property);

} // namespace temporal

/// When a property is evaluated.
struct Attempts {
  /// An attempt starts at each tick at which this is true.
  Signal Start = Signal::boolean(true);
  /// The cycles that count. The property does not see the others.
  Signal Tick = Signal::boolean(true);
  /// Ends every attempt without a result, at a tick or not.
  Signal Disable = Signal::boolean(false);
};

/// How a circuit shows that an attempt of some property succeeds.
struct Success {
  /// Can be true in a cycle just if the cycles so far settle it. Null if none ever could.
  Signal Settled;
  /// Can all be true again and again just if an attempt succeeds but is never settled. Empty if
  /// that is impossible.
  std::vector<Signal> Recurring;
};

/// Adds a circuit that picks one attempt of \p Property and looks for its success. It constrains
/// nothing. Its registers and inputs are named after \p Name. Fails if the circuit is too large.
std::optional<Success> watchForSuccess(Netlist &Circuit, const Temporal &Property,
                                       const Attempts &When, const std::string &Name);

/// Adds constraints and fairness conditions that leave just the executions in which no attempt of
/// \p Property fails. Fails if the circuit is too large.
[[nodiscard]] bool assumeProperty(Netlist &Circuit, const Temporal &Property, const Attempts &When,
                                  const std::string &Name);

/// Adds the safety and the liveness property, as far as they are needed, that fail when
/// \p Violation is seen. They take their name, message and position from \p Pattern.
void addViolation(Netlist &Circuit, const Success &Violation, Property Pattern);

} // namespace vouch::hardware
