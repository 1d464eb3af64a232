// Terms as C expressions, in which signed arithmetic wraps.
#pragma once
#include "vouch/Term/Term.h"
#include <optional>

namespace vouch {

/// C's precedence levels, from loosest to tightest.
enum class Binding : uint8_t {
  Conditional,
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Relation,
  Shift,
  Sum,
  Product,
  Unary,
  Primary
};

/// An expression whose value is a bit-vector's under the signed or the unsigned reading.
struct CExpression {
  std::string Text;
  Binding Level = Binding::Primary;
  bool IsSigned = false;

  /// In brackets, unless it binds at least as tightly as \p Needed.
  std::string within(Binding Needed) const { return Level < Needed ? "(" + Text + ")" : Text; }
};

class CPrinter {
public:
  using Result = std::optional<CExpression>;
  /// Names a variable or a read of an array, if the source has a name for it.
  using Namer = llvm::function_ref<Result(Term)>;

  explicit CPrinter(Namer NameOf) : NameOf(NameOf) {}

  /// Nothing if some part has no name or no counterpart in C, or if the text would be too long.
  Result print(Term T);

private:
  Result translate(Term T);
  Result negation(Term T);
  Result comparison(Term T, bool IsNegated);
  Result sum(Term T);
  Result resize(Term T);
  Result as(Term T, bool IsSigned);
  bool prefersSigned(Term T);
  Result arithmetic(Term T, Term Left, llvm::StringRef Symbol, Term Right, Binding Level,
                    bool IsSigned);

  Namer NameOf;
  llvm::DenseMap<Term, Result> Known;
};

} // namespace vouch
