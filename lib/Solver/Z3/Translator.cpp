#include "Translator.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Lower.h"
#include "vouch/Term/Walk.h"
#include <numeric>

using namespace llvm;

namespace vouch {
namespace {

using BinaryMaker = Z3_ast (*)(Z3_context, Z3_ast, Z3_ast);

BinaryMaker binaryMaker(Op Operator) {
  static constexpr std::pair<Op, BinaryMaker> Makers[] = {
      {Op::Equal, Z3_mk_eq},      {Op::Add, Z3_mk_bvadd},    {Op::Mul, Z3_mk_bvmul},
      {Op::BitAnd, Z3_mk_bvand},  {Op::BitOr, Z3_mk_bvor},   {Op::BitXor, Z3_mk_bvxor},
      {Op::UDiv, Z3_mk_bvudiv},   {Op::URem, Z3_mk_bvurem},  {Op::SDiv, Z3_mk_bvsdiv},
      {Op::SRem, Z3_mk_bvsrem},   {Op::Shl, Z3_mk_bvshl},    {Op::LShr, Z3_mk_bvlshr},
      {Op::AShr, Z3_mk_bvashr},   {Op::Ult, Z3_mk_bvult},    {Op::Slt, Z3_mk_bvslt},
      {Op::Concat, Z3_mk_concat}, {Op::LessEqual, Z3_mk_le}, {Op::Div, Z3_mk_div},
      {Op::Mod, Z3_mk_mod},       {Op::Select, Z3_mk_select}};
  const auto *Found = find_if(Makers, [&](const auto &Entry) { return Entry.first == Operator; });
  assert(Found != std::end(Makers));
  return Found->second;
}

/// The operators that occur in Z3's values of arrays. Null for any other.
Term applyKind(Z3_decl_kind Kind, ArrayRef<Term> Operands) {
  auto Fold = [&](Term (*Combine)(Term, Term)) {
    return std::accumulate(Operands.begin() + 1, Operands.end(), Operands[0], Combine);
  };
  switch (Kind) {
  case Z3_OP_TRUE:
  case Z3_OP_FALSE:
    return mkBool(Kind == Z3_OP_TRUE);
  case Z3_OP_NOT:
    return mkNot(Operands[0]);
  case Z3_OP_AND:
    return mkAnd(Operands);
  case Z3_OP_OR:
    return mkOr(Operands);
  case Z3_OP_ITE:
    return mkIte(Operands[0], Operands[1], Operands[2]);
  case Z3_OP_STORE:
    return mkStore(Operands[0], Operands[1], Operands[2]);
  case Z3_OP_SELECT:
    return Fold(mkSelect);
  case Z3_OP_EQ:
    return Fold(mkEqual);
  case Z3_OP_ADD:
  case Z3_OP_BADD:
    return Fold(mkAdd);
  case Z3_OP_MUL:
  case Z3_OP_BMUL:
    return Fold(mkMul);
  case Z3_OP_ULEQ:
    return Fold(mkUle);
  case Z3_OP_LE:
    return Fold(mkLessEqual);
  case Z3_OP_CONCAT:
    return Fold(mkConcat);
  default:
    return {};
  }
}

} // namespace

Z3Translator &Z3Translator::instance() {
  static auto *Translator = new Z3Translator;
  return *Translator;
}

// A context without reference counts keeps every expression, as our own table does.
Z3Translator::Z3Translator() {
  Z3_toggle_warning_messages(false);
  Z3_config Configuration = Z3_mk_config();
  Context = Z3_mk_context(Configuration);
  Z3_del_config(Configuration);
  Z3_set_error_handler(Context, nullptr);
}

Z3_sort Z3Translator::translate(Sort Type) {
  if (Type.isBits())
    return Z3_mk_bv_sort(Context, Type.width());
  if (Type.isArray())
    return Z3_mk_array_sort(Context, translate(Type.index()), translate(Type.element()));
  if (Type.isBool())
    return Z3_mk_bool_sort(Context);
  return Type == Sort::integer() ? Z3_mk_int_sort(Context) : Z3_mk_real_sort(Context);
}

Z3_ast Z3Translator::translateLeaf(Term T) {
  if (T.isVariable())
    return Z3_mk_fresh_const(Context, "v", translate(T.sort()));
  if (T.sort().isBool())
    return T.isTrue() ? Z3_mk_true(Context) : Z3_mk_false(Context);
  std::string Digits = T.sort().isBits() ? toString(T.bits(), 10, false) : T.rational().get_str();
  return Z3_mk_numeral(Context, Digits.c_str(), translate(T.sort()));
}

Z3_ast Z3Translator::translate(Term Root) {
  walk(
      Root, [&](Term T) { return Translations.contains(T); },
      [&](Term T) {
        Z3_ast Result = T.operands().empty() ? translateLeaf(T) : translate(Application::of(T));
        if (!Result)
          report_fatal_error(Z3_get_error_msg(Context, Z3_get_error_code(Context)));
        Translations[T] = Result;
      });
  return Translations[Root];
}

Z3_ast Z3Translator::translateOverflowTest(const Application &A, Z3_ast X, Z3_ast Y) {
  if (A.Operator == Op::UMulOverflows)
    return Z3_mk_not(Context, Z3_mk_bvmul_no_overflow(Context, X, Y, false));
  unsigned Extra = A.Operator == Op::SMulOverflows ? A[0].width() : 1;
  BinaryMaker Make = A.Operator == Op::SMulOverflows   ? Z3_mk_bvmul
                     : A.Operator == Op::SAddOverflows ? Z3_mk_bvadd
                                                       : Z3_mk_bvsub;
  auto Widen = [&](Z3_ast Word) { return Z3_mk_sign_ext(Context, Extra, Word); };
  Z3_ast Exact = Make(Context, Widen(X), Widen(Y));
  Z3_ast Wrapped = Z3_mk_extract(Context, A[0].width() - 1, 0, Exact);
  return Z3_mk_not(Context, Z3_mk_eq(Context, Exact, Widen(Wrapped)));
}

Z3_ast Z3Translator::lambda(Z3_ast Index, Z3_ast Body) {
  Z3_app Bound = Z3_to_app(Context, Index);
  return Z3_mk_lambda_const(Context, 1, &Bound, Body);
}

Z3_ast Z3Translator::translateSplice(const Application &A, ArrayRef<Z3_ast> Operands) {
  Z3_ast Index = Z3_mk_fresh_const(Context, "i", translate(A.Type.index()));
  Z3_ast Offset = Z3_mk_bvsub(Context, Index, Operands[1]);
  Z3_ast Copied = Z3_mk_select(Context, Operands[3], Z3_mk_bvadd(Context, Operands[4], Offset));
  return lambda(Index, Z3_mk_ite(Context, Z3_mk_bvult(Context, Offset, Operands[2]), Copied,
                                 Z3_mk_select(Context, Operands[0], Index)));
}

Z3_ast Z3Translator::translate(const Application &A) {
  if (isFloatOperator(A.Operator))
    return translate(lowerFloat(A));
  SmallVector<Z3_ast, 5> Operands;
  for (Term Operand : A.Operands)
    Operands.push_back(translate(Operand));
  Z3_ast X = Operands[0];
  if (isOverflowTest(A.Operator))
    return translateOverflowTest(A, X, Operands[1]);
  if (A.Type.isArithmetic() && (A.Operator == Op::Add || A.Operator == Op::Mul))
    return (A.Operator == Op::Add ? Z3_mk_add : Z3_mk_mul)(Context, 2, Operands.data());
  if ((A.Operator == Op::Div || A.Operator == Op::Mod) &&
      (!A[1].isConstant() || A[1].rational() == 0)) {
    Z3_ast Zero = translate(mkZero(A.Type));
    return Z3_mk_ite(Context, Z3_mk_eq(Context, Operands[1], Zero),
                     A.Operator == Op::Div ? Zero : X,
                     binaryMaker(A.Operator)(Context, X, Operands[1]));
  }
  switch (A.Operator) {
  case Op::Not:
    return Z3_mk_not(Context, X);
  case Op::And:
    return Z3_mk_and(Context, 2, Operands.data());
  case Op::Ite:
    return Z3_mk_ite(Context, X, Operands[1], Operands[2]);
  case Op::Neg:
    return (A.Type.isBits() ? Z3_mk_bvneg : Z3_mk_unary_minus)(Context, X);
  case Op::BitNot:
    return Z3_mk_bvnot(Context, X);
  case Op::Extract:
    return Z3_mk_extract(Context, A.Parameter + A.width() - 1, A.Parameter, X);
  case Op::ZeroExtend:
    return Z3_mk_zero_ext(Context, A.width() - A[0].width(), X);
  case Op::SignExtend:
    return Z3_mk_sign_ext(Context, A.width() - A[0].width(), X);
  case Op::ToReal:
    return Z3_mk_int2real(Context, X);
  case Op::ToInt:
    return Z3_mk_real2int(Context, X);
  case Op::Store:
    return Z3_mk_store(Context, X, Operands[1], Operands[2]);
  case Op::ConstantArray:
    return Z3_mk_const_array(Context, translate(A.Type.index()), X);
  case Op::Splice:
    return translateSplice(A, Operands);
  case Op::Lambda:
    return lambda(X, Operands[1]);
  default:
    return binaryMaker(A.Operator)(Context, X, Operands[1]);
  }
}

Sort Z3Translator::sortOf(Z3_sort Type) {
  switch (Z3_get_sort_kind(Context, Type)) {
  case Z3_BV_SORT:
    return Sort::bits(Z3_get_bv_sort_size(Context, Type));
  case Z3_INT_SORT:
    return Sort::integer();
  case Z3_REAL_SORT:
    return Sort::real();
  case Z3_ARRAY_SORT:
    return Sort::array(sortOf(Z3_get_array_sort_domain(Context, Type)),
                       sortOf(Z3_get_array_sort_range(Context, Type)));
  default:
    return Sort::boolean();
  }
}

Term Z3Translator::readFunction(Z3_model Model, Z3_ast Array) {
  Term Index = mkVariable(sortOf(Z3_get_sort(Context, Array)).index());
  if (Z3_get_ast_kind(Context, Array) == Z3_QUANTIFIER_AST) {
    Term Body = readValue(Model, Z3_get_quantifier_body(Context, Array), Index);
    return Body ? mkLambda(Index, Body) : Term();
  }
  Z3_func_interp Table =
      Z3_model_get_func_interp(Context, Model, Z3_get_as_array_func_decl(Context, Array));
  if (!Table)
    return {};
  Z3_func_interp_inc_ref(Context, Table);
  Z3_ast Default = Z3_func_interp_get_else(Context, Table);
  Term Body = Default ? readValue(Model, Default, Index) : Term();
  Term Result = Body ? mkLambda(Index, Body) : Term();
  for (unsigned Row = 0; Result && Row < Z3_func_interp_get_num_entries(Context, Table); ++Row) {
    Z3_func_entry Entry = Z3_func_interp_get_entry(Context, Table, Row);
    Z3_func_entry_inc_ref(Context, Entry);
    Term Key = readValue(Model, Z3_func_entry_get_arg(Context, Entry, 0), {});
    Term Element = readValue(Model, Z3_func_entry_get_value(Context, Entry), {});
    Result = Key && Element ? mkStore(Result, Key, Element) : Term();
    Z3_func_entry_dec_ref(Context, Entry);
  }
  Z3_func_interp_dec_ref(Context, Table);
  return Result;
}

Term Z3Translator::readValue(Z3_model Model, Z3_ast Root, Term Index) {
  DenseMap<Z3_ast, Term> Values;
  SmallVector<Z3_ast> Pending = {Root};
  while (!Pending.empty()) {
    Z3_ast Value = Pending.back();
    Z3_ast_kind Kind = Z3_get_ast_kind(Context, Value);
    Sort Type = sortOf(Z3_get_sort(Context, Value));
    Term Result;
    if (Kind == Z3_NUMERAL_AST) {
      const char *Digits = Z3_get_numeral_string(Context, Value);
      Result = Type.isBits() ? mkBits(APInt(Type.width(), Digits, 10))
                             : mkNumber(Type, mpq_class(Digits));
    } else if (Kind == Z3_VAR_AST) {
      Result = Z3_get_index_value(Context, Value) == 0 ? Index : Term();
    } else if (Type.isArray() && (Kind == Z3_QUANTIFIER_AST || Z3_is_as_array(Context, Value))) {
      Result = readFunction(Model, Value);
    } else if (Kind == Z3_APP_AST) {
      Z3_app Call = Z3_to_app(Context, Value);
      SmallVector<Term, 3> Operands;
      for (unsigned Position = 0; Position < Z3_get_app_num_args(Context, Call); ++Position) {
        Z3_ast Operand = Z3_get_app_arg(Context, Call, Position);
        Operands.push_back(Values.lookup(Operand));
        if (!Operands.back())
          Pending.push_back(Operand);
      }
      if (Pending.back() != Value)
        continue;
      Z3_func_decl Function = Z3_get_app_decl(Context, Call);
      Z3_decl_kind Operator = Z3_get_decl_kind(Context, Function);
      if (Operator == Z3_OP_CONST_ARRAY)
        Result = mkConstantArray(Type.index(), Operands[0]);
      else if (Operator == Z3_OP_EXTRACT)
        Result =
            mkExtract(Operands[0], Z3_get_decl_int_parameter(Context, Function, 1), Type.width());
      else
        Result = applyKind(Operator, Operands);
    }
    if (!Result)
      return {};
    Values[Pending.pop_back_val()] = Result;
  }
  return Values[Root];
}

Term Z3Translator::valueIn(Z3_model Model, Term Variable) {
  Z3_ast Known = Translations.lookup(Variable), Value = nullptr;
  if (!Known)
    return mkZero(Variable.sort());
  return Z3_model_eval(Context, Model, Known, true, &Value) ? readValue(Model, Value, {}) : Term();
}

} // namespace vouch
