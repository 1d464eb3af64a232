// A message is a sequence of LEB128 numbers and counted strings: the watermark, the new nodes with
// operands first, then the terms asked for. A reference is 0 for null, and otherwise one more than
// an id below the watermark, or than the watermark plus a position among the new nodes.
#include "vouch/Term/Serialize.h"
#include "Store.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/LEB128.h>

using namespace llvm;

namespace vouch {
namespace {

class Writer {
public:
  Writer(raw_ostream &Out, uint32_t Watermark) : Out(Out), Watermark(Watermark) {}

  void write(ArrayRef<Term> Terms) {
    std::vector<Term> Fresh;
    for (Term Root : Terms)
      walk(
          Root, [&](Term T) { return !T || T.id() < Watermark || Positions.contains(T); },
          [&](Term T) {
            Positions[T] = Fresh.size();
            Fresh.push_back(T);
          });
    number(Watermark);
    number(Fresh.size());
    for (Term T : Fresh)
      node(T);
    references(Terms);
  }

private:
  void number(uint64_t Value) { encodeULEB128(Value, Out); }

  void text(StringRef Text) {
    number(Text.size());
    Out << Text;
  }

  void references(ArrayRef<Term> Terms) {
    number(Terms.size());
    for (Term T : Terms)
      number(!T ? 0 : 1 + (T.id() < Watermark ? T.id() : Watermark + Positions[T]));
  }

  void sort(Sort Type) {
    number(static_cast<uint64_t>(Type.kind()));
    if (Type.isBits())
      number(Type.width());
    if (Type.isArray()) {
      sort(Type.index());
      sort(Type.element());
    }
  }

  void node(Term T) {
    number(static_cast<uint64_t>(T.op()));
    sort(T.sort());
    number(T.isVariable() ? static_cast<unsigned>(isOpen(T)) : T.parameter());
    if (T.isVariable())
      text(T.name());
    else if (!T.isConstant())
      references(T.operands());
    else if (T.sort().isBits())
      for (uint64_t Word : ArrayRef(T.bits().getRawData(), T.bits().getNumWords()))
        number(Word);
    else if (T.sort().isArithmetic())
      text(T.rational().get_str());
  }

  raw_ostream &Out;
  uint32_t Watermark;
  DenseMap<Term, uint32_t> Positions;
};

/// Once the bytes run out, every number reads as zero and nothing more is built.
class Reader {
public:
  explicit Reader(StringRef Bytes) : Data(Bytes, true, 8) {}

  Expected<std::vector<Term>> read() {
    Watermark = number();
    for (uint64_t Count = number(); Count != 0 && Position; --Count)
      Fresh.push_back(node());
    std::vector<Term> Terms = references();
    if (Error Failure = Position.takeError())
      return Failure;
    return Terms;
  }

private:
  uint64_t number() { return Data.getULEB128(Position); }
  StringRef text() { return Data.getBytes(Position, number()); }

  std::vector<Term> references() {
    std::vector<Term> Terms;
    for (uint64_t Count = number(); Count != 0 && Position; --Count) {
      uint64_t Code = number();
      assert(Watermark <= termCount() && Code <= Watermark + Fresh.size());
      Terms.push_back(Code == 0           ? Term()
                      : Code <= Watermark ? termWithId(Code - 1)
                                          : Fresh[Code - 1 - Watermark]);
    }
    return Terms;
  }

  Sort sort() {
    switch (static_cast<SortKind>(number())) {
    case SortKind::BitVector:
      return Sort::bits(number());
    case SortKind::Int:
      return Sort::integer();
    case SortKind::Real:
      return Sort::real();
    case SortKind::Array: {
      Sort Index = sort();
      return Sort::array(Index, sort());
    }
    default:
      return Sort::boolean();
    }
  }

  Term constant(Sort Type, unsigned Parameter) {
    if (Type.isBool())
      return mkBool(Parameter != 0);
    if (Type.isArithmetic()) {
      std::string Digits = text().str();
      return Position ? mkNumber(Type, mpq_class(Digits)) : Term();
    }
    SmallVector<uint64_t, 2> Words(APInt::getNumWords(Type.width()));
    for (uint64_t &Word : Words)
      Word = number();
    return Position ? mkBits(APInt(Type.width(), Words)) : Term();
  }

  Term node() {
    auto Operator = static_cast<Op>(number());
    Sort Type = sort();
    unsigned Parameter = number();
    if (Operator == Op::Constant)
      return constant(Type, Parameter);
    if (Operator == Op::Variable) {
      StringRef Name = text();
      return Parameter != 0 ? lambdaIndex(Type) : mkVariable(Type, Name);
    }
    std::vector<Term> Operands = references();
    return Position ? mkApply(Operator, Type, Operands, Parameter) : Term();
  }

  DataExtractor Data;
  DataExtractor::Cursor Position{0};
  uint64_t Watermark = 0;
  std::vector<Term> Fresh;
};

} // namespace

std::string writeTerms(ArrayRef<Term> Terms, uint32_t Watermark) {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  Writer(Out, Watermark).write(Terms);
  return Bytes;
}

Expected<std::vector<Term>> readTerms(StringRef Bytes) { return Reader(Bytes).read(); }

} // namespace vouch
