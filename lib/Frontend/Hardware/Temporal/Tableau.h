#pragma once
#include "vouch/Frontend/Hardware/Temporal.h"

namespace vouch::hardware {

/// A property as a weak alternating automaton.
///
/// A state is an obligation on the rest of an execution. Its rule says how to meet it: by what is
/// true in this cycle, and by obligations that start in the next. The property holds if the root
/// rule can be met so that no chain of obligations stays among strong states for ever.
struct Tableau {
  using RuleId = unsigned;

  struct Rule {
    enum class Form : uint8_t { Now, Next, And, Or };
    Form Kind;
    /// For `And` and `Or`, earlier rules. For `Next`, `Left` is a state.
    unsigned Left = 0, Right = 0;
    /// For `Now`.
    Signal Bit;
    /// False only if no finite number of cycles could meet it.
    bool CanSettle = true;
  };

  /// Whether a chain of obligations could stay in a state's part of the automaton, and may.
  enum class Stay : uint8_t { Finite, Weak, Strong };

  struct State {
    RuleId Meets = 0;
    Stay Kind = Stay::Finite;
  };

  std::vector<Rule> Rules;
  std::vector<State> States;
  RuleId Root = 0;
};

/// Fails if the result is too large.
std::optional<Tableau> compileProperty(Netlist &Circuit, const Formula &Property);

} // namespace vouch::hardware
