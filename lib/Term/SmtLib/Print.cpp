#include "../Store.h"
#include "vouch/Term/Lower.h"
#include "vouch/Term/SmtLib.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch {
namespace {

/// A part that nests deeper gets a name, which bounds the printer's recursion and a reader's.
constexpr unsigned MaximumNesting = 24;
/// No variable's symbol starts with this.
constexpr char PartPrefix = '?';

/// In the order of `Op`.
// clang-format off
constexpr StringRef OperatorNames[] = {
    "", "", "not", "and", "ite", "=", "+", "*", "-",
    "bvnot", "bvand", "bvor", "bvxor", "bvudiv", "bvurem", "bvsdiv", "bvsrem",
    "bvshl", "bvlshr", "bvashr", "bvult", "bvslt", "concat", "extract", "zero_extend", "sign_extend",
    "bvsaddo", "bvssubo", "bvsmulo", "bvumulo",
    "<=", "div", "mod", "to_real", "to_int",
    "fp.add", "fp.mul", "fp.div", "fp.sqrt", "fp.fma", "fp.roundToIntegral", "fp.lt", "fp.eq",
    "to_fp", "to_fp_signed", "to_fp_unsigned", "fp.to_sbv", "fp.to_ubv",
    "select", "store", "const", "splice", "lambda"};
// clang-format on
static_assert(std::size(OperatorNames) == static_cast<size_t>(Op::Lambda) + 1);

void printOperator(raw_ostream &Out, Term T) {
  StringRef Name = OperatorNames[static_cast<size_t>(T.op())];
  if (T.op() == Op::Extract)
    Out << "(_ extract " << T.parameter() + T.width() - 1 << ' ' << T.parameter() << ')';
  else if (T.op() == Op::ZeroExtend || T.op() == Op::SignExtend)
    Out << "(_ " << Name << ' ' << T.width() - T[0].width() << ')';
  else if (T.op() >= Op::FConvert && T.op() <= Op::FloatToUnsigned)
    Out << "(_ " << Name << ' ' << T.width() << ')';
  else if (T.op() == Op::FRoundToIntegral)
    Out << Name << ' ' << static_cast<RoundingMode>(T.parameter());
  else if (T.op() == Op::ConstantArray)
    Out << "(as const " << T.sort() << ')';
  else if (T.op() == Op::Div && T.sort() == Sort::real())
    Out << '/';
  else if (T.op() >= Op::Add && T.op() <= Op::Neg && T.sort().isBits())
    Out << (T.op() == Op::Add ? "bvadd" : T.op() == Op::Mul ? "bvmul" : "bvneg");
  else
    Out << Name;
}

void printConstant(raw_ostream &Out, Term T) {
  if (T.sort().isBool()) {
    Out << (T.isTrue() ? "true" : "false");
    return;
  }
  if (T.sort().isBits()) {
    Out << "(_ bv" << toString(T.bits(), 10, false) << ' ' << T.width() << ')';
    return;
  }
  const mpq_class &Value = T.rational();
  std::string Text = mpz_class(abs(Value.get_num())).get_str();
  if (T.sort() == Sort::real())
    Text += ".0";
  if (Value.get_den() != 1)
    Text = "(/ " + Text + " " + Value.get_den().get_str() + ".0)";
  Out << (Value < 0 ? "(- " + Text + ")" : Text);
}

/// Decides which parts of some terms get names, and prints with those names.
class Layout {
public:
  Layout(raw_ostream &Out, SmtLibPrinter &Symbols, ArrayRef<Term> Roots, bool SpellsOutSplices)
      : Out(Out), Symbols(Symbols), SpellsOutSplices(SpellsOutSplices) {
    std::vector<Term> Order = topologicalOrder(Roots);
    DenseMap<Term, unsigned> Uses, Nesting;
    for (Term T : Order)
      for (Term Operand : T.operands())
        Uses[Operand] += T.op() == Op::Splice ? 2 : 1;
    for (Term T : Order) {
      if (T.operands().empty())
        continue;
      unsigned Depth = 0;
      for (Term Operand : T.operands())
        Depth = std::max(Depth, Nesting.lookup(Operand) + 1);
      bool IsShared = Uses.lookup(T) > 1 && !(T.op() == Op::Not && Depth == 1);
      if (IsShared || Depth > MaximumNesting)
        Names.insert({T, Names.size() + 1});
      else
        Nesting[T] = Depth;
    }
  }

  /// The named parts that lie inside lambdas, or those that do not, operands first.
  std::vector<Term> namedParts(Term Root, bool AreOpen) {
    std::vector<Term> Parts;
    DenseSet<Term> Seen;
    walk(
        Root, [&](Term T) { return Seen.contains(T) || (AreOpen && !isOpen(T)); },
        [&](Term T) {
          Seen.insert(T);
          if (Names.contains(T) && isOpen(T) == AreOpen)
            Parts.push_back(T);
        });
    return Parts;
  }

  void printWithLets(Term Root, bool IsBody) {
    std::vector<Term> Parts = namedParts(Root, IsBody);
    for (Term Part : Parts) {
      Out << "(let ((" << PartPrefix << Names[Part] << ' ';
      printApplication(Part);
      Out << ")) ";
    }
    print(Root);
    Out << std::string(Parts.size(), ')');
  }

