#include "kernels/elements.hpp"

#include <cmath>
#include <onepath/sdk/for_each.hpp>

#include "kernels/loaders.hpp"

namespace onepath::array {
namespace {

// Of complex numbers, each part counts.
template <class T>
void multiply_parts(const Run& run, T* parts, std::size_t count, std::size_t step, T factor) {
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t i) { parts[i * step] *= factor; });
}

void multiply_parts(const Run& run, const View& view, std::size_t first, std::size_t step,
                    double factor) {
  const onepath_dtype part = numeric::part_of(view.dtype);
  const std::size_t count = view.bytes() / size_of(part) / step;
  if (part == ONEPATH_FLOAT32) {
    multiply_parts(run, view.as<float>() + first, count, step, static_cast<float>(factor));
  } else {
    multiply_parts(run, view.as<double>() + first, count, step, factor);
  }
}

}  // namespace

void fill_with_zeros(const Run& run, const View& view) {
  if (view.size() == 0) return;
#ifdef __CUDACC__
  check_cuda(cudaMemsetAsync(view.data(), 0, view.bytes(), cuda_stream(run)), "clear an array");
#else
  for_each(run, view.bytes(), [bytes = view.data()](std::size_t i) { bytes[i] = std::byte{}; });
#endif
}

void multiply_by(const Run& run, const View& inexact, double factor) {
  if (factor != 1) multiply_parts(run, inexact, 0, 1, factor);
}

void conjugate(const Run& run, const View& view) {
  if (numeric::holds_complex(view.dtype)) multiply_parts(run, view, 1, 2, -1);
}

void rescale(const Run& run, const View& from, Rescaling rescaling, const View& to,
             std::int64_t* misfit) {
  const Elements in(from);
  const Elements out(to);
  const bool rounds = !numeric::is_inexact(to.dtype);
  const bool is_exact = rounds && !numeric::is_inexact(from.dtype) && rescaling == Rescaling{};
  if (misfit != nullptr) for_each(run, 1, [=] ONEPATH_SHARED(std::size_t) { *misfit = -1; });
  for_each(run, to.size(), [=] ONEPATH_SHARED(std::size_t i) {
    double value = (in.get<double>(i) - rescaling.subtracted) * rescaling.factor;
    value = value / rescaling.divisor + rescaling.added;
    if (rounds) value = std::rint(value);
    out.set(i, value);
    const auto stored = out.get<double>(i);
    const bool fits = rounds ? stored == value : std::isinf(stored) == std::isinf(value);
    if (fits && is_exact) out.set(i, in.get<numeric::UInt64>(i));  // with all of its 64 bits
    if (!fits && misfit != nullptr) keep_lowest(misfit, static_cast<std::int64_t>(i));
  });
}

}  // namespace onepath::array
