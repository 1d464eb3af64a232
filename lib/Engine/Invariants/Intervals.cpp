#include "Intervals.h"
#include "Facts.h"
#include "vouch/Model/Relevance.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <llvm/ADT/SetVector.h>
#include <set>

namespace vouch {
namespace {

/// A bound moves exactly this often, then through the program's constants until the second count,
/// and then to the end of its range.
constexpr unsigned ExactChanges = 2, ThresholdChanges = 8;
constexpr size_t MaxComparedPairs = 64;
/// A difference above this is not worth keeping.
constexpr int NoLimit = 2;

class Interpreter {
public:
  explicit Interpreter(const Cfa &Flat) : Flat(Flat), States(Flat.Locations.size()) {
    collectComparisons();
    Relevance Needed(Flat, [](CheckId) { return true; });
    for (auto [At, S] : llvm::enumerate(States)) {
      for (Term Variable : Flat.main().Locals)
        if (At != 0 && Bounds::covers(Variable.sort()) && Needed.isLive(At, Variable))
          S.Variables.push_back({Variable});
      for (auto [Left, Right, IsSigned] : Compared)
        if (At != 0 && Needed.isLive(At, Left) && Needed.isLive(At, Right))
          S.Differences.push_back({{Left, Right, IsSigned != 0}});
    }
  }

  AbstractInvariant run(const Budget &Limit) {
    States.front().IsReached = true;
    for (Pending = {0}; !Pending.empty() && !Limit.isSpent();)
      visit(Pending.extract(Pending.begin()).value());
    AbstractInvariant Found;
    for (auto [At, S] : llvm::enumerate(States)) {
      if (!Pending.empty())
        S = {.IsReached = true};
      Found.Holds.push_back(describe(S));
      Found.Undischarged.push_back(S.IsReached ? openFailures(At) : std::vector<Term>());
      counter("intervals.discharged") +=
          Flat.Locations[At].Failures.size() - Found.Undischarged.back().size();
    }
    return Found;
  }

private:
  struct VariableState {
    Term Variable;
    Bounds Values;
    unsigned Changes = 0;
  };
  struct DifferenceState {
    Difference Of;
    int Limit = -1;
  };
  struct State {
    bool IsReached = false;
    std::vector<VariableState> Variables;
    std::vector<DifferenceState> Differences;
  };

  void collectComparisons() {
    std::vector<Term> Roots;
    for (const Location &L : Flat.Locations)
      llvm::append_range(Roots, L.terms());
    auto Core = [](Term T) {
      while (T.op() == Op::ZeroExtend || T.op() == Op::SignExtend ||
             (T.op() == Op::Add && T[1].isConstant()))
        T = T[0];
      return T;
    };
    for (Term T : topologicalOrder(Roots)) {
      if ((T.op() != Op::Slt && T.op() != Op::Ult && T.op() != Op::Equal) ||
          !T[0].sort().isBits() || T[0].width() > 64)
        continue;
      for (Term Side : T.operands())
        if (Side.isConstant())
          for (int Nearby : {-1, 0, 1})
            Thresholds.insert(__int128(Side.bits().getSExtValue()) + Nearby);
      Term A = Core(T[0]), B = Core(T[1]);
      if (A != B && A.isVariable() && B.isVariable() && A.sort() == B.sort() &&
          Compared.size() < 2 * MaxComparedPairs) {
        Compared.insert({A, B, T.op() != Op::Ult});
        Compared.insert({B, A, T.op() != Op::Ult});
      }
    }
  }

  Facts factsAt(LocationId At) const {
    Facts Known;
    for (const VariableState &V : States[At].Variables)
      Known.restrict(V.Variable, V.Values);
    for (const DifferenceState &D : States[At].Differences)
      if (D.Limit != NoLimit)
        Known.restrict(D.Of, D.Limit);
    return Known;
  }

  Facts factsUnder(LocationId At, Term Condition) const {
    Facts Known = factsAt(At);
    Known.assume(Condition);
    Known.refresh();
    return Known;
  }

