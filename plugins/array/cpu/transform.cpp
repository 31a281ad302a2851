// Fourier transforms on the CPU: one axis at a time, with its lines shared among the job's threads.
// A line's result is the same alone as in a vector with others.
#include <cstdlib>

namespace pocketfft {
// Its older releases ask for sizes that are no multiple of the alignment, which C++ forbids.
inline void* aligned_alloc(std::size_t alignment, std::size_t size) {
  return std::aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}
}  // namespace pocketfft

#include <pocketfft_hdronly.h>

#include <complex>
#include <onepath/sdk/for_each.hpp>

#include "libraries.hpp"

namespace onepath::array {
namespace {

template <class T>
void transform_lines(const View& from, std::size_t axis, bool is_forward, T factor,
                     const View& to) {
  using Complex = std::complex<T>;
  const View& whole = numeric::holds_complex(from.dtype) ? to : from;
  const pocketfft::shape_t shape(whole.shape.begin(), whole.shape.end());
  if (!numeric::holds_complex(from.dtype)) {
    pocketfft::r2c(shape, from.strides, to.strides, axis, true, from.as<T>(), to.as<Complex>(),
                   factor);
  } else if (!numeric::holds_complex(to.dtype)) {
    pocketfft::c2r(shape, from.strides, to.strides, axis, false, from.as<Complex>(), to.as<T>(),
                   factor);
  } else {
    pocketfft::c2c(shape, from.strides, to.strides, {axis}, is_forward, from.as<Complex>(),
                   to.as<Complex>(), factor);
  }
}

// As (outer, length, inner).
View around(const View& dense, std::size_t axis) {
  Shape shape{1, dense.shape[axis], 1};
  for (std::size_t other = 0; other < dense.rank(); ++other) {
    if (other != axis) shape[other < axis ? 0 : 2] *= dense.shape[other];
  }
  return View::dense(dense.data(), dense.dtype, shape);
}

void transform_axis(const Run& run, const View& from, std::size_t axis, bool is_forward,
                    double factor, const View& to) {
  const View in = around(from, axis);
  const View out = around(to, axis);
  const std::size_t cut = in.shape[0] >= in.shape[2] ? 0 : 2;
  const std::int64_t extent = in.shape[cut];
  const std::int64_t each = static_cast<std::int64_t>(in.size()) / extent;
  const std::int64_t least = std::min<std::int64_t>(16, 1 + (extent - 1) / run.threads());
  const std::int64_t share = std::max(least, (1 << 14) / each / 8 * 8);
  run.parallel_for(blocks_of(extent, share), [&](std::size_t number) {
    const std::int64_t first = static_cast<std::int64_t>(number) * share;
    const std::int64_t count = std::min(share, extent - first);
    const View source = in.narrowed(cut, first, count);
    const View target = out.narrowed(cut, first, count);
    if (numeric::part_of(to.dtype) == ONEPATH_FLOAT32) {
      transform_lines(source, 1, is_forward, static_cast<float>(factor), target);
    } else {
      transform_lines(source, 1, is_forward, factor, target);
    }
  });
}

}  // namespace

void transform(const Run& run, const View& from, Transform how, const View& to) {
  const std::size_t last = to.rank() - 1;
  const bool ends_real = !numeric::holds_complex(to.dtype);
  if (!ends_real) transform_axis(run, from, last, !how.is_inverse, how.factor, to);
  const View& spectrum = ends_real ? from : to;
  for (std::size_t back = 1; back < how.axes; ++back) {
    transform_axis(run, spectrum, last - back, !how.is_inverse, 1, spectrum);
  }
  if (ends_real) transform_axis(run, from, last, false, how.factor, to);
}

}  // namespace onepath::array
