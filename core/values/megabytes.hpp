// A size, for a report or a message. A megabyte is 2^20 bytes.
#pragma once

#include <fmt/core.h>

#include <string>

namespace onepath::core {

inline constexpr double bytes_per_megabyte = 1 << 20;

inline double in_megabytes(std::size_t bytes) {
  return static_cast<double>(bytes) / bytes_per_megabyte;
}

inline std::string megabytes(std::size_t bytes) {
  return fmt::format("{:.1f} MB", in_megabytes(bytes));
}

}  // namespace onepath::core
