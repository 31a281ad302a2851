// Chooses an output's version and point format, and what goes around its points.
#pragma once

#include "las/cloud.hpp"
#include "las/record_assembler.hpp"

namespace onepath::las {

int choose_point_format(const Envelope& source, const Cloud& cloud, const WriteOptions& options);

// All but the records of LAZ and COPC.
Envelope plan_envelope(const Envelope& source, int point_format, const WriteOptions& options,
                       const RecordAssembler& assembler);

void insert_vlr(Envelope& output, std::size_t position, Vlr vlr);

}  // namespace onepath::las
