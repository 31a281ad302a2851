// What a generated kernel is made of, besides its arithmetic. Only NVRTC compiles this text.
#include "formula/arithmetic.hpp"

namespace onepath::formula::device {

using namespace numeric;

// All that may differ between launches of one kernel: addresses, sizes, strides and constants.
template <int count>
struct Words {
  UInt64 at[count];
};

template <class T>
__device__ T constant_in(const UInt64& word) {
  T value;
  memcpy(&value, &word, sizeof value);
  return value;
}

template <class T>
__device__ T* global_at(UInt64 address) {
  T* pointer = reinterpret_cast<T*>(address);
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

// One thread's neighbouring elements, which move in one access.
template <class T, int width>
struct alignas(sizeof(T) * width) Pack {
  T at[width];
};

// clang-format off
template <int bytes> struct Access;
template <> struct Access<1> { using Type = unsigned char; };
template <> struct Access<2> { using Type = unsigned short; };
template <> struct Access<4> { using Type = unsigned; };
template <> struct Access<8> { using Type = uint2; };
template <> struct Access<16> { using Type = uint4; };
// clang-format on

// The last pack repeats the last element, so that no check sees a value that is not there.
template <class T, int width, class Index>
__device__ Pack<T, width> load_pack(UInt64 address, Index first, Index count) {
  using Whole = Access<sizeof(T) * width>::Type;
  const T* elements = global_at<const T>(address);
  if (first + width <= count) {
    return from_bits<Pack<T, width>>(*reinterpret_cast<const Whole*>(elements + first));
  }
  Pack<T, width> pack;
#pragma unroll
  for (int i = 0; i < width; ++i) pack.at[i] = elements[min(first + i, count - 1)];
  return pack;
}

template <class T, int width, class Index>
__device__ void store_pack(UInt64 address, Index first, Index count, Pack<T, width> pack) {
  using Whole = Access<sizeof(T) * width>::Type;
  T* elements = global_at<T>(address);
  if (first + width <= count) {
    __stwb(reinterpret_cast<Whole*>(elements + first), from_bits<Whole>(pack));
    return;
  }
#pragma unroll
  for (int i = 0; i < width; ++i) {
    if (first + i < count) elements[first + i] = pack.at[i];
  }
}

}  // namespace onepath::formula::device
