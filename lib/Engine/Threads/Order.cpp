// Orders the turns with a Boolean for each pair from two threads, and lets each read see the latest
// write before it.
//
// That much is quadratic. Two kinds of constraint are cubic: that the order has no cycle through
// three threads, and that no third thread writes between a write and its read. Unless they are few,
// they are added only once a model breaks them.
#include "Events.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include <llvm/ADT/BitVector.h>

namespace vouch::threads {
namespace {

/// Up to this many cubic constraints of a kind cost less than the queries that would find them.
constexpr uint64_t MaxEagerLemmas = 40'000;

class OrderEncoding : public Encoding {
public:
  OrderEncoding(const Events &Unrolled, const Dependences &Shared, Solver &Prover)
      : Unrolled(Unrolled), Turns(Shared.Turns), Prover(Prover), Rank(Unrolled.Turns.size()),
        Matrix(Turns.size() * Turns.size()) {
    orderTurns();
    uint64_t Pairs = 0;
    for (const Dependence &Read : Shared.Reads) {
      encodeRead(Read);
      Pairs += Choices.back().size() * Choices.back().size();
    }
    if (Pairs <= MaxEagerLemmas)
      for (const std::vector<Candidate> &Rivals : std::exchange(Choices, {}))
        for (const Candidate &Chosen : Rivals)
          for (const Candidate &Other : Rivals)
            if (Term Lemma = noWriteBetween(Chosen, Other))
              Prover.add(Lemma);
    if (Turns.size() * Turns.size() * Turns.size() / 3 <= MaxEagerLemmas)
      forEachTriple([&](uint32_t A, uint32_t B, uint32_t C) { Prover.add(noCycle(A, B, C)); });
  }

  bool refine() override {
    std::vector<Term> Lemmas = findCycles();
    for (const std::vector<Candidate> &Rivals : Choices)
      for (const Candidate &Chosen : Rivals)
        if (Rivals.size() > 1 && holds(Chosen.IsRead))
          for (const Candidate &Other : Rivals)
            if (Term Lemma = noWriteBetween(Chosen, Other); Lemma && !holds(Lemma))
              Lemmas.push_back(Lemma);
    counter("threads.lemmas") += Lemmas.size();
    for (Term Lemma : Lemmas)
      Prover.add(Lemma);
    return !Lemmas.empty();
  }

  std::vector<uint32_t> schedule() override {
    std::vector<uint32_t> Running = runningTurns();
    llvm::sort(Running, [&](uint32_t A, uint32_t B) { return holds(before(A, B)); });
    for (uint32_t &Each : Running)
      Each = Turns[Each];
    return Running;
  }

private:
  /// Another thread's write.
  struct Candidate {
    uint32_t Visit;
    /// It is that thread's last before the read, and the reader has not written since.
    Term IsLatest;
    Term IsRead;
  };

  // Turns go by their rank among those that are ordered.
  uint32_t threadOf(uint32_t Turn) const { return Unrolled.Turns[Turns[Turn]].Thread; }
  Term before(uint32_t A, uint32_t B) const { return Matrix[A * Turns.size() + B]; }
  Term visitsBefore(uint32_t A, uint32_t B) const {
    if (Unrolled.threadOf(A) == Unrolled.threadOf(B))
      return mkBool(A < B);
    return before(Rank[Unrolled.Visits[A].Turn], Rank[Unrolled.Visits[B].Turn]);
  }
  bool holds(Term Formula) const { return Prover.value(Formula).isTrue(); }

  void orderTurns() {
    size_t Count = Turns.size();
    for (uint32_t A = 0; A < Count; ++A) {
      Rank[Turns[A]] = A;
      Matrix[A * Count + A] = mkFalse();
      for (uint32_t B = A + 1; B < Count; ++B) {
        std::optional<uint32_t> Spawn = Unrolled.spawnIn(threadOf(A), threadOf(B));
        bool IsFixed =
            threadOf(A) == threadOf(B) || (Spawn && Turns[A] <= Unrolled.Visits[*Spawn].Turn);
        Matrix[B * Count + A] = IsFixed ? mkFalse() : mkVariable(Sort::boolean(), "overtakes");
        Matrix[A * Count + B] = mkNot(before(B, A));
      }
    }
    for (uint32_t A = 1; A < Count; ++A)
      if (threadOf(A - 1) == threadOf(A))
        for (uint32_t B = 0; B < Count; ++B)
          if (threadOf(B) != threadOf(A))
            Prover.add(mkImplies(before(A, B), before(A - 1, B)));
  }

