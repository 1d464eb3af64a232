#include "Events.h"
#include "SharedStep.h"
#include "vouch/Term/Build.h"
#include <set>

namespace vouch::threads {

std::optional<uint32_t> Events::spawnIn(uint32_t Ancestor, uint32_t Descendant) const {
  for (std::optional<uint32_t> At = Threads[Descendant].Spawn; At;
       At = Threads[threadOf(*At)].Spawn)
    if (threadOf(*At) == Ancestor)
      return At;
  return std::nullopt;
}

bool Events::isInherited(uint32_t Earlier, uint32_t Later) const {
  if (threadOf(Earlier) == threadOf(Later))
    return Earlier < Later;
  std::optional<uint32_t> Spawn = spawnIn(threadOf(Earlier), threadOf(Later));
  return Spawn && Earlier <= *Spawn;
}

Effect chooseEffect(Term Condition, llvm::function_ref<Effect()> Then,
                    llvm::function_ref<Effect()> Else) {
  if (Condition.isConstant())
    return Condition.isTrue() ? Then() : Else();
  Effect First = Then(), Second = Else();
  return {mkIte(Condition, First.Happens, Second.Happens),
          First.Happens.isFalse()    ? Second.Value
          : Second.Happens.isFalse() ? First.Value
                                     : mkIte(Condition, First.Value, Second.Value)};
}

Effect effectOn(const Events::Write &Made, Term Index) {
  if (!Index)
    return {Made.Guard, Made.New};
  ElementReader Reader([](Term Scalar) { return Scalar; },
                       [&](Term Array, Term At) -> Effect {
                         if (Array == Made.Variable)
                           return {mkFalse(), Term()};
                         return {mkTrue(), mkSelect(Array, At)};
                       });
  Effect Found = Reader.read(Made.New, Index);
  return {mkAnd(Made.Guard, Found.Happens), Found.Value};
}

Dependences::Dependences(const Events &Unrolled) {
  llvm::DenseMap<Term, std::vector<const Events::Write *>> Writes;
  for (const Events::Write &Made : Unrolled.Writes)
    Writes[Made.Variable].push_back(&Made);
  llvm::DenseMap<std::pair<Term, Term>, std::shared_ptr<std::vector<Dependence::Source>>> Places;
  std::set<uint32_t> Involved;
  for (const Events::Read &Each : Unrolled.Reads) {
    auto &Sources = Places[{Each.Variable, Each.Index ? Each.Index : Each.Variable}];
    if (!Sources) {
      Sources = std::make_shared<std::vector<Dependence::Source>>();
      for (const Events::Write *Made : Writes[Each.Variable])
        if (Effect Found = effectOn(*Made, Each.Index); !Found.Happens.isFalse()) {
          Sources->push_back({Found, Made->Visit});
          Involved.insert(Unrolled.Visits[Made->Visit].Turn);
        }
    }
    Reads.push_back({&Each, Sources});
    Involved.insert(Unrolled.Visits[Each.Visit].Turn);
  }
  Turns.assign(Involved.begin(), Involved.end());
}

namespace {

/// Runs a turn that the schedule leaves out only when a later one needs it, which spares switches.
class TraceBuilder {
public:
  TraceBuilder(const Cfa &Automaton, const Events &Unrolled, Solver &Prover)
      : Automaton(Automaton), Unrolled(Unrolled), Prover(Prover), Pending(Unrolled.Threads.size()) {
    for (uint32_t Visit = Unrolled.Visits.size(); Visit-- > 0;)
      if (Prover.value(Unrolled.Visits[Visit].Guard).isTrue())
        Pending[Unrolled.threadOf(Visit)].push_back(Visit);
    for (const Events::Failure &Each : Unrolled.Failures)
      if (Prover.value(Each.Condition).isTrue())
        Failing.try_emplace(Each.Visit, Each.Check);
  }

  Trace build(llvm::ArrayRef<uint32_t> Schedule) && {
    for (uint32_t Turn : Schedule)
      runThrough(Turn);
    runThrough(Unrolled.Visits[Failing.begin()->first].Turn);
    return std::move(Found);
  }

private:
  void runThrough(uint32_t Turn) {
    uint32_t Thread = Unrolled.Turns[Turn].Thread;
    if (std::optional<uint32_t> Spawn = Unrolled.Threads[Thread].Spawn)
      runThrough(Unrolled.Visits[*Spawn].Turn);
    for (std::vector<uint32_t> &Rest = Pending[Thread];
         !HasFailed && !Rest.empty() && Unrolled.Visits[Rest.back()].Turn <= Turn;
         Rest.pop_back()) {
      const Events::Visit &Next = Unrolled.Visits[Rest.back()];
      if (Automaton.Locations[Next.At].Yields)
        Found.Schedule.push_back(Unrolled.Threads[Thread].Number);
      Trace::Step &Given = Found.Steps.emplace_back();
      for (auto [Variable, Instance] : Next.Inputs)
        Given.push_back({Variable, Prover.value(Instance)});
      if (auto Failed = Failing.find(Rest.back()); Failed != Failing.end()) {
        Found.Check = Failed->second;
        HasFailed = true;
      }
    }
  }

  const Cfa &Automaton;
  const Events &Unrolled;
  Solver &Prover;
  /// For each thread, the visits that the model runs and the trace lacks, last first.
  std::vector<std::vector<uint32_t>> Pending;
  std::map<uint32_t, CheckId> Failing;
  Trace Found;
  bool HasFailed = false;
};

} // namespace

Trace traceOf(const Cfa &Automaton, const Events &Unrolled, llvm::ArrayRef<uint32_t> Schedule,
              Solver &Prover) {
  return TraceBuilder(Automaton, Unrolled, Prover).build(Schedule);
}

} // namespace vouch::threads
