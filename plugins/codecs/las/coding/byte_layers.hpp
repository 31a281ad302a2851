// Encodes extra bytes quickly, where all points of a chunk are of one scanner channel.
#pragma once

#include <vector>

#include "las/bytes.hpp"
#include "las/strided.hpp"

namespace onepath::las {

// A stream for each of the values' `size` bytes, as LayerCoder would make it.
std::vector<Bytes> encode_byte_layers(Strided values, std::size_t size);

}  // namespace onepath::las
