// Traversal, evaluation, transport and text.
#include "RandomTerms.h"
#include "vouch/Term/Serialize.h"
#include "vouch/Term/SmtLib.h"
#include "vouch/Term/Walk.h"

using namespace llvm;
using namespace vouch;

namespace {

const Sort Word = Sort::bits(32);
Term word(uint64_t Value) { return mkBits(32, Value); }
Term evaluateGround(Term T) {
  return Evaluator([](Term) { return Term(); })(T);
}

TEST(Term, DeepTermsNeedNoStack) {
  constexpr unsigned Depth = 200000;
  Term X = mkVariable(Word, "x"), Chain = X;
  uint32_t Expected = 5;
  for (unsigned Level = 0; Level < Depth; ++Level) {
    Chain = mkBitXor(mkAdd(Chain, X), word(Level));
    Expected = (Expected + 5) ^ Level;
  }
  EXPECT_EQ(Evaluator([](Term) { return word(5); })(Chain), word(Expected));
  EXPECT_EQ(Substitution({{X, word(5)}})(Chain), word(Expected));
  EXPECT_EQ(freeVariables(Chain), std::vector{X});
  EXPECT_GT(formatv("{0}", Chain).str().size(), Depth);
}

TEST(Term, LongSumsOfNumbersHaveOneForm) {
  std::vector<Term> Variables;
  Term One = mkNumber(Sort::integer(), 1), Sum = One;
  for (unsigned Count = 0; Count < 50000; ++Count)
    Sum = mkAdd(Sum, Variables.emplace_back(mkVariable(Sort::integer())));
  EXPECT_EQ(mkAdd(mkSub(Sum, Variables[7]), Variables[7]), Sum);
  EXPECT_EQ(mkSub(mkAdd(Sum, One), Sum), One);
}

TEST(Term, EvaluationSkipsWhatCannotMatter) {
  Notation Read("((p Bool) (x Int) (y Int))");
  std::vector<Term> Asked;
  Evaluator ValueOf([&](Term Variable) {
    Asked.push_back(Variable);
    return Term();
  });
  EXPECT_EQ(ValueOf(Read("(ite p x (+ y 1))")), Read("1"));
  EXPECT_EQ(ValueOf(Read("(and p (< x 0))")), mkFalse());
  EXPECT_EQ(Asked, (std::vector{Read("p"), Read("y")}));
}

TEST(Term, LongStoreChainsAreReadInEveryVersion) {
  constexpr unsigned Cells = 5000, Writes = 40000;
  std::mt19937 Random;
  std::vector<Term> Versions = {mkConstantArray(Word, word(0))};
  std::vector<std::set<unsigned>> WriteTimes(Cells, {0});
  for (unsigned Time = 1; Time < Writes; ++Time) {
    unsigned Cell = Random() % Cells;
    WriteTimes[Cell].insert(Time);
    Versions.push_back(mkStore(Versions.back(), word(Cell), word(Time)));
    unsigned Then = Random() % Versions.size();
    Cell = Random() % Cells;
    ASSERT_EQ(mkSelect(Versions[Then], word(Cell)), word(*--WriteTimes[Cell].upper_bound(Then)));
  }
}

TEST(Term, LambdasNestDeeply) {
  Term Array = mkConstantArray(Word, word(0));
  for (unsigned Level = 0; Level < 300; ++Level) {
    Term Index = mkVariable(Word);
    Array = mkLambda(Index, mkAdd(mkSelect(mkStore(Array, word(1), word(1)), Index), Index));
  }
  EXPECT_TRUE(freeVariables(Array).empty());
  EXPECT_EQ(evaluateGround(mkSelect(Array, word(2))), word(600));
}

TEST(Term, ArraysAreEqualByTheirElements) {
  Term Zeros = mkConstantArray(Word, word(0)), Ones = mkConstantArray(Word, word(1));
  Term Filled = mkSplice(Zeros, word(100), word(1000), Ones, word(0));
  Term Shifted = mkSplice(Zeros, word(0), word(5000), Filled, word(50));
  auto IsFilled = [&](unsigned Count) {
    return evaluateGround(mkEqual(Shifted, mkSplice(Zeros, word(50), word(Count), Ones, word(7))));
  };
  EXPECT_EQ(IsFilled(1000), mkTrue());
  EXPECT_EQ(IsFilled(999), mkFalse());
  Term Small = mkConstantArray(Sort::bits(1), word(0));
  Small = mkStore(mkStore(Small, mkBits(1, 0), word(1)), mkBits(1, 1), word(1));
  EXPECT_EQ(evaluateGround(mkEqual(Small, mkConstantArray(Sort::bits(1), word(1)))), mkTrue());
}

TEST(Term, TravelsAsBytes) {
  RandomTerms Words(1, {Sort::bits(8), Sort::bits(96)}),
      Numbers(1, {Sort::integer(), Sort::real()});
  std::vector<Term> Sent = {Words.formula(100), Numbers.formula(100), Term(), mkTrue()};
  uint32_t Watermark = termCount();
  Term Index = mkVariable(Sort::bits(96));
  Sent.push_back(mkAnd(Sent[0], Sent[1]));
  Sent.push_back(mkLambda(Index, mkAdd(Index, mkBits(APInt::getOneBitSet(96, 80) + 12345))));
  Sent.push_back(mkNumber(Sort::real(), mpq_class(-12345, 7)));
  std::string Bytes = writeTerms(Sent, Watermark);
  EXPECT_EQ(cantFail(readTerms(Bytes)), Sent);
  for (size_t Length = 0; Length < Bytes.size(); ++Length)
    EXPECT_TRUE(errorToBool(readTerms(Bytes.substr(0, Length)).takeError()));

  std::vector<Term> Copies = cantFail(readTerms(writeTerms({Index, mkNeg(Index)}, Watermark)));
  EXPECT_NE(Copies[0], Index);
  EXPECT_EQ(Copies[1], mkNeg(Copies[0]));
}

TEST(Term, PrintedTermsReadBackWithTheSameValue) {
  for (unsigned Seed = 0; Seed < 60; ++Seed) {
    RandomTerms Terms(Seed,
                      Seed % 2 == 0 ? std::vector{Sort::bits(3), Sort::bits(8)}
                                    : std::vector{Sort::integer(), Sort::real()},
                      Seed % 2 != 0);
    Terms.IsLinear = true;
    Term Formula = Terms.formula(60);
    SmtLibPrinter Printer;
    std::string Text;
    raw_string_ostream Out(Text);
    Printer.print(Out, Formula);
    SmtLibReader Reader("test");
    for (Term Variable : freeVariables(Formula))
      Reader.bind(Printer.symbol(Variable), Variable);
    Term Copy = cantFail(Reader.readTerm(cantFail(Reader.parse(Text))[0]));
    for (unsigned Point = 0; Point < 10; ++Point)
      ASSERT_TRUE(Terms.assignment()(mkEqual(Copy, Formula)).isTrue()) << Text;
  }
}

TEST(Term, NamesStayText) {
  SmtLibPrinter Printer;
  EXPECT_EQ(Printer.symbol(mkVariable(Word, "a|) (exit\n")), "|a_) (exit_|");
  EXPECT_EQ(Printer.symbol(mkVariable(Word, "and")), "vand");
  EXPECT_NE(Printer.symbol(mkVariable(Word, "x")), Printer.symbol(mkVariable(Word, "x")));
}

} // namespace
