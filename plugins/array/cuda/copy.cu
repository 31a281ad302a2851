// Strided copies on a device, with a thread for each element, in the order of the target.
#include <array>

#include "kernels/elements.hpp"
#include "kernels/loaders.hpp"

namespace onepath::array {
namespace {

struct CopyLayout {
  static constexpr std::size_t most_axes = 8;

  __device__ void find(std::size_t index, const std::byte*& in, std::byte*& out) const {
    in = from;
    out = to;
    for (int axis = rank - 1; axis >= 0; --axis) {
      const auto place = static_cast<std::int64_t>(axis == 0 ? index : index % shape[axis]);
      if (axis > 0) index /= shape[axis];
      in += place * from_strides[axis];
      out += place * to_strides[axis];
    }
  }

  const std::byte* from;
  std::byte* to;
  int rank;
  std::size_t shape[most_axes];
  std::int64_t from_strides[most_axes];
  std::int64_t to_strides[most_axes];
};

// `Via` holds any value of the source's type.
template <class Via>
void convert_elements(const Run& run, std::size_t count, const CopyLayout& layout,
                      onepath_dtype from, onepath_dtype to) {
  for_each(run, count, [=] __device__(std::size_t index) {
    const std::byte* in = nullptr;
    std::byte* out = nullptr;
    layout.find(index, in, out);
    numeric::store_as(out, to, numeric::load_as<Via>(in, from));
  });
}

void move_elements(const Run& run, std::size_t count, const CopyLayout& layout, std::size_t bytes) {
  for_each(run, count, [=] __device__(std::size_t index) {
    const std::byte* in = nullptr;
    std::byte* out = nullptr;
    layout.find(index, in, out);
    move_element(out, 0, in, 0, bytes);
  });
}

}  // namespace

void copy(const Run& run, const View& from, const View& to) {
  const std::size_t count = to.size();
  if (count == 0) return;
  if (from.dtype == to.dtype && from.is_dense() && to.is_dense()) {
    check_cuda(cudaMemcpyAsync(to.data(), from.data(), to.bytes(), cudaMemcpyDeviceToDevice,
                               cuda_stream(run)),
               "copy an array");
    return;
  }
  std::array views{from, to};
  numeric::coalesce(views);
  const auto& [source, target] = views;
  if (source.rank() > CopyLayout::most_axes) {
    for (std::int64_t i = 0; i < source.shape[0]; ++i) copy(run, source.at(0, i), target.at(0, i));
    return;
  }
  CopyLayout layout{source.data(), target.data(), static_cast<int>(source.rank())};
  std::copy(source.shape.begin(), source.shape.end(), layout.shape);
  std::copy(source.strides.begin(), source.strides.end(), layout.from_strides);
  std::copy(target.strides.begin(), target.strides.end(), layout.to_strides);
  if (from.dtype == to.dtype) {
    move_elements(run, count, layout, size_of(to.dtype));
  } else if (numeric::is_inexact(from.dtype)) {
    convert_elements<Wide>(run, count, layout, from.dtype, to.dtype);
  } else if (from.dtype == ONEPATH_UINT64) {
    convert_elements<numeric::UInt64>(run, count, layout, from.dtype, to.dtype);
  } else {
    convert_elements<numeric::Int64>(run, count, layout, from.dtype, to.dtype);
  }
}

}  // namespace onepath::array
