// The first layer of a chunk of point formats 6 to 10: x, y, the returns, and the contexts.
#pragma once

#include <span>
#include <vector>

#include "las/bytes.hpp"
#include "las/context.hpp"
#include "las/strided.hpp"

namespace onepath::las {

// Takes the channels and the marks of change from `contexts`, and fills in the rest of them.
Bytes encode_first_layer(Strided records, std::span<Context> contexts);

// The first record is given. Fills x, y and the returns of the others.
std::vector<Context> decode_first_layer(ByteView stream, Strided records);

// While layers are coded, the scanner channel is in the contexts alone.
void take_channels(Strided records, std::span<Context> contexts);
void clear_channels(Strided records);
void put_channels(std::span<const Context> contexts, Strided records);

}  // namespace onepath::las
