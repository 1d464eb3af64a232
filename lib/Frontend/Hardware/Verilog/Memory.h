#pragma once
#include "Nets.h"

namespace vouch::hardware {

/// A memory of a design, as one array or, if it is small, as a register for each word. A read
/// outside its range is arbitrary, and a write there is lost.
class Memory {
public:
  /// \p Ports are the cells that initialise, read and write it.
  Memory(Nets &Values, const MemoryDeclaration &Declared, std::vector<const Cell *> Ports);

  /// The clocks whose edges change the contents within a step. They must be driven before a read.
  Bits edgeClocks() const;
  Signal read(const Cell &Port);
  /// Connects the write ports, once every net is driven.
  void finish();

private:
  /// The words, or the array alone.
  using Contents = std::vector<Signal>;

  struct Write {
    Signal Address, Data, Mask;
  };

  bool isArray() const;
  unsigned indexWidth() const;
  Signal indexOf(Signal Address);
  Signal isInRange(Signal Address);
  std::map<uint64_t, Bits> initialWords() const;
  Signal initialArray();
  void apply(const Write &Change, Contents &To);
  const Contents &current();

  Nets &Values;
  Netlist &Circuit;
  const MemoryDeclaration &Declared;
  std::vector<const Cell *> Initialisers, Writers;
  bool HasModel;
  Contents Stored, Current;
  /// The registers that sample each write port that waits for an edge.
  std::vector<std::pair<const Cell *, Write>> Sampled;
};

} // namespace vouch::hardware
