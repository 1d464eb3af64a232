#include "Matcher.h"

using namespace llvm;

namespace vouch::hardware {
namespace {

/// `first_match` splits cases on the guards that leave a set of states, up to this many.
constexpr size_t MaxSplitGuards = 10;

using Edge = Matcher::Edge;
using Form = Formula::Form;

/// Drops the states from which no match can be reached.
Matcher trim(const Matcher &Whole) {
  std::vector<std::vector<unsigned>> Sources(Whole.Edges.size());
  for (auto [State, Edges] : enumerate(Whole.Edges))
    for (const Edge &Each : Edges)
      Sources[Each.Target].push_back(State);
  SetVector<unsigned> Useful;
  Useful.insert(0);
  Useful.insert_range(Whole.Accepting);
  for (size_t Done = 0; Done < Useful.size(); ++Done)
    Useful.insert_range(Sources[Useful[Done]]);
  DenseMap<unsigned, unsigned> Numbers;
  for (unsigned State : Useful)
    Numbers.try_emplace(State, Numbers.size());

  Matcher Result;
  Result.Edges.resize(Useful.size());
  for (auto [State, Edges] : zip(Useful, Result.Edges))
    for (const Edge &Each : Whole.Edges[State])
      if (Numbers.contains(Each.Target))
        Edges.push_back({Each.Guard, Numbers.at(Each.Target)});
  for (unsigned State : Whole.Accepting)
    Result.Accepting.insert(Numbers.at(State));
  return Result;
}

/// Builds an automaton whose states stand for keys, from its start outwards.
template <typename Key> class Exploration {
public:
  explicit Exploration(Key Start) : Keys{Start}, Numbers{{std::move(Start), 0}} {}

  unsigned stateOf(const Key &Wanted) {
    auto [Place, IsNew] = Numbers.try_emplace(Wanted, Keys.size());
    if (IsNew) {
      Keys.push_back(Wanted);
      Result.Edges.emplace_back();
    }
    return Place->second;
  }

  Matcher Result;
  std::vector<Key> Keys;

private:
  std::map<Key, unsigned> Numbers;
};

class SequenceCompiler {
public:
  explicit SequenceCompiler(Netlist &Circuit) : Circuit(Circuit) {}

  bool isTooLarge() const { return Work > MaxAutomatonSize; }

  Matcher compile(const Formula &Sequence) {
    if (isTooLarge())
      return {};
    if (Sequence.Kind == Form::Boolean)
      return oneCycle(Sequence.Bit);
    std::optional<Matcher> Left;
    if (Sequence.Left)
      Left = compile(*Sequence.Left);
    switch (Sequence.Kind) {
    case Form::Delay:
      return delay(std::move(Left), Sequence.Range, compile(*Sequence.Right));
    case Form::Repeat:
      return repeat(*Left, Sequence.Range);
    case Form::Union:
      return unite(std::move(*Left), compile(*Sequence.Right));
    case Form::Intersect:
      return trim(intersect(*Left, compile(*Sequence.Right)));
    case Form::FirstMatch:
      return firstMatch(trim(*Left));
    default:
      llvm_unreachable("not a sequence");
    }
  }

private:
  Matcher oneCycle(Signal Guard) {
    ++Work;
    return {{{{Guard, 1}}, {}}, {1}};
  }

  void addEdges(Matcher &Into, unsigned State, ArrayRef<Edge> Edges) {
    Work += Edges.size();
    if (!isTooLarge())
      append_range(Into.Edges[State], Edges);
  }

  /// A copy of an automaton within another: the edges from its start, and its other matches.
  struct Copy {
    std::vector<Edge> Entries;
    std::set<unsigned> Accepting;
  };

  Copy embed(Matcher &Into, const Matcher &Part) {
    unsigned Offset = Into.Edges.size() - 1;
    Copy Result;
    for (auto [State, Edges] : enumerate(Part.Edges)) {
      std::vector<Edge> &Moved = State == 0 ? Result.Entries : Into.Edges.emplace_back();
      for (const Edge &Each : Edges)
        Moved.push_back({Each.Guard, Each.Target + Offset});
      Work += State == 0 ? 0 : Edges.size();
    }
    for (unsigned State : Part.Accepting)
      if (State != 0)
        Result.Accepting.insert(State + Offset);
    return Result;
  }

  /// Makes \p Head into `Head ##1 Tail`, or `Head ##1 Tail[+]` if \p Loops.
  void append(Matcher &Head, const Matcher &Tail, bool Loops = false) {
    Copy Added = embed(Head, Tail);
    for (unsigned State : Head.Accepting)
      addEdges(Head, State, Added.Entries);
    if (Loops)
      for (unsigned State : Added.Accepting)
        addEdges(Head, State, Added.Entries);
    if (!Tail.acceptsEmpty())
      Head.Accepting.clear();
    Head.Accepting.merge(Added.Accepting);
  }

  /// `Head ##0 Tail`: the last cycle of one is the first of the other.
  Matcher fuse(Matcher Head, const Matcher &Tail) {
    size_t Own = Head.Edges.size();
    Copy Added = embed(Head, Tail);
    for (unsigned State = 0; State < Own && !isTooLarge(); ++State) {
      std::vector<Edge> Shared;
      for (const Edge &Last : Head.Edges[State])
        if (Head.Accepting.contains(Last.Target))
          for (const Edge &First : Added.Entries)
            Shared.push_back({Circuit.both(Last.Guard, First.Guard), First.Target});
      addEdges(Head, State, Shared);
    }
    Head.Accepting = std::move(Added.Accepting);
    return trim(Head);
  }