  void encodeRead(const Dependence &Read) {
    uint32_t At = Read.Of->Visit;
    std::vector<const Dependence::Source *> Inherited, Foreign;
    for (const Dependence::Source &Write : *Read.Sources)
      if (Unrolled.isInherited(Write.Visit, At))
        Inherited.push_back(&Write);
      else if (!visitsBefore(Write.Visit, At).isFalse())
        Foreign.push_back(&Write);

    std::vector<Candidate> &Rivals = Choices.emplace_back();
    Term HasLater, AnyLatest = mkFalse(), AnyRead = mkFalse();
    bool HasOneWriter = Foreign.empty() || Unrolled.threadOf(Foreign.front()->Visit) ==
                                               Unrolled.threadOf(Foreign.back()->Visit);
    for (const Dependence::Source *Write : llvm::reverse(Foreign)) {
      if (Rivals.empty() ||
          Unrolled.threadOf(Rivals.back().Visit) != Unrolled.threadOf(Write->Visit))
        HasLater = mkFalse();
      Term Reaches = mkAnd(Write->Happens, visitsBefore(Write->Visit, At));
      // A thread's reads come in order, so each extends the formula of the one before.
      auto &[Counted, IsHidden] =
          Hidden.try_emplace({Write, Unrolled.threadOf(At)}, 0, mkFalse()).first->second;
      for (; Counted < Inherited.size(); ++Counted)
        IsHidden = mkOr(IsHidden, mkAnd(Inherited[Counted]->Happens,
                                        visitsBefore(Write->Visit, Inherited[Counted]->Visit)));
      Term IsLatest = mkAnd(mkAnd(Reaches, mkNot(HasLater)), mkNot(IsHidden));
      Term IsRead = HasOneWriter ? IsLatest : mkAnd(IsLatest, mkVariable(Sort::boolean(), "reads"));
      HasLater = mkOr(HasLater, Reaches);
      Rivals.push_back({Write->Visit, IsLatest, IsRead});
      AnyLatest = mkOr(AnyLatest, IsLatest);
      AnyRead = mkOr(AnyRead, IsRead);
      Prover.add(mkImplies(IsRead, mkEqual(Read.Of->Value, Write->Value)));
    }
    Prover.add(mkImplies(mkAnd(Unrolled.Visits[At].Guard, AnyLatest), AnyRead));
    Prover.add(mkOr(AnyLatest, mkEqual(Read.Of->Value, Read.Of->Own)));
    if (HasOneWriter)
      Rivals.clear();
  }

  /// Null if the two writes are one thread's.
  Term noWriteBetween(const Candidate &Chosen, const Candidate &Other) const {
    if (Unrolled.threadOf(Chosen.Visit) == Unrolled.threadOf(Other.Visit))
      return {};
    return mkImplies(Chosen.IsRead,
                     mkImplies(Other.IsLatest, visitsBefore(Other.Visit, Chosen.Visit)));
  }

  Term noCycle(uint32_t A, uint32_t B, uint32_t C) const {
    return mkNot(mkAnd(before(A, B), mkAnd(before(B, C), before(C, A))));
  }

  void forEachTriple(llvm::function_ref<void(uint32_t, uint32_t, uint32_t)> Visit) const {
    for (uint32_t A = 0; A < Turns.size(); ++A)
      for (uint32_t B = A + 1; B < Turns.size(); ++B)
        for (uint32_t C = A + 1; C < Turns.size(); ++C)
          if (threadOf(A) != threadOf(B) && threadOf(B) != threadOf(C) &&
              threadOf(C) != threadOf(A))
            Visit(A, B, C);
  }

  std::vector<uint32_t> runningTurns() const {
    std::vector<uint32_t> Running;
    for (uint32_t Turn = 0; Turn < Turns.size(); ++Turn)
      if (holds(Unrolled.Turns[Turns[Turn]].Guard))
        Running.push_back(Turn);
    return Running;
  }

  /// An order on all pairs that has a cycle has one of length three. Gives one through each pair.
  std::vector<Term> findCycles() const {
    std::vector<uint32_t> Running = runningTurns();
    std::vector<llvm::BitVector> Earlier(Turns.size(), llvm::BitVector(Turns.size())),
        Later = Earlier;
    for (uint32_t A : Running)
      for (uint32_t B : Running)
        if (holds(before(A, B))) {
          Later[A].set(B);
          Earlier[B].set(A);
        }
    std::vector<Term> Lemmas;
    for (uint32_t A : Running)
      for (uint32_t B : Later[A].set_bits())
        if (B < A && Later[B].anyCommon(Earlier[A])) {
          llvm::BitVector Between = Later[B];
          Between &= Earlier[A];
          Lemmas.push_back(noCycle(A, B, Between.find_first()));
        }
    return Lemmas;
  }

  const Events &Unrolled;
  llvm::ArrayRef<uint32_t> Turns;
  Solver &Prover;
  std::vector<uint32_t> Rank;
  std::vector<Term> Matrix;
  /// For a write and another thread: whether one of so many writes that it inherits comes later.
  llvm::DenseMap<std::pair<const Dependence::Source *, uint32_t>, std::pair<size_t, Term>> Hidden;
  /// For each read whose lemmas are still to be added, the writes that it may see.
  std::vector<std::vector<Candidate>> Choices;
};

} // namespace

std::unique_ptr<Encoding> encodeOrder(const Events &Unrolled, const Dependences &Shared,
                                      Solver &Prover) {
  return std::make_unique<OrderEncoding>(Unrolled, Shared, Prover);
}

} // namespace vouch::threads
