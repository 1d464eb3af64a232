#include "Assertions.h"
#include "vouch/Frontend/Hardware/Temporal.h"
#include "vouch/Support/Inconclusive.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

using namespace temporal;
using Role = SourceAssertion::Role;

constexpr unsigned CountWidth = 32;

/// Reads the tree of operators that `vouch-sv` gives, over the fields of one probe.
class TreeReader {
public:
  TreeReader(const Probe &Fields, bool SequencesAreStrong)
      : Fields(Fields), SequencesAreStrong(SequencesAreStrong) {}

  /// What is wrong with the tree, if anything.
  std::string Mistake;

  Temporal property(const json::Value &Tree) {
    const json::Array *Node = Tree.getAsArray();
    StringRef Name = Node ? *Node->front().getAsString() : "";
    if (Name == "strong" || Name == "weak")
      return matches(sequence((*Node)[1]), Name == "strong");
    if (Name == "disable")
      return fail("'disable iff' cannot be nested", holds(Signal::boolean(true)));
    if (Temporal Built = Node ? propertyOperator(Name, *Node) : nullptr)
      return Built;
    return matches(sequence(Tree), SequencesAreStrong);
  }

private:
  template <typename Result> Result fail(const Twine &Message, Result Instead) {
    if (Mistake.empty())
      Mistake = Message.str();
    return Instead;
  }

  Signal bit(const json::Value &Field) {
    if (std::optional<int64_t> Index = Field.getAsInteger())
      return Fields.Sampled[*Index];
    return fail("expected a condition, but found a sequence", Signal::boolean(true));
  }

  unsigned count(const json::Value &Field) {
    std::optional<int64_t> Index = Field.getAsInteger();
    if (!Index)
      return Span::Unbounded;
    unsigned Value = 0;
    for (Signal Each : reverse(ArrayRef(Fields.Current).slice(*Index, CountWidth))) {
      if (!Each.isTrue() && !Each.isFalse())
        return fail("a number of cycles must be constant", 0);
      Value = Value << 1 | Each.isTrue();
    }
    return Value > INT32_MAX ? fail("a number of cycles cannot be negative", 0) : Value;
  }

  /// The last two operands.
  Span range(const json::Array &Node) {
    Span Range{count(Node[Node.size() - 2]), count(Node.back())};
    if (Range.Min > Range.Max || Range.Min == Span::Unbounded)
      return fail("the range of cycles is empty", Span{});
    return Range;
  }

  Temporal sequence(const json::Value &Tree) {
    if (!Tree.getAsArray())
      return boolean(bit(Tree));
    const json::Array &Node = *Tree.getAsArray();
    StringRef Name = *Node.front().getAsString();
    if (Name == "##")
      return delay(Node[1] == nullptr ? nullptr : sequence(Node[1]), range(Node),
                   sequence(Node[2]));
    if (Name == "[*")
      return repeat(sequence(Node[1]), range(Node));
    if (Name == "[->" || Name == "[=")
      return (Name == "[=" ? nonconsecutiveRepeat : gotoRepeat)(bit(Node[1]), range(Node));
    if (Name == "first_match")
      return firstMatch(sequence(Node[1]));
    static const StringMap<Temporal (*)(Temporal, Temporal)> Binary = {{"and", sequenceAnd},
                                                                       {"or", sequenceOr},
                                                                       {"intersect", intersect},
                                                                       {"throughout", throughout},
                                                                       {"within", within}};
    if (auto *Combine = Binary.lookup(Name))
      return Combine(sequence(Node[1]), sequence(Node[2]));
    return fail("'" + Name + "' gives a property where a sequence is needed",
                boolean(Signal::boolean(true)));
  }