  std::vector<Term> openFailures(LocationId At) const {
    // Reading each failure under its own condition takes time in proportion to the whole block.
    constexpr size_t MaxCloseReadings = 300;
    Facts Known = factsAt(At);
    std::vector<Term> Open;
    size_t Readings = 0;
    for (const CheckCondition &Failure : Flat.Locations[At].Failures)
      if (Known.boundsOf(Failure.Condition) != Bounds::of(false) &&
          (++Readings > MaxCloseReadings || !factsUnder(At, Failure.Condition).isContradictory()))
        Open.push_back(Failure.Condition);
    return Open;
  }

  /// Moves the ends of \p New that have moved since \p Old further out.
  Bounds widen(const Bounds &Old, Bounds New, unsigned Changes, unsigned Width) const {
    if (Changes <= ExactChanges)
      return New;
    Range All = Range::full(Width);
    auto Raise = [&](auto &End, auto Was, auto Last) {
      if (auto Next = Thresholds.lower_bound(End); End != Was)
        End = Changes > ThresholdChanges || Next == Thresholds.end() || *Next > Last ? Last : *Next;
    };
    auto Lower = [&](auto &End, auto Was, auto Last) {
      if (auto Next = Thresholds.upper_bound(End); End != Was)
        End = Changes > ThresholdChanges || Next == Thresholds.begin() || *--Next < Last ? Last
                                                                                         : *Next;
    };
    Raise(New.Interval.SignedMax, Old.Interval.SignedMax, All.SignedMax);
    Raise(New.Interval.UnsignedMax, Old.Interval.UnsignedMax, All.UnsignedMax);
    Lower(New.Interval.SignedMin, Old.Interval.SignedMin, All.SignedMin);
    Lower(New.Interval.UnsignedMin, Old.Interval.UnsignedMin, All.UnsignedMin);
    return New;
  }

  void visit(LocationId At) {
    const Location &L = Flat.Locations[At];
    for (const Edge &E : L.Edges) {
      Facts Known = factsUnder(At, mkAnd(E.Guard, L.Assumption));
      if (Known.isContradictory())
        continue;
      TermMap Updates;
      for (const Assignment &Update : E.Updates)
        Updates[Update.Variable] = Update.Value;
      auto After = [&](Term Variable) { return Updates.lookup_or(Variable, Variable); };

      State &Target = States[E.Target];
      bool IsFirst = !std::exchange(Target.IsReached, true), Changed = IsFirst;
      for (VariableState &V : Target.Variables) {
        Bounds New = Known.boundsOf(After(V.Variable));
        if (!IsFirst)
          New = V.Values.join(New);
        if (!IsFirst && New == V.Values)
          continue;
        // Only a loop's own turns count toward widening.
        V.Values = IsFirst || At < E.Target
                       ? New
                       : widen(V.Values, New, ++V.Changes, Bounds::widthOf(V.Variable));
        Changed = true;
      }
      for (DifferenceState &D : Target.Differences) {
        if (D.Limit == NoLimit)
          continue;
        __int128 Limit = Known.limitOf({After(D.Of.Left), After(D.Of.Right), D.Of.IsSigned});
        if (Limit > D.Limit) {
          D.Limit = std::min<__int128>(Limit, NoLimit);
          Changed = true;
        }
      }
      if (Changed)
        Pending.insert(E.Target);
    }
  }

  static std::vector<Term> describe(const State &S) {
    if (!S.IsReached)
      return {mkFalse()};
    std::vector<Term> Parts;
    for (const VariableState &V : S.Variables)
      llvm::append_range(Parts, conjuncts(V.Values.describe(V.Variable)));
    for (const DifferenceState &D : S.Differences)
      if (D.Limit != NoLimit)
        Parts.push_back(D.Of.atMost(D.Limit));
    return Parts;
  }

  const Cfa &Flat;
  std::vector<State> States;
  std::set<LocationId> Pending;
  std::set<__int128> Thresholds = {0};
  llvm::SetVector<std::tuple<Term, Term, char>> Compared;
};

} // namespace

Term AbstractInvariant::formula(const TransitionSystem &System) const {
  Term All = mkTrue();
  for (LocationId At : System.Locations)
    All = mkAnd(All, mkImplies(System.isAt(At), mkAnd(Holds[At])));
  return All;
}

AbstractInvariant interpretAbstractly(const Cfa &Flat, const Budget &Limit) {
  PhaseTimer Timer("intervals");
  return Interpreter(Flat).run(Limit);
}

} // namespace vouch
