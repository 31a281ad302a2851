// How a cloud keeps what a LAS file held, so that a writer can give all of it back.
//
// The records travel whole, in one buffer. A column is unpacked from them only if a step reads it,
// and is marked as long as it is merely a copy. The writer lays the unmarked ones over the records.
// The records have the mark too, as long as they are those that the coded fields belong to.
#pragma once

#include <onepath/sdk.hpp>

#include <array>

#include "las/envelope.hpp"
#include "las/file.hpp"

namespace onepath::points {

inline constexpr const char* records_buffer = "@las.records";
inline constexpr const char* envelope_attachment = "@las.envelope";  // a las::Envelope
inline constexpr const char* coded_attachment = "@las.coded";        // a las::CodedFields
inline constexpr const char* in_records_attribute = "@las.in_records";

// In the order of las::Type.
inline constexpr std::array<onepath_dtype, 10> las_dtypes{
    ONEPATH_UINT8, ONEPATH_INT8,   ONEPATH_UINT16, ONEPATH_INT16,   ONEPATH_UINT32,
    ONEPATH_INT32, ONEPATH_UINT64, ONEPATH_INT64,  ONEPATH_FLOAT32, ONEPATH_FLOAT64};

}  // namespace onepath::points