  /// Null if \p Name is an operator on sequences alone.
  Temporal propertyOperator(StringRef Name, const json::Array &Node) {
    static const StringMap<Temporal (*)(Temporal, Temporal)> Binary = {
        {"and", conjunction}, {"or", disjunction}, {"implies", implies}, {"iff", iff}};
    if (auto *Combine = Binary.lookup(Name))
      return Combine(property(Node[1]), property(Node[2]));
    if (Name == "not")
      return negation(property(Node[1]));
    if (Name == "|->" || Name == "|=>")
      return implication(sequence(Node[1]), Name == "|->", property(Node[2]));
    if (Name == "#-#" || Name == "#=#")
      return followedBy(sequence(Node[1]), Name == "#-#", property(Node[2]));
    if (Name.ends_with("accept_on") || Name.ends_with("reject_on"))
      return (Name.ends_with("accept_on") ? acceptOn : rejectOn)(bit(Node[1]), property(Node[2]));
    if (Name == "if") {
      Temporal Then = implication(boolean(bit(Node[1])), true, property(Node[2]));
      if (Node[3] == nullptr)
        return Then;
      return conjunction(Then, implication(boolean(~bit(Node[1])), true, property(Node[3])));
    }

    bool IsStrong = Name.consume_front("s_"), HasRange = Node.size() > 2;
    if (Name == "nexttime")
      return always(property(Node[1]), HasRange ? range(Node) : Span{1, 1});
    if (Name == "always" || Name == "eventually") {
      Span Range = HasRange ? range(Node) : Span{};
      if (!Range.isBounded() && IsStrong == (Name == "always"))
        fail("s_always and eventually need a bounded range", 0);
      return Name == "always" ? always(property(Node[1]), Range)
                              : eventually(property(Node[1]), Range);
    }
    if (Name != "until" && Name != "until_with")
      return nullptr;
    Temporal Left = property(Node[1]), Right = property(Node[2]);
    return until(Left, Name == "until" ? Right : conjunction(Left, Right), IsStrong);
  }

  const Probe &Fields;
  bool SequencesAreStrong;
};

class AssertionCompiler {
public:
  AssertionCompiler(Netlist &Circuit, bool SkipsFirstCycle, bool MarksElements)
      : Circuit(Circuit), SkipsFirstCycle(SkipsFirstCycle), MarksElements(MarksElements) {}

  Error add(const SourceAssertion &Source, const Probe &Arrived) {
    if (MarksElements && Source.Kind == Role::Cover)
      return Error::success();
    if (Source.Unsupported)
      return unsupported(Source, Arrived, *Source.Unsupported);
    Attempts When{.Tick = Arrived.Tick};
    When.Start = Circuit.both(Arrived.IsReached, mayStart(Source, Arrived.Tick));
    const json::Value *Tree = &Source.Tree;
    if (const json::Array *Node = Tree->getAsArray(); Node && Node->front() == "disable") {
      When.Disable = Arrived.Current[*(*Node)[1].getAsInteger()];
      Tree = &Node->back();
    }
    TreeReader Reader(Arrived, Source.Kind == Role::Cover);
    Temporal Whole = Reader.property(*Tree);
    if (!Reader.Mistake.empty())
      return inputError(Source.Source.Position, Reader.Mistake);

    Property Pattern = patternOf(Source, Arrived);
    if (MarksElements && Source.Kind == Role::Assume)
      When.Start = Circuit.both(When.Start, ~switchOf(Source));
    else if (MarksElements)
      addVacuityProbe(Whole, When, Pattern);
    Note TooLarge{Source.Source.Position, "a property that needs so large a monitor"};
    if (Source.Kind == Role::Assume)
      return assumeProperty(Circuit, Whole, When, Pattern.Name)
                 ? Error::success()
                 : unsupported(Source, Arrived, TooLarge);
    bool IsCover = Source.Kind == Role::Cover;
    std::optional<Success> Seen =
        watchForSuccess(Circuit, IsCover ? Whole : negation(Whole), When, Pattern.Name);
    if (!Seen)
      return unsupported(Source, Arrived, TooLarge);
    if (!IsCover) {
      addViolation(Circuit, *Seen, std::move(Pattern));
      return Error::success();
    }
    Pattern.Kind = CheckKind::Cover;
    Pattern.Conditions = {Seen->Settled ? Seen->Settled : Signal::boolean(false)};
    Circuit.Properties.push_back(std::move(Pattern));
    return Error::success();
  }

  std::vector<Note> Warnings;

private:
  static Property patternOf(const SourceAssertion &Source, const Probe &Arrived) {
    bool IsCover = Source.Kind == Role::Cover;
    std::string Label = Source.Label;
    if (Label.empty())
      Label = (IsCover ? "cover_" : "line_") + std::to_string(Source.Source.Position.Line);
    std::string Quoted = "'" + Source.Source.Text + "'";
    return {.Name = Arrived.Scope + Label,
            .Message = IsCover ? Quoted : "assertion " + Quoted + " fails",
            .Position = Source.Source.Position};
  }

