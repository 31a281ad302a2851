// Chooses an output's version and point format, and what goes around its points.
#pragma once

#include "las/cloud.hpp"
#include "las/record_assembler.hpp"

namespace onepath::las {

int choose_point_format(const Envelope& source, const Cloud& cloud, const WriteOptions& options);
std::uint8_t choose_minor_version(const Envelope& source, int format, const WriteOptions& options);

// Formats 6 to 10 must state a CRS as WKT. A source that broke this rule is copied as it is.
bool wants_wkt(const Envelope& source, int format, const WriteOptions& options);

// What such an output cannot say, but for its fields: a sentence each.
std::vector<std::string> losses(const Envelope& source, int format, int minor_version);

// All but the records of LAZ and COPC.
Envelope plan_envelope(const Envelope& source, int point_format, const WriteOptions& options,
                       const RecordAssembler& assembler, std::uint64_t point_count);

void insert_vlr(Envelope& output, std::size_t position, Vlr vlr);

}  // namespace onepath::las
