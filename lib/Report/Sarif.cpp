#include "JsonValues.h"
#include "vouch/Report/Report.h"
#include <set>

using namespace llvm;
using json::Array;
using json::Object;

namespace vouch {
namespace {

/// A URI reference as in RFC 3986, relative if \p Path is.
std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with('/') ? "file://" : "";
  for (char Byte : Path)
    if (isAlnum(Byte) || StringRef("/-._~").contains(Byte))
      Uri += Byte;
    else
      Uri += "%" + toHex(StringRef(&Byte, 1));
  return Uri;
}

Object message(const std::string &Text) { return Object{{"text", jsonText(Text)}}; }

Object location(const SourcePosition &Where) {
  if (Where.File.empty())
    return {};
  Object Physical{{"artifactLocation", Object{{"uri", uriOf(Where.File)}}}};
  if (Where.Line) {
    Object Region{{"startLine", Where.Line}};
    if (Where.Column)
      Region["startColumn"] = Where.Column;
    Physical["region"] = std::move(Region);
  }
  return Object{{"physicalLocation", std::move(Physical)}};
}

Object remark(const Note &What) {
  Object Place = location(What.Position);
  Place["message"] = message(What.Text);
  return Place;
}

Object notification(StringRef Level, const Note &What) {
  Object Fields{{"level", Level}, {"message", message(What.Text)}};
  if (!What.Position.File.empty())
    Fields["locations"] = Array{location(What.Position)};
  return Fields;
}

Object result(const Violation &Found) {
  const Check &Failed = Found.Failed;
  Object Fields = notification("error", {Failed.Position, Failed.Message});
  Fields["ruleId"] = checkName(Failed.Kind);
  Fields["relatedLocations"] = jsonArray(Found.Notes, remark);
  Array Flow = jsonArray(Found.Steps, [](const TraceLine &Line) {
    return Object{{"location", remark({Line.Position, describeLine(Line)})}};
  });
  Flow.push_back(Object{{"location", remark({Failed.Position, Failed.Message})}});
  Fields["codeFlows"] =
      Array{Object{{"threadFlows", Array{Object{{"locations", std::move(Flow)}}}}}};
  return Fields;
}

Object invocation(const Findings &Found) {
  Array Notifications =
      jsonArray(Found.Warnings, [](const Note &Each) { return notification("warning", Each); });
  for (const std::string &Error : Found.InternalErrors)
    Notifications.push_back(notification("error", {{}, Error}));
  if (!Found.Reason.empty())
    Notifications.push_back(notification("warning", {{}, "undecided: " + Found.Reason}));
  if (std::string Reached = describeProgress(Found); !Reached.empty())
    Notifications.push_back(notification("note", {{}, Reached}));
  // An empty list of results must not pass for a proof.
  return Object{{"executionSuccessful", Found.Result != Outcome::Unknown},
                {"toolExecutionNotifications", std::move(Notifications)}};
}

} // namespace

void printSarif(raw_ostream &Out, const Findings &Found, StringRef ToolVersion) {
  std::set<CheckKind> Kinds;
  for (const Violation &Each : Found.Violations)
    Kinds.insert(Each.Failed.Kind);
  Array Rules = jsonArray(Kinds, [](CheckKind Kind) { return Object{{"id", checkName(Kind)}}; });
  Object Driver{{"name", "Vouch"}, {"version", ToolVersion}, {"rules", std::move(Rules)}};
  Object Run{{"tool", Object{{"driver", std::move(Driver)}}},
             {"invocations", Array{invocation(Found)}},
             {"results", jsonArray(Found.Violations, result)},
             {"properties", Object{{"verdict", outcomeName(Found.Result)}}}};
  printJsonValue(Out, Object{{"version", "2.1.0"}, {"runs", Array{std::move(Run)}}});
}

} // namespace vouch
