// The verdict comes from the subject as it is. Only then is it read again, with its elements
// marked.
#include "Explain.h"
#include "Inputs.h"
#include "Verify.h"
#include "vouch/Support/Statistics.h"

using namespace llvm;

namespace vouch {

void explainByCores(const Options &Given, const Budget &Limit, Findings &Found,
                    CoreObserver Observer) {
  SubjectOptions Input = Given.Input;
  Input.MarksElements = true;
  std::map<std::string, uint64_t> Earlier = statistics();
  Expected<std::unique_ptr<Subject>> Marked = loadSubject(Input);
  if (!Marked)
    return Observer(
        {.Status = {.HasEnded = true,
                    .Reason = "the elements cannot be marked: " + toString(Marked.takeError())}});
  CoreEngines Engines{[&](const Cfa &Sliced, Referee &Judge, const Budget &Share) {
                        return runEngines(Sliced, Given, Judge, Share);
                      },
                      Given.Portfolio.Solver,
                      Given.Engine == "auto" && Given.Portfolio.Solver == SolverKind::Auto,
                      isCircuit(Input)};
  const CoreFindings &All = Found.Explanation;
  size_t ElementsSent = 0, CoresSent = 0;
  findCores((*Marked)->translateMarked(), Given.Cores, Engines, Limit, Found, [&] {
    Observer({.Elements = ArrayRef(All.Elements).drop_front(ElementsSent).vec(),
              .Cores = ArrayRef(All.Cores).drop_front(CoresSent).vec(),
              .Status = All.Status});
    ElementsSent = All.Elements.size();
    CoresSent = All.Cores.size();
  });
  Found.Explanation = {};
  if (Given.Portfolio.CollectStatistics)
    for (const auto &[Name, Value] : statistics())
      if (Value > Earlier[Name])
        Found.Statistics[Name] += Value - Earlier[Name];
}

} // namespace vouch