  Matcher unite(Matcher One, const Matcher &Other) {
    Copy Added = embed(One, Other);
    addEdges(One, 0, Added.Entries);
    One.Accepting.merge(Added.Accepting);
    if (Other.acceptsEmpty())
      One.Accepting.insert(0);
    return One;
  }

  Matcher repeat(const Matcher &Body, Span Range) {
    Matcher Result{.Accepting = {0}};
    std::set<unsigned> Ends;
    unsigned Copies = Range.isBounded() ? Range.Max : std::max(Range.Min, 1U);
    for (unsigned Done = 0; Done < Copies && !isTooLarge(); ++Done, ++Work) {
      if (Done >= Range.Min)
        Ends.insert(Result.Accepting.begin(), Result.Accepting.end());
      append(Result, Body, !Range.isBounded() && Done + 1 == Copies);
    }
    Result.Accepting.merge(Ends);
    return Result;
  }

  /// `1[*Range] ##1 Right`.
  Matcher after(Span Range, const Matcher &Right) {
    Matcher Result = repeat(oneCycle(Signal::boolean(true)), Range);
    append(Result, Right);
    return Result;
  }

  Matcher delay(std::optional<Matcher> Left, Span Range, const Matcher &Right) {
    if (!Left)
      return after(Range, Right);
    auto Gap = [&] {
      return after({std::max(Range.Min, 1U) - 1, Range.Max - Range.isBounded()}, Right);
    };
    if (Range.Min > 0) {
      append(*Left, Gap());
      return std::move(*Left);
    }
    // An empty match has no last cycle to share, but something may still follow it.
    bool FollowsEmpty = Left->acceptsEmpty() && Range.Max > 0;
    Matcher Fused = fuse(std::move(*Left), after(Range, Right));
    return FollowsEmpty ? unite(std::move(Fused), Gap()) : Fused;
  }

  Matcher intersect(const Matcher &One, const Matcher &Other) {
    Exploration<std::pair<unsigned, unsigned>> Pairs({0, 0});
    for (unsigned State = 0; State < Pairs.Keys.size() && !isTooLarge(); ++State) {
      auto [Left, Right] = Pairs.Keys[State];
      if (One.Accepting.contains(Left) && Other.Accepting.contains(Right))
        Pairs.Result.Accepting.insert(State);
      for (const Edge &A : One.Edges[Left])
        for (const Edge &B : Other.Edges[Right])
          addEdges(Pairs.Result, State,
                   {{Circuit.both(A.Guard, B.Guard), Pairs.stateOf({A.Target, B.Target})}});
    }
    return std::move(Pairs.Result);
  }

  /// The subset construction, which stops at each set that matches.
  Matcher firstMatch(const Matcher &Any) {
    Exploration<std::set<unsigned>> Sets({0});
    for (unsigned State = 0; State < Sets.Keys.size() && !isTooLarge(); ++State) {
      std::set<unsigned> Members = Sets.Keys[State];
      if (any_of(Members, [&](unsigned Member) { return Any.Accepting.contains(Member); })) {
        Sets.Result.Accepting.insert(State);
        continue;
      }
      std::map<Signal, std::set<unsigned>> Targets;
      for (unsigned Member : Members)
        for (const Edge &Each : Any.Edges[Member])
          Targets[Each.Guard].insert(Each.Target);
      if (Targets.size() > MaxSplitGuards) {
        Work += MaxAutomatonSize;
        break;
      }
      for (unsigned Case = 1; Case >> Targets.size() == 0; ++Case) {
        Signal Guard = Signal::boolean(true);
        std::set<unsigned> Reached;
        for (auto [Index, Choice] : enumerate(Targets)) {
          bool IsTaken = Case >> Index & 1;
          Guard = Circuit.both(Guard, Choice.first.invertedIf(!IsTaken));
          if (IsTaken)
            Reached.insert(Choice.second.begin(), Choice.second.end());
        }
        bool TakesAll = (Case + 1) >> Targets.size();
        if (!Guard.isFalse() || TakesAll)
          addEdges(Sets.Result, State, {{Guard, Sets.stateOf(Reached)}});
      }
    }
    return std::move(Sets.Result);
  }

  Netlist &Circuit;
  /// The edges made so far.
  size_t Work = 0;
};

} // namespace

bool Matcher::hasLoop() const {
  std::vector<unsigned> Incoming(Edges.size());
  for (const std::vector<Edge> &Leaving : Edges)
    for (const Edge &Each : Leaving)
      ++Incoming[Each.Target];
  std::vector<unsigned> Sorted;
  for (auto [State, Count] : enumerate(Incoming))
    if (Count == 0)
      Sorted.push_back(State);
  for (size_t Done = 0; Done < Sorted.size(); ++Done)
    for (const Edge &Each : Edges[Sorted[Done]])
      if (--Incoming[Each.Target] == 0)
        Sorted.push_back(Each.Target);
  return Sorted.size() < Edges.size();
}

std::optional<Matcher> compileSequence(Netlist &Circuit, const Formula &Sequence) {
  SequenceCompiler Compiler(Circuit);
  Matcher Result = Compiler.compile(Sequence);
  if (Compiler.isTooLarge())
    return std::nullopt;
  return trim(Result);
}

} // namespace vouch::hardware
