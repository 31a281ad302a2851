// Converts evenly spaced elements on the host, as `convert` does one.
#pragma once

#include <cstddef>

#include "numeric/dtypes.hpp"

namespace onepath::numeric {

// The strides are in bytes.
using Converter = void (*)(const std::byte* from, std::int64_t from_stride, std::byte* to,
                           std::int64_t to_stride, std::int64_t count);

Converter converter(onepath_dtype from, onepath_dtype to);

}  // namespace onepath::numeric
