// A flat module as Yosys's `write_json` describes it.
#pragma once
#include <llvm/Support/JSON.h>
#include <map>

namespace vouch::hardware {

/// The number of a net, or a constant.
using Bit = int;
inline constexpr Bit BitX = -1, Bit0 = 0, Bit1 = 1;
inline bool isNet(Bit B) { return B > Bit1; }
/// The lowest bit comes first.
using Bits = std::vector<Bit>;

struct Cell {
  llvm::StringRef Type;
  const llvm::json::Object *Parameters = nullptr;
  std::map<llvm::StringRef, Bits> Inputs;
  /// No cell of Yosys's that a front end makes has more than one.
  Bits Output;

  /// Empty if there is no such input.
  llvm::ArrayRef<Bit> input(llvm::StringRef Port) const;
  llvm::StringRef text(llvm::StringRef Parameter) const;
  Bits constant(llvm::StringRef Parameter) const;
  /// Zero if there is no such parameter.
  uint64_t number(llvm::StringRef Parameter) const;
};

struct NamedNet {
  llvm::StringRef Name;
  Bits Value;
  /// `input`, `output` or `inout` for a port of the top module.
  llvm::StringRef Direction;
  const llvm::json::Object *Attributes = nullptr;
  /// Whether Yosys made the name up.
  bool IsHidden = false;
  /// The least declared index, and whether that is the highest bit's.
  int64_t Offset = 0;
  bool IsAscending = false;

  bool has(llvm::StringRef Attribute) const;
  /// Empty if the net has no initial value.
  Bits initialValue() const;
};

struct MemoryDeclaration {
  llvm::StringRef Name;
  unsigned Width = 0;
  int64_t Offset = 0;
  uint64_t Size = 0;
  bool IsAnySequence = false;
};

/// Each list is sorted by name.
struct Design {
  std::vector<Cell> Cells;
  std::vector<NamedNet> Nets;
  std::vector<MemoryDeclaration> Memories;
  /// One more than the greatest net.
  Bit NetCount = Bit1 + 1;
};

/// The result refers to \p Module.
Design readDesign(const llvm::json::Object &Module);

} // namespace vouch::hardware
