// PNG's filters, which replace each byte by its difference from a prediction.
#pragma once

#include "raster/encoding.hpp"

namespace onepath::codec::png {

// Those rows as deflate is to take them: each is its filter's number, then big-endian differences.
Bytes filter_rows(const Encoding& task, std::size_t top, std::size_t count);

}  // namespace onepath::codec::png
