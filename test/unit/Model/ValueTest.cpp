#include "vouch/Model/Value.h"
#include "vouch/Solver/Solver.h"
#include "vouch/Term/Build.h"
#include <gtest/gtest.h>

using namespace vouch;

/// Builds one array both ways, and has a solver prove that every read agrees.
TEST(ArrayAccess, AgreesWithArrayTerms) {
  constexpr unsigned OffsetBits = 3;
  for (unsigned Seed = 0; Seed < 120; ++Seed) {
    std::mt19937 Random(Seed);
    bool HasObjects = Seed % 2;
    auto Choice = [] { return mkVariable(Sort::boolean()); };
    auto Number = [&](unsigned Width, unsigned Limit) {
      Term A = mkBits(Width, Random() % Limit), B = mkBits(Width, Random() % Limit);
      Term Forms[] = {A, A, mkIte(Choice(), A, B), mkZeroExtend(mkVariable(Sort::bits(2)), Width)};
      return Forms[Random() % 4];
    };
    auto AnyIndex = [&](unsigned Offsets) {
      Term Object = HasObjects ? Number(64, 3) : Term();
      return Index{Object, Number(OffsetBits, Offsets)};
    };
    Sort Type = Sort::array(Sort::bits(OffsetBits + (HasObjects ? 64 : 0)), Sort::bits(2));
    Term Start = mkVariable(Type);
    std::vector<std::pair<Value, Term>> Versions = {{Start, Start}};
    ArrayAccess Access;
    for (unsigned Step = 0; Step < 8; ++Step) {
      auto [Held, Plain] = Versions.back();
      auto [OtherHeld, OtherPlain] = Versions[Random() % Versions.size()];
      ArrayValue Array = Held.array(Type);
      if (unsigned Kind = Random() % 4; Kind == 0) {
        Term Condition = Choice();
        Versions.emplace_back(Value::choose(Condition, Held, OtherHeld),
                              mkIte(Condition, Plain, OtherPlain));
      } else if (Kind == 1) {
        // Copies stay within their objects.
        Index To = AnyIndex(4), From = AnyIndex(4);
        Term Count = mkZeroExtend(Number(OffsetBits, 5), Type.index().width());
        Access.splice(Array, To, Count, OtherHeld.array(Type), From);
        Versions.emplace_back(Array, mkSplice(Plain, To.whole(), Count, OtherPlain, From.whole()));
      } else {
        Index At = AnyIndex(8);
        Term Element = Number(2, 4);
        Access.write(Array, At, Element);
        Versions.emplace_back(Array, mkStore(Plain, At.whole(), Element));
      }
    }
    auto [Held, Plain] = Versions.back();
    std::unique_ptr<Solver> Prover = makeSolver(SolverKind::Auto);
    for (unsigned Reads = 0; Reads < 4; ++Reads) {
      Index At = AnyIndex(8);
      Term Expected = mkSelect(Plain, At.whole());
      for (Term Read : {Access.read(Held.array(Type), At), mkSelect(Held.term(Type), At.whole())})
        ASSERT_EQ(Prover->check({mkDistinct(Read, Expected)}, Budget()), Satisfiability::Unsat)
            << "seed " << Seed;
    }
  }
}
