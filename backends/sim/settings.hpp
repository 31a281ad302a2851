// The simulated machine, as ONEPATH_SIM describes it: "devices=2,memory=256M,fail=kernel:3".
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace onepath::sim {

struct Settings {
  int devices = 1;
  std::size_t memory = std::size_t{4} << 30;  // of each device
  std::string fault;                          // "alloc", "copy", "kernel" or empty
  int first_fault = 0;                        // which calls of that kind fail, counted from 1
  int last_fault = 0;
  double link_gbps = 0;   // of pinned memory; 0: as fast as the host copies
  double latency_ms = 0;  // of each batch of copies

  static Settings parse(std::string_view text);
};

}  // namespace onepath::sim
