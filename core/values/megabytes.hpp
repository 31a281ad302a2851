// A size, for a message.
#pragma once

#include <fmt/core.h>

#include <string>

namespace onepath::core {

inline std::string megabytes(std::size_t bytes) {
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / (1 << 20));
}

}  // namespace onepath::core
