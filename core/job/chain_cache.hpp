// Remembers the chains of kernels that small jobs queue, so that one that repeats is replayed.
#pragma once

#include <list>
#include <unordered_map>

#include "job/pass.hpp"

namespace onepath::core {

// The kernels of a pass, for certain shapes at certain addresses. Only the group that holds those
// addresses can be using it.
struct Chain {
  // The first runs load the kernels, and measure what the steps take.
  static constexpr std::uint64_t runs_before_capture = 2;

  std::uint64_t runs = 0;
  std::vector<double> step_ms;
  Graph graph;  // null until it is captured, and if that fails
};

// Thread-safe. It serves the jobs of one pipeline, whose parameters are thus the same.
class ChainCache {
 public:
  static bool can_serve(const JobPlan& plan, const Backend& backend);

  // The shares' buffers must all be in place. `arenas` has each one's scratch memory.
  std::shared_ptr<Chain> find(std::span<const Share> shares, std::span<const void* const> arenas);

 private:
  static constexpr std::size_t most_chains = 512;

  struct Entry {
    std::string key;
    std::shared_ptr<Chain> chain;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  // the least recently used first
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
};

}  // namespace onepath::core
