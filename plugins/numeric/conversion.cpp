#include "numeric/conversion.hpp"

#include <cstring>

namespace onepath::numeric {
namespace {

template <class From, class To>
void convert_run(const std::byte* from, std::int64_t from_stride, std::byte* to,
                 std::int64_t to_stride, std::int64_t count) {
  if (from_stride == sizeof(From) && to_stride == sizeof(To)) {
    const auto* __restrict in = reinterpret_cast<const From*>(from);
    auto* __restrict out = reinterpret_cast<To*>(to);
    for (std::int64_t i = 0; i < count; ++i) out[i] = convert<To>(in[i]);
    return;
  }
  for (std::int64_t i = 0; i < count; ++i) {
    *reinterpret_cast<To*>(to + i * to_stride) =
        convert<To>(*reinterpret_cast<const From*>(from + i * from_stride));
  }
}

}  // namespace

Converter converter(onepath_dtype from, onepath_dtype to) {
  return with_dtype(from, [to](auto from_zero) {
    return with_dtype(to, [](auto to_zero) -> Converter {
      return convert_run<decltype(from_zero), decltype(to_zero)>;
    });
  });
}

}  // namespace onepath::numeric
