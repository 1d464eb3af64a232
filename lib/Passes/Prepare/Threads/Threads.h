// What the steps that prepare threads share.
#pragma once
#include "../Rewrite.h"

namespace vouch::prepare {

Step lowerSpawns;
Step boundWaitLoops;

/// Begins the name of the table that holds each thread's copy of a thread-local variable.
inline constexpr llvm::StringLiteral CopiesPrefix = "__vouch_copies.";

inline void emitMarker(Builder &B, Primitive Which) { emitPrimitive(B, Which, B.getVoidTy()); }

/// Keeps an execution that gets here from being called safe, but lets it go on to a real fault.
inline void doubt(Builder &B, const llvm::Twine &Message) {
  setCheck(*emitPrimitive(B, Primitive::Monitor, B.getVoidTy(), B.getFalse()),
           CheckKind::Unsupported, Message.str());
}

} // namespace vouch::prepare
