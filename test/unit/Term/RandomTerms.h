// Random terms for tests, and terms from text.
#pragma once
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include "vouch/Term/Rules.h"
#include "vouch/Term/SmtLibReader.h"
#include <gtest/gtest.h>
#include <random>

namespace vouch {

inline void PrintTo(Term T, std::ostream *Out) { *Out << llvm::formatv("{0}", T).str(); }

/// Reads terms over variables that are declared as in `((x Int) (y Int))`.
class Notation {
public:
  explicit Notation(llvm::StringRef Declarations) {
    llvm::cantFail(Reader.bindVariables(parse(Declarations)));
  }
  Term operator()(llvm::StringRef Text) { return llvm::cantFail(Reader.readTerm(parse(Text))); }

private:
  const SExpression &parse(llvm::StringRef Text) { return llvm::cantFail(Reader.parse(Text))[0]; }
  SmtLibReader Reader{"test"};
};

/// An application that owns its operands.
struct Instance {
  Op Operator;
  Sort Type;
  std::vector<Term> Operands;
  unsigned Parameter = 0;

  operator Application() const { return {Operator, Type, Operands, Parameter}; }
  Term build() const { return mkApply(Operator, Type, Operands, Parameter); }
};

/// Grows a pool of terms. Operands are mostly recent terms and their parts, since rules fire only
/// where parts repeat.
class RandomTerms {
public:
  /// \p Scalars are the sorts to use besides Bool. Arrays go from the first of them to the last.
  RandomTerms(uint64_t Seed, std::vector<Sort> Scalars, bool HasArrays = true)
      : Random(Seed), Scalars(std::move(Scalars)), HasArrays(HasArrays),
        ArraySort(Sort::array(this->Scalars.front(), this->Scalars.back())) {}

  /// Keeps products and quotients of numbers linear.
  bool IsLinear = false;

  unsigned below(size_t Bound) { return Random() % Bound; }

  Term constant(Sort Type) {
    if (Type.isBool())
      return mkBool(below(2) != 0);
    if (Type.isArithmetic())
      return mkNumber(Type, mpq_class(static_cast<int>(below(9)) - 4) /
                                (Type == Sort::real() ? 1 + below(2) : 1));
    if (Type.isArray()) {
      Term Array = mkConstantArray(Type.index(), constant(Type.element()));
      for (unsigned Count = below(4); Count != 0; --Count) {
        Term Index = constant(Type.index());
        Array = mkStore(Array, Index, constant(Type.element()));
      }
      return Array;
    }
    unsigned Width = Type.width();
    llvm::APInt Value = llvm::APInt(128, {Random(), Random()}).zextOrTrunc(Width);
    if (unsigned Shape = below(4); Shape == 0)
      Value &= 3;
    else if (Shape < 3)
      Value = llvm::APInt::getOneBitSet(Width, below(Width)) - (Shape - 1);
    return mkBits(below(4) == 0 ? ~Value : Value);
  }

  Term variable(Sort Type) {
    std::vector<Term> &Known = Variables[Type.code()];
    while (Known.size() < VariablesPerSort)
      Known.push_back(mkVariable(Type, "x"));
    return Known[below(VariablesPerSort)];
  }

  Term operand(Sort Type) {
    std::vector<Term> &Recent = Pool[Type.code()];
    unsigned Choice = below(10);
    if (Choice < 2 && (!Type.isBool() || below(4) == 0))
      return constant(Type);
    if (Choice < 4 || Recent.empty())
      return variable(Type);
    Term Picked = Recent[Recent.size() - 1 - below(std::min(Recent.size(), size_t{4}))];
    Term Part = Picked.operands().empty() ? Picked : Picked[below(Picked.operands().size())];
    return Choice < 6 && Part.sort() == Type && !Part.node()->IsOpen ? Part : Picked;
  }

  /// Applies a random operator to terms of the pool, which the result joins.
  std::pair<Instance, Term> next() {
    Instance Chosen = choose();
    Term Result = Chosen.build();
    if (!Result.isConstant())
      Pool[Result.sort().code()].push_back(Result);
    return {Chosen, Result};
  }

  /// A formula made with about \p Size operators.
  Term formula(unsigned Size) {
    Term Result = mkTrue();
    for (unsigned Step = 0; Step < Size; ++Step)
      if (Term Made = next().second; Made.sort().isBool() && !Made.isConstant() && below(2) == 0)
        Result = below(3) == 0 && !Result.isTrue() ? mkOr(Result, Made) : mkAnd(Result, Made);
    return Result;
  }

