// Nodes lie in an arena that is never freed. A bit-vector node that has a range and is not a
// constant is preceded by that range.
#include "Store.h"
#include "vouch/Term/Build.h"
#include <llvm/Support/Allocator.h>

using namespace llvm;

namespace vouch {
namespace {

using Node = Term::Node;
static_assert(sizeof(Node) == 16);

uint64_t mix(uint64_t Hash, uint64_t Word) {
  Hash = (Hash ^ Word) * 0x9E3779B97F4A7C15ULL;
  return Hash ^ (Hash >> 32);
}

template <typename Payload> Payload *payload(Node *N) { return reinterpret_cast<Payload *>(N + 1); }

class NodeTable {
public:
  NodeTable() : Slots(InitialSlots) {
    for (unsigned Value : {0U, 1U})
      allocate(Op::Constant, Sort::boolean(), Value, 0);
  }

  Node *allocate(Op Operator, Sort Type, unsigned Parameter, size_t PayloadSize,
                 size_t PrefixSize = 0) {
    auto *Memory = static_cast<char *>(Arena.Allocate(PrefixSize + sizeof(Node) + PayloadSize, 8));
    auto Id = static_cast<uint32_t>(Nodes.size());
    auto *Fresh = new (Memory + PrefixSize) Node{Operator, 0, 0, 0, 0, Type, Id, Parameter};
    Nodes.push_back(Fresh);
    return Fresh;
  }

  /// The node with this hash that \p Matches. Failing that, what \p Make gives is entered for it,
  /// unless it is null.
  template <typename Matcher, typename Maker>
  Term findOrMake(uint64_t FullHash, Matcher Matches, Maker Make) {
    auto Hash = static_cast<uint32_t>(FullHash);
    size_t Mask = Slots.size() - 1;
    size_t Position = Hash & Mask;
    for (; Slots[Position].Id != 0; Position = (Position + 1) & Mask)
      if (Slots[Position].Hash == Hash && Matches(Term(Nodes[Slots[Position].Id])))
        return Term(Nodes[Slots[Position].Id]);
    const Node *Fresh = Make();
    if (!Fresh)
      return {};
    Slots[Position] = {Hash, Fresh->Id};
    if (++Used * 8 > Slots.size() * 5)
      grow();
    return Term(Fresh);
  }

  std::vector<const Node *> Nodes;

private:
  /// Id 0 is `false`, which is never entered, so it marks a free slot.
  struct Slot {
    uint32_t Hash, Id;
  };
  static constexpr size_t InitialSlots = 1 << 11;

  void grow() {
    std::vector<Slot> Larger(Slots.size() * 2);
    size_t Mask = Larger.size() - 1;
    for (Slot Entry : Slots) {
      if (Entry.Id == 0)
        continue;
      size_t Position = Entry.Hash & Mask;
      while (Larger[Position].Id != 0)
        Position = (Position + 1) & Mask;
      Larger[Position] = Entry;
    }
    Slots = std::move(Larger);
  }

