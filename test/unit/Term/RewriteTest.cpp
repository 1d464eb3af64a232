#include "../../../lib/Solver/Z3/Translator.h"
#include "RandomTerms.h"
#include "vouch/Term/Range.h"
#include "vouch/Term/Walk.h"

using namespace llvm;
using namespace vouch;

namespace {

constexpr const char *RuleNames[] = {
#define VOUCH_RULE(Name) #Name,
#include "vouch/Term/Rules.def"
};

/// Multiplies the number of random cases, for a longer search than the suite's.
unsigned effort() {
  const char *Setting = getenv("VOUCH_TEST_EFFORT");
  return Setting ? atoi(Setting) : 1;
}

std::vector<Sort> words(std::initializer_list<unsigned> Widths) {
  std::vector<Sort> Sorts;
  for (unsigned Width : Widths)
    Sorts.push_back(Sort::bits(Width));
  return Sorts;
}

std::string describe(const Instance &Before, Term After) {
  return formatv("operator {0}, parameter {1}, over {2:$[\n]}\ngave {3}",
                 static_cast<unsigned>(Before.Operator), Before.Parameter,
                 make_range(Before.Operands.begin(), Before.Operands.end()), After);
}

/// Whether \p Before, translated as it stands, can differ from \p After. Z3 may give up on lambdas.
Z3_lbool canDiffer(const Instance &Before, Term After) {
  Z3Translator &Translator = Z3Translator::instance();
  Z3_context Context = Translator.context();
  Z3_ast Left = Translator.translate(Before), Right = Translator.translate(After);
  if (After.sort().isArray()) {
    Z3_ast Index = Translator.translate(mkVariable(After.sort().index()));
    Left = Z3_mk_select(Context, Left, Index);
    Right = Z3_mk_select(Context, Right, Index);
  }
  static Z3_solver Prover = [&] {
    Z3_solver Fresh = Z3_mk_simple_solver(Context);
    Z3_solver_inc_ref(Context, Fresh);
    return Fresh;
  }();
  Z3_solver_push(Context, Prover);
  Z3_solver_assert(Context, Prover, Z3_mk_not(Context, Z3_mk_eq(Context, Left, Right)));
  Z3_lbool Answer = Z3_solver_check(Context, Prover);
  Z3_solver_pop(Context, Prover, 1);
  return Answer;
}

Notation &notation() {
  static Notation Read(
      "((p Bool) (q Bool) (r Bool) (x (_ BitVec 4)) (y (_ BitVec 4)) (z (_ BitVec 4))"
      " (w (_ BitVec 16)) (v (_ BitVec 16)) (i Int) (j Int)"
      " (a (Array (_ BitVec 4) (_ BitVec 4))) (b (Array (_ BitVec 4) (_ BitVec 4))))");
  return Read;
}

/// Each pair must be built as one term. These are the folds that other layers count on, and they
/// fire the rules that random terms seldom reach.
constexpr std::pair<const char *, const char *> Folds[] = {
    {"(bvadd (bvadd x #x1) #x2)", "(bvadd x #x3)"},
    {"(bvsub (bvadd x y) x)", "y"},
    {"(= (bvadd x #x1) (bvadd x #x2))", "false"},
    {"(= (bvadd x #x1) #x3)", "(= x #x2)"},
    {"(= (bvadd x y z) (bvadd x y (bvmul x x) y))", "(= z (bvadd y (bvmul x x)))"},
    {"(= (bvmul (bvadd x y) (bvsub x y)) (bvsub (bvmul x x) (bvmul y y)))", "true"},
    {"(= (bvmul x #x4) (bvadd (bvmul y #x4) #x1))", "false"},
    {"(bvneg (bvmul x #x3))", "(bvmul x #xd)"},
    {"(bvudiv w #x0100)", "((_ zero_extend 8) ((_ extract 15 8) w))"},
    {"(bvudiv (bvadd (bvmul ((_ zero_extend 12) x) #x0004) #x0008) #x0004)",
     "((_ zero_extend 2) (bvadd ((_ zero_extend 10) x) (_ bv2 14)))"},
    {"(bvxor (bvxor x #x3) #x5)", "(bvxor x #x6)"},
    {"(bvor (ite p #x1 #x0) (bvand x #x1))", "(ite (or p (= ((_ extract 0 0) x) #b1)) #x1 #x0)"},
    {"(bvslt (concat z x) (concat z y))", "(bvult x y)"},
    {"(bvsaddo ((_ repeat 5) w) (_ bv0 80))", "false"},
    {"(ite p ((_ sign_extend 2) x) ((_ sign_extend 2) y))", "((_ sign_extend 2) (ite p x y))"},
    {"((_ zero_extend 8) ((_ extract 7 0) (bvand w (bvlshr v #x0009))))",
     "(bvand w (bvlshr v #x0009))"},
    {"(bvor (bvshl ((_ zero_extend 4) x) #x04) ((_ zero_extend 4) y))", "(concat x y)"},
    {"((_ extract 3 0) (bvlshr w #x0004))", "((_ extract 7 4) w)"},
    {"(concat ((_ extract 15 12) w) ((_ extract 11 8) w) ((_ extract 7 0) w))", "w"},
    {"(concat x ((_ extract 15 8) w) ((_ extract 7 0) w))", "(concat x w)"},
    {"(concat (ite p ((_ extract 15 8) w) ((_ extract 15 8) v))"
     "        (ite p ((_ extract 7 0) w) ((_ extract 7 0) v)))",
     "(ite p w v)"},
    {"(let ((s ((_ sign_extend 4) x))) (concat ((_ extract 7 4) s) ((_ extract 3 0) s)))",
     "((_ sign_extend 4) x)"},
    {"(distinct ((_ zero_extend 7) (ite p #b1 #b0)) #x00)", "p"},
    {"(bvadd (ite p #x1 (ite q #x2 #x4)) #x1)", "(ite p #x2 (ite q #x3 #x5))"},
    {"(= (concat (ite p #x1 #x2) x) (concat #x3 y))", "false"},
    {"(= (concat z x) (concat z y))", "(= x y)"},
    {"(ite p (concat z x) (concat z y))", "(concat z (ite p x y))"},
    {"(= (bvnot x) (bvnot y))", "(= x y)"},
    {"(bvslt ((_ sign_extend 4) x) ((_ sign_extend 4) y))", "(bvslt x y)"},
    {"(bvsaddo ((_ sign_extend 70) x) ((_ sign_extend 70) y))", "false"},
    {"(= ((_ zero_extend 70) x) (_ bv16 74))", "false"},
    {"(bvult ((_ zero_extend 70) x) (_ bv0 74))", "false"},
    {"(or (and p q) (and p (not q)))", "p"},
    {"(and (= x #x1) (not (= x #x2)))", "(= x #x1)"},
    {"(ite p q (not q))", "(= p q)"},
    {"(select (store (store a x y) (bvadd x #x1) z) x)", "y"},
    {"(select (ite p (store a #x1 x) (store a #x2 y)) #x1)", "(ite p x (select a #x1))"},
    {"(select (ite p (store a #x1 x) b) #x1)", "(ite p x (select b #x1))"},
    {"(< (+ (* 2 i) j) (+ j 7))", "(<= i 3)"},
    {"(to_int (to_real i))", "i"},
    {"(mod (+ (* 4 i) j 5) 2)", "(mod (+ j 1) 2)"}};

void buildLambdasAndFloats() {
  Notation &Read = notation();
  Term Index = Read("z"), Half = Read("w");
  mkSelect(mkLambda(Index, Read("(bvadd (select a z) z)")), Read("x"));
  mkLambda(Index, Read("x"));
  mkLambda(Index, Read("(select a z)"));
  mkSignedToFloat(mkZeroExtend(Index, 8), 16);
  mkSignedToFloat(mkSignExtend(Index, 8), 16);
  mkFLess(Half, Half);
  mkFIsNaN(mkSignedToFloat(Half, 16));
  mkFLess(mkFConvert(Half, 32), mkBits(32, 0x3F800000));
  mkFloatToSigned(mkFConvert(Half, 32), 8);
  mkFConvert(mkFConvert(Half, 32), 16);
}

/// Fresh generators over each family of sorts.
void forEachPool(unsigned Rounds, ArrayRef<std::vector<Sort>> Families,
                 function_ref<void(RandomTerms &)> Use) {
  for (unsigned Round = 0; Round < Rounds && !testing::Test::HasFailure(); ++Round)
    for (const std::vector<Sort> &Sorts : Families) {
      RandomTerms Terms(Round, Sorts);
      Terms.IsLinear = true;
      Use(Terms);
    }
}

TEST(Rewrite, Folds) {
  for (auto [Before, After] : Folds)
    EXPECT_EQ(notation()(Before), notation()(After)) << Before;
}

TEST(Rewrite, EveryRuleIsProved) {
  const size_t InstancesPerRule = 24 * effort();
  std::vector<std::vector<std::pair<Instance, Term>>> Instances(std::size(RuleNames));
  std::vector<size_t> Counts(std::size(RuleNames));
  std::mt19937 Random;
  size_t Capacity = SIZE_MAX;
  observeRewrites([&](Rule Name, const Application &A, Term Result) {
    // A uniform sample of the random instances, after all the chosen ones.
    auto &Kept = Instances[static_cast<size_t>(Name)];
    size_t Seen = ++Counts[static_cast<size_t>(Name)];
    size_t Slot = Kept.size() < Capacity ? Kept.size() : Random() % Seen;
    if (Slot >= Capacity)
      return;
    Kept.resize(std::max(Kept.size(), Slot + 1));
    Kept[Slot] = {{A.Operator, A.Type, A.Operands.vec(), A.Parameter}, Result};
  });
  Capacity = InstancesPerRule;
  forEachPool(1500 * effort(),
              {words({3}), words({1, 2, 4}), words({2, 3, 6}), {Sort::integer()}, {Sort::real()}},
              [](RandomTerms &Terms) {
                for (unsigned Step = 0; Step < 40; ++Step)
                  Terms.next();
              });
  Capacity = InstancesPerRule + 4;
  for (auto [Before, After] : Folds)
    notation()(Before);
  buildLambdasAndFloats();
  observeRewrites(nullptr);

  for (auto [Name, Kept] : zip(RuleNames, Instances)) {
    size_t Proved = 0;
    for (const auto &[Before, After] : Kept) {
      Z3_lbool Answer = canDiffer(Before, After);
      EXPECT_NE(Answer, Z3_L_TRUE) << Name << ": " << describe(Before, After);
      Proved += Answer == Z3_L_FALSE ? 1 : 0;
    }
    EXPECT_GT(Proved, Kept.size() / 2) << Name << " lacks proved instances";
  }
}

void expectWithinBounds(Term T, Term Value) {
  if (!T.sort().isBits())
    return;
  EXPECT_GE(Value.bits().countr_zero(), T.node()->LowZeros) << testing::PrintToString(T);
  if (T.width() > 64)
    return;
  Range Bounds = rangeOf(T), Exact = Range::exactly(Value.bits());
  EXPECT_TRUE(Bounds.UnsignedMin <= Exact.UnsignedMin && Exact.UnsignedMax <= Bounds.UnsignedMax &&
              Bounds.SignedMin <= Exact.SignedMin && Exact.SignedMax <= Bounds.SignedMax)
      << testing::PrintToString(T);
}

TEST(Rewrite, BuildersCommuteWithEvaluation) {
  forEachPool(600 * effort(),
              {words({4}),
               words({1, 2, 4, 8}),
               words({8, 32, 64}),
               words({64, 32, 96, 128}),
               {Sort::integer(), Sort::real()}},
              [](RandomTerms &Terms) {
                Evaluator Points[] = {Terms.assignment(), Terms.assignment(), Terms.assignment()};
                for (unsigned Step = 0; Step < 60; ++Step) {
                  auto [Before, After] = Terms.next();
                  for (Evaluator &ValueOf : Points) {
                    Instance Ground = Before;
                    for (Term &Operand : Ground.Operands)
                      Operand = ValueOf(Operand);
                    Term Value = ValueOf(After);
                    ASSERT_TRUE(ValueOf(mkEqual(Value, Ground.build())).isTrue())
                        << describe(Before, After);
                    expectWithinBounds(After, Value);
                  }
                }
              });
}

TEST(Rewrite, ConstantsFoldAsInZ3) {
  forEachPool(40, {words({1, 5}), words({64, 8, 96}), {Sort::integer(), Sort::real()}},
              [](RandomTerms &Terms) {
                Evaluator ValueOf = Terms.assignment();
                for (unsigned Step = 0; Step < 60; ++Step) {
                  Instance Ground = Terms.next().first;
                  for (Term &Operand : Ground.Operands)
                    Operand = ValueOf(Operand);
                  Term Value = Ground.build();
                  if (Value.sort().isArray())
                    continue;
                  ASSERT_TRUE(Value.isConstant()) << describe(Ground, Value);
                  ASSERT_EQ(canDiffer(Ground, Value), Z3_L_FALSE) << describe(Ground, Value);
                }
              });
}

} // namespace
