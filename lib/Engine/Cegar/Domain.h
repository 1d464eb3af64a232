// An abstract domain: sets of states, their successors, and a precision that refinement extends.
#pragma once
#include "Configuration.h"
#include "Program.h"
#include "Queries.h"

namespace vouch::cegar {

/// A domain's number for a set of states. In every domain zero is the set of all.
using StateId = uint32_t;
inline constexpr StateId AllStates = 0;

struct Setting {
  const Program &Code;
  const Configuration &Chosen;
  Solvers &Answers;
};

/// Steps that go one way, of which a domain is to abstract the results.
struct Transfer {
  LocationId Target;
  /// Answers for those steps.
  Query &Steps;
  /// Takes a term over the state after the step to one that `Steps` knows.
  Substitution &After;
};

/// Some of the steps from an abstract state, all with the same successor.
struct Case {
  uint32_t WayNumber;
  StateId Successor;
  /// Only if they are wanted: what the steps require, and the watched variables' values after them.
  Term Condition;
  std::vector<Term> Values;
};

class Domain {
public:
  virtual ~Domain() = default;

  /// States that together contain all results of the steps. There are none if there is no step.
  virtual std::vector<StateId> post(const Transfer &Along) = 0;

  /// Divides all steps from a state into cases without a solver, if it can. A case may be empty.
  /// With \p Watched, even an empty list, the cases get their conditions and values.
  virtual bool split(LocationId At, StateId From, const std::vector<Term> *Watched,
                     std::vector<Case> &Cases) {
    return false;
  }

  /// Adds formulas whose conjunction is the state. Equal states give them in the same order.
  virtual void describe(StateId State, std::vector<Term> &Facts) const = 0;
  /// Adds other states made so far that contain \p State. It need not find all.
  virtual void findCoverers(StateId State, llvm::SmallVectorImpl<StateId> &Found) = 0;

  /// Starts to track what the condition of a failure speaks of.
  virtual void learnProperty(LocationId At, Term Fails) = 0;
  /// Extends the precision so as to tell \p Fact at \p At. Returns whether it grew.
  virtual bool learn(LocationId At, Term Fact) = 0;
  /// Spends more effort on the same precision. Returns false if there is no more to spend.
  virtual bool sharpen() { return false; }
  /// Whether, since the last call, the domain has left something to those that follow it.
  virtual bool hasYielded() { return false; }

  /// The variables, predicates or bounds in the precision, at any location.
  virtual llvm::ArrayRef<Term> tracked() const = 0;
};

std::unique_ptr<Domain> makeDomain(DomainKind Kind, const Setting &Given);

std::unique_ptr<Domain> makeExplicitDomain(const Setting &Given);
std::unique_ptr<Domain> makeZoneDomain(const Setting &Given);
std::unique_ptr<Domain> makeBooleanDomain(const Setting &Given);
std::unique_ptr<Domain> makeCartesianDomain(const Setting &Given);
std::unique_ptr<Domain> makeLocationDomain(const Setting &Given);

} // namespace vouch::cegar
