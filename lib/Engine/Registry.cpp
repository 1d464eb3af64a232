#include "vouch/Engine/Registry.h"

namespace vouch {
namespace {

/// In the order in which they start. The driver never mixes failures and recurrences in one CFA.
constexpr Strategy Strategies[] = {
    {"bmc", runBmc, [](const Shape &) { return 6U; }},
    {"kind", runKInduction, [](const Shape &S) { return S.IsProvable ? 4U : 0U; }},
};

} // namespace

std::vector<std::string> engineNames() {
  std::vector<std::string> Names = {"auto"};
  for (const Strategy &Each : Strategies)
    if (!llvm::is_contained(Names, Each.Name))
      Names.push_back(Each.Name.str());
  return Names;
}

std::vector<ScheduledStrategy> scheduleFor(llvm::StringRef Engine, const Shape &Structure) {
  std::vector<ScheduledStrategy> Schedule;
  for (const Strategy &Each : Strategies)
    if (unsigned Weight = Each.Weight(Structure);
        Weight && (Engine == "auto" || Engine == Each.Name))
      Schedule.push_back({&Each, Weight});
  if (!Schedule.empty())
    return Schedule;
  for (const Strategy &Each : Strategies)
    if (Engine == Each.Name)
      Schedule.push_back({&Each, 1});
  return Schedule;
}

} // namespace vouch
