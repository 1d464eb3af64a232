// The engines for threads against exhaustive interleaving, on small random automata.
#include "vouch/Engine/Threads.h"
#include "vouch/Model/Execute.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include <gtest/gtest.h>
#include <random>
#include <set>

using namespace vouch;

namespace {

/// Up to four threads over three small globals and an array. Threads spawn threads, block, branch,
/// and run several steps in one turn. With \p HasLoops they may also never end.
class RandomThreads {
public:
  RandomThreads(unsigned Seed, bool HasLoops) : Random(Seed), HasLoops(HasLoops) {
    Automaton.IsThreaded = true;
    Automaton.Checks.emplace_back();
    for (const char *Name : {"x", "y", "z"})
      Scalars.push_back(mkVariable(Word, Name));
    Automaton.Globals = Scalars;
    Automaton.Globals.push_back(Array);
    Automaton.Procedures.resize(2 + pick(3));
    for (ProcedureId Id = 0; Id < Automaton.Procedures.size(); ++Id) {
      Procedure &P = Automaton.Procedures[Id];
      P.Locals = {mkVariable(Word, "own")};
      if (Id != 0) {
        P.Parameters = {mkVariable(Sort::bits(32), "number"), P.Locals[0]};
        P.Locals.push_back(P.Parameters[0]);
        Parents.push_back(pick(3) ? 0 : pick(Id));
      }
    }
    for (ProcedureId Id = 0; Id < Automaton.Procedures.size(); ++Id)
      addProcedure(Id);
  }

  const Cfa &cfa() const { return Automaton; }

  /// A procedure runs at most once, so its local needs no copies.
  bool canFail() const {
    std::vector<LocationId> At(Automaton.Procedures.size(), Unborn);
    At[0] = Automaton.main().Entry;
    std::set<State> Seen = {{At, {}, 0}};
    for (std::vector<State> Work = {*Seen.begin()}; !Work.empty();) {
      State Now = Work.back();
      Work.pop_back();
      for (size_t Thread = 0; Thread < At.size(); ++Thread)
        for (bool Choice : {false, true}) {
          if (Now.At[Thread] == Unborn || (Now.Running != Anyone && Now.Running != Thread))
            continue;
          State Next = Now;
          if (fails(Next, Thread, Choice))
            return true;
          if (Seen.insert(Next).second)
            Work.push_back(Next);
        }
    }
    return false;
  }

private:
  static constexpr LocationId Unborn = ~LocationId(0);
  static constexpr size_t Anyone = ~size_t(0);
  static constexpr unsigned Width = 2;

  struct State {
    std::vector<LocationId> At;
    /// By a variable's id, and for the array an index. Zeros are left out.
    std::map<std::pair<uint32_t, uint64_t>, uint64_t> Values;
    size_t Running;
    auto operator<=>(const State &) const = default;
  };

  /// Takes one step, if there is one.
  bool fails(State &Now, size_t Thread, bool Choice) const {
    const Location &Here = Automaton.Locations[Now.At[Thread]];
    auto Cell = [Old = Now.Values](Term Variable, uint64_t Index) {
      auto Found = Old.find({Variable.id(), Index});
      return mkBits(Width, Found == Old.end() ? 0 : Found->second);
    };
    Evaluator ValueOf([&](Term Variable) {
      if (Variable == Array)
        return mkStore(mkConstantArray(Bit, Cell(Array, 0)), mkBits(1, 1), Cell(Array, 1));
      return Variable.sort().isBool() ? mkBool(Choice) : Cell(Variable, 0);
    });
    auto Set = [&](Term Variable, uint64_t Index, Term New) {
      Now.Values.erase({Variable.id(), Index});
      if (uint64_t Bits = ValueOf(New).bits().getZExtValue())
        Now.Values[{Variable.id(), Index}] = Bits;
    };
    if (!Here.Failures.empty() && ValueOf(Here.Failures[0].Condition).isTrue())
      return true;
    for (const Edge &E : Here.Edges) {
      if (!ValueOf(mkAnd(Here.Assumption, E.Guard)).isTrue())
        continue;
      for (auto [Variable, New] : E.Updates)
        for (uint64_t Index = 0; Index < (Variable == Array ? 2 : 1); ++Index)
          Set(Variable, Index, Variable == Array ? mkSelect(New, mkBits(1, Index)) : New);
      if (E.Callee) {
        const Procedure &Body = Automaton.Procedures[E.Callee->Callee];
        Set(Body.Locals[0], 0, E.Callee->Arguments[1]);
        Now.At[E.Callee->Callee] = Body.Entry;
      }
      Now.At[Thread] = E.Target;
      bool Ends = E.Target == Automaton.Procedures[Thread].Exit;
      Now.Running = Ends || Automaton.Locations[E.Target].Yields ? Anyone : Thread;
    }
    return false;
  }

  unsigned pick(unsigned Count) { return Random() % Count; }
  Term constant() { return mkBits(Width, pick(1 << Width)); }
  Term index() { return pick(2) ? mkBits(1, pick(2)) : mkExtract(Own, 0, 1); }
  Term operand() {
    return pick(4) == 0 ? Own : pick(4) ? Scalars[pick(3)] : mkSelect(Array, index());
  }
  Term condition() { return mkEqual(operand(), pick(3) ? constant() : operand()); }

