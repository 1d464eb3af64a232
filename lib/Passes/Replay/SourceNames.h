// Memory and values as C would write them, from the debug types.
#pragma once
#include "Memory.h"

namespace vouch::replay {

/// A part of an object, such as `ring.items[3]`.
struct Place {
  std::string Text;
  /// Null if not known.
  const llvm::DIType *Type = nullptr;
  /// For a word of bit-fields: `Type` is their struct, and the word starts at this bit of it.
  std::optional<uint64_t> BitFieldsFrom;
};

/// Whether the user would recognise the object, as opposed to a compiler's temporary.
bool isNamed(const Object &Given);
bool isUsersVariable(const Object &Given);
bool hasType(const Object &Given);
std::string nameOf(const Object &Given);

/// The function that \p I was written in, before inlining, if that is a library model.
llvm::StringRef modelOf(const llvm::Instruction &I);

/// Gives an object without a type the one that \p Holder, a pointer to its start, implies.
void learnType(Memory &Store, const Datum &Pointer, const Place &Holder);

/// The \p Length bytes at \p Address: a scalar if one fits, and otherwise an aggregate.
Place placeAt(const Memory &Store, const Datum &Address, uint64_t Length);
Place placeIn(const Object &Root, int64_t Offset, uint64_t Length);

/// Whether \p Type is signed, if it is an integer type.
std::optional<bool> signednessOf(const llvm::DIType *Type);

/// \p Value, whose type in the IR is \p Raw, as a value of the place's type.
std::string formatValue(const Memory &Store, const Datum &Value, const llvm::Type &Raw,
                        const Place &Holder);

/// Such as `&ring.items[3]` or `NULL`. \p PointerType may be null.
std::string formatPointer(const Memory &Store, const Datum &Pointer,
                          const llvm::DIType *PointerType);

/// \p Bytes as a C string literal.
std::string quoted(llvm::StringRef Bytes);

} // namespace vouch::replay
