#include "Nets.h"

using namespace llvm;

namespace vouch::hardware {

void Nets::drive(ArrayRef<Bit> Driven, Signal Value) {
  for (auto [Index, Net] : enumerate(Driven))
    if (!isDriven(Net))
      Sources[Net] = {Value, static_cast<unsigned>(Index)};
}

/// Takes the longest start of \p Rest that is a constant, unknown, or a slice of one word.
Signal Nets::run(ArrayRef<Bit> &Rest) {
  Bit First = Rest.front();
  auto Continues = [&](unsigned Index) {
    Bit Next = Rest[Index];
    if (!isNet(First) || !isNet(Next))
      return !isNet(First) && !isNet(Next) && (First == BitX) == (Next == BitX);
    return Sources[Next].Word == Sources[First].Word &&
           Sources[Next].Index == Sources[First].Index + Index;
  };
  unsigned Length = 1;
  while (Length < Rest.size() && Continues(Length))
    ++Length;
  ArrayRef<Bit> Taken = Rest.take_front(Length);
  Rest = Rest.drop_front(Length);
  if (First == BitX)
    return unknown(Length);
  if (isNet(First))
    return Circuit.slice(Sources[First].Word, Sources[First].Index, Length);
  APInt Value(Length, 0);
  for (auto [Index, Each] : enumerate(Taken))
    Value.setBitVal(Index, Each == Bit1);
  return Circuit.constant(Value);
}

Signal Nets::word(ArrayRef<Bit> Value) {
  if (Value.empty())
    return Signal::boolean(false);
  if (auto Known = Words.find(Value.vec()); Known != Words.end())
    return Known->second;
  // Yosys spells a sign extension as copies of the highest bit.
  ArrayRef<Bit> Rest = Value;
  while (Rest.size() > 1 && isNet(Rest.back()) && Rest.back() == Rest[Rest.size() - 2])
    Rest = Rest.drop_back();
  Signal Whole = run(Rest);
  while (!Rest.empty())
    Whole = Circuit.concat(run(Rest), Whole);
  Whole = Circuit.resize(Whole, Value.size(), true);
  if (!is_contained(Value, BitX))
    Words[Value.vec()] = Whole;
  return Whole;
}

Signal Nets::initialValue(ArrayRef<Bit> Value, const std::string &Name) {
  APInt Ones(Value.size(), 0), Unknown = Ones;
  for (auto [Index, Each] : enumerate(Value)) {
    Ones.setBitVal(Index, Each == Bit1);
    Unknown.setBitVal(Index, Each == BitX);
  }
  if (Unknown.isAllOnes())
    return {};
  Signal Known = Circuit.constant(Ones);
  if (Unknown.isZero())
    return Known;
  Signal Seed = Circuit.delay(Known, Name + ".seed");
  return Circuit.either(Known, Circuit.both(Seed, Circuit.constant(Unknown)));
}

Signal Nets::unmodelled(unsigned Width, std::string Reason) {
  return Circuit.Unmodelled.emplace_back(unknown(Width), std::move(Reason)).first;
}

Signal Nets::edge(Bit Clock, bool Level) {
  Signal &Known = Edges[{Clock, Level}];
  if (!Known) {
    Signal AtLevel = word(Clock).invertedIf(!Level);
    Known = Circuit.both(AtLevel, ~Circuit.delay(AtLevel, "clock.before", Signal::boolean(true)));
  }
  return Known;
}

Signal Nets::sample(Signal S) {
  if (Circuit.constantOf(S))
    return S;
  Signal &Known = Samples[S];
  if (!Known)
    Known = Circuit.delay(S, "sampled", Circuit.constant(Circuit.widthOf(S), 0));
  return Known;
}

} // namespace vouch::hardware
