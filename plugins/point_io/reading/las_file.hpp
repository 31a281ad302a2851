// A LAS, LAZ or COPC file as a cloud.
#pragma once

#include <onepath/sdk.hpp>

#include "las/reader.hpp"
#include "point_io/projection/crs.hpp"

namespace onepath::points::reading {

bool has_las_extension(const std::filesystem::path& file);

// By its content. A damaged file that is named as one counts too, for the sake of its error.
bool is_las_file(const std::filesystem::path& file);

StatedCrs crs_of(const las::Envelope& file);
onepath_dtype dtype_of(const las::Field& field);

// The fields that are columns; x, y and z come first.
std::vector<las::Field> columns_of(const las::Envelope& file);

// Adds the file's columns with that many rows, in place of any that the cloud has.
void add_columns(const Output& cloud, const las::Envelope& file, std::size_t rows);

// Describes the output, and gives the seconds that it takes to decode one point.
double plan_las(const Plan& plan, const las::Reader& reader);

bool is_planned_as_las(const Value& cloud);

// Throws if the file is no longer the one that was planned.
void check_unchanged(const Value& cloud, const las::Envelope& file);

struct Decoded {
  std::unique_ptr<las::StoredPoints> stored;  // if they were asked for
  las::LayerCounts layers;
};

bool wants_stored(const Value& cloud);
Decoded decode(const las::Reader& reader, std::span<const las::Target> targets, bool keeps_stored,
               const las::ParallelFor& threads);

// Attaches what a writer needs.
void attach_file(const Run& run, const las::Reader& reader, Decoded decoded);

// The file's own points, straight into the columns that have data.
void read_las(const Run& run, const las::Reader& reader);

}  // namespace onepath::points::reading
