// How a codec borrows its caller's threads: it starts none of its own.
#pragma once

#include <cstddef>
#include <functional>

namespace onepath::codec {

// Calls body(i) for each i in [0, count), on any threads and in any order, and rethrows an
// exception of body.
using ParallelFor =
    std::function<void(std::size_t count, const std::function<void(std::size_t)>& body)>;

inline void on_this_thread(std::size_t count, const std::function<void(std::size_t)>& body) {
  for (std::size_t item = 0; item < count; ++item) body(item);
}

}  // namespace onepath::codec
