#include "point_io/reading/las_file.hpp"

#include <algorithm>
#include <onepath/sdk/points.hpp>

#include "point_io/las_cloud.hpp"
#include "point_io/tables/table_reader.hpp"
#include "text/lines.hpp"

namespace onepath::points::reading {
namespace {

const char* format_name(const las::Envelope& file) {
  if (file.copc) return "COPC";
  return file.compressed ? "LAZ" : "LAS";
}

void describe_file(const Output& cloud, const las::Envelope& file) {
  cloud.set_attribute("format", std::string(format_name(file)));
  cloud.set_attribute(
      "version", std::to_string(file.version.major) + "." + std::to_string(file.version.minor));
  cloud.set_attribute("point_format", file.point_format);
  cloud.set_attribute("header_min", std::vector(file.min.begin(), file.min.end()));
  cloud.set_attribute("header_max", std::vector(file.max.begin(), file.max.end()));
  cloud.set_attribute(stored_count_attribute, file.point_count);
  if (las::PointFormat::of(file.point_format).gps_time)
    cloud.set_attribute("gps_time_type",
                        std::string(file.global_encoding & 1 ? "standard" : "week"));
  crs_of(file).assign_to(cloud);
}

bool is_column_for(const Value& cloud, const las::Field& field) {
  const Buffer column = cloud[field.name];
  const std::int64_t width = column.shape().size() == 1 ? 1 : column.shape()[1];
  return column.dtype() == dtype_of(field) && width == field.count;
}

}  // namespace

bool has_las_extension(const std::filesystem::path& file) {
  const std::string extension = codec::lower_case(file.extension().native());
  return extension == ".las" || extension == ".laz";
}

bool is_las_file(const std::filesystem::path& file) {
  const las::InputFile input(file);
  const las::Bytes head = input.read(0, std::min<std::uint64_t>(input.size(), 64));
  return las::looks_like_las(head) || (has_las_extension(file) && !recognizes_table(head));
}

StatedCrs crs_of(const las::Envelope& file) {
  const las::Crs crs = file.crs();
  return {.name = crs.name,
          .epsg = crs.epsg,
          .wkt = file.wkt(),
          .degrees = crs.in_degrees,
          .vertical_epsg = crs.vertical_epsg,
          .unit_epsg = crs.unit_epsg};
}

onepath_dtype dtype_of(const las::Field& field) {
  return las_dtypes.at(static_cast<std::size_t>(field.type));
}

// An extra field can have any name, but only these can be columns.
std::vector<las::Field> columns_of(const las::Envelope& file) {
  std::vector<las::Field> fields = file.fields();
  std::erase_if(fields, [](const las::Field& field) { return field.name.starts_with('@'); });
  return fields;
}

void add_columns(const Output& cloud, const las::Envelope& file, std::size_t rows) {
  for (const las::Field& field : columns_of(file)) {
    Shape shape{static_cast<std::int64_t>(rows)};
    if (field.count != 1) shape.push_back(field.count);
    cloud.add(field.name, dtype_of(field), shape);
    cloud.set_attribute(field.name, in_records_attribute, true);
    if (field.scale == 1 && field.bias == 0) continue;
    cloud.set_attribute(field.name, "scale", field.scale);
    cloud.set_attribute(field.name, "offset", field.bias);
  }
}

double plan_las(const Plan& plan, const las::Reader& reader) {
  constexpr double seconds_per_las_point = 30e-9;
  constexpr double seconds_per_laz_point = 350e-9;
  const las::Envelope& file = reader.envelope();
  const Output cloud = plan.output();
  describe_file(cloud, file);
  add_columns(cloud, file, file.point_count);
  cloud.add(stored_buffer, ONEPATH_UINT8, {static_cast<std::int64_t>(reader.stored_bytes())});
  plan.count_items(file.point_count);
  plan.estimate_format("las", static_cast<double>(file.point_count) * seconds_per_las_point);
  return file.compressed ? seconds_per_laz_point : seconds_per_las_point;
}

bool is_planned_as_las(const Value& cloud) { return cloud.has(stored_buffer); }

void check_unchanged(const Value& cloud, const las::Envelope& file) {
  const std::vector<las::Field> fields = columns_of(file);
  const std::vector<std::string> names = column_names(cloud);
  const auto is_planned = [&](const las::Field& field, const std::string& name) {
    return field.name == name && is_column_for(cloud, field);
  };
  if (cloud.attribute<std::uint64_t>(stored_count_attribute) != file.point_count ||
      !std::equal(fields.begin(), fields.end(), names.begin(), names.end(), is_planned)) {
    throw Error("the file changed while it was being read");
  }
}

bool wants_stored(const Value& cloud) { return cloud[stored_buffer].data() != nullptr; }

Decoded decode(const las::Reader& reader, std::span<const las::Target> targets, bool keeps_stored,
               const las::ParallelFor& threads) {
  if (keeps_stored) {
    auto stored = std::make_unique<las::StoredPoints>(reader.load(targets, threads));
    const las::LayerCounts layers = stored->layers;
    return {std::move(stored), layers};
  }
  return {nullptr, reader.decode(targets, threads)};
}

void attach_file(const Run& run, const las::Reader& reader, Decoded decoded) {
  const Output cloud = run.output();
  cloud.attach(envelope_attachment, std::make_unique<las::Envelope>(reader.load_envelope()));
  run.set_result("layers_decoded", decoded.layers.decoded);
  if (!decoded.stored) return;
  const std::size_t bytes = decoded.stored->size_in_bytes();
  cloud.attach(stored_attachment, std::move(decoded.stored), bytes);
}

void read_las(const Run& run, const las::Reader& reader) {
  const Output cloud = run.output();
  std::vector<las::Target> targets;
  for (const las::Field& field : columns_of(reader.envelope())) {
    if (void* data = cloud[field.name].data()) targets.push_back({field, data});
  }
  attach_file(run, reader, decode(reader, targets, wants_stored(cloud), run.codec_threads()));
}

}  // namespace onepath::points::reading