  BumpPtrAllocatorImpl<MallocAllocator, 1 << 16, 1 << 16, 16> Arena;
  std::vector<Slot> Slots;
  size_t Used = 0;
};

NodeTable &table() {
  static auto *Table = new NodeTable;
  return *Table;
}

std::vector<std::pair<Sort, Sort>> &arraySorts() {
  static std::vector<std::pair<Sort, Sort>> Sorts;
  return Sorts;
}

Node *allocateBits(const APInt &Value) {
  Node *Fresh = table().allocate(Op::Constant, Sort::bits(Value.getBitWidth()), 0, sizeof(APInt));
  new (payload<APInt>(Fresh)) APInt(Value);
  Fresh->Leaves = 1;
  Fresh->LowZeros = std::min(Value.countr_zero(), unsigned{UINT8_MAX});
  return Fresh;
}

Node *allocateVariable(Sort Type, StringRef Name) {
  Node *Fresh = table().allocate(Op::Variable, Type, 0, sizeof(StringRef) + Name.size());
  auto *Text = reinterpret_cast<char *>(payload<StringRef>(Fresh) + 1);
  llvm::copy(Name, Text);
  new (payload<StringRef>(Fresh)) StringRef(Text, Name.size());
  return Fresh;
}

Node *allocateApplication(const Application &A, const std::optional<Range> &Bounds) {
  Node *Fresh = table().allocate(A.Operator, A.Type, A.Parameter, A.Operands.size() * sizeof(Term),
                                 Bounds ? sizeof(Range) : 0);
  Fresh->OperandCount = A.Operands.size();
  std::uninitialized_copy(A.Operands.begin(), A.Operands.end(), payload<Term>(Fresh));
  Fresh->IsOpen = A.Operator != Op::Lambda && any_of(A.Operands, isOpen);
  if (Bounds)
    new (reinterpret_cast<Range *>(Fresh) - 1) Range(*Bounds);
  if (A.Type.isBits())
    Fresh->LowZeros = std::min(transferLowZeros(A), unsigned{UINT8_MAX});
  if (A.Operator == Op::Ite && leafCount(A[1]) != 0 && leafCount(A[2]) != 0)
    if (unsigned Leaves = leafCount(A[1]) + leafCount(A[2]); Leaves <= MaximumLeaves)
      Fresh->Leaves = Leaves;
  return Fresh;
}

} // namespace

Sort Sort::array(Sort Index, Sort Element) {
  auto &Sorts = arraySorts();
  auto Position = static_cast<unsigned>(find(Sorts, std::pair(Index, Element)) - Sorts.begin());
  if (Position == Sorts.size())
    Sorts.emplace_back(Index, Element);
  return {SortKind::Array, Position};
}

Sort Sort::index() const {
  assert(isArray());
  return arraySorts()[Code >> KindBits].first;
}

Sort Sort::element() const {
  assert(isArray());
  return arraySorts()[Code >> KindBits].second;
}

const mpq_class &Term::rational() const {
  assert(isConstant() && sort().isArithmetic());
  return *reinterpret_cast<const mpq_class *>(Pointer + 1);
}

StringRef Term::name() const {
  assert(isVariable());
  return *reinterpret_cast<const StringRef *>(Pointer + 1);
}

uint32_t termCount() { return table().Nodes.size(); }
Term termWithId(uint32_t Id) { return Term(table().Nodes[Id]); }

Range rangeOf(Term T) {
  assert(hasRange(T.sort()));
  if (T.isConstant())
    return Range::exactly(T.bits());
  if (T.isVariable())
    return Range::full(T.width());
  return reinterpret_cast<const Range *>(T.node())[-1];
}

Term mkVariable(Sort Type, const Twine &Name) {
  SmallString<64> Buffer;
  return Term(allocateVariable(Type, Name.toStringRef(Buffer)));
}

Term lambdaIndex(Sort Index) {
  static DenseMap<uint32_t, Term> Indices;
  Term &Variable = Indices[Index.code()];
  if (!Variable) {
    Node *Fresh = allocateVariable(Index, "index");
    Fresh->IsOpen = 1;
    Variable = Term(Fresh);
  }
  return Variable;
}

Term mkBool(bool Value) { return termWithId(Value ? 1 : 0); }

Term mkBits(unsigned Width, uint64_t Value) {
  assert(Width != 0);
  if (Width > 64)
    return mkBits(APInt(Width, Value));
  Value &= maskTrailingOnes<uint64_t>(Width);
  auto Matches = [&](Term T) {
    return T.isConstant() && T.sort() == Sort::bits(Width) && *T.bits().getRawData() == Value;
  };
  return table().findOrMake(mix(mix(0, Width), Value), Matches,
                            [&] { return allocateBits(APInt(Width, Value)); });
}

Term mkBits(const APInt &Value) {
  unsigned Width = Value.getBitWidth();
  if (Width <= 64)
    return mkBits(Width, *Value.getRawData());
  uint64_t Hash = mix(0, Width);
  for (uint64_t Word : ArrayRef(Value.getRawData(), Value.getNumWords()))
    Hash = mix(Hash, Word);
  auto Matches = [&](Term T) {
    return T.isConstant() && T.sort() == Sort::bits(Width) && T.bits() == Value;
  };
  return table().findOrMake(Hash, Matches, [&] { return allocateBits(Value); });
}

Term mkNumber(Sort Type, const mpq_class &Value) {
  assert(Type == Sort::real() || (Type == Sort::integer() && Value.get_den() == 1));
  uint64_t Hash = mix(Type.code(), sgn(Value));
  for (mpz_srcptr Part : {Value.get_num_mpz_t(), Value.get_den_mpz_t()})
    for (mp_limb_t Limb : ArrayRef(mpz_limbs_read(Part), mpz_size(Part)))
      Hash = mix(Hash, Limb);
  auto Matches = [&](Term T) {
    return T.isConstant() && T.sort() == Type && T.rational() == Value;
  };
  return table().findOrMake(Hash, Matches, [&] {
    Node *Fresh = table().allocate(Op::Constant, Type, 0, sizeof(mpq_class));
    new (payload<mpq_class>(Fresh)) mpq_class(Value);
    Fresh->Leaves = 1;
    return Fresh;
  });
}

Term intern(const Application &A) {
  uint64_t Hash =
      mix(static_cast<uint64_t>(A.Operator) << 32 | A.Type.code(), A.Parameter * 256ULL);
  for (Term Operand : A.Operands)
    Hash = mix(Hash, Operand.id());
  auto Matches = [&](Term T) {
    return T.op() == A.Operator && T.sort() == A.Type && T.parameter() == A.Parameter &&
           T.operands() == A.Operands;
  };
  std::optional<Range> Bounds;
  Term Result = table().findOrMake(Hash, Matches, [&]() -> Node * {
    if (hasRange(A.Type))
      Bounds = transferRange(A);
    if (Bounds && Bounds->UnsignedMin == Bounds->UnsignedMax)
      return nullptr;
    return allocateApplication(A, Bounds);
  });
  return Result ? Result : mkBits(A.width(), Bounds->UnsignedMin);
}

} // namespace vouch
