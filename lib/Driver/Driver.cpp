#include "vouch/Driver/Driver.h"
#include "Artefacts.h"
#include "Inputs.h"
#include "Supervisor.h"
#include "vouch/Report/Report.h"

using namespace llvm;

namespace vouch {
namespace {

ExitCode present(const Refusal &Why, const Options &) {
  errs() << StringRef(Why.Text).rtrim() << '\n';
  return BadInputCode;
}

ExitCode present(const Listing &Emitted, const Options &) {
  outs() << Emitted.Text;
  return SuccessCode;
}

ExitCode present(const Findings &Found, const Options &Given) {
  Error Unwritten = writeArtefacts(Found);
  if (Given.Output == Format::Json) {
    printJson(outs(), Found);
  } else {
    for (const auto &[Name, Value] : Found.Statistics)
      errs() << formatv("{0,14}  {1}\n", Value, Name).str();
    if (Given.Output == Format::Chc) {
      printChc(outs(), Found);
    } else if (Given.Output == Format::Sarif) {
      printSarif(outs(), Found, version());
    } else {
      outs().enable_colors(outs().has_colors() && !std::getenv("NO_COLOR"));
      printText(outs(), Found);
    }
  }
  if (Unwritten)
    return present(Refusal{toString(std::move(Unwritten))}, Given);
  return Found.Result == Outcome::Safe     ? SuccessCode
         : Found.Result == Outcome::Unsafe ? UnsafeCode
                                           : UnknownCode;
}

Answer answer(Options &Given) {
  Error Failure = resolveInputs(Given.Input);
  if (!Failure && Given.Cores.Goal != CoreGoal::None && isClauses(Given.Input))
    Failure = inputError({Given.Input.Files.front()}, "--ivc is for C programs and circuits");
  if (!Failure)
    Failure = checkOutputPaths(Given.Input);
  if (Failure)
    return Refusal{toString(std::move(Failure))};
  return supervise(Given);
}

} // namespace

int runVouch(int ArgumentCount, char **Arguments) {
  Options Given;
  if (auto Code = parseOptions({Arguments + 1, Arguments + ArgumentCount}, Given))
    return *Code;
  ExitCode Code = std::visit([&](const auto &Each) { return present(Each, Given); }, answer(Given));
  outs().flush();
  if (outs().has_error())
    return present(Refusal{"vouch: error: cannot write the report: " + outs().error().message()},
                   Given);
  return Code;
}

} // namespace vouch
