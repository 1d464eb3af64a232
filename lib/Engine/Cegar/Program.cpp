#include "Program.h"
#include "vouch/Model/DataVariables.h"
#include "vouch/Term/Build.h"
#include <llvm/ADT/SetVector.h>

namespace vouch::cegar {

std::vector<Term> atomsOf(Term Formula) {
  std::vector<Term> Atoms;
  llvm::SetVector<Term> Parts;
  Parts.insert(Formula);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    Term Part = Parts[Next];
    if (llvm::all_of(Part.operands(), [](Term T) { return T.sort().isBool(); }) &&
        !Part.isVariable())
      Parts.insert_range(Part.operands());
    else
      Atoms.push_back(Part);
  }
  return Atoms;
}

Program::Program(const Cfa &Flat)
    : Flat(Flat), Needed(Flat, [](CheckId) { return true; }), Live(Flat.Locations.size()),
      Ways(Flat.Locations.size()), Data(dataVariables(Flat)) {
  // The transition system takes what the entry leaves unassigned as zero.
  Substitution Start;
  for (Term Variable : variables()) {
    Start.bind(Variable, mkZero(Variable.sort()));
    for (LocationId At = 1; At < size(); ++At)
      if (Needed.isLive(At, Variable))
        Live[At].push_back(Variable);
  }
  for (auto [At, Place] : llvm::enumerate(Flat.Locations)) {
    auto Read = [&](Term T) { return At == 0 ? Start(T) : T; };
    Term Fails = mkFalse();
    for (const CheckCondition &Failure : Place.Failures)
      Fails = mkOr(Fails, Read(Failure.Condition));
    if (!Fails.isFalse())
      Ways[At].push_back({ErrorLocation, Fails, TermMap()});
    for (const Edge &Along : Place.Edges) {
      Way New = {Along.Target, Read(mkAnd(Along.Guard, Place.Assumption)), TermMap()};
      for (const auto &[Variable, Value] : Along.Updates)
        if (Needed.isLive(Along.Target, Variable))
          New.Updates[Variable] = Read(Value);
      if (At == 0)
        for (Term Variable : Live[Along.Target])
          New.Updates.try_emplace(Variable, Start(Variable));
      Ways[At].push_back(std::move(New));
    }
  }
}

bool Program::isLive(LocationId At, Term T) const {
  return At != 0 && At != ErrorLocation &&
         llvm::all_of(freeVariables(T), [&](Term Variable) { return Needed.isLive(At, Variable); });
}

/// Whether \p T has few parts, counting shared ones each time.
static bool isSmall(Term T) {
  constexpr size_t MaxParts = 24;
  llvm::SmallVector<Term, 2 * MaxParts> Parts = {T};
  for (size_t Next = 0; Next < Parts.size() && Parts.size() <= MaxParts; ++Next)
    llvm::append_range(Parts, Parts[Next].operands());
  return Parts.size() <= MaxParts;
}

std::vector<Term> Program::stateAtoms(LocationId At, Term Formula) const {
  std::vector<Term> Atoms = atomsOf(Formula);
  std::erase_if(Atoms, [&](Term Atom) { return !isSmall(Atom) || !isLive(At, Atom); });
  return Atoms;
}

} // namespace vouch::cegar
