// What a run may use of the machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace onepath::core {

// But for pinning, only the ablation benchmark and the tests turn these off.
struct Optimizations {
  bool operator==(const Optimizations&) const = default;

  bool resident_data = true;  // or else each step makes a round trip
  bool device_pool = true;
  bool pinned_memory = true;
  bool several_streams = true;
  bool shared_transfers = true;  // among small jobs
  bool shared_launches = true;   // likewise
  bool graphs = true;
};

struct Settings {
  bool operator==(const Settings&) const = default;

  std::string backend = "auto";
  std::vector<int> devices;  // empty: all; one that is named twice works as two
  int threads = 0;           // 0: as many as the CPU backend says are usable
  std::size_t jobs = 0;      // the most in flight; 0: as many as keep the machine busy
  std::optional<std::size_t> device_memory;  // of each device
  std::optional<std::size_t> host_memory;
  bool allow_code = false;  // steps may run the user's own code
  Optimizations optimizations;
};

}  // namespace onepath::core
