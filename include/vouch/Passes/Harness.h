// What a harness needs to know of a program before its external calls are lowered.
#pragma once
#include <llvm/ADT/StringRef.h>

namespace vouch {

/// Every harness begins with this.
inline constexpr llvm::StringLiteral HarnessHeading = "/* Written by vouch --harness.";

// The labels of the `observe` calls around each call that a harness stands in for. Each is
// followed by the function's name. A call is one `CallMark`, an `ArgumentMark` for each argument,
// the call's effects, a `ResultMark` for each scalar of its result, and a `ReturnMark`.
inline constexpr llvm::StringLiteral CallMark = "call ";
inline constexpr llvm::StringLiteral ArgumentMark = "argument ";
inline constexpr llvm::StringLiteral ResultMark = "result ";
inline constexpr llvm::StringLiteral ReturnMark = "return ";

/// Named metadata with a node `{name}` for each function and `{name, size}` for each variable that
/// neither the program nor the C library defines, even if it is never used.
inline constexpr llvm::StringLiteral UndefinedMetadata = "vouch.undefined";

/// Named metadata with the node `{entry}`, and then `{"main"}` if the program defines that.
/// The entry's name is empty if it is static.
inline constexpr llvm::StringLiteral EntryMetadata = "vouch.entry";

/// The parameters and the body, in C, of a function such as `__VERIFIER_assume`. Otherwise empty.
llvm::StringRef verifierDefinitionOf(llvm::StringRef Name);

} // namespace vouch
