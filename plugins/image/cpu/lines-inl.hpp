// Moves stretches of rows between an image and lines of floats, which the CPU's kernels work on.
#if defined(ONEPATH_IMAGE_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_IMAGE_LINES_INL
#undef ONEPATH_IMAGE_LINES_INL
#else
#define ONEPATH_IMAGE_LINES_INL
#endif

#include <hwy/highway.h>

#include "cpu/pieces.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> floats;
inline constexpr hn::RebindToSigned<decltype(floats)> integers;
inline constexpr hn::RebindToUnsigned<decltype(floats)> words;
inline constexpr hn::Repartition<std::uint8_t, decltype(floats)> octets;
inline constexpr std::ptrdiff_t lanes = hn::MaxLanes(floats);
using Vector = hn::Vec<decltype(floats)>;
using Words = hn::Vec<decltype(words)>;

// Rounded once, also where the processor cannot do that by itself.
template <class V>
HWY_INLINE V fused(V a, V b, V c) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(a, b, c);
#else
  const hn::DFromV<V> tag;
  float parts[3][lanes] = {};
  hn::StoreU(a, tag, parts[0]);
  hn::StoreU(b, tag, parts[1]);
  hn::StoreU(c, tag, parts[2]);
  for (int i = 0; i < lanes; ++i) parts[0][i] = std::fma(parts[0][i], parts[1][i], parts[2][i]);
  return hn::LoadU(tag, parts[0]);
#endif
}

template <class T>
HWY_INLINE void widen(const T* HWY_RESTRICT from, std::ptrdiff_t count, float* HWY_RESTRICT to) {
  std::ptrdiff_t i = 0;
  if constexpr (sizeof(T) <= 2) {
    const hn::Rebind<T, decltype(floats)> narrow;
    const auto convert = [&](std::ptrdiff_t at) HWY_ATTR {
      const auto whole = hn::PromoteTo(integers, hn::LoadU(narrow, from + at));
      hn::StoreU(hn::ConvertTo(floats, whole), floats, to + at);
    };
    for (; i + lanes <= count; i += lanes) convert(i);
    if (i > 0) return convert(count - lanes);
  }
  for (; i < count; ++i) to[i] = static_cast<float>(from[i]);
}

// Adding 1.5 * 2^23 rounds half to even, and leaves the integer in the low bits.
HWY_INLINE Words nearest_in_range(Vector values) {
  return hn::BitCast(words, hn::Add(values, hn::Set(floats, 0x1.8p23f)));
}

// As `rounded` does.
template <class T>
HWY_INLINE Words nearest_integers(const float* from) {
  const Vector lowest = hn::Set(floats, std::numeric_limits<T>::min());
  const Vector highest = hn::Set(floats, std::numeric_limits<T>::max());
  const Vector values = hn::LoadU(floats, from);
  return nearest_in_range(hn::Min(hn::IfThenElse(hn::Gt(values, lowest), values, lowest), highest));
}

// Moves each word's bytes up, to make room for the lowest of `next`.
HWY_INLINE Words shifted_in(Words bytes, Words next) {
  return hn::OrAnd(hn::ShiftLeft<8>(bytes), next, hn::Set(words, 0xff));
}

template <class T>
HWY_INLINE void narrow(const float* HWY_RESTRICT from, std::ptrdiff_t count, T* HWY_RESTRICT to) {
  std::ptrdiff_t i = 0;
  if constexpr (std::is_integral_v<T>) {
    using Bits = std::make_unsigned_t<T>;
    const hn::Rebind<Bits, decltype(floats)> bits;
    const auto convert = [&](std::ptrdiff_t at) HWY_ATTR {
      hn::StoreU(hn::TruncateTo(bits, nearest_integers<T>(from + at)), bits,
                 reinterpret_cast<Bits*>(to + at));
    };
    for (; i + lanes <= count; i += lanes) convert(i);
    if (i > 0) return convert(count - lanes);
  }
  for (; i < count; ++i) to[i] = rounded<T>(from[i]);
}

HWY_FLATTEN HWY_NOINLINE inline void write_pixels(const float* from, const View& image, int x,
                                                  int y, int count) {
  with_sample_type(image.dtype, [&](auto zero) HWY_ATTR {
    narrow(from, std::ptrdiff_t{count} * image.channels,
           reinterpret_cast<decltype(zero)*>(image.at(x, y)));
  });
}

HWY_FLATTEN HWY_NOINLINE inline void read_line(const View& image, const Border& border, int x,
                                               int y, int count, float* to) {
  for_each_run(image, border, x, y, count, [&](const std::byte* pixels, int length) HWY_ATTR {
    const std::ptrdiff_t samples = std::ptrdiff_t{length} * image.channels;
    if (pixels == nullptr) {
      for (int c = 0; c < image.channels; ++c) to[c] = border.fill(c);
    } else {
      with_any_type(image.dtype, [&](auto zero) HWY_ATTR {
        widen(reinterpret_cast<const decltype(zero)*>(pixels), samples, to);
      });
    }
    to += samples;
  });
}

inline void mark_holes(float* samples, std::ptrdiff_t count, Holes holes) {
  if (!holes.need_mapping()) return;
  for (std::ptrdiff_t i = 0; i < count; ++i) samples[i] = holes.read(samples[i]);
}

inline void unmark_holes(float* samples, std::ptrdiff_t count, Holes holes) {
  if (!holes.need_mapping()) return;
  for (std::ptrdiff_t i = 0; i < count; ++i) samples[i] = holes.written(samples[i]);
}

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
