// Knows nothing but the location, so it proves only what each step rules out by itself.
#include "ConjunctionDomain.h"

namespace vouch::cegar {
namespace {

class LocationDomain final : public ConjunctionDomain {
public:
  explicit LocationDomain(const Setting &Given) : ConjunctionDomain(Given) {}

  std::vector<StateId> post(const Transfer &Along) override {
    return Along.Steps.allows() ? std::vector{AllStates} : std::vector<StateId>();
  }
  void learnProperty(LocationId, Term) override {}
  bool learn(LocationId, Term) override { return false; }
};

} // namespace

std::unique_ptr<Domain> makeLocationDomain(const Setting &Given) {
  return std::make_unique<LocationDomain>(Given);
}

} // namespace vouch::cegar
