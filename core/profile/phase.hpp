// The parts of a job, and the clock that they are timed by.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace onepath::core {

enum class Phase : std::uint8_t { read, upload, compute, download, write };

inline constexpr std::array all_phases{Phase::read, Phase::upload, Phase::compute, Phase::download,
                                       Phase::write};

inline constexpr std::array phase_names{"read", "upload", "compute", "download", "write"};

constexpr const char* name_of(Phase phase) { return phase_names[static_cast<std::size_t>(phase)]; }

inline double steady_ms() {
  const auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(time).count();
}

}  // namespace onepath::core
