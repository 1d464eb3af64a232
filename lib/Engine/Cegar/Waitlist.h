#pragma once
#include "Configuration.h"
#include "Program.h"
#include <memory>

namespace vouch::cegar {

using NodeNumber = uint32_t;

/// The order in which nodes are expanded.
class Waitlist {
public:
  virtual ~Waitlist() = default;
  virtual void push(NodeNumber Node, LocationId At) = 0;
  virtual std::optional<NodeNumber> pop() = 0;
};

std::unique_ptr<Waitlist> makeWaitlist(SearchKind Kind, const Program &Code);

} // namespace vouch::cegar
