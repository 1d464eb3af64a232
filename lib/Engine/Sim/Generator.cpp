#include "Generator.h"
#include "vouch/Term/Lower.h"
#include "vouch/Term/Walk.h"

namespace vouch::sim {

static constexpr size_t MaxReadings = 96;
/// A step is tried again this often, and a few more times for each input that it reads.
static constexpr unsigned BaseRetries = 24, RetriesPerInput = 6, MaxRetries = 512;
/// After this many retries even a modest run takes any value.
static constexpr unsigned ModestRetries = 12;
static constexpr uint64_t NoStep = ~uint64_t(0);

std::vector<Term> rootsOf(const Location &L) {
  std::vector<Term> Roots = {L.Assumption};
  for (const CheckCondition &Failure : L.Failures)
    Roots.push_back(Failure.Condition);
  for (const Edge &E : L.Edges) {
    Roots.push_back(E.Guard);
    for (const Assignment &Update : E.Updates)
      Roots.push_back(Update.Value);
    if (E.Callee)
      llvm::append_range(Roots, E.Callee->Arguments);
  }
  return Roots;
}

static void sortUnique(std::vector<Word> &Values) {
  llvm::sort(Values);
  Values.erase(llvm::unique(Values), Values.end());
}

Generator::Generator(Machine &Runner) : Runner(Runner) {
  for (Term Input : Runner.program().Inputs)
    Streams.push_back({bitsIn(Input.sort().isArray() ? Input.sort().element() : Input.sort())});
  for (const Location &L : Runner.program().Automaton.Locations)
    collectConstants(L);
  Constants.push_back(0);
  sortUnique(Constants);
  for (Stream &Each : Streams)
    sortUnique(Each.Constants);
}

void Generator::collectConstants(const Location &L) {
  // For a bit-vector term, one of the inputs that it is computed from.
  llvm::DenseMap<Term, uint32_t> Origins;
  for (Term T : topologicalOrder(rootsOf(L))) {
    std::optional<uint32_t> Origin = Runner.program().inputNumber(T);
    for (Term Operand : T.operands())
      if (auto Found = Origins.find(Operand); Found != Origins.end())
        Origin = Found->second;
    if (Origin && !T.sort().isBool())
      Origins[T] = *Origin;
    for (Term Operand : T.operands()) {
      if (!Operand.sort().isBits() || Operand.width() > WordBits)
        continue;
      if (isFloatOperator(T.op()) && Operand.width() % 32 == 0 && T.op() != Op::SignedToFloat &&
          T.op() != Op::UnsignedToFloat)
        HasFloats[Operand.width() / 64] = true;
      if (!Operand.isConstant())
        continue;
      Word Value = Operand.bits().getSExtValue();
      Constants.push_back(Value);
      if (Origin)
        Streams[*Origin].Constants.push_back(T.op() == Op::Add ? -Value : Value);
    }
  }
}

Generator::Flavour Generator::anyFlavour(Random &Dice, bool IsModest) const {
  using enum Flavour;
  static constexpr Flavour Modest[] = {Bit, Tiny, Tiny, Tiny, Small, Small, Small};
  static constexpr Flavour All[] = {Bit,         Bit,         Tiny,        Tiny,   Small,
                                    OwnConstant, OwnConstant, OwnConstant, Recent, AnyConstant,
                                    AnyConstant, Boundary,    Magnitude,   Uniform};
  return IsModest ? Dice.among(Modest) : Dice.among(All);
}

Word Generator::pickInteger(const Stream &For, Flavour Taste, Random &Dice) const {
  auto Near = [&](Word Value) { return Value + (Dice.oneIn(2) ? Dice.below(3) - 1 : 0); };
  unsigned Bits = std::min(For.Bits, WordBits);
  switch (Taste) {
  case Flavour::Bit:
    return Dice.below(2);
  case Flavour::Tiny:
    return Dice.below(8);
  case Flavour::Small:
    return Dice.oneIn(6) ? -Dice.below(16) : Dice.below(Dice.oneIn(3) ? 128 : 24);
  case Flavour::OwnConstant:
    return Near(Dice.among(For.Constants.empty() ? Constants : For.Constants));
  case Flavour::Recent:
    return Near(Recent);
  case Flavour::AnyConstant:
    return Near(Dice.among(Constants));
  case Flavour::Boundary:
    return Near(Dice.oneIn(3) ? 0 : Word(1) << (Dice.oneIn(2) ? Bits - 1 : Dice.below(Bits)));
  case Flavour::Magnitude: {
    Word Value = Dice();
    Value &= lowBits(1 + Dice.below(Bits));
    return Dice.oneIn(4) ? -Value : Value;
  }
  default:
    return Dice();
  }
}

Word Generator::pick(const Stream &For, Flavour Taste, Random &Dice) const {
  if (For.Bits == 1)
    return Dice.below(2);
  if (Taste == Flavour::Mixed)
    Taste = anyFlavour(Dice, Plan.IsModest);
  Word Value = pickInteger(For, Taste, Dice);
  // Nothing tells which inputs are floats, so any of a float's width may be given one.
  if ((For.Bits == 32 || For.Bits == 64) && HasFloats[For.Bits / 64] && Dice.oneIn(2)) {
    using Limits = std::numeric_limits<double>;
    static constexpr double Special[] = {Limits::infinity(), -Limits::infinity(),
                                         Limits::quiet_NaN(), -0.0};
    auto Number = static_cast<double>(static_cast<int64_t>(Value));
    if (Taste == Flavour::Boundary && Dice.oneIn(2))
      Number = Dice.among(Special);
    else if (Taste == Flavour::Uniform)
      Number = std::ldexp(Number, static_cast<int>(Dice.below(12)) - 65);
    else if (Taste > Flavour::Small)
      return Value & lowBits(For.Bits);
    return For.Bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(Number))
                          : std::bit_cast<Word>(Number);
  }
  return Value & lowBits(std::min(For.Bits, WordBits));
}

