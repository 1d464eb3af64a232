#include "Cores.h"
#include "vouch/Report/Report.h"

using namespace llvm;

namespace vouch {
namespace {

constexpr size_t ListColumns = 100;
/// Text lists no more of the elements that no core has. JSON has them all.
constexpr size_t ShownUnused = 200;

StringRef kindName(Element::Type Kind) {
  constexpr StringLiteral Names[] = {"gate", "operator", "assignment", "condition", "assumption"};
  return Names[static_cast<unsigned>(Kind)];
}

std::string counted(size_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

/// The elements that are in every core found, in some, and in none.
struct Coverage {
  explicit Coverage(const CoreFindings &Found) {
    std::vector<size_t> Uses(Found.Elements.size());
    for (const Core &Each : Found.Cores)
      for (uint32_t Member : Each.Members)
        ++Uses[Member];
    for (auto [Member, Count] : enumerate(Uses))
      (Count == 0 ? None : Count == Found.Cores.size() ? Every : Some).push_back(Member);
  }

  std::vector<uint32_t> Every, Some, None;
};

std::vector<Element> inSourceOrder(const CoreFindings &Found, ArrayRef<uint32_t> Members) {
  std::vector<Element> Listed;
  for (uint32_t Member : Members)
    Listed.push_back(Found.Elements[Member]);
  sort(Listed, [](const Element &A, const Element &B) {
    return std::tie(A.Number, A.Position, A.Kind) < std::tie(B.Number, B.Position, B.Kind);
  });
  return Listed;
}

/// Numbers fill lines, and a statement gets a line of its own.
void printElements(raw_ostream &Out, const CoreFindings &Found, ArrayRef<uint32_t> Members,
                   size_t Most = SIZE_MAX) {
  std::vector<Element> Listed = inSourceOrder(Found, Members);
  std::string Line;
  for (const auto &[Kind, Number, Position] : ArrayRef(Listed).take_front(Most)) {
    if (Number == 0) {
      Out << "  " << printable(Position.str()) << ": " << kindName(Kind) << ": "
          << printable(StringRef(sourceLine(Position)).ltrim().take_front(ListColumns)) << '\n';
      continue;
    }
    std::string Word = " " + std::to_string(Number);
    if (Line.size() + Word.size() > ListColumns)
      Out << std::exchange(Line, "") << '\n';
    Line += Line.empty() ? "  " + kindName(Kind).str() + "s" + Word : Word;
  }
  if (!Line.empty())
    Out << Line << '\n';
  if (Listed.size() > Most)
    Out << "  ... " << Listed.size() - Most << " more\n";
}

void printCoverage(raw_ostream &Out, const CoreFindings &Found) {
  Coverage Parts(Found);
  bool IsComplete = Found.Status.IsComplete;
  Out << "Proof coverage of " << counted(Found.Elements.size(), "element") << ":\n";
  // With one core, its list would only be repeated.
  if (IsComplete || Found.Cores.size() > 1) {
    Out << Parts.Every.size()
        << (IsComplete ? " needed by every proof\n" : " in every core found\n");
    if (Found.Cores.size() > 1)
      printElements(Out, Found, Parts.Every);
    Out << Parts.Some.size()
        << (IsComplete ? " needed by some proofs\n" : " in some cores found\n");
    printElements(Out, Found, Parts.Some);
  }
  Out << Parts.None.size() << (IsComplete ? " needed by no proof\n" : " in no core found\n");
  printElements(Out, Found, Parts.None, ShownUnused);
}

json::Array elementsJson(const CoreFindings &Found, ArrayRef<uint32_t> Members) {
  return jsonArray(inSourceOrder(Found, Members), [](const Element &Each) -> json::Value {
    if (Each.Number)
      return Each.Number;
    return located(Each.Position, json::Object{{"kind", kindName(Each.Kind)}});
  });
}

} // namespace

void printNewCores(raw_ostream &Out, const CoreFindings &Found) {
  for (auto [Index, Each] : drop_begin(enumerate(Found.Cores), Found.Shown)) {
    Out << "Core " << Index + 1 << " (" << counted(Each.Members.size(), "element") << ", "
        << (Each.IsMinimal ? "minimal" : "not proved minimal") << "):\n";
    printElements(Out, Found, Each.Members);
  }
}

void printCoreSummary(raw_ostream &Out, const CoreFindings &Found) {
  const CoreStatus &Status = Found.Status;
  printNewCores(Out, Found);
  if (!Status.Reason.empty())
    Out << "The search for cores is unfinished (" << printable(Status.Reason) << ").\n";
  if (Found.Cores.empty())
    return;
  if (Found.Goal == CoreGoal::All)
    Out << "The list of " << counted(Found.Cores.size(), "core")
        << (Status.IsComplete ? " is complete.\n" : " may be incomplete.\n");
  if (Found.Goal == CoreGoal::Smallest)
    Out << (Status.IsSmallest ? "No core is smaller.\n" : "There may be a smaller core.\n");
  printCoverage(Out, Found);
}

void addCoresJson(json::Object &Fields, const CoreFindings &Found) {
  const CoreStatus &Status = Found.Status;
  Fields["cores"] =
      jsonArray(Found.Cores, [&](const Core &Each) { return elementsJson(Found, Each.Members); });
  Fields["cores_minimal"] = jsonArray(Found.Cores, [](const Core &Each) { return Each.IsMinimal; });
  Fields["cores_complete"] = Status.IsComplete;
  if (Found.Goal == CoreGoal::Smallest)
    Fields["cores_smallest"] = Status.IsSmallest;
  if (!Status.Reason.empty())
    Fields["cores_reason"] = jsonText(Status.Reason);
  Fields["vacuity"] = jsonArray(Status.Vacuities, [](const VacuityProbe &Each) {
    return located(Each.Position, json::Object{{"message", jsonText(Each.Complaint)}});
  });
  if (Found.Cores.empty())
    return;
  Coverage Parts(Found);
  Fields["coverage"] = json::Object{{"every", elementsJson(Found, Parts.Every)},
                                    {"some", elementsJson(Found, Parts.Some)},
                                    {"none", elementsJson(Found, Parts.None)}};
}

} // namespace vouch
