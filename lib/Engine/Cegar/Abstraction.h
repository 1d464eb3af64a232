// The product of the chosen domains, which is all that the graph knows of them.
#pragma once
#include "Domain.h"
#include <array>
#include <map>

namespace vouch::cegar {

/// The most domains that make sense together.
inline constexpr size_t MaxDomains = 3;

struct AbstractState {
  LocationId At = 0;
  /// One for each domain. The state is their intersection.
  std::array<StateId, MaxDomains> Parts = {};

  auto operator<=>(const AbstractState &) const = default;
};

struct Successor {
  uint32_t WayNumber;
  AbstractState State;

  auto operator<=>(const Successor &) const = default;
};

/// The variable and the constant that \p Fact equates, if it does.
std::optional<Assignment> fixedBy(Term Fact);

class Abstraction {
public:
  explicit Abstraction(const Setting &Given);

  llvm::ArrayRef<std::unique_ptr<Domain>> domains() const { return Domains; }
  /// To be called when a precision has changed.
  void noteChange();

  /// Gives each once, by the number of its way. Only the first counts if it is a failure.
  void findSuccessors(const AbstractState &From, std::vector<Successor> &Found);
  /// Calls \p Accept on other states that contain \p State, until it returns true.
  bool findCoverer(const AbstractState &State,
                   llvm::function_ref<bool(const AbstractState &)> Accept);
  /// Formulas whose conjunction is the state.
  std::vector<Term> describe(const AbstractState &State, size_t FirstDomain = 0) const;

private:
  void takeCase(const AbstractState &From, const Case &Taken, std::vector<Successor> &Found);
  void takeWay(const AbstractState &From, uint32_t WayNumber, std::vector<Successor> &Found);
  void complete(const Transfer &Along, size_t NextDomain, AbstractState Partial,
                std::vector<AbstractState> &Found);

  const Program &Code;
  Solvers &Answers;
  std::vector<std::unique_ptr<Domain>> Domains;
  /// The variables that the domains after the first track.
  std::vector<Term> Watched;
  /// What those domains make of a case. Many states of the first domain share one entry.
  std::map<std::vector<uint32_t>, std::vector<AbstractState>> Completions;
  std::vector<Case> Cases;
};

} // namespace vouch::cegar

template <> struct llvm::DenseMapInfo<vouch::cegar::AbstractState> {
  using State = vouch::cegar::AbstractState;
  static State getEmptyKey() { return {~0U, {0}}; }
  static State getTombstoneKey() { return {~0U, {1}}; }
  /// States made one after another lie side by side, which spares the cache.
  static unsigned getHashValue(const State &S) {
    unsigned Sum = S.At;
    for (vouch::cegar::StateId Part : llvm::reverse(S.Parts))
      Sum = Sum * 0x9E3779B1U + Part;
    return Sum;
  }
  static bool isEqual(const State &A, const State &B) { return A == B; }
};
