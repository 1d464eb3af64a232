#include "../../../lib/Solver/Backends.h"
#include "Term/RandomTerms.h"
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <sys/wait.h>

using namespace llvm;
using namespace vouch;

namespace {

/// Checks models by evaluation, and `unsat` against \p Judge.
void expectSoundAnswers(std::unique_ptr<Solver> (*Make)(), SolverKind Judge, unsigned Rounds) {
  unsigned Refuted = 0;
  for (unsigned Seed = 0; Seed < Rounds; ++Seed) {
    RandomTerms Terms(Seed, {Sort::bits(3), Sort::bits(6)});
    Term Formula = Terms.formula(40), Assumption = Terms.formula(30);
    std::unique_ptr<Solver> Tested = Make();
    Tested->add(Formula);
    Satisfiability Answer = Tested->check(Assumption, Budget());
    ASSERT_NE(Answer, Satisfiability::Unknown) << Tested->reasonUnknown();
    if (Answer == Satisfiability::Sat) {
      EXPECT_EQ(Tested->value(mkAnd(Formula, Assumption)), mkTrue());
      continue;
    }
    ++Refuted;
    std::unique_ptr<Solver> Other = makeSolver(Judge);
    Other->add(mkAnd(Formula, mkAnd(Tested->unsatCore())));
    EXPECT_EQ(Other->check({}, Budget()), Satisfiability::Unsat);
  }
  EXPECT_TRUE(Refuted > 0 && Refuted < Rounds);
}

TEST(Z3, AgreesWithCadical) { expectSoundAnswers(makeZ3Solver, SolverKind::Cadical, 60); }

TEST(Z3, GivesCoresAndNumbers) {
  Notation Read("((x Int) (r Real) (p Bool))");
  auto Tested = makeZ3Solver();
  Tested->add(Read("(and (= (* 3.0 r) 1.0) (< x (- 4)))"));
  ASSERT_EQ(Tested->check({Read("p"), Read("(> x 0)")}, Budget()), Satisfiability::Unsat);
  EXPECT_EQ(Tested->unsatCore(), std::vector{Read("(> x 0)")});
  ASSERT_EQ(Tested->check(Read("(> x (- 6))"), Budget()), Satisfiability::Sat);
  EXPECT_EQ(Tested->value(Read("(+ r x)")), Read("(- (/ 14 3))"));
}

TEST(Z3, StopsAtItsBudget) {
  Notation Read("((x (_ BitVec 64)) (y (_ BitVec 64)))");
  auto Tested = makeZ3Solver();
  Tested->add(Read("(distinct (bvmul x y) (bvadd (bvmul (bvand x y) (bvor x y))"
                   " (bvmul (bvand x (bvnot y)) (bvand (bvnot x) y))))"));
  EXPECT_EQ(Tested->check({}, Budget().slice(0.05)), Satisfiability::Unknown);
  EXPECT_EQ(Tested->reasonUnknown(), "timeout");
}

TEST(Boolector, AgreesWithZ3) {
  if (!sys::findProgramByName("boolector"))
    GTEST_SKIP() << "boolector is not installed";
  expectSoundAnswers([] { return makeProcessSolver(); }, SolverKind::Z3, 40);
}

/// Runs a shell script in the place of a solver, with temporary files in a folder of their own.
class MockSolver : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(sys::fs::createUniqueDirectory("mock solver", Folder));
    if (const char *Setting = getenv("TMPDIR"))
      OldTemporary = Setting;
    setenv("TMPDIR", Folder.c_str(), 1);
  }

  void TearDown() override {
    sys::fs::remove(Folder + "/solver");
    EXPECT_FALSE(sys::fs::remove(Folder)) << "a file was left behind";
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a process was left behind";
    setenv("TMPDIR", OldTemporary.c_str(), 1);
  }

  Satisfiability run(StringRef Version, StringRef Commands, Budget Limit = {}) {
    std::string Path = (Folder + "/solver").str();
    cantFail(writeToOutput(Path, [&](raw_ostream &Out) {
      Out << "#!/bin/sh\n[ \"$1\" = --version ] && exec echo " << Version << '\n'
          << Commands << '\n';
      return Error::success();
    }));
    EXPECT_FALSE(sys::fs::setPermissions(Path, sys::fs::owner_all));
    Tested = makeProcessSolver(Path);
    Tested->add(Read("(and p (= (select a x) #x7))"));
    return Tested->check({}, Limit);
  }

  void expectModel() { EXPECT_EQ(Tested->value(Read("(bvadd x (select a x))")), Read("#x9")); }

  Notation Read{"((p Bool) (a (Array (_ BitVec 4) (_ BitVec 4))) (x (_ BitVec 4)))"};
  SmallString<128> Folder;
  std::string OldTemporary = "/tmp";
  std::unique_ptr<Solver> Tested;
};

TEST_F(MockSolver, Boolector3) {
  ASSERT_EQ(run("3.2.3", R"sh(grep -q get-model "$1" && echo 'sat
(model (define-fun v1 () (_ BitVec 1) #b1) (define-fun v3 () (_ BitVec 4) #b0010)
  (define-fun v2 ((v2_x0 (_ BitVec 4))) (_ BitVec 4) (ite (= v2_x0 #b0010) #b0111 #b0000)))'
exit 10)sh"),
            Satisfiability::Sat)
      << Tested->reasonUnknown();
  expectModel();
}

TEST_F(MockSolver, Bitwuzla) {
  ASSERT_EQ(run("0.8.2", R"sh(grep -q produce-models "$1" && echo 'sat
((define-fun v1 () Bool true) (define-fun v3 () (_ BitVec 4) #b0010)
 (define-fun v2 () (Array (_ BitVec 4) (_ BitVec 4))
  (store ((as const (Array (_ BitVec 4) (_ BitVec 4))) #b0000) #b0010 #b0111)))')sh"),
            Satisfiability::Sat)
      << Tested->reasonUnknown();
  expectModel();
  EXPECT_EQ(run("0.8.2", "echo unsat; echo '(error \"no model\")'; exit 1"), Satisfiability::Unsat);
}

TEST_F(MockSolver, MisbehaviourIsUnknown) {
  for (auto [Commands, Reason] : std::initializer_list<std::pair<const char *, const char *>>{
           {"echo nonsense", "solver gave no answer"},
           {"echo unsat; kill -SEGV $$", "solver gave no answer"},
           {"echo sat; echo '((('", "solver printed a model that cannot be read"},
           {"echo sat; echo '()'", "solver printed a model that does not satisfy the query"}}) {
    EXPECT_EQ(run("3.2.3", Commands), Satisfiability::Unknown);
    EXPECT_EQ(Tested->reasonUnknown(), Reason);
  }
  EXPECT_EQ(run("1.5.118", "exec sleep 1000", Budget().slice(0.1)), Satisfiability::Unknown);
  EXPECT_EQ(Tested->reasonUnknown(), "timeout");
  Tested = makeProcessSolver((Folder + "/absent").str());
  EXPECT_EQ(Tested->check({}, Budget()), Satisfiability::Unknown);
  EXPECT_EQ(Tested->reasonUnknown(), "absent is not installed");
}

} // namespace