  /// All instances of an assumption are one element.
  Signal switchOf(const SourceAssertion &Assumption) {
    Signal &Known = Switches[&Assumption];
    if (!Known)
      Known = Circuit.addElement({Element::Type::Assumption, 0, Assumption.Source.Position});
    return Known;
  }

  /// Covers the start of an attempt, or the match of its antecedent if it has one.
  void addVacuityProbe(const Temporal &Asserted, const Attempts &When, const Property &Pattern) {
    bool Implies = Asserted->Kind == Formula::Form::Implication;
    Temporal Trigger = matches(Implies ? Asserted->Left : boolean(Signal::boolean(true)), true);
    std::optional<Success> Seen = watchForSuccess(Circuit, Trigger, When, Pattern.Name);
    if (!Seen)
      return;
    Circuit.Properties.push_back(
        {CheckKind::Cover,
         Pattern.Name,
         Implies ? "the antecedent of assertion " + Pattern.Name + " never matches"
                 : "assertion " + Pattern.Name + " cannot be reached",
         Pattern.Position,
         {Seen->Settled ? Seen->Settled : Signal::boolean(false)}});
  }

  /// The ticks at which an attempt starts, if its procedure reaches it.
  Signal mayStart(const SourceAssertion &Source, Signal Tick) {
    bool Waits = SkipsFirstCycle && Source.Kind != Role::Assume &&
                 (Source.IsConcurrent || !Source.IsInitial);
    Signal Allowed = Waits ? ~Circuit.firstCycle() : Signal::boolean(true);
    if (!Source.IsInitial)
      return Allowed;
    Signal Ticks = Circuit.both(Allowed, Tick);
    if (Ticks.isTrue())
      return Circuit.firstCycle();
    Signal HasTicked = Circuit.addRegister({}, "has_ticked", Signal::boolean(false));
    Circuit.registerOf(HasTicked).Next = Circuit.either(HasTicked, Ticks);
    return Circuit.both(Allowed, ~HasTicked);
  }

  /// The other assertions can still fail, but nothing is known without an assumption.
  Error unsupported(const SourceAssertion &Source, const Probe &Arrived, const Note &Form) {
    if (Source.Kind == Role::Assume)
      return inconclusive(describeUnsupported(Form));
    if (Source.Kind == Role::Cover) {
      Warnings.push_back({Source.Source.Position,
                          "this cover is not checked, because " + describeUnsupported(Form)});
      return Error::success();
    }
    Circuit.Properties.push_back({CheckKind::Unsupported,
                                  patternOf(Source, Arrived).Name,
                                  Form.Text + " is not supported",
                                  Form.Position,
                                  {Signal::boolean(true)}});
    return Error::success();
  }

  Netlist &Circuit;
  bool SkipsFirstCycle;
  bool MarksElements;
  DenseMap<const SourceAssertion *, Signal> Switches;
};

/// Compares what slang has elaborated with what has come through Yosys.
Error checkNoneVanished(const Imported &Design, const Manifest &Source) {
  std::vector<size_t> Arrived(Source.Assertions.size());
  for (const Probe &Each : Design.Probes)
    ++Arrived[Each.Assertion];
  for (auto [Each, Count] : zip(Source.Assertions, Arrived))
    if (Count < Each.Required)
      return inconclusive("Yosys has dropped the property at " + Each.Source.Position.str());
  if (Design.Instances < Source.Instances)
    return inconclusive("Yosys has dropped an instance, and any properties in it");
  return Error::success();
}

} // namespace

Error addAssertions(Imported &Design, Manifest &Source, bool SkipsFirstCycle, bool MarksElements) {
  if (Error Failure = checkNoneVanished(Design, Source))
    return Failure;
  AssertionCompiler Compiler(Design.Circuit, SkipsFirstCycle, MarksElements);
  for (const Probe &Each : Design.Probes)
    if (Error Failure = Compiler.add(Source.Assertions[Each.Assertion], Each))
      return Failure;
  append_range(Source.Warnings, Compiler.Warnings);
  return Error::success();
}

} // namespace vouch::hardware
