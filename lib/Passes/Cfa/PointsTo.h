// A unification-based points-to analysis that tells fields apart.
//
// Objects that one pointer may point into share a node, each laid at some position in it. Every
// pointer then points to one position of one node, up to a multiple of the node's stride.
#pragma once
#include <llvm/IR/Module.h>
#include <map>
#include <optional>
#include <vector>

namespace vouch {

/// The scalars that a value of type \p T consists of.
llvm::SmallVector<llvm::Type *, 2> leavesOf(llvm::Type *T);
/// The number of scalars before the part of \p Aggregate that \p Indices select.
unsigned leafIndex(llvm::Type *Aggregate, llvm::ArrayRef<unsigned> Indices);
/// Visits the scalars of an initialiser that are not zero, and its undefined parts.
void forEachInitialised(const llvm::Constant &Value, const llvm::DataLayout &Layout,
                        uint64_t Offset,
                        llvm::function_ref<void(const llvm::Constant &, uint64_t Offset)> Visit);
/// The pointer that \p V is the whole address of, if it is a `ptrtoint`.
const llvm::Value *addressedPointer(const llvm::Value *V, const llvm::DataLayout &Layout);
/// Whether \p V subtracts two addresses, and the result is not made into a pointer again.
bool isPointerDifference(const llvm::Value *V, const llvm::DataLayout &Layout);

class PointsTo {
public:
  struct Cell {
    uint32_t Node = 0;
    int64_t Position = 0;
  };

  explicit PointsTo(const llvm::Module &M);

  /// Where scalar number \p Leaf of \p V points. An integer has a cell only if it may be, or be
  /// computed from, an address. A function's results are asked for with `resultCell`.
  std::optional<Cell> cellOf(const llvm::Value *V, unsigned Leaf = 0) const;
  std::optional<Cell> resultCell(const llvm::Function &F, unsigned Leaf) const;

  uint32_t nodeCount() const { return Nodes.size(); }
  /// Zero if positions are exact.
  uint64_t strideOf(uint32_t Node) const { return Nodes[Node].Stride; }
  /// Whether a pointer into the node may have been made from an integer.
  bool isReachedFromInteger(uint32_t Node) const { return Nodes[Node].FromInteger; }

private:
  /// What the bytes from one position on may point to.
  struct Link {
    Cell Target;
    uint64_t Size = 0;
    bool HoldsAddress = false;
  };

  struct Node {
    /// A merged node's position zero, in the node that took it in.
    std::optional<Cell> Forward;
    uint64_t Stride = 0;
    /// Integer arithmetic has moved addresses in the node. That matters once they are pointers.
    bool Blurred = false;
    bool FromInteger = false;
    std::map<int64_t, Link> Links;
  };

  struct Fact {
    Cell Target;
    /// Arithmetic on the integer keeps its provenance. This is false of integers that merely
    /// share a collapsed node with pointers, which keep it only while they are copied.
    bool IsAddress = true;
  };
  using Subject = std::pair<const llvm::Value *, unsigned>;

  Cell find(Cell C) const;
  Cell freshCell();
  void unify(Cell A, Cell B);
  void addStride(Cell In, uint64_t Stride);
  void addLink(uint32_t Node, int64_t Position, const Link &New);
  void settle();
  void raise(bool &Flag);

  std::optional<Fact> factOf(const llvm::Value *V, unsigned Leaf = 0);
  Cell pointerCell(const llvm::Value *V);
  void flow(std::optional<Fact> From, Subject To);
  void flowAll(const llvm::Value *From, const llvm::Value *To, unsigned FirstLeaf = 0);

  void visit(const llvm::User &U);
  void visitAddress(const llvm::GEPOperator &Address);
  void visitArithmetic(const llvm::User &U);
  void visitCall(const llvm::CallInst &Call);
  void visitLoad(const llvm::LoadInst &Load);
  void visitStore(Cell At, const llvm::Value &Stored);

  const llvm::DataLayout &Layout;
  mutable std::vector<Node> Nodes;
  llvm::DenseMap<Subject, Fact> Facts;
  llvm::DenseSet<const llvm::Constant *> SeenConstants;
  std::vector<std::pair<Cell, Cell>> Pending;
  bool Changed = false;
  bool FollowIntegerLoads = false;
};

} // namespace vouch
