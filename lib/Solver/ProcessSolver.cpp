// Solvers that run as programs. Boolector 1.5 takes one query a run and prints its model in a
// syntax of its own; later versions and Bitwuzla follow SMT-LIB. A model is believed only after it
// has been seen to satisfy the query.
#include "Backends.h"
#include "ReadExpansion.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"
#include "vouch/Term/SmtLib.h"
#include "vouch/Term/SmtLibReader.h"
#include "vouch/Term/Walk.h"
#include <csignal>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <thread>

using namespace llvm;

namespace vouch {
namespace {

constexpr std::chrono::milliseconds PollInterval{1};
/// The exit codes of a run that ended in order.
constexpr int OrderlyExits[] = {0, 10, 20};

class TemporaryFile {
public:
  Error create(StringRef Extension) {
    if (std::error_code Failure = sys::fs::createTemporaryFile("vouch", Extension, Path))
      return createStringError("no temporary file: " + Failure.message());
    Remover.setFile(Path);
    return Error::success();
  }

  SmallString<128> Path;

private:
  FileRemover Remover;
};

struct Output {
  std::string Text;
  int ExitCode;
};

Expected<Output> runProgram(ArrayRef<StringRef> Arguments, const Budget &Limit) {
  TemporaryFile Printed;
  if (Error Failure = Printed.create("out"))
    return Failure;
  std::string Message;
  sys::ProcessInfo Child =
      sys::ExecuteNoWait(Arguments[0], Arguments, std::nullopt,
                         {StringRef(), Printed.Path.str(), StringRef()}, 0, &Message);
  if (Child.Pid == sys::ProcessInfo::InvalidPid)
    return createStringError(Message);
  sys::ProcessInfo Ended;
  while ((Ended = sys::Wait(Child, 0, nullptr, nullptr, true)).Pid ==
         sys::ProcessInfo::InvalidPid) {
    if (Limit.isSpent()) {
      kill(Child.Pid, SIGKILL);
      sys::Wait(Child, std::nullopt);
      return createStringError("timeout");
    }
    std::this_thread::sleep_for(PollInterval);
  }
  auto Buffer = MemoryBuffer::getFile(Printed.Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  return Output{(*Buffer)->getBuffer().str(), Ended.ReturnCode};
}

bool isSupported(Term T) {
  Sort Type = T.sort();
  if (!Type.isArray())
    return !Type.isArithmetic();
  return Type.index().isBits() && Type.element().isBits() && T.op() < Op::ConstantArray;
}

/// Reads binary digits, among which `x` is a bit that does not matter.
Term readDigits(StringRef Text, Sort Type) {
  std::string Digits = Text.str();
  std::ranges::replace(Digits, 'x', '0');
  APInt Value;
  if (Type.isArray() || StringRef(Digits).getAsInteger(2, Value))
    return {};
  return Type.isBool() ? mkBool(Value.isOne()) : mkBits(Value.zextOrTrunc(Type.width()));
}

class ProcessSolver final : public Solver {
public:
  explicit ProcessSolver(std::string Program) : Program(std::move(Program)) {}

  void add(Term Formula) override { Assertions = mkAnd(Assertions, Formula); }

  Satisfiability check(ArrayRef<Term> Assumptions, const Budget &Limit) override {
    Assumed.assign(Assumptions.begin(), Assumptions.end());
    Model.clear();
    Values.emplace([this](Term Variable) { return Model.lookup(Variable); });
    Expected<bool> IsSatisfiable = decide(mkAnd(Assertions, mkAnd(Assumptions)), Limit);
    if (IsSatisfiable)
      return *IsSatisfiable ? Satisfiability::Sat : Satisfiability::Unsat;
    Reason = toString(IsSatisfiable.takeError());
    return Satisfiability::Unknown;
  }

  Term value(Term T) override { return (*Values)(T); }
  std::vector<Term> unsatCore() override { return Assumed; }
  std::string reasonUnknown() const override { return Reason; }

private:
  Error complain(const Twine &What) const {
    return createStringError(sys::path::filename(Program) + " " + What);
  }

  Error identify(const Budget &Limit) {
    if (IsLegacy)
      return Error::success();
    if (Program.empty())
      Program = sys::findProgramByName("boolector") || !sys::findProgramByName("bitwuzla")
                    ? "boolector"
                    : "bitwuzla";
    ErrorOr<std::string> Path = sys::findProgramByName(Program);
    if (!Path || !sys::fs::can_execute(*Path))
      return complain("is not installed");
    Program = *Path;
    Expected<Output> Version = runProgram({Program, "--version"}, Limit);
    if (!Version)
      return Version.takeError();
    IsLegacy = StringRef(Version->Text).starts_with("1.5");
    return Error::success();
  }

  Error writeQuery(raw_ostream &Out, Term Query) {
    SmtLibPrinter Printer(false);
    if (!*IsLegacy)
      Out << "(set-option :produce-models true)\n";
    Out << "(set-logic QF_ABV)\n";
    Variables.clear();
    for (Term Variable : freeVariables(Query)) {
      Variables[Printer.symbol(Variable)] = Variable;
      Out << "(declare-fun " << Printer.symbol(Variable) << " () " << Variable.sort() << ")\n";
    }
    Out << "(assert ";
    Printer.print(Out, Query);
    Out << ")\n(check-sat)\n" << (*IsLegacy ? "" : "(get-model)\n") << "(exit)\n";
    return Error::success();
  }

  Expected<bool> decide(Term Formula, const Budget &Limit) {
    if (Error Failure = identify(Limit))
      return Failure;
    Term Query = Expand(Formula);
    if (Query.isConstant())
      return Query.isTrue();
    if (!all_of(topologicalOrder(Query), isSupported))
      return complain("takes only bit-vectors, and equations only between plain arrays of them");
    TemporaryFile Script;
    if (Error Failure = Script.create("smt2"))
      return Failure;
    if (Error Failure =
            writeToOutput(Script.Path, [&](raw_ostream &Out) { return writeQuery(Out, Query); }))
      return Failure;
    Expected<Output> Run = *IsLegacy ? runProgram({Program, "--smt2", "-m", Script.Path}, Limit)
                                     : runProgram({Program, Script.Path}, Limit);
    if (!Run)
      return Run.takeError();

    // After `unsat`, the request for a model is an error, so any exit code but a signal's will do.
    auto [Answer, Rest] = StringRef(Run->Text).split('\n');
    if (Answer.rtrim() == "unsat" && Run->ExitCode >= 0)
      return false;
    if (Answer.rtrim() != "sat" || !is_contained(OrderlyExits, Run->ExitCode))
      return complain("gave no answer");
    if (!(*IsLegacy ? readLegacyModel(Rest) : readModel(Rest)))
      return complain("printed a model that cannot be read");
    if (!value(Formula).isTrue())
      return complain("printed a model that does not satisfy the query");
    return true;
  }

  /// Each line is `NAME DIGITS` or `NAME[DIGITS] DIGITS`.
  bool readLegacyModel(StringRef Text) {
    for (StringRef Line : split(Text.trim(), '\n')) {
      auto [Place, Digits] = Line.trim().split(' ');
      auto [Name, Position] = Place.split('[');
      Term Variable = Variables.lookup(Name);
      if (!Variable)
        continue;
      Sort Type = Variable.sort();
      Term Value = readDigits(Digits, Type.isArray() ? Type.element() : Type);
      if (Value && Type.isArray()) {
        Term Index = readDigits(Position.rtrim(']'), Type.index());
        Term Old = Model.try_emplace(Variable, mkZero(Type)).first->second;
        Value = Index ? mkStore(Old, Index, Value) : Term();
      }
      if (!Value)
        return false;
      Model[Variable] = Value;
    }
    return true;
  }

  /// A list of definitions. Boolector writes a Bool as a bit, and an array as a function.
  bool readModel(StringRef Text) {
    SmtLibReader Reader(Program);
    Expected<const SExpression &> Parsed = Reader.parse(Text);
    if (!Parsed)
      return !errorToBool(Parsed.takeError());
    if (Parsed->size() != 1)
      return false;
    for (const SExpression *Item : (*Parsed)[0].Items) {
      if (!Item->applies("define-fun"))
        continue;
      auto Definition = expectedToOptional(Reader.readDefinition(*Item));
      if (!Definition || Definition->first.size() > 1)
        return false;
      auto [Parameters, Value] = *Definition;
      Term Variable = Variables.lookup((*Item)[1].Text);
      if (!Variable)
        continue;
      if (!Parameters.empty())
        Value = tabulate(Parameters[0], Value);
      if (Variable.sort().isBool() && Value.sort() == Sort::bits(1))
        Value = mkBitToBool(Value);
      if (Value.sort() != Variable.sort())
        return false;
      Model[Variable] = Value;
    }
    return true;
  }

  /// The function \p Body of \p Index as stores over a constant, which can be compared with other
  /// arrays. It must do no more with its index than compare it with constants.
  static Term tabulate(Term Index, Term Body) {
    SetVector<Term> Keys;
    for (Term T : topologicalOrder(Body))
      if (T.op() == Op::Equal && T[0] == Index && T[1].isConstant())
        Keys.insert(T[1]);
    Term Function = mkLambda(Index, Body);
    Term Other = mkZero(Index.sort());
    for (size_t Tries = 0; Index.sort().isBits() && Tries < Keys.size() && Keys.contains(Other);
         ++Tries)
      Other = mkBits(Other.bits() + 1);
    Term Array = mkConstantArray(Index.sort(), mkSelect(Function, Other));
    for (Term Key : Keys)
      Array = mkStore(Array, Key, mkSelect(Function, Key));
    return Array;
  }

  std::string Program;
  std::optional<bool> IsLegacy;
  ReadExpansion Expand{{Op::ConstantArray, Op::Splice, Op::Lambda}};
  Term Assertions = mkTrue();
  std::vector<Term> Assumed;
  StringMap<Term> Variables;
  TermMap Model;
  std::optional<Evaluator> Values;
  std::string Reason;
};

} // namespace

std::unique_ptr<Solver> makeProcessSolver(std::string Program) {
  return std::make_unique<ProcessSolver>(std::move(Program));
}

} // namespace vouch
