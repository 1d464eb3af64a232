#pragma once
#include "vouch/Engine/Bit/Search.h"
#include "vouch/Engine/Bit/Sweep.h"
#include "vouch/Model/TransitionSystem.h"

namespace vouch::bit {

enum class Method : uint8_t {
  Pdr,
  Bmc,
  LeapingBmc,
  /// The step of k-induction. Another member has to settle the first steps.
  Induction,
  Interpolation,
  Simulation,
  /// Merges latches, then gates, then all signals. Searches move to a much smaller machine.
  Merging,
};

/// One member of a team.
struct Role {
  Method Kind = Method::Pdr;
  /// Its share of the time, relative to the others'.
  double Weight = 1;
  /// It joins when the team has worked for so many seconds.
  double Delay = 0;
  PdrOptions Settings = {};
};

/// Searches that take turns on one system's machine, which is preprocessed once for all of them.
class Team {
public:
  /// \p System must outlive the team.
  Team(const TransitionSystem &System, std::vector<Role> Plan);

  /// Gives one member a turn. A trace or certificate is one of the system. `Unknown` is final.
  std::optional<Verdict> takeTurn(const Budget &Limit);

  /// How many steps from the start are known to have no failure.
  unsigned safeSteps() const { return SafeSteps; }
  unsigned refutedLeap() const { return RefutedLeap; }
  double secondsWorked() const { return Worked; }

private:
  struct Member {
    Role Part;
    std::shared_ptr<const Machine> Circuit;
    std::unique_ptr<Search> Work;
    /// Its time so far over its weight. The member with the least goes next.
    double Share = 0;
    double Seconds = 0;
    bool HasJoined = false;
  };

  bool lowerSystem();
  void setMachine(std::shared_ptr<const Machine> Next);
  Member &chooseMember();
  std::unique_ptr<Search> makeSearch(const Role &Part);
  void merge(const Budget &Turn);
  Finding search(Member &Chosen, const Budget &Turn);
  std::optional<Verdict> conclude(const Machine &Searched, const Finding &Found);

  const TransitionSystem &System;
  uint64_t LargestArray;
  std::optional<uint64_t> SmallestAbstracted;
  /// The smallest so far.
  std::shared_ptr<const Machine> Circuit;
  /// The machine before signals are merged. That merging folds away the assertions that it can
  /// prove, and induction needs them as hypotheses for the others.
  std::shared_ptr<const Machine> WithAllAssertions;
  std::vector<Member> Members;
  std::unique_ptr<Sweeper> Sweep;
  size_t SweepsDone = 0;
  double SecondsInSweep = 0;
  double Worked = 0;
  unsigned SafeSteps = 0;
  unsigned RefutedLeap = 0;
};

} // namespace vouch::bit
