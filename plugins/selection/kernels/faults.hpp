// Lets a loop tell the host that it met a value that it cannot take.
#pragma once

#include <onepath/sdk/primitives.hpp>

namespace onepath::selection {

inline std::size_t fault_scratch_bytes(std::size_t count) {
  return count + fold_scratch_bytes<bool>(count);
}

// Calls body(i) for each i below `count`, and says whether each gave true. Costs a read-back.
template <class Body>
bool succeeds_for_each(const Run& run, std::size_t count, Body body) {
  bool* is_good = run.scratch<bool>(count);
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t i) { is_good[i] = body(i); });
  const auto good = [=] ONEPATH_SHARED(std::size_t i) { return is_good[i]; };
  const auto both = [] ONEPATH_SHARED(bool a, bool b) { return a && b; };
  return run.read_back(reduce(run, count, true, good, both));
}

}  // namespace onepath::selection
