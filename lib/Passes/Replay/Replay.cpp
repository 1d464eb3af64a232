#include "vouch/Passes/Replay.h"
#include "HarnessWriter.h"
#include "Interpreter.h"
#include "Narrate.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Support/Statistics.h"

using namespace llvm;

namespace vouch {
namespace {

using namespace replay;

/// One step of the CFA may stand for a whole loop, so the limit on replay's operations is generous.
/// It only serves to end a replay that has left the trace.
constexpr uint64_t SpareOperations = 200'000'000;

std::string describeEnding(const Story &Told) {
  std::string Place = Told.Last.Where ? " at " + positionOf(Told.Last.Where).str() : "";
  switch (Told.Ending) {
  case Story::End::FailedCheck:
    return "fails another check" + Place + " (" + failedCheck(Told).Message + ")";
  case Story::End::FailedAssumption:
    return "fails an assumption" + Place;
  case Story::End::Finished:
    return "ends" + Place;
  case Story::End::Endless:
    return "does not end";
  }
  llvm_unreachable("all endings are handled");
}

/// Why a trace may not replay although nothing is broken. Empty if there is no such reason.
StringRef excuseFor(const Story &Told, const Memory &Store, const Check &Awaited) {
  if (Awaited.Kind == CheckKind::Leak && Told.HasTestedLoss)
    return "a leak can be neither shown nor ruled out";
  if (Store.hasShownAddresses())
    return "a possible violation depends on the addresses of objects";
  if (Store.hasStrayed())
    return "a possible violation depends on an access outside any object";
  return "";
}

} // namespace

Expected<Violation> replayTrace(const Module &Prepared, const Cfa &Automaton, const Trace &Steps,
                                StringRef HarnessFile) {
  PhaseTimer Timer("replay");
  SiteMap Sites = numberSites(Prepared);
  const Check &Awaited = Automaton.Checks[Steps.Check];
  auto IsAwaited = [&](const Instruction &Call) { return checkOf(Call) == Awaited; };

  StringRef Excuse;
  for (Layout Placement : {Layout::Ascending, Layout::AsTraced, Layout::Descending}) {
    Choices Chosen(Automaton, Steps, Sites.size());
    if (Error Failure = Chosen.start())
      return Failure;
    Memory Store(Prepared.getDataLayout().getPointerSizeInBits(), Placement);
    Code Program(Prepared, Sites, Store);
    Story Told =
        interpret(*Prepared.getFunction(StartFunction), Program, Store, Chosen,
                  Steps.length() * Sites.size() + SpareOperations, !HarnessFile.empty(), IsAwaited);
    if (Told.Ending == Story::End::FailedCheck && IsAwaited(Told.Last.Step->instruction())) {
      Violation Found = narrate(Told, Store);
      if (!HarnessFile.empty() && Automaton.IsThreaded)
        Found.Notes.push_back({{}, "no harness is written, since it could not force the schedule"});
      else if (!HarnessFile.empty())
        Found.Artefacts.push_back(
            {HarnessFile.str(), writeHarness(Prepared, Told, Store, Found.Notes)});
      return Found;
    }
    if (Excuse.empty())
      Excuse = excuseFor(Told, Store, Awaited);
    if (Excuse.empty())
      return createStringError("the trace to " + Awaited.Position.str() + " (" + Awaited.Message +
                               ") does not replay: the program " + describeEnding(Told));
    if (!Store.hasShownAddresses())
      break;
  }
  SourcePosition Place{Awaited.Position.File, Awaited.Position.Line};
  return inconclusive((Place.File.empty() ? "" : Place.str() + ": ") + Excuse);
}

} // namespace vouch
