// Throws an Error with a formatted message.
#pragma once

#include <fmt/core.h>

#include <utility>

#include "files/error.hpp"
#include "input_limits.hpp"

namespace onepath::codec {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace onepath::codec
