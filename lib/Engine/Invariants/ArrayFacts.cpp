// Guesses of the form "for each k in a range, a property of the elements at k".
//
// A loop's counter gives the ranges: what it has passed, what it has yet to pass, and all of it.
// With k for the counter, what the loop stores, tests and asserts gives the properties.
#include "Guesses.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <llvm/ADT/MapVector.h>
#include <map>

namespace vouch {
namespace {

constexpr size_t MaxProperties = 28, MaxGuessesPerLocation = 160;

Term replace(Term In, Term From, Term To) { return Substitution({{From, To}})(In); }
bool mentions(Term T, Term Part) { return llvm::is_contained(topologicalOrder({T}), Part); }

bool readsArrayAt(Term T, Term Counter) {
  return llvm::any_of(topologicalOrder({T}), [&](Term Part) {
    return Part.op() == Op::Select && mentions(Part[1], Counter);
  });
}

class ArrayGuesser {
public:
  ArrayGuesser(const Cfa &Flat, const Relevance &Needed, const Vocabulary &Words)
      : Flat(Flat), Needed(Needed), Words(Words) {}

  ArrayGuesses run() {
    findCounters();
    for (auto [At, L] : llvm::enumerate(Flat.Locations))
      for (const auto &[Variable, C] : Counters)
        if (Needed.isLive(At, Variable))
          collect(At, L, Variable);
    compose();
    ArrayGuesses Result = {.ByLocation = std::vector<Guesses>(Flat.Locations.size())};
    for (auto [Width, K] : IndexOfWidth)
      Result.Indices.push_back(K);
    for (auto [At, Into] : llvm::enumerate(Result.ByLocation))
      for (const Property &P : Properties)
        if (At != 0 && isMeaningful(P.Holds, At))
          for (Term Within : rangesAt(At, P.Index))
            if (Term Guess = mkImplies(Within, P.Holds);
                !Guess.isConstant() && Into.size() < MaxGuessesPerLocation)
              Into.insert(Guess);
    return Result;
  }

private:
  struct Counter {
    int64_t Step = 0;
    /// Values that it starts with, and its loop's conditions.
    llvm::SetVector<Term> Starts, Limits;
  };
  struct Property {
    Term Holds, Index;
  };
  /// After its loop's turn for the index, `Element` is `Value`.
  struct Write {
    Term Element, Value, Index;
  };

  Term indexFor(Term Variable) {
    Term &K = IndexOfWidth[Variable.width()];
    return K ? K : K = mkVariable(Variable.sort(), "k");
  }

  bool isMeaningful(Term T, LocationId At) {
    return llvm::all_of(freeVariables({T}), [&](Term V) {
      return Needed.isLive(At, V) || llvm::is_contained(llvm::make_second_range(IndexOfWidth), V);
    });
  }

  void findCounters() {
    for (const Location &L : Flat.Locations)
      for (const Edge &E : L.Edges)
        for (auto [Variable, Value] : E.Updates)
          if (Variable.sort().isBits() && Variable.width() <= 64)
            for (Term Leaf :
                 Value.op() == Op::Ite ? Value.operands().drop_front() : llvm::ArrayRef(Value))
              if (Leaf.op() == Op::Add && Leaf[0] == Variable && Leaf[1].isConstant())
                Counters[Variable].Step = Leaf[1].bits().getSExtValue();
    for (const Location &L : Flat.Locations)
      for (const Edge &E : L.Edges)
        for (auto [Variable, Value] : E.Updates) {
          auto *Found = Counters.find(Variable);
          if (Found == Counters.end())
            continue;
          if (!mentions(Value, Variable))
            Found->second.Starts.insert(Value);
          else
            for (Term Condition : conjuncts(mkAnd(E.Guard, L.Assumption)))
              if (Term Atom = Condition.op() == Op::Not ? Condition[0] : Condition;
                  (Atom.op() == Op::Slt || Atom.op() == Op::Ult) && mentions(Atom, Variable) &&
                  !readsArrayAt(Atom, Variable))
                Found->second.Limits.insert(Condition);
        }
  }

  void addProperty(Term Holds, Term K) {
    if (Properties.size() < MaxProperties && readsArrayAt(Holds, K) && Known.insert(Holds).second)
      Properties.push_back({Holds, K});
  }

  void collectWrites(Term Array, Term Value, Term Condition, Term Variable, unsigned Depth = 0) {
    constexpr unsigned MaxDepth = 6;
    Term K = indexFor(Variable);
    if (Value.op() == Op::Ite && Depth < MaxDepth) {
      collectWrites(Array, Value[1], mkAnd(Condition, Value[0]), Variable, Depth + 1);
      collectWrites(Array, Value[2], mkAnd(Condition, mkNot(Value[0])), Variable, Depth + 1);
    } else if (Value.op() == Op::Store && Depth < MaxDepth) {
      collectWrites(Array, Value[0], Condition, Variable, Depth + 1);
      if (!mentions(Value[1], Variable))
        return;
      Write New = {replace(mkSelect(Array, Value[1]), Variable, K), replace(Value[2], Variable, K),
                   K};
      if (readsOnlyState(New.Value))
        Writes.push_back(New);
      if (Term Holds = mkImplies(replace(Condition, Variable, K), mkEqual(New.Element, New.Value));
          readsOnlyState(Holds) && !mentions(New.Value, New.Element))
        addProperty(Holds, K);
    }
  }