Word Generator::anyValue(uint32_t Input, Random &Dice) const {
  return pick(Streams[Input], Flavour::Mixed, Dice);
}

void Generator::start(const Recipe &New) {
  Plan = New;
  ++Run;
  Changes = Recent = 0;
  RetryDice = Random(Plan.Seed);
  Readings.clear();
  DrawnStep = NoStep;
}

/// Chooses how an input behaves in this run. In half of the runs all inputs share a habit, and in
/// half a flavour, since independent choices would hardly ever agree.
void Generator::open(uint32_t Input) {
  using enum Habit;
  static constexpr Habit Habits[] = {Fresh,  Fresh,  Fresh,  Fresh,     Steady,
                                     Steady, Biased, Biased, Switching, Counting};
  Stream &New = Streams[Input];
  New.Run = Run;
  New.Dice = Random(mix(Plan.Seed, Input));
  Random Shared(~Plan.Seed);
  bool SharesHabit = Shared.oneIn(2), SharesTaste = Shared.oneIn(2);
  Random HabitDice(Shared()), TasteDice(Shared());
  New.Manner = (SharesHabit ? HabitDice : New.Dice).among(Habits);
  Random &Dice = SharesTaste ? TasteDice : New.Dice;
  New.Taste = Dice.oneIn(3) ? Flavour::Mixed : anyFlavour(Dice, Plan.IsModest);
  New.Usual = pick(New, New.Taste, New.Dice);
  if (New.Manner == Biased)
    New.Period = uint64_t(2) << New.Dice.below(8);
  else if (New.Manner == Counting)
    New.Period = New.Dice.oneIn(2) ? 1 : -1;
  else
    New.Period =
        pickInteger(New, New.Dice.oneIn(2) ? Flavour::AnyConstant : Flavour::Small, New.Dice);
  New.HasOverrides =
      llvm::any_of(Plan.Overrides, [&](const Reading &Each) { return Each.Input == Input; });
  New.Count = New.Latest = 0;
  New.Step = NoStep;
}

Word Generator::follow(Stream &From) {
  switch (From.Manner) {
  case Habit::Fresh:
    return pick(From, From.Taste, From.Dice);
  case Habit::Steady:
    break;
  case Habit::Biased:
    if (From.Dice.oneIn(From.Period))
      return pick(From, Flavour::Mixed, From.Dice);
    break;
  case Habit::Switching:
    if (From.Count == From.Period)
      From.Usual = From.Usual ? 0 : pick(From, Flavour::Mixed, From.Dice);
    break;
  case Habit::Counting:
    return From.Usual += From.Period;
  }
  return From.Usual;
}

