#pragma once
#include <cstdint>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <optional>
#include <vector>

namespace vouch {

/// A node of an and-inverter graph or its negation, coded as in AIGER. Node 0 is false.
class Literal {
public:
  constexpr Literal() = default;
  constexpr Literal(uint32_t Node, bool IsNegated) : Code(Node << 1 | (IsNegated ? 1 : 0)) {}
  static constexpr Literal constant(bool Value) { return {0, Value}; }
  static constexpr Literal fromCode(uint32_t Code) { return {Code >> 1, (Code & 1) != 0}; }

  constexpr uint32_t code() const { return Code; }
  constexpr uint32_t node() const { return Code >> 1; }
  constexpr bool isNegated() const { return (Code & 1) != 0; }
  constexpr bool isConstant() const { return Code < 2; }
  constexpr bool isFalse() const { return Code == 0; }
  constexpr bool isTrue() const { return Code == 1; }
  constexpr Literal positive() const { return fromCode(Code & ~1U); }
  constexpr Literal operator~() const { return fromCode(Code ^ 1); }
  constexpr Literal operator^(bool Negate) const { return fromCode(Code ^ (Negate ? 1 : 0)); }
  auto operator<=>(const Literal &) const = default;

private:
  uint32_t Code = 0;
};

/// The bits of a bit-vector, least significant first.
using Word = llvm::SmallVector<Literal, 32>;
using WordRef = llvm::ArrayRef<Literal>;

/// An and-inverter graph. Nodes are numbered in topological order, and no two have the same
/// operands. It only grows, so literals stay valid.
class Aig {
public:
  Aig();

  uint32_t size() const { return Nodes.size(); }
  bool isAnd(uint32_t Node) const { return !Nodes[Node].Left.isFalse(); }
  bool isInput(uint32_t Node) const { return Node != 0 && !isAnd(Node); }
  /// The operands of a gate. The left one is the lesser.
  Literal left(uint32_t Node) const { return Nodes[Node].Left; }
  Literal right(uint32_t Node) const { return Nodes[Node].Right; }

  Literal addInput();
  Word addInputs(unsigned Count);

  /// Applies the two-level rules of Brummayer and Biere, none of which adds a node.
  Literal makeAnd(Literal A, Literal B);
  Literal makeOr(Literal A, Literal B) { return ~makeAnd(~A, ~B); }
  Literal makeXor(Literal A, Literal B);
  Literal makeIte(Literal Condition, Literal Then, Literal Else);
  Literal makeMajority(Literal A, Literal B, Literal C);
  /// Balanced trees, so that conjunctions which agree on a stretch of operands share it.
  Literal makeAnd(WordRef Conjuncts);
  Literal makeOr(WordRef Disjuncts);

  /// Calls \p Visit on each node under \p Root for which \p IsDone is false, operands first.
  /// \p Visit must make \p IsDone true of its node.
  template <typename Done, typename Visitor>
  void walk(uint32_t Root, Done IsDone, Visitor Visit) const {
    if (IsDone(Root))
      return;
    llvm::SmallVector<uint32_t, 64> Stack = {Root};
    while (!Stack.empty()) {
      uint32_t Top = Stack.back();
      if (isAnd(Top) && !IsDone(left(Top).node()))
        Stack.push_back(left(Top).node());
      else if (isAnd(Top) && !IsDone(right(Top).node()))
        Stack.push_back(right(Top).node());
      else
        Visit(Stack.pop_back_val());
    }
  }

private:
  struct Operands {
    Literal Left, Right;
  };

  std::optional<Literal> absorb(Literal Gate, Literal Other) const;
  std::optional<Literal> absorbGates(Literal A, Literal B) const;
  bool shrink(Literal &Gate, Literal Other) const;
  uint32_t &slot(Literal Left, Literal Right);
  Literal intern(Literal Left, Literal Right);

  std::vector<Operands> Nodes;
  /// Open addressing over the gates. Zero marks a free slot.
  std::vector<uint32_t> Table;
};

/// Copies cones of one graph into another, with literals of the target in place of some nodes.
class AigCopier {
public:
  /// The graphs may be one. An input that is not bound becomes a new input.
  AigCopier(const Aig &Source, Aig &Target) : Source(Source), Target(Target) {
    bind(Literal(), Literal());
  }

  void bind(Literal From, Literal To);
  bool isMapped(uint32_t Node) const { return Node < Images.size() && Images[Node] != Unmapped; }
  Literal operator()(Literal From);

private:
  static constexpr Literal Unmapped = Literal::fromCode(~0U);
  Literal image(Literal From) const { return Images[From.node()] ^ From.isNegated(); }

  const Aig &Source;
  Aig &Target;
  std::vector<Literal> Images;
};

} // namespace vouch
