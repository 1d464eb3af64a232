#include "Cores.h"
#include "JsonValues.h"
#include "vouch/Report/Report.h"

using namespace llvm;

namespace vouch {
namespace {

json::Object noteJson(const Note &Remark) {
  return located(Remark.Position, json::Object{{"message", jsonText(Remark.Text)}});
}

json::Object lineJson(const TraceLine &Line) {
  json::Object Fields{{"function", jsonText(Line.Function)}};
  if (!Line.Name.empty())
    Fields["name"] = jsonText(Line.Name);
  Fields[Line.Name.empty() ? "event" : "value"] = jsonText(Line.Text);
  return located(Line.Position, std::move(Fields));
}

json::Object checkJson(const Check &Checked) {
  return located(Checked.Position, json::Object{{"check", checkName(Checked.Kind)},
                                                {"scope", jsonText(Checked.Scope)},
                                                {"message", jsonText(Checked.Message)}});
}

json::Object violationJson(const Violation &Found) {
  json::Object Fields = checkJson(Found.Failed);
  Fields["notes"] = jsonArray(Found.Notes, noteJson);
  Fields["inputs"] = jsonArray(Found.Inputs, lineJson);
  Fields["trace"] = jsonArray(Found.Steps, lineJson);
  Fields["omitted_steps"] = Found.OmittedSteps;
  if (!Found.Signals.empty())
    Fields["signals"] = jsonArray(Found.Signals, [](const SignalRow &Row) {
      return json::Object{{"name", jsonText(Row.Name)},
                          {"values", jsonArray(Row.Values, jsonText)}};
    });
  if (Found.LoopStart)
    Fields["loop_start"] = *Found.LoopStart;
  return Fields;
}

/// \p Words is indexed by `Outcome`.
json::Array outcomesJson(ArrayRef<CheckOutcome> Outcomes, std::array<StringRef, 3> Words) {
  return jsonArray(Outcomes, [&](const CheckOutcome &Each) {
    json::Object Fields = checkJson(Each.Checked);
    Fields["result"] = Words[static_cast<unsigned>(Each.Result)];
    return Fields;
  });
}

} // namespace

void printJson(raw_ostream &Out, const Findings &Found) {
  json::Object Fields{{"verdict", outcomeName(Found.Result)},
                      {"violations", jsonArray(Found.Violations, violationJson)},
                      {"warnings", jsonArray(Found.Warnings, noteJson)},
                      {"internal_errors", jsonArray(Found.InternalErrors, jsonText)}};
  for (auto [Key, Text] : {std::pair("reason", &Found.Reason), std::pair("engine", &Found.Engine),
                           std::pair("costliest", &Found.Costliest)})
    if (!Text->empty())
      Fields[Key] = jsonText(*Text);
  if (Found.BugFreeDepth)
    Fields["bug_free_depth"] = *Found.BugFreeDepth;
  if (!Found.Proof.Notes.empty())
    Fields["proof"] = jsonArray(Found.Proof.Notes, noteJson);
  if (!Found.Checks.empty())
    Fields["checks"] = outcomesJson(Found.Checks, {"unknown", "safe", "unsafe"});
  if (!Found.Covers.empty())
    Fields["covers"] = outcomesJson(Found.Covers, {"unknown", "unreachable", "reached"});
  if (Found.Explanation.Goal != CoreGoal::None)
    addCoresJson(Fields, Found.Explanation);
  if (!Found.Statistics.empty()) {
    json::Object Counters;
    for (const auto &[Name, Value] : Found.Statistics)
      Counters[Name] = Value;
    Fields["statistics"] = std::move(Counters);
  }
  printJsonValue(Out, std::move(Fields));
}

} // namespace vouch
