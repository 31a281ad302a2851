// A LAZ chunk of point formats 0 to 5: its first record, then all others in one coded stream.
#pragma once

#include <cstddef>
#include <span>

#include "las/bytes.hpp"
#include "las/envelope.hpp"
#include "las/laz_record.hpp"

namespace onepath::las {

// Both take at least one record.
Bytes encode_pointwise(const Envelope& envelope, std::span<std::byte> records);
void decode_pointwise(const Envelope& envelope, const Compression& compression, ByteView chunk,
                      std::span<std::byte> records);

}  // namespace onepath::las