Word Generator::next(uint32_t Input) {
  Stream &From = Streams[Input];
  if (From.Run != Run)
    open(Input);
  uint64_t Step = Runner.steps();
  if (DrawnStep != Step) {
    DrawnStep = Step;
    Drawn.clear();
    Retries = 0;
  }
  Word Value = From.Latest;
  if (From.Step != Step) {
    Drawn.push_back(Input);
    Value = follow(From);
    if (From.HasOverrides)
      for (const Reading &Each : Plan.Overrides)
        if (Each.Input == Input && (Each.Ordinal == Reading::Every || Each.Ordinal == From.Count))
          Value = Each.Value;
    From.Step = Step;
    ++From.Count;
  } else if (From.MustChange) {
    // The stream adopts the flavour, so that what lets a step through is kept.
    Flavour Taste = anyFlavour(From.Dice, Plan.IsModest && Retries < ModestRetries);
    Value = From.Usual = pick(From, Taste, From.Dice);
    if (From.Bits > 1)
      From.Taste = Taste;
  }
  From.MustChange = false;
  Value &= lowBits(std::min(From.Bits, WordBits));
  if (Readings.size() < MaxReadings && (Retries == 0 || Value != From.Latest))
    Readings.push_back({Input, static_cast<uint32_t>(From.Count - 1), Value});
  Changes += Value != From.Latest;
  return Recent = From.Latest = Value;
}

/// A small or small negative number is extended, and any other continued at random.
static void widen(Word Low, unsigned Bits, Word *Value) {
  Value[0] = Low;
  if (Bits <= WordBits)
    return;
  bool IsSmall = llvm::isInt<32>(static_cast<int64_t>(Low));
  for (unsigned Part = 1; Part < wordsFor(Bits); ++Part)
    Value[Part] = (IsSmall ? static_cast<int64_t>(Low) >> 63 : mix(Low, Part)) &
                  lowBits(std::min(WordBits, Bits - Part * WordBits));
}

void Generator::draw(uint32_t Input, Word *Value) {
  widen(next(Input), Streams[Input].Bits, Value);
}

SharedArray Generator::drawArray(uint32_t Input) {
  static constexpr Word Noises[] = {0, 0, 1, 7, 0xFF, ~Word(0), ~Word(0)};
  Word Low = next(Input);
  unsigned Bits = Streams[Input].Bits;
  Fill Contents = {llvm::SmallVector<Word, 1>(wordsFor(Bits)), mix(mix(Plan.Seed, Input), Low) | 1};
  widen(Low, Bits, Contents.Value.data());
  Contents.Noise = Random(Contents.Seed).among(Noises) & lowBits(std::min(Bits, WordBits));
  return new ArrayStore(bitsIn(Runner.program().Inputs[Input].sort().index()), std::move(Contents));
}

/// Marks some of the inputs that the blocked step has read and that its blocker depends on.
bool Generator::changeCulprits() {
  if (DrawnStep != Runner.steps() ||
      ++Retries > std::min<size_t>(MaxRetries, BaseRetries + RetriesPerInput * Drawn.size()))
    return false;
  Term Blocker = Runner.program().Blockers[Runner.blocker()];
  auto [Support, IsNew] = Supports.try_emplace(Runner.blocker());
  if (IsNew && Blocker) {
    for (Term Variable : freeVariables(Blocker))
      if (std::optional<uint32_t> Input = Runner.program().inputNumber(Variable))
        Support->second.push_back(*Input);
    llvm::sort(Support->second);
  }
  llvm::SmallVector<uint32_t, 16> Suspects;
  for (uint32_t Input : Drawn)
    if (!Blocker || llvm::binary_search(Support->second, Input))
      Suspects.push_back(Input);
  if (Suspects.empty())
    return false;
  Streams[RetryDice.among(Suspects)].MustChange = true;
  if (RetryDice.oneIn(2))
    for (uint32_t Input : Suspects)
      Streams[Input].MustChange |= RetryDice.oneIn(2);
  return true;
}

Outcome Generator::run(Environment &Through, uint64_t WorkLimit, Novelty *Watch) {
  Outcome Result;
  do
    Result = Runner.run(Through, WorkLimit, Watch);
  while (Result == Outcome::Blocked && changeCulprits());
  return Result;
}

} // namespace vouch::sim
