#include "vouch/Engine/Pdr/Frames.h"

namespace vouch::pdr {

Lemma::Lemma(Cube Excluded) : States(std::move(Excluded)) {
  std::ranges::sort(States.Literals);
  for (Literal Atom : States.Literals)
    Signature |= uint64_t{1} << (Atom.code() * 0x9E3779B1U >> 26);
}

std::vector<const Cube *> Frames::excludedBy(unsigned Level) const {
  std::vector<const Cube *> Cubes;
  for (const Lemma &Each : Inductive)
    Cubes.push_back(&Each.cube());
  for (; Level <= last(); ++Level)
    for (const Lemma &Each : Levels[Level])
      Cubes.push_back(&Each.cube());
  return Cubes;
}

std::optional<unsigned> Frames::findSubsuming(const Lemma &States, unsigned Level) const {
  auto Subsumes = [&](const Lemma &Each) { return Each.subsumes(States); };
  if (std::ranges::any_of(Inductive, Subsumes))
    return Forever;
  for (unsigned Above = last() + 1; Above-- > Level;)
    if (std::ranges::any_of(Levels[Above], Subsumes))
      return Above;
  return std::nullopt;
}

unsigned Frames::add(const Lemma &New, unsigned Level) {
  unsigned Lowest = 1;
  // Levels below an equal lemma were cleared when that one came.
  for (unsigned Below = std::min(Level, last()); Below > 0 && Lowest == 1; --Below) {
    std::erase_if(Levels[Below], [&](const Lemma &Old) {
      bool IsSubsumed = New.subsumes(Old);
      if (IsSubsumed && Old.size() == New.size())
        Lowest = Below + 1;
      return IsSubsumed;
    });
  }
  (Level == Forever ? Inductive : Levels[Level]).push_back(New);
  return Lowest;
}

} // namespace vouch::pdr
