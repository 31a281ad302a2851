// How kernels reach the elements of a dense view.
#pragma once

#include <atomic>
#include <cmath>
#include <onepath/sdk/for_each.hpp>

#include "numeric/view.hpp"

namespace onepath::array {

using Wide = numeric::Complex<double>;  // holds any float

// Of a type that is known only at run time, so that one kernel serves all types.
class Elements {
 public:
  explicit Elements(const numeric::View& view) : data_(view.data()), dtype_(view.dtype) {}

  ONEPATH_INLINE onepath_dtype dtype() const { return dtype_; }

  template <class T>
  ONEPATH_INLINE T get(std::size_t index) const {
    return numeric::load_as<T>(data_ + index * size_of(dtype_), dtype_);
  }

  template <class T>
  ONEPATH_INLINE void set(std::size_t index, T value) const {
    numeric::store_as(data_ + index * size_of(dtype_), dtype_, value);
  }

 private:
  std::byte* data_;
  onepath_dtype dtype_;
};

template <class Stored>
struct Typed {
  ONEPATH_INLINE static onepath_dtype dtype() { return numeric::dtype_for<Stored>(); }

  template <class T>
  ONEPATH_INLINE T get(std::size_t index) const {
    return numeric::convert<T>(data[index]);
  }

  const Stored* data;
};

// float32 and float64 get kernels of their own.
template <class Body>
auto with_loader(const numeric::View& view, Body body) {
  if (view.dtype == ONEPATH_FLOAT32) return body(Typed<float>{view.as<float>()});
  if (view.dtype == ONEPATH_FLOAT64) return body(Typed<double>{view.as<double>()});
  return body(Elements(view));
}

template <class Word>
ONEPATH_INLINE void move_word(std::byte* to, std::size_t place, const std::byte* from,
                              std::size_t source) {
  reinterpret_cast<Word*>(to)[place] = reinterpret_cast<const Word*>(from)[source];
}

// to[place] = from[source], for elements of that many bytes.
ONEPATH_INLINE void move_element(std::byte* to, std::size_t place, const std::byte* from,
                                 std::size_t source, std::size_t bytes) {
  switch (bytes) {
    case 1: return move_word<std::uint8_t>(to, place, from, source);
    case 2: return move_word<std::uint16_t>(to, place, from, source);
    case 4: return move_word<std::uint32_t>(to, place, from, source);
    case 8: return move_word<std::uint64_t>(to, place, from, source);
    default: return move_word<Wide>(to, place, from, source);
  }
}

ONEPATH_INLINE double magnitude(Wide value) {
  return value.im == 0 ? std::fabs(value.re) : std::hypot(value.re, value.im);
}

// -1 stands for none yet.
// NOLINTNEXTLINE(readability-non-const-parameter): the atomic writes to it
ONEPATH_INLINE void keep_lowest(std::int64_t* lowest, std::int64_t index) {
  auto* shared = reinterpret_cast<unsigned long long*>(lowest);
  const auto offered = static_cast<unsigned long long>(index);
#ifdef __CUDA_ARCH__
  atomicMin(shared, offered);
#else
  const std::atomic_ref kept(*shared);
  auto seen = kept.load(std::memory_order_relaxed);
  while (offered < seen && !kept.compare_exchange_weak(seen, offered)) continue;
#endif
}

}  // namespace onepath::array
