// A tile together with the points around it.
#pragma once

#include <onepath/sdk.hpp>

#include "point_io/reading/crs_options.hpp"
#include "point_io/reading/las_file.hpp"

namespace onepath::points::reading {

std::vector<Param> buffer_params();
void check_buffer_params(const Call& call);
bool has_buffer(const Call& call);

// Lengthens the planned output by an estimate of the borrowed points. Gives the number of points in
// the neighbours that no other job of this run would decode.
std::uint64_t plan_buffer(const Plan& plan, const las::Envelope& file, const CrsOptions& options);

// Reprojects too, if the options say so.
void read_with_buffer(const Run& run, const las::Reader& reader, const CrsOptions& options);

}  // namespace onepath::points::reading
