#include "../Backends.h"
#include "../ReadExpansion.h"
#include "Translator.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {
namespace {

/// Setting Z3's time limit costs more than a small query, so the one it has is kept while it ends
/// no later than this many milliseconds past the budget.
constexpr unsigned ToleratedOverrun = 100;

class Z3Solver final : public Solver {
public:
  ~Z3Solver() override {
    forgetModel();
    if (Engine)
      Z3_solver_dec_ref(Context, Engine);
  }

  void add(Term Formula) override { Waiting.push_back(Formula); }

  Satisfiability check(ArrayRef<Term> Assumptions, const Budget &Limit) override {
    static uint64_t &Queries = counter("z3.queries");
    ++Queries;
    start();
    forgetModel();
    for (Term Formula : std::exchange(Waiting, {}))
      Z3_solver_assert(Context, Engine, translate(Formula));
    Assumed.assign(Assumptions.begin(), Assumptions.end());
    SmallVector<Z3_ast, 16> Literals;
    for (Term Assumption : Assumptions)
      Literals.push_back(literalFor(Assumption));

    // Z3's clock runs on while a worker is paused, so its timeout is not the last word.
    for (Reason = "timeout"; !Limit.isSpent() && (Reason == "timeout" || Reason == "canceled");) {
      limitTime(Limit);
      Z3_lbool Answer =
          Z3_solver_check_assumptions(Context, Engine, Literals.size(), Literals.data());
      if (Answer == Z3_L_FALSE)
        return Satisfiability::Unsat;
      if (Answer == Z3_L_TRUE)
        return takeModel() ? Satisfiability::Sat : Satisfiability::Unknown;
      Reason = Z3_solver_get_reason_unknown(Context, Engine);
    }
    Reason = Limit.isSpent() ? "timeout" : "Z3 gave up: " + Reason;
    return Satisfiability::Unknown;
  }

  Term value(Term T) override { return (*Values)(T); }

  std::vector<Term> unsatCore() override {
    Z3_ast_vector Core = Z3_solver_get_unsat_core(Context, Engine);
    Z3_ast_vector_inc_ref(Context, Core);
    DenseSet<Z3_ast> Members;
    for (unsigned Position = 0; Position < Z3_ast_vector_size(Context, Core); ++Position)
      Members.insert(Z3_ast_vector_get(Context, Core, Position));
    Z3_ast_vector_dec_ref(Context, Core);
    std::vector<Term> Needed = Assumed;
    std::erase_if(Needed, [&](Term T) { return !Members.contains(Proxies[T]); });
    return Needed;
  }

  std::string reasonUnknown() const override { return Reason; }

private:
  void start() {
    if (Engine)
      return;
    Context = Z3Translator::instance().context();
    Engine = Z3_mk_simple_solver(Context);
    Z3_solver_inc_ref(Context, Engine);
    // Z3 would otherwise take the driver's SIGINT for itself.
    configure([&](Z3_params Options) {
      Z3_params_set_bool(Context, Options, Z3_mk_string_symbol(Context, "ctrl_c"), false);
    });
  }

  void configure(function_ref<void(Z3_params)> Set) {
    Z3_params Options = Z3_mk_params(Context);
    Z3_params_inc_ref(Context, Options);
    Set(Options);
    Z3_solver_set_params(Context, Engine, Options);
    Z3_params_dec_ref(Context, Options);
  }

  void limitTime(const Budget &Limit) {
    auto Wanted = static_cast<unsigned>(std::min(Limit.secondsLeft() * 1000 + 1, double{UINT_MAX}));
    if (Timeout >= Wanted && Timeout - Wanted <= ToleratedOverrun)
      return;
    Timeout = Wanted;
    configure([&](Z3_params Options) {
      Z3_params_set_uint(Context, Options, Z3_mk_string_symbol(Context, "timeout"), Timeout);
    });
  }

  Z3_ast translate(Term Formula) {
    Formula = Expand(Formula);
    walk(
        Formula, [&](Term T) { return Seen.contains(T); },
        [&](Term T) {
          Seen.insert(T);
          if (T.isVariable() && (T.sort().isArray() || T.sort() == Sort::real()))
            Delicate.push_back(T);
          MayLackValues |= T.op() == Op::Lambda || T.op() == Op::Splice ||
                           (T.sort() == Sort::real() && (T.op() == Op::Mul || T.op() == Op::Div) &&
                            !T[1].isConstant());
        });
    return Z3Translator::instance().translate(Formula);
  }

  Z3_ast literalFor(Term Assumption) {
    Z3_ast &Proxy = Proxies[Assumption];
    if (Proxy)
      return Proxy;
    if ((Assumption.op() == Op::Not ? Assumption[0] : Assumption).isVariable())
      return Proxy = translate(Assumption);
    Proxy = Z3_mk_fresh_const(Context, "a", Z3_mk_bool_sort(Context));
    Z3_solver_assert(Context, Engine, Z3_mk_implies(Context, Proxy, translate(Assumption)));
    return Proxy;
  }

  bool takeModel() {
    Model = Z3_solver_get_model(Context, Engine);
    Reason = "Z3's model has a value that cannot be read";
    if (!Model)
      return false;
    Z3_model_inc_ref(Context, Model);
    auto ValueOf = [this](Term Variable) {
      return Z3Translator::instance().valueIn(Model, Variable);
    };
    Values.emplace(ValueOf);
    return !MayLackValues ||
           all_of(Delicate, [&](Term T) { return static_cast<bool>(ValueOf(T)); });
  }

  void forgetModel() {
    Values.reset();
    if (Model)
      Z3_model_dec_ref(Context, std::exchange(Model, nullptr));
  }

  Z3_context Context = nullptr;
  Z3_solver Engine = nullptr;
  Z3_model Model = nullptr;
  unsigned Timeout = UINT_MAX;
  // Z3 treats a lambda as a quantifier, and then often gives up.
  ReadExpansion Expand{{Op::Splice, Op::Lambda}};
  std::vector<Term> Waiting, Assumed;
  DenseMap<Term, Z3_ast> Proxies;
  DenseSet<Term> Seen;
  /// With lambdas or products of reals, these variables may get values that no term can express.
  std::vector<Term> Delicate;
  bool MayLackValues = false;
  std::optional<Evaluator> Values;
  std::string Reason;
};

} // namespace

std::unique_ptr<Solver> makeZ3Solver() { return std::make_unique<Z3Solver>(); }

} // namespace vouch
