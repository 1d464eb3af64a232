// The table of all nodes. Nothing here rewrites.
#pragma once
#include "vouch/Term/Range.h"
#include "vouch/Term/Rules.h"

namespace vouch {

/// An `Ite` with more constant leaves than this is no longer treated as a table of cases.
constexpr unsigned MaximumLeaves = 32;

/// The node for \p A as it stands, or a constant if its range leaves only one value.
Term intern(const Application &A);

/// The variable that every `Lambda` with indices of sort \p Index binds.
Term lambdaIndex(Sort Index);
inline bool isOpen(Term T) { return T.node()->IsOpen != 0; }

Term termWithId(uint32_t Id);

inline unsigned leafCount(Term T) { return T.node()->Leaves; }
inline unsigned lowZeros(Term T) { return T.node()->LowZeros; }
inline bool hasRange(Sort Type) { return Type.isBits() && Type.width() <= 64; }

/// As their namesakes in Range.h, from the ranges stored with the operands.
Range transferRange(const Application &A);
std::optional<bool> decideByRange(const Application &Test);
unsigned transferLowZeros(const Application &A);

} // namespace vouch