  std::vector<Assignment> updates() {
    Term New = pick(3) ? mkAdd(operand(), mkBits(Width, pick(2))) : constant();
    if (pick(4) == 0)
      return {{Array, mkStore(Array, index(), New)}};
    Term Target = pick(3) ? Scalars[pick(3)] : Own;
    return {{Target, pick(5) ? New : mkIte(condition(), New, Target)}};
  }

  Location &addLocation(bool Yields) {
    auto Next = static_cast<LocationId>(Automaton.Locations.size() + 1);
    return Automaton.Locations.emplace_back(
        Location{.Assumption = mkTrue(), .Edges = {{Next, mkTrue()}}, .Yields = Yields});
  }

  void addProcedure(ProcedureId Id) {
    Procedure &P = Automaton.Procedures[Id];
    Own = P.Locals[0];
    P.Entry = Automaton.Locations.size();
    Edge &Start = addLocation(Id != 0).Edges[0];
    if (Id == 0)
      for (Term Variable : llvm::concat<Term>(Automaton.Globals, P.Locals))
        Start.Updates.push_back({Variable, mkZero(Variable.sort())});
    for (ProcedureId Child = 1; Child < Automaton.Procedures.size(); ++Child)
      if (Parents[Child - 1] == Id) {
        Location &Here = addLocation(Child != 1 && pick(2));
        Here.Inputs = {{mkVariable(Sort::bits(32), "new"), false, Input::Names::NewThread}};
        Here.Edges[0].Updates = updates();
        Here.Edges[0].Callee = Call{Child, {Here.Inputs[0].Variable, operand()}, {}, true};
      }
    auto First = static_cast<LocationId>(Automaton.Locations.size());
    P.Exit = First + 2 + pick(3);
    for (LocationId At = First; At < P.Exit; ++At) {
      Location &Here = addLocation(At == First || pick(4));
      Here.Edges[0].Updates = updates();
      if (pick(6) == 0)
        Here.Assumption = mkNot(condition());
      if (At + 1 == P.Exit && pick(2))
        Here.Failures = {
            {0, mkAnd({condition(), condition(), mkDistinct(operand(), mkZero(Word))})}};
      if (pick(3) != 0)
        continue;
      Here.Inputs = {{mkVariable(Sort::boolean(), "choice")}};
      Term Taken = pick(3) ? condition() : Here.Inputs[0].Variable;
      Here.Edges[0].Guard = mkNot(Taken);
      Here.Edges.push_back({HasLoops && pick(2) ? First : std::min(At + 2, P.Exit), Taken,
                            pick(2) ? updates() : std::vector<Assignment>()});
    }
    Automaton.Locations.push_back({.Assumption = mkTrue()});
  }

  std::mt19937 Random;
  bool HasLoops;
  Sort Word = Sort::bits(Width), Bit = Sort::bits(1);
  Term Array = mkVariable(Sort::array(Bit, Word), "array"), Own;
  std::vector<Term> Scalars;
  /// Who spawns each procedure after the first.
  std::vector<ProcedureId> Parents;
  Cfa Automaton;
};

struct Tally {
  unsigned Proofs = 0, Traces = 0;
};

/// \p Seconds limits an engine that need not decide.
Tally compare(EngineFunction Engine, unsigned Seeds, bool HasLoops,
              std::optional<double> Seconds = std::nullopt) {
  Tally Seen;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    SCOPED_TRACE(Seed);
    RandomThreads Program(Seed, HasLoops);
    Problem Task(Program.cfa(), SolverKind::Cadical);
    Verdict Answer = Engine(Task, Seconds ? Budget().slice(*Seconds) : Budget());
    if (const auto *Found = std::get_if<Unsafe>(&Answer)) {
      ++Seen.Traces;
      EXPECT_EQ(llvm::toString(execute(Program.cfa(), Found->Counterexample)), "");
      EXPECT_TRUE(Program.canFail());
    } else if (std::holds_alternative<Safe>(Answer)) {
      ++Seen.Proofs;
      EXPECT_FALSE(Program.canFail());
    } else {
      EXPECT_TRUE(Seconds) << std::get<Unknown>(Answer).Reason;
    }
  }
  return Seen;
}

Verdict runInterleavedBmc(Problem &Task, const Budget &Limit) {
  return threads::runInterleaved(runBmc, Task, Limit);
}

TEST(Threads, EnginesDecideProgramsWithoutLoops) {
  for (auto [Engine, Seeds] : {std::pair<EngineFunction, unsigned>(threads::runOrdering, 150),
                               {threads::runBlocks, 80},
                               {runInterleavedBmc, 40}}) {
    Tally Seen = compare(Engine, Seeds, false);
    EXPECT_GT(Seen.Proofs, 0U);
    EXPECT_GT(Seen.Traces, 0U);
  }
}

TEST(Threads, NoEngineIsWrongAboutLoops) {
  for (EngineFunction Engine : {threads::runOrdering, threads::runBlocks, threads::runModular})
    compare(Engine, 40, true, 0.03);
}

} // namespace
