#pragma once
#include "Elaborate.h"
#include "Scopes.h"

namespace vouch::sv {

/// A wire that is added to every module, and that the importer gives a meaning:
/// - Its value is true in the first cycle, and its name names the instance.
/// - As a clock it ticks at every step.
/// - `$past` of it is true until there is such a past.
/// - `$past({wire, gate, e})` counts only the ticks at which the gate is true.
inline constexpr std::string_view ScopeWire = "__vouch_scope";

/// The arguments of one use of a named sequence or property.
struct Bindings {
  struct Actual {
    const SyntaxNode *Value;
    /// The bindings that hold where the value is written.
    const Bindings *Outer;
    /// The formal argument's data type, if it has one.
    const SyntaxNode *Type;
  };
  std::map<std::string_view, Actual> ByName;

  /// What \p Node stands for, if it is a formal argument of \p Where.
  static const Actual *find(const Bindings *Where, const SyntaxNode &Node);
};

/// Prints syntax in the part of the language that both of Yosys's readers take.
class Printer {
public:
  Printer(const slang::SourceManager &Sources, const Elaboration &Facts, bool Multiclock)
      : Multiclock(Multiclock), Sources(Sources), Facts(Facts) {}
  virtual ~Printer() = default;

  std::string print(const SyntaxNode &Node, const Bindings *Arguments = nullptr);
  Place placeOf(const SyntaxNode &Node) const;

  const bool Multiclock;
  /// Whether `$rose`, `$fell` and `$stable` take an unknown first value for `x`, as the standard
  /// does, and not for an arbitrary one. In an assumption that would rule out every execution.
  bool ComparesWithX = false;
  /// The first form without a model that was met since this was last cleared.
  std::optional<Remark> Unsupported;
  void reject(const SyntaxNode &Node, std::string Form);

protected:
  /// The text that stands for \p Node, if that is not just the text of its parts.
  virtual std::optional<std::string> replace(const SyntaxNode &Node, const Bindings *Arguments);
  void appendParts(std::string &Out, const SyntaxNode &Node, const Bindings *Arguments);

  const slang::SourceManager &Sources;
  const Elaboration &Facts;

private:
  void append(std::string &Out, const SyntaxNode &Node, const Bindings *Arguments);
  std::optional<std::string> replaceCall(const SyntaxNode &Call, const Bindings *Arguments);
  std::string replaceSampling(const InvocationExpressionSyntax &Call, const Bindings *Arguments);
  std::optional<std::string> replaceName(const SyntaxNode &Name, const Bindings *Arguments);
};

} // namespace vouch::sv
