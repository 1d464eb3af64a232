#pragma once

namespace clang {
class FunctionDecl;
} // namespace clang

namespace vouch {

/// Keeps Clang from folding away a constant overflow or bad shift in the body of \p Definition.
///
/// It evaluates conditions and the initialisers of arrays and structs at compile time if it can,
/// and then emits no checks for them. So each faulty constant `E` becomes `(__vouch_nothing(), E)`.
void exposeConstantFaults(clang::FunctionDecl &Definition);

} // namespace vouch