  Evaluator assignment() {
    return Evaluator([this](Term Variable) { return constant(Variable.sort()); });
  }

private:
  static constexpr unsigned VariablesPerSort = 3;

  template <typename Choice> Choice oneOf(std::initializer_list<Choice> Choices) {
    return Choices.begin()[below(Choices.size())];
  }

  Instance over(Op Operator, Sort Type, std::initializer_list<Sort> Sorts, unsigned Parameter = 0) {
    Instance Result = {Operator, Type, {}, Parameter};
    for (Sort OperandSort : Sorts)
      Result.Operands.push_back(operand(OperandSort));
    return Result;
  }

  Instance chooseForArrays() {
    Sort Index = ArraySort.index(), Element = ArraySort.element();
    unsigned Choice = below(12);
    if (Choice < 5)
      return over(Op::Select, Element, {ArraySort, Index});
    if (Choice == 5 && Index.isBits())
      return over(Op::Splice, ArraySort, {ArraySort, Index, Index, ArraySort, Index});
    if (Choice == 6 && Index.isBits())
      return over(Op::ConstantArray, ArraySort, {Element});
    if (Choice == 7)
      return over(Op::Ite, ArraySort, {Sort::boolean(), ArraySort, ArraySort});
    return over(Op::Store, ArraySort, {ArraySort, Index, Element});
  }

  Instance chooseForNumbers(Sort Type, Sort Other) {
    if (Type != Other && below(4) == 0)
      return over(Type == Sort::real() ? Op::ToReal : Op::ToInt, Type, {Other});
    Op Operator = oneOf({Op::Add, Op::Add, Op::Add, Op::Mul, Op::Neg, Op::LessEqual, Op::LessEqual,
                         Op::LessEqual, below(2) == 0 || Type == Sort::real() ? Op::Div : Op::Mod});
    if (Operator == Op::Neg)
      return over(Operator, Type, {Type});
    Instance Result =
        over(Operator, Operator == Op::LessEqual ? Sort::boolean() : Type, {Type, Type});
    if (IsLinear && Operator != Op::Add && Operator != Op::LessEqual)
      Result.Operands[1] = constant(Type);
    return Result;
  }

  Instance chooseForWords(Sort Type, Sort Other) {
    unsigned Choice = below(12), Width = Type.width();
    if (Choice < 3 && Other.width() > Width)
      return over(Op::Extract, Type, {Other}, below(2) * below(Other.width() - Width + 1));
    if (Choice < 4 && Other.width() < Width)
      return Choice < 2 ? over(Op::Concat, Type, {Other, Sort::bits(Width - Other.width())})
                        : over(oneOf({Op::ZeroExtend, Op::SignExtend}), Type, {Other});
    if (Choice == 4)
      return over(oneOf({Op::Neg, Op::BitNot}), Type, {Type});
    if (Choice < 7)
      return over(oneOf({Op::Ult, Op::Ult, Op::Slt, Op::Slt, Op::SAddOverflows, Op::SSubOverflows,
                         Op::SMulOverflows, Op::UMulOverflows}),
                  Sort::boolean(), {Type, Type});
    return over(Choice < 9 ? oneOf({Op::Add, Op::Add, Op::Mul})
                           : oneOf({Op::BitAnd, Op::BitAnd, Op::BitOr, Op::BitXor, Op::UDiv,
                                    Op::URem, Op::SDiv, Op::SRem, Op::Shl, Op::LShr, Op::AShr}),
                Type, {Type, Type});
  }

  Instance choose() {
    Sort Bool = Sort::boolean();
    Sort Type = Scalars[below(Scalars.size())], Other = Scalars[below(Scalars.size())];
    unsigned Choice = below(24);
    if (Choice == 0)
      return over(Op::Not, Bool, {Bool});
    if (Choice == 1)
      return over(Op::And, Bool, {Bool, Bool});
    if (Choice < 6 && below(6) == 0)
      Type = Bool;
    if (Choice < 4)
      return over(Op::Ite, Type, {Bool, Type, Type});
    if (Choice < 6)
      return over(Op::Equal, Bool, {Type, Type});
    if (Choice < 9 && HasArrays)
      return chooseForArrays();
    return Type.isBits() ? chooseForWords(Type, Other) : chooseForNumbers(Type, Other);
  }

  std::mt19937_64 Random;
  std::vector<Sort> Scalars;
  bool HasArrays;
  Sort ArraySort;
  std::map<uint32_t, std::vector<Term>> Pool, Variables;
};

} // namespace vouch
