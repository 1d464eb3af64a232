#pragma once
#include "Design.h"
#include "vouch/Frontend/Hardware/Netlist.h"

namespace vouch::hardware {

/// One instance of an assertion, as it arrives from Yosys.
struct Probe {
  /// An index into the manifest's assertions.
  size_t Assertion = 0;
  /// The path of the instance, with a dot at its end. Empty in the top module.
  std::string Scope;
  /// The steps in which its clock ticks, and the ticks at which its procedure reaches it.
  Signal Tick, IsReached;
  /// The bits of its fields as a tick samples them, and as they are in this step.
  std::vector<Signal> Sampled, Current;
};

struct Imported {
  Netlist Circuit;
  /// In order of the assertions.
  std::vector<Probe> Probes;
  size_t Instances = 0;
};

/// Without \p Multiclock every clock ticks once a step. With it, a clock is a signal like any
/// other, and an edge takes the values of the step before.
Imported importDesign(Design Source, bool Multiclock);

} // namespace vouch::hardware
