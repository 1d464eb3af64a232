// While an assertion is read, each application of a predicate is a new Bool variable. The assertion
// is a clause if its negation is a conjunction in which at most one of those is negated.
#include "Rules.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/SmtLibReader.h"
#include "vouch/Term/Walk.h"

using namespace llvm;

namespace vouch::horn {
namespace {

/// How many clauses one assertion may stand for, by disjunctions of predicates.
constexpr size_t MaximumCases = 4096;

class RuleReader {
public:
  explicit RuleReader(const std::string &File) : Reader(File) {}

  Expected<RuleSet> read(StringRef Text) {
    Expected<const SExpression &> Commands = Reader.parse(Text);
    if (!Commands)
      return Commands.takeError();
    for (const SExpression *Command : Commands->Items) {
      if (Command->applies("check-sat"))
        return std::move(Result);
      if (Error Failure = readCommand(*Command))
        return Failure;
    }
    // Without this rule, a file that is cut short before its query would be safe.
    return Reader.error(Commands->Items.empty() ? *Commands : *Commands->Items.back(),
                        "the file ends without (check-sat)");
  }

private:
  Error readCommand(const SExpression &Command) {
    if (Command.Items.empty() || !Command[0].isSymbol())
      return Reader.error(Command, "expected a command");
    StringRef Name = Command[0].Text;
    if (Name == "set-logic" && !(Command.size() == 2 && Command[1].is("HORN")))
      return Reader.error(Command, "the logic must be HORN");
    if (is_contained({"set-logic", "set-info", "set-option"}, Name))
      return Error::success();
    if (Name == "declare-fun" && Command.size() == 4 && Command[2].isList())
      return declareRelation(Command);
    if (Name == "define-fun")
      return define(Command);
    if (Name == "assert" && Command.size() == 2)
      return readAssertion(Command);
    if (is_contained({"declare-datatypes", "declare-datatype", "declare-sort", "define-sort",
                      "declare-const", "define-fun-rec", "declare-rel", "declare-var", "push"},
                     Name))
      return Reader.unsupported(Command, "`" + Name + "`");
    return Reader.error(Command, "`" + Name + "` is unknown or malformed here");
  }

  Error declareRelation(const SExpression &Command) {
    if (!Command[3].is("Bool"))
      return Reader.unsupported(Command[3], "a function that is not a predicate");
    Relation Declared = {Command[1].Text.str(), Reader.positionOf(Command)};
    SmtLibReader::Function Meaning;
    for (const SExpression *Item : Command[2].Items) {
      if (Error Failure = Reader.readSort(*Item).moveInto(Meaning.Parameters.emplace_back()))
        return Failure;
      Declared.Parameters.push_back(mkVariable(
          Meaning.Parameters.back(), Declared.Name + "." + Twine(Declared.Parameters.size())));
    }
    Meaning.Apply = [this, Number = Result.Relations.size()](ArrayRef<Term> Arguments) {
      Term Mark = mkVariable(Sort::boolean());
      Applications[Mark] = {Number, Arguments.vec()};
      return Mark;
    };
    Result.Relations.push_back(std::move(Declared));
    return Reader.declare(Command[1], std::move(Meaning));
  }

  Error define(const SExpression &Command) {
    auto Definition = Reader.readDefinition(Command);
    if (!Definition)
      return Definition.takeError();
    if (hasPredicate(Definition->second))
      return Reader.unsupported(Command, "a predicate in a definition");
    SmtLibReader::Function Meaning;
    for (Term Parameter : Definition->first)
      Meaning.Parameters.push_back(Parameter.sort());
    Meaning.Apply = [Parts = *Definition](ArrayRef<Term> Arguments) {
      return substitutionOf(Parts.first, Arguments)(Parts.second);
    };
    return Reader.declare(Command[1], std::move(Meaning));
  }

  Error readAssertion(const SExpression &Command) {
    const SExpression *Text = &Command[1];
    bool IsNegated = false;
    std::vector<const SExpression *> Scopes;
    while (true) {
      if (Text->applies("!") && Text->size() > 1) {
        Text = &(*Text)[1];
      } else if (Text->applies("not") && Text->size() == 2) {
        IsNegated = !IsNegated;
        Text = &(*Text)[1];
      } else if (Text->applies(IsNegated ? "exists" : "forall") && Text->size() == 3) {
        if (auto Variables = Reader.bindVariables(*Scopes.emplace_back(&(*Text)[1])); !Variables)
          return Variables.takeError();
        Text = &(*Text)[2];
      } else {
        break;
      }
    }
    Expected<Term> Formula = Reader.readTerm(*Text, Sort::boolean());
    if (!Formula)
      return Formula.takeError();
    for (const SExpression *Scope : Scopes)
      Reader.unbind(*Scope);
    return addRules(Command, IsNegated ? *Formula : mkNot(*Formula));
  }

  bool hasPredicate(Term Root) {
    walk(
        Root, [&](Term T) { return HasPredicate.contains(T); },
        [&](Term T) {
          bool Value = Applications.contains(T) ||
                       any_of(T.operands(), [&](Term Part) { return HasPredicate.lookup(Part); });
          HasPredicate[T] = Value;
        });
    return HasPredicate[Root];
  }

  Error addRules(const SExpression &Command, Term Violation) {
    std::vector<Term> Cases = {Violation};
    for (size_t Next = 0; Next < Cases.size(); ++Next) {
      if (Cases.size() > MaximumCases)
        return Reader.unsupported(Command, "so many disjunctions of predicates");
      std::vector<Term> Parts = conjuncts(Cases[Next]);
      auto Split = find_if(Parts, [&](Term T) {
        return T.op() == Op::Not && T[0].op() == Op::And && hasPredicate(T);
      });
      if (Split != Parts.end()) {
        for (Term Option : conjuncts((*Split)[0])) {
          *Split = mkNot(Option);
          Cases.push_back(mkAnd(Parts));
        }
      } else if (!addRule(Command, Parts)) {
        return Reader.error(Command, "this is not a Horn clause");
      }
    }
    return Error::success();
  }

  bool addRule(const SExpression &Command, ArrayRef<Term> Parts) {
    Rule Added = {.Position = Reader.positionOf(Command), .Constraint = mkTrue()};
    for (Term Part : Parts) {
      auto Applied = Applications.find(Part.op() == Op::Not ? Part[0] : Part);
      if (Applied == Applications.end()) {
        Added.Constraint = mkAnd(Added.Constraint, Part);
        continue;
      }
      if (any_of(Applied->second.Arguments, [&](Term T) { return hasPredicate(T); }))
        return false;
      if (Part.op() != Op::Not)
        Added.Body.push_back(Applied->second);
      else if (std::exchange(Added.Head, Applied->second))
        return false;
    }
    Result.Rules.push_back(std::move(Added));
    return !hasPredicate(Result.Rules.back().Constraint);
  }

  SmtLibReader Reader;
  RuleSet Result;
  DenseMap<Term, Atom> Applications;
  DenseMap<Term, bool> HasPredicate;
};

} // namespace

Expected<RuleSet> readRules(const std::string &File, StringRef Text) {
  return RuleReader(File).read(Text);
}

} // namespace vouch::horn
