#pragma once
#include "vouch/Circuit/Aig.h"
#include "vouch/Term/Term.h"
#include <llvm/Support/Allocator.h>

namespace vouch {

inline bool hasBits(Sort Type) { return Type.isBool() || Type.isBits(); }
/// The number of bits of a Bool or a bit-vector.
inline unsigned bitCount(Sort Type) { return Type.isBool() ? 1 : Type.width(); }

/// Turns terms over Bool, bit-vectors and floats into circuits. A variable becomes new inputs.
class BitBlaster {
public:
  explicit BitBlaster(Aig &Graph) : Graph(Graph) {}
  virtual ~BitBlaster() = default;

  /// The result stays valid as long as the blaster.
  WordRef blast(Term T);
  Literal blastFormula(Term Formula) { return blast(Formula).front(); }

  /// Gives \p T, which has not been blasted, these bits.
  void bind(Term T, WordRef Bits);
  bool isBlasted(Term T) const { return Entries.contains(T); }
  /// Whether no term under the blasted \p T was left open.
  bool isExact(Term T) const { return Entries.at(T).IsExact; }
  /// The term that was blasted in place of \p T, or null.
  Term replacement(Term T) const { return Replacements.lookup(T); }

  /// The circuit of \p T's own operator, even if \p T was left open.
  Word blastOperator(Term T);

protected:
  /// Asked once for each term with operands: \p T itself to build its circuit, an equal term to
  /// blast instead, or null to leave it open, as new inputs. A term with an operand that has no
  /// bits cannot be built. The default lowers floats.
  virtual Term prepare(Term T);
  /// Told of each variable and open term, with the new inputs that are its bits.
  virtual void noteInputs(Term T, WordRef Bits) {}

private:
  struct Entry {
    const Literal *Bits;
    bool IsExact;
  };

  WordRef bits(Term T) const { return {Entries.at(T).Bits, bitCount(T.sort())}; }
  void record(Term T, WordRef Bits, bool IsExact);
  void finish(Term T, Term Prepared);
  Word apply(Term T);

  Aig &Graph;
  llvm::DenseMap<Term, Entry> Entries;
  TermMap Replacements;
  llvm::BumpPtrAllocator Storage;
};

} // namespace vouch
