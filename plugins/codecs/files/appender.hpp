// Writes a file from front to back, also out of pieces that many threads make.
#pragma once

#include "files/file.hpp"
#include "files/parallel_for.hpp"

namespace onepath::codec {

using Sink = std::function<void(ByteView)>;

Sink appender(const OutputFile& file);

// Calls make(i) for each i below `count`, and hands the results to `sink` in that order, one call
// at a time. A piece is freed once it is written, and at most 64 exist at once.
void write_in_order(std::size_t count, const ParallelFor& parallel_for,
                    const std::function<Bytes(std::size_t)>& make, const Sink& sink);

}  // namespace onepath::codec
