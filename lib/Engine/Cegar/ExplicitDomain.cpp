// Explicit values. A state gives values to some of the visible variables, and the others may be
// anything. Successors come from evaluation, and from the solver where that gives up.
#include "Splitter.h"
#include "ValueTable.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include <llvm/ADT/SmallVectorExtras.h>
#include <set>

namespace vouch::cegar {
namespace {

/// The solver lists this many values of one variable after a step, and this many successors.
constexpr size_t MaxListedValues = 16, MaxListedStates = 512;
/// In a composition, variables with this many values are left to the other domains, once the search
/// has done so much work in all. Listing values is the quickest way to a deep bug, so it gets about
/// half a second.
constexpr size_t MaxDataValues = 48;
constexpr uint64_t WorkBeforeYielding = 100'000'000;
/// After that, a variable is likely to be tied to one that has gone, and goes sooner.
constexpr size_t MaxLaterDataValues = 4;
/// What these cost, in evaluated terms.
constexpr uint64_t WorkPerState = 1000, WorkPerQuery = 50'000;
/// Coverers are looked for in this many layouts.
constexpr size_t MaxCoarserLayouts = 8;

using NodeId = Splitter::NodeId;
using LayoutId = ValueTable::LayoutId;

class ExplicitDomain final : public Domain {
public:
  explicit ExplicitDomain(const Setting &Given)
      : Code(Given.Code), Answers(Given.Answers), IsComposed(Given.Chosen.Domains.size() > 1),
        Visible(Given), Cutter(Code, Visible) {
    layoutOf({});
  }

  bool split(LocationId At, StateId From, const std::vector<Term> *Watched,
             std::vector<Case> &Cases) override {
    LayoutId Layout = States.layout(From);
    if (Overflowed.contains({At, Layout}))
      return false;
    auto NameState = [&](llvm::ArrayRef<NodeId> Variables, llvm::ArrayRef<Word> Values) {
      return intern(Variables, Values);
    };
    if (Cutter.split(
            {At, Layouts[Layout].Variables, States.values(From), Watched, IsExact, NameState},
            Cases))
      return true;
    ++counter("cegar.explicit.fallbacks");
    if (!IsExact)
      Overflowed.insert({At, Layout});
    return false;
  }

  std::vector<StateId> post(const Transfer &Along) override;

  void describe(StateId State, std::vector<Term> &Facts) const override {
    for (auto [Number, Value] :
         llvm::zip_equal(Layouts[States.layout(State)].Variables, States.values(State))) {
      Term Variable = Variables.lookup(Number);
      Facts.push_back(mkEqual(Variable, constantOf(Value, Variable.sort())));
    }
  }

  void findCoverers(StateId State, llvm::SmallVectorImpl<StateId> &Found) override {
    llvm::SmallVector<Word, 32> Projected;
    for (const auto &[Coarser, Positions] : coarserThan(States.layout(State))) {
      Projected.clear();
      for (uint32_t Position : Positions)
        Projected.push_back(States.values(State)[Position]);
      if (std::optional<StateId> Coverer = States.find(Coarser, Projected))
        Found.push_back(*Coverer);
    }
  }

  /// After slicing, every control variable bears on some failure.
  void learnProperty(LocationId At, Term Fails) override {
    if (!std::exchange(HasControl, true))
      for (Term Variable : Code.variables())
        if (Code.isControl(Variable) && admit(Variable))
          Visible.addEverywhere(Variable);
    learn(At, Fails);
  }

  bool learn(LocationId At, Term Fact) override {
    bool Grew = false;
    for (Term Variable : freeVariables(Fact))
      Grew |= admit(Variable) && Visible.add(At, Variable);
    if (Grew)
      noteChange();
    return Grew;
  }

  bool sharpen() override { return !IsComposed && !std::exchange(IsExact, true); }

  bool hasYielded() override {
    uint64_t Work = Cutter.work() + WorkPerState * States.size() + WorkPerQuery * Answers.queries();
    if (Crowded.empty() || Work < WorkBeforeYielding)
      return false;
    for (Term Variable : Crowded.takeVector()) {
      Yielded.insert(Variable);
      Visible.remove(Variable);
    }
    noteChange();
    return true;
  }

  llvm::ArrayRef<Term> tracked() const override { return Visible.all(); }

private:
  /// A layout with fewer variables, and where those lie in the finer one.
  using Projection = std::pair<LayoutId, std::vector<uint32_t>>;
  struct Layout {
    std::vector<NodeId> Variables;
    /// The latest among the first `Compared` layouts.
    std::vector<Projection> Coarser;
    LayoutId Compared = 0;
  };

  bool admit(Term Variable) {
    if (Variable.sort().isArray() || Yielded.contains(Variable))
      return false;
    Variables[Cutter.numberOf(Variable)] = Variable;
    return true;
  }

  void noteChange() {
    Cutter.forgetPlans();
    Overflowed.clear();
  }

