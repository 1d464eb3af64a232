#pragma once
#include "vouch/Model/Cfa.h"
#include "vouch/Model/CoreFindings.h"

namespace vouch {

/// A design in which each element's output goes through a multiplexer. That is put in before
/// anything is folded, and is driven by a *switch*: a Bool input that frees the output when true.
struct MarkedCfa {
  /// With its events.
  Cfa Automaton;
  std::vector<Element> Elements;
  /// The element of each switch, by the site of its `Input` event. An element may have any number.
  llvm::DenseMap<uint32_t, uint32_t> Switches;
  /// Each is a cover with the probe's position, and its complaint as the message. A probe without
  /// a cover lies in code that was removed as unreachable.
  std::vector<VacuityProbe> Probes;
};

} // namespace vouch