  void printDefinitions() {
    for (auto [Part, Number] : Names) {
      if (isOpen(Part))
        continue;
      Out << "(define-fun " << PartPrefix << Number << " () " << Part.sort() << ' ';
      printApplication(Part);
      Out << ")\n";
    }
  }

  void print(Term T) {
    if (T.isConstant())
      printConstant(Out, T);
    else if (T.isVariable())
      Out << Symbols.symbol(T);
    else if (unsigned Number = Names.lookup(T))
      Out << PartPrefix << Number;
    else
      printApplication(T);
  }

private:
  /// Prints \p Pattern, in which a digit stands for that operand of \p T.
  void printPattern(StringRef Pattern, Term T) {
    for (char Character : Pattern)
      if (isDigit(Character))
        print(T[Character - '0']);
      else
        Out << Character;
  }

  void printApplication(Term T) {
    if (T.op() == Op::Lambda) {
      Out << "(lambda ((" << Symbols.symbol(T[0]) << ' ' << T[0].sort() << ")) ";
      printWithLets(T[1], true);
      Out << ')';
      return;
    }
    if (T.op() == Op::Splice && SpellsOutSplices) {
      Out << "(lambda ((?i " << T.sort().index() << ")) ";
      printPattern("(ite (bvult (bvsub ?i 1) 2) (select 3 (bvadd 4 (bvsub ?i 1))) (select 0 ?i)))",
                   T);
      return;
    }
    Out << '(';
    printOperator(Out, T);
    for (Term Operand : T.operands()) {
      Out << ' ';
      print(Operand);
    }
    Out << ')';
  }

  raw_ostream &Out;
  SmtLibPrinter &Symbols;
  bool SpellsOutSplices;
  MapVector<Term, unsigned> Names;
};

/// Whether a variable called \p Name would hide something that SMT-LIB defines.
bool isPredefined(StringRef Name) {
  static const StringSet<> Words = {"true",   "false",  "or",     "xor",   "=>",   "distinct",
                                    "<",      ">",      ">=",     "/",     "abs",  "is_int",
                                    "let",    "as",     "_",      "!",     "par",  "match",
                                    "forall", "exists", "assert", "bvsub", "Int",  "Real",
                                    "Bool",   "Array",  "BitVec", "exit",  "push", "pop",
                                    "reset",  "echo",   "repeat"};
  return Words.contains(Name) || Name.starts_with("bv") || is_contained(OperatorNames, Name);
}

} // namespace

std::string smtLibSymbol(StringRef Name) {
  std::string Text = Name.str();
  std::ranges::replace_if(Text, [](char C) { return C == '|' || C == '\\' || !isPrint(C); }, '_');
  auto IsPlain = [](char C) { return isAlnum(C) || StringRef("~!@$%^&*_-+=<>.?/").contains(C); };
  bool IsSimple = !Text.empty() && !isDigit(Text[0]) && all_of(Text, IsPlain);
  return IsSimple ? Text : "|" + Text + "|";
}

std::string SmtLibPrinter::symbol(Term Variable) {
  auto [Entry, IsNew] = Symbols.try_emplace(Variable);
  if (!IsNew)
    return Entry->second;
  std::string Name = UsesNames ? Variable.name().str() : "v" + utostr(Symbols.size());
  // SMT-LIB leaves symbols that start with `.` or `@` to solvers.
  if (Name.empty() || is_contained({PartPrefix, '.', '@', '-'}, Name[0]) || isPredefined(Name))
    Name.insert(0, "v");
  Entry->second = smtLibSymbol(Name);
  for (size_t Suffix = Symbols.size(); !Taken.insert(Entry->second).second; ++Suffix)
    Entry->second = smtLibSymbol(Name + "!" + utostr(Suffix));
  return Entry->second;
}

void SmtLibPrinter::print(raw_ostream &Out, Term T) {
  TermMap Lowered;
  T = lowerToStandard(T, Lowered);
  Layout(Out, *this, T, true).printWithLets(T, false);
}

void printSmtLibScript(raw_ostream &Out, ArrayRef<Term> Assertions) {
  TermMap Lowered;
  std::vector<Term> Roots;
  for (Term Assertion : Assertions)
    Roots.push_back(lowerToStandard(Assertion, Lowered));
  SmtLibPrinter Symbols;
  Out << "(set-logic ALL)\n";
  for (Term Variable : freeVariables(Roots))
    Out << "(declare-fun " << Symbols.symbol(Variable) << " () " << Variable.sort() << ")\n";
  Layout Parts(Out, Symbols, Roots, true);
  Parts.printDefinitions();
  for (Term Root : Roots) {
    Out << "(assert ";
    Parts.print(Root);
    Out << ")\n";
  }
  Out << "(check-sat)\n";
}

raw_ostream &operator<<(raw_ostream &Out, Term T) {
  if (!T)
    return Out << "null";
  // One table for the whole run, so that a variable reads the same wherever it is printed.
  static auto *Symbols = new SmtLibPrinter;
  Layout(Out, *Symbols, T, false).printWithLets(T, false);
  return Out;
}

raw_ostream &operator<<(raw_ostream &Out, Sort S) {
  if (S.isBits())
    return Out << "(_ BitVec " << S.width() << ')';
  if (S.isArray())
    return Out << "(Array " << S.index() << ' ' << S.element() << ')';
  return Out << (S.isBool() ? "Bool" : S == Sort::integer() ? "Int" : "Real");
}

} // namespace vouch
