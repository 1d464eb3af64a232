// The domains by name, the defaults, and which combinations make sense.
#include "Configuration.h"
#include "Domain.h"
#include "vouch/Engine/Cegar/Cegar.h"
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace vouch::cegar {
namespace {

/// What a domain's precision is made of.
enum class Tracks : uint8_t { Nothing, Variables, Bounds, Predicates };

struct DomainRow {
  DomainKind Kind;
  StringLiteral Name;
  Tracks Needs;
  std::unique_ptr<Domain> (*Make)(const Setting &);
};

constexpr DomainRow DomainRows[] = {
    {DomainKind::Explicit, "explicit", Tracks::Variables, makeExplicitDomain},
    {DomainKind::Zone, "zone", Tracks::Bounds, makeZoneDomain},
    {DomainKind::Predicate, "predicate", Tracks::Predicates, makeBooleanDomain},
    {DomainKind::Cartesian, "predicate-cartesian", Tracks::Predicates, makeCartesianDomain},
    {DomainKind::Location, "location", Tracks::Nothing, makeLocationDomain},
};

const DomainRow &rowOf(DomainKind Kind) {
  return *std::ranges::find(DomainRows, Kind, &DomainRow::Kind);
}

std::vector<DomainKind> domainsOf(const Options &Given) {
  if (!Given.Domains.empty())
    return Given.Domains;
  if (Given.Refinement == RefinementKind::UnsatCore)
    return {DomainKind::Explicit};
  return {DomainKind::Explicit, DomainKind::Predicate};
}

} // namespace

Configuration::Configuration(const Options &Given)
    : Domains(domainsOf(Given)), Refinement(Given.Refinement.value_or(RefinementKind::Sequence)),
      Search(Given.Search.value_or(SearchKind::BreadthFirst)),
      Initial(Given.Initial.value_or(InitialKind::Property)),
      Precision(Given.Precision.value_or(PrecisionKind::Global)),
      Split(Given.Split.value_or(SplitKind::Atoms)) {
  sort(Domains);
}

std::unique_ptr<Domain> makeDomain(DomainKind Kind, const Setting &Given) {
  return rowOf(Kind).Make(Given);
}

Expected<std::vector<DomainKind>> parseDomains(StringRef Text) {
  std::vector<DomainKind> Kinds;
  SmallVector<StringRef> Words;
  Text.split(Words, '+');
  for (StringRef Word : Words) {
    const auto *Row = find_if(DomainRows, [&](const DomainRow &Each) { return Each.Name == Word; });
    if (Row == std::end(DomainRows))
      return createStringError(
          "there is no domain called '" + Word + "'; give one or more of " +
          join(map_range(DomainRows, [](const DomainRow &Each) { return Each.Name; }), ", ") +
          ", joined by +");
    Kinds.push_back(Row->Kind);
  }
  return Kinds;
}

Error checkOptions(const Options &Given) {
  std::vector<DomainKind> Domains = domainsOf(Given);
  auto Count = [&](Tracks What) {
    return count_if(Domains, [&](DomainKind Kind) { return rowOf(Kind).Needs == What; });
  };
  for (DomainKind Kind : Domains)
    if (count(Domains, Kind) > 1)
      return createStringError("--cegar-domain names " + rowOf(Kind).Name + " twice");
  if (Count(Tracks::Predicates) > 1)
    return createStringError("Cartesian predicates add nothing to Boolean ones: choose one");
  if (Count(Tracks::Nothing) && Domains.size() > 1)
    return createStringError("every domain tracks the location, so location cannot be composed");
  if (Count(Tracks::Nothing) && (Given.Refinement || Given.Initial || Given.Precision))
    return createStringError("the location domain has no precision, so --cegar-refinement, "
                             "--cegar-initial and --cegar-precision do not apply to it");
  if (Given.Refinement == RefinementKind::UnsatCore &&
      Count(Tracks::Predicates) + Count(Tracks::Bounds))
    return createStringError("an unsat core gives only variables, not predicates or bounds, so "
                             "--cegar-refinement unsat-core needs --cegar-domain explicit");
  if (Given.Split && !Count(Tracks::Predicates))
    return createStringError(
        "--cegar-split says how an interpolant becomes predicates, and this domain has none");
  return Error::success();
}

} // namespace vouch::cegar
