// The tuned search of the path that is being compiled.
#pragma once

#include "features/request.hpp"

namespace onepath::points {

#ifdef __CUDACC__
using PathTree = Tree<32>;
#else
using PathTree = Tree<16>;
#endif

// Fills the request's columns, and gives the index that it used. The cloud must not be empty.
PathTree describe(const Run& run, const Request& request);

inline void run_features(const Run& run) {
  const Request request(run);
  if (request.cloud.count == 0) return;
  const PathTree tree = describe(run, request);
  warn_of_cut_neighborhoods(run, tree, request.by_radius() ? 0 : scales_of(run).back(),
                            request.squared_radius);
}

}  // namespace onepath::points
