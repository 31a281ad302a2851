// A program's own array, as a buffer of a value.
#pragma once

#include "modules/backend.hpp"

namespace onepath::engine {

// `place` names the device, or none, and owns the memory. Throws a UsageError for a layout that no
// kernel could read.
core::Buffer foreign_buffer(const onepath_buffer& layout, const core::Resident& place);

// Buffers whose memory overlaps, as the columns of one table do, get one storage and so one upload.
void join_overlaps(core::Value& value);

// Its first element, wherever that is.
void* address_of(const core::Buffer& buffer);

}  // namespace onepath::engine