  LayoutId layoutOf(llvm::ArrayRef<NodeId> Known) {
    if (!Layouts.empty() && Known.equals(Layouts[Recent].Variables))
      return Recent;
    auto Entry = LayoutNumbers.find(Known);
    if (Entry != LayoutNumbers.end())
      return Recent = Entry->second;
    Layouts.push_back({Known});
    return Recent = LayoutNumbers[Layouts.back().Variables] = Layouts.size() - 1;
  }

  const std::vector<Projection> &coarserThan(LayoutId Id) {
    Layout &Fine = Layouts[Id];
    for (; Fine.Compared < Layouts.size(); ++Fine.Compared) {
      const std::vector<NodeId> &Other = Layouts[Fine.Compared].Variables;
      std::vector<uint32_t> Positions;
      for (auto [Position, Variable] : llvm::enumerate(Fine.Variables))
        if (Positions.size() < Other.size() && Other[Positions.size()] == Variable)
          Positions.push_back(Position);
      if (Positions.size() < Other.size() || Fine.Compared == Id)
        continue;
      if (Fine.Coarser.size() == MaxCoarserLayouts)
        Fine.Coarser.erase(Fine.Coarser.begin());
      Fine.Coarser.emplace_back(Fine.Compared, std::move(Positions));
    }
    return Fine.Coarser;
  }

  void noteDataValue(Term Variable, Word Value) {
    std::set<Word> &Seen = DataValues[Variable];
    if (Seen.size() < (Yielded.empty() ? MaxDataValues : MaxLaterDataValues))
      Seen.insert(Value);
    else
      Crowded.insert(Variable);
  }

  StateId intern(llvm::ArrayRef<NodeId> Known, llvm::ArrayRef<Word> Values) {
    size_t Before = States.size();
    StateId State = States.intern(layoutOf(Known), Values);
    if (IsComposed && States.size() > Before)
      for (auto [Number, Value] : llvm::zip_equal(Known, Values))
        if (Term Variable = Variables.lookup(Number); !Code.isControl(Variable))
          noteDataValue(Variable, Value);
    return State;
  }

  const Program &Code;
  const Solvers &Answers;
  bool IsComposed, IsExact = false, HasControl = false;
  Precision Visible;
  Splitter Cutter;
  llvm::DenseMap<NodeId, Term> Variables;
  ValueTable States;
  std::vector<Layout> Layouts;
  llvm::DenseMap<llvm::ArrayRef<NodeId>, LayoutId> LayoutNumbers;
  LayoutId Recent = 0;
  /// Where a state has had too many cases, others with the same unknown variables will.
  llvm::DenseSet<std::pair<LocationId, LayoutId>> Overflowed;
  llvm::DenseMap<Term, std::set<Word>> DataValues;
  llvm::SetVector<Term> Crowded;
  llvm::DenseSet<Term> Yielded;
};

/// Lists the values after the step by the solver. While there are too many, the variable that has
/// the most becomes unknown.
std::vector<StateId> ExplicitDomain::post(const Transfer &Along) {
  std::vector<Term> Listed = Visible.at(Along.Target), Blocked;
  std::vector<std::vector<Term>> Rows;
  std::vector<llvm::DenseSet<Term>> Columns(Listed.size());
  auto Keep = [&](std::vector<Term> Row) {
    Term Matches = mkTrue();
    for (auto [Variable, Value] : llvm::zip_equal(Listed, Row))
      Matches = mkAnd(Matches, mkEqual(Along.After(Variable), Value));
    Blocked.push_back(mkNot(Matches));
    Rows.push_back(std::move(Row));
  };
  while (Along.Steps.allows(Blocked)) {
    std::vector<Term> Row;
    for (auto [Variable, Column] : llvm::zip_equal(Listed, Columns))
      Column.insert(Row.emplace_back(Along.Steps.value(Along.After(Variable))));
    Keep(std::move(Row));
    auto Widest = std::ranges::max_element(Columns, {}, [](auto &Each) { return Each.size(); });
    if (Listed.empty() || (Widest->size() <= MaxListedValues && Rows.size() <= MaxListedStates))
      continue;
    auto Position = Widest - Columns.begin();
    Columns.erase(Widest);
    Listed.erase(Listed.begin() + Position);
    Blocked.clear();
    for (std::vector<Term> &Old : std::exchange(Rows, {})) {
      Old.erase(Old.begin() + Position);
      if (!llvm::is_contained(Rows, Old))
        Keep(std::move(Old));
    }
  }
  auto Known = llvm::map_to_vector(Listed, [&](Term T) { return Cutter.numberOf(T); });
  std::vector<StateId> Successors;
  for (const std::vector<Term> &Row : Rows)
    Successors.push_back(intern(Known, llvm::map_to_vector(Row, wordOf)));
  return Successors;
}

} // namespace

std::unique_ptr<Domain> makeExplicitDomain(const Setting &Given) {
  return std::make_unique<ExplicitDomain>(Given);
}

} // namespace vouch::cegar
