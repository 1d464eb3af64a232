// SMT-LIB text as terms. Nothing here recurses on the nesting of a term.
#pragma once
#include "vouch/Support/Diagnostic.h"
#include "vouch/Term/Term.h"
#include <deque>
#include <functional>
#include <llvm/ADT/StringMap.h>

namespace vouch {

struct SExpression {
  enum class Type : uint8_t { List, Word, QuotedSymbol, String };
  Type Kind = Type::List;
  /// Without bars or quotation marks.
  llvm::StringRef Text;
  std::vector<const SExpression *> Items;
  unsigned Line = 0, Column = 0;

  bool isList() const { return Kind == Type::List; }
  bool isSymbol() const { return Kind == Type::Word || Kind == Type::QuotedSymbol; }
  bool is(llvm::StringRef Word) const { return Kind == Type::Word && Text == Word; }
  /// Whether this is a list that starts with \p Word.
  bool applies(llvm::StringRef Word) const { return !Items.empty() && Items[0]->is(Word); }
  size_t size() const { return Items.size(); }
  const SExpression &operator[](size_t Index) const { return *Items[Index]; }
};

/// Reads sorts and quantifier-free terms over Bool, Int, Real, bit-vectors and arrays. Malformed
/// text gives an `inputError`, and valid text that needs more than this gives `inconclusive`.
class SmtLibReader {
public:
  struct Function {
    std::vector<Sort> Parameters;
    std::function<Term(llvm::ArrayRef<Term>)> Apply;
  };

  explicit SmtLibReader(std::string File) : File(std::move(File)) {}

  /// The list of all expressions in \p Text, which must outlive them.
  llvm::Expected<const SExpression &> parse(llvm::StringRef Text);

  llvm::Expected<Sort> readSort(const SExpression &Text);
  llvm::Expected<Term> readTerm(const SExpression &Text);
  /// Reads \p Text as a term of sort \p Type.
  llvm::Expected<Term> readTerm(const SExpression &Text, Sort Type);

  /// Binds each name in the list \p Declarations, as in `((x Int) (y Int))`, to a new variable.
  llvm::Expected<std::vector<Term>> bindVariables(const SExpression &Declarations);
  void bind(llvm::StringRef Name, Term Value) { Bindings[Name].push_back(Value); }
  /// Undoes the bindings of the names in the list \p Declarations.
  void unbind(const SExpression &Declarations);
  /// Fails if \p Name has been declared already.
  llvm::Error declare(const SExpression &Name, Function Meaning);
  /// Reads `(define-fun NAME (PARAMETERS) SORT BODY)`, and gives its parameters and its body.
  llvm::Expected<std::pair<std::vector<Term>, Term>> readDefinition(const SExpression &Command);

  SourcePosition positionOf(const SExpression &Text) const {
    return {File, Text.Line, Text.Column};
  }
  llvm::Error error(const SExpression &Where, const llvm::Twine &Message) const;
  llvm::Error unsupported(const SExpression &Where, const llvm::Twine &What) const;

private:
  llvm::Expected<Term> readAtom(const SExpression &Text);
  llvm::Expected<Term> apply(const SExpression &Text, llvm::MutableArrayRef<Term> Operands);
  llvm::Expected<Term> applyIndexed(const SExpression &Head, llvm::ArrayRef<Term> Operands);
  llvm::Expected<unsigned> readIndex(const SExpression &Text);

  std::string File;
  std::deque<SExpression> Expressions;
  llvm::StringMap<llvm::SmallVector<Term, 1>> Bindings;
  llvm::StringMap<Function> Functions;
};

} // namespace vouch
