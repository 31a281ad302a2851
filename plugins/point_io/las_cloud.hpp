// How a cloud keeps what a LAS file held, so that a writer can give all of it back.
//
// The points travel as the file stores them, in an attachment. A column is decoded only if a step
// reads it, and is marked as long as it is merely a copy. The writer lays the unmarked ones over
// the stored points.
#pragma once

#include <onepath/sdk.hpp>

#include <array>

#include "las/envelope.hpp"
#include "las/stored_points.hpp"

namespace onepath::points {

// Plans know no attachments, so this buffer stands for the stored points: it is as large, and they
// are kept only if a plan reads it. Its bytes are never touched.
inline constexpr const char* stored_buffer = "@las.stored";
inline constexpr const char* stored_attachment = "@las.stored";      // a las::StoredPoints
inline constexpr const char* envelope_attachment = "@las.envelope";  // a las::Envelope

inline constexpr const char* in_records_attribute = "@las.in_records";  // of a column
// Of the cloud: how many points are stored.
inline constexpr const char* stored_count_attribute = "@las.count";
// Of the cloud: its attributes state the CRS, and the envelope's records of it are out of date.
inline constexpr const char* crs_changed_attribute = "@crs_changed";

// In the order of las::Type.
inline constexpr std::array<onepath_dtype, 10> las_dtypes{
    ONEPATH_UINT8, ONEPATH_INT8,   ONEPATH_UINT16, ONEPATH_INT16,   ONEPATH_UINT32,
    ONEPATH_INT32, ONEPATH_UINT64, ONEPATH_INT64,  ONEPATH_FLOAT32, ONEPATH_FLOAT64};

}  // namespace onepath::points