  bool readsOnlyState(Term T) const {
    return llvm::all_of(freeVariables({T}), [&](Term V) {
      return llvm::is_contained(Flat.main().Locals, V) ||
             llvm::is_contained(llvm::make_second_range(IndexOfWidth), V);
    });
  }

  void collect(LocationId At, const Location &L, Term Variable) {
    Term K = indexFor(Variable);
    auto Add = [&](Term Holds) {
      if (readsOnlyState(Holds))
        addProperty(replace(Holds, Variable, K), K);
    };
    for (const CheckCondition &Failure : L.Failures) {
      Term AboutElements = mkTrue();
      for (Term Part : conjuncts(Failure.Condition))
        if (!Counters[Variable].Limits.contains(Part))
          AboutElements = mkAnd(AboutElements, Part);
      Add(mkNot(AboutElements));
    }
    for (const Edge &E : L.Edges) {
      for (Term Condition : conjuncts(E.Guard))
        if (E.Target == At)
          Add(Condition);
      for (auto [Assigned, Value] : E.Updates) {
        if (Assigned.sort().isArray())
          collectWrites(Assigned, Value, mkTrue(), Variable);
        if (Value.op() != Op::Ite || Assigned.sort().isArray())
          continue;
        // A flag that an element sets, or a running maximum.
        for (unsigned Side : {1, 2}) {
          Term Skipped = Side == 1 ? mkNot(Value[0]) : Value[0];
          if (Value[3 - Side] == Assigned)
            Add(Value[Side].isConstant() ? mkOr(mkEqual(Assigned, Value[Side]), Skipped) : Skipped);
        }
      }
    }
  }

  /// Carries properties across the loops that write their elements, forward and backward.
  void compose() {
    TermMap Latest;
    for (const Write &W : Writes) {
      Term Value = Substitution(Latest)(W.Value);
      Latest[W.Element] = Value;
      if (!mentions(Value, W.Element))
        addProperty(mkEqual(W.Element, Value), W.Index);
    }
    for (const Write &W : llvm::reverse(Writes))
      for (size_t Number = 0, Count = Properties.size(); Number < Count; ++Number)
        if (Property P = Properties[Number]; P.Index == W.Index && mentions(P.Holds, W.Element))
          addProperty(replace(P.Holds, W.Element, W.Value), P.Index);
  }

  llvm::SetVector<Term> rangesAt(LocationId At, Term K) {
    llvm::SetVector<Term> Wholes, Ranges;
    auto IsBefore = [&](Term Variable, const Counter &C, Term A, Term B) {
      auto Less = Words.Unsigned.contains(Variable) ? mkUlt : mkSlt;
      return C.Step > 0 ? Less(A, B) : Less(B, A);
    };
    for (const auto &[Variable, C] : Counters) {
      if (Variable.sort() != K.sort())
        continue;
      for (Term Start : C.Starts) {
        Term Begun = isMeaningful(Start, At) ? mkNot(IsBefore(Variable, C, K, Start)) : mkTrue();
        Term Whole = Begun;
        for (Term Limit : C.Limits)
          if (Term Within = replace(Limit, Variable, K); isMeaningful(Within, At))
            Whole = mkAnd(Whole, Within);
        Wholes.insert(Whole);
        if (Needed.isLive(At, Variable))
          Ranges.insert(mkAnd(Begun, IsBefore(Variable, C, K, Variable)));
      }
    }
    for (Term Whole : Wholes) {
      Ranges.insert(Whole);
      for (const auto &[Variable, C] : Counters)
        if (Variable.sort() == K.sort() && Needed.isLive(At, Variable))
          Ranges.insert(mkAnd(Whole, mkNot(IsBefore(Variable, C, K, Variable))));
    }
    return Ranges;
  }

  const Cfa &Flat;
  const Relevance &Needed;
  const Vocabulary &Words;
  llvm::MapVector<Term, Counter> Counters;
  std::map<unsigned, Term> IndexOfWidth;
  std::vector<Property> Properties;
  llvm::DenseSet<Term> Known;
  std::vector<Write> Writes;
};

} // namespace

ArrayGuesses guessArrayFacts(const Cfa &Flat, const Relevance &Needed, const Vocabulary &Words) {
  return ArrayGuesser(Flat, Needed, Words).run();
}

} // namespace vouch
