// The derived operators follow annex F of IEEE 1800.
#include "vouch/Frontend/Hardware/Temporal.h"

namespace vouch::hardware::temporal {
namespace {

using Form = Formula::Form;

Temporal make(Formula New) { return std::make_shared<Formula>(std::move(New)); }
Temporal anyCycle() { return boolean(Signal::boolean(true)); }
Temporal anyCycles() { return repeat(anyCycle(), {}); }
Temporal then(Temporal Left, Temporal Right) {
  return delay(std::move(Left), {1, 1}, std::move(Right));
}

} // namespace

Temporal boolean(Signal Bit) { return make({.Kind = Form::Boolean, .Bit = Bit}); }

Temporal delay(Temporal Left, Span Range, Temporal Right) {
  return make({Form::Delay, std::move(Left), std::move(Right), Range});
}

Temporal repeat(Temporal Sequence, Span Range) {
  return make({Form::Repeat, std::move(Sequence), nullptr, Range});
}

Temporal gotoRepeat(Signal Bit, Span Range) {
  return repeat(then(repeat(boolean(~Bit), {}), boolean(Bit)), Range);
}

Temporal nonconsecutiveRepeat(Signal Bit, Span Range) {
  return then(gotoRepeat(Bit, Range), repeat(boolean(~Bit), {}));
}

Temporal sequenceOr(Temporal Left, Temporal Right) {
  return make({Form::Union, std::move(Left), std::move(Right)});
}

Temporal sequenceAnd(Temporal Left, Temporal Right) {
  return sequenceOr(intersect(then(Left, anyCycles()), Right),
                    intersect(Left, then(Right, anyCycles())));
}

Temporal intersect(Temporal Left, Temporal Right) {
  return make({Form::Intersect, std::move(Left), std::move(Right)});
}

Temporal throughout(Temporal Condition, Temporal Sequence) {
  return intersect(repeat(std::move(Condition), {}), std::move(Sequence));
}

Temporal within(Temporal Inner, Temporal Outer) {
  return intersect(then(then(anyCycles(), std::move(Inner)), anyCycles()), std::move(Outer));
}

Temporal firstMatch(Temporal Sequence) { return make({Form::FirstMatch, std::move(Sequence)}); }

Temporal matches(Temporal Sequence, bool IsStrong) {
  return make({.Kind = Form::Matches, .Left = std::move(Sequence), .IsStrong = IsStrong});
}

Temporal holds(Signal Bit) { return matches(boolean(Bit), true); }

Temporal negation(Temporal Property) { return make({Form::Not, std::move(Property)}); }

Temporal conjunction(Temporal Left, Temporal Right) {
  return make({Form::And, std::move(Left), std::move(Right)});
}

Temporal disjunction(Temporal Left, Temporal Right) {
  return implies(negation(std::move(Left)), std::move(Right));
}

Temporal implies(Temporal Left, Temporal Right) {
  return negation(conjunction(std::move(Left), negation(std::move(Right))));
}

Temporal iff(Temporal Left, Temporal Right) {
  return conjunction(implies(Left, Right), implies(Right, Left));
}

Temporal implication(Temporal Sequence, bool Overlaps, Temporal Property) {
  return make(
      {Form::Implication, Overlaps ? Sequence : then(Sequence, anyCycle()), std::move(Property)});
}

Temporal followedBy(Temporal Sequence, bool Overlaps, Temporal Property) {
  return negation(implication(std::move(Sequence), Overlaps, negation(std::move(Property))));
}

Temporal always(Temporal Property, Span Range) {
  return make({Form::Always, std::move(Property), nullptr, Range});
}

Temporal eventually(Temporal Property, Span Range) {
  return negation(always(negation(std::move(Property)), Range));
}

Temporal until(Temporal Left, Temporal Right, bool IsStrong) {
  return make({.Kind = Form::Until,
               .Left = std::move(Left),
               .Right = std::move(Right),
               .IsStrong = IsStrong});
}

Temporal acceptOn(Signal Bit, Temporal Property) {
  return make({.Kind = Form::AcceptOn, .Left = std::move(Property), .Bit = Bit});
}

Temporal rejectOn(Signal Bit, Temporal Property) {
  return negation(acceptOn(Bit, negation(std::move(Property))));
}

} // namespace vouch::hardware::temporal
