#include "point_io/writing/las_output.hpp"

#include <fmt/format.h>

#include <onepath/sdk/point_columns.hpp>

#include "point_io/las_cloud.hpp"
#include "point_io/writing/las_columns.hpp"

namespace onepath::points::writing {
namespace {

constexpr int plain_format = 6;  // for a cloud that came from no LAS file

las::WriteOptions options_of(const Call& call) {
  las::WriteOptions options;
  if (call.extension() == "las") options.storage = las::Storage::las;
  if (call.extension() == "copc.laz") options.storage = las::Storage::copc;
  options.point_format = call.optional_param<int>("point_format");
  if (const auto version = call.optional_param<std::string>("version"))
    options.minor_version = version->back() - '0';
  return options;
}

// Without a file, the version that was asked for picks among the formats with a GPS time.
las::Envelope envelope_of(const Value& cloud, const Placement& placement,
                          const las::WriteOptions& options) {
  const auto* kept = cloud.attachment<las::Envelope>(envelope_attachment);
  const int format =
      options.point_format.value_or(options.minor_version.value_or(4) < 4 ? 1 : plain_format);
  las::Envelope file = kept != nullptr ? *kept : las::Envelope::make(format, {1, 1, 1}, {});
  file.scale = placement.grid().scale;
  file.offset = placement.grid().offset;
  return file;
}

// LAS 1.4 states a CRS as WKT, and older versions as GeoTIFF keys.
void state_crs(const Run& run, const StatedCrs& crs, const las::Outline& outline,
               las::Envelope& file, las::WriteOptions& options) {
  options.wkt = crs.wkt;
  if (options.is_crs_new) file.set_crs(crs.wkt, crs.epsg, crs.degrees);
  const bool becomes_old = options.is_crs_new || file.version.minor >= 4;
  if (outline.minor_version < 4 && becomes_old && !crs.wkt.empty() && !crs.epsg)
    run.warn("the CRS has no EPSG code, and most programs ignore WKT before LAS 1.4");
  if (!outline.wants_wkt || !crs.wkt.empty() || !crs.is_stated()) return;
  try {
    options.wkt = describe_crs(run, definition_of(crs)).wkt;
    if (file.crs().has_unknown_heights) {
      run.warn(
          "the keys' vertical CRS has no EPSG code, and is left out of the WKT; name the whole "
          R"(CRS with "source_crs")");
    }
  } catch (const Error& failure) {
    run.warn(fmt::format(
        "the CRS stays as GeoTIFF keys, which most programs ignore in this point format: {}",
        failure.what()));
  }
}

// A table does not say which kind its times are, but only standard time goes past a week.
bool has_standard_time(const Value& cloud) {
  constexpr double seconds_a_week = 604800;
  if (const auto type = cloud.attribute<std::string>("gps_time_type")) return *type != "week";
  if (!cloud.has("gps_time") || cloud["gps_time"].data() == nullptr) return false;
  const ScaledColumn times(cloud["gps_time"]);
  for (std::size_t row = 0, rows = cloud["gps_time"].size() > 0 ? count(cloud) : 0; row < rows;
       ++row) {
    if (times[row] < 0 || times[row] > seconds_a_week) return true;
  }
  return false;
}

void report(const Run& run, std::span<const las::LayerCounts> files, las::LayerCounts layers) {
  for (const las::LayerCounts& file : files) layers += file;
  run.set_result("layers_decoded", layers.decoded);
  run.set_result("layers_copied", layers.copied);
  run.set_result("layers_encoded", layers.encoded);
}

}  // namespace

std::vector<Param> las_params() {
  return {{.name = "point_format",
           .type = Type::integer,
           .doc = "LAS: the point format. By default the input's, raised if a column needs that.",
           .minimum = 0,
           .maximum = 10},
          {.name = "version",
           .type = Type::string,
           .doc = "LAS: the version. By default the input's, raised if the format needs that.",
           .choices = {"1.0", "1.1", "1.2", "1.3", "1.4"}}};
}

void plan_las_output(const Plan& plan) {
  constexpr double seconds_per_las_point = 60e-9;
  constexpr double seconds_per_laz_point = 250e-9;
  const Value cloud = plan.input();
  if (cloud.has(stored_buffer)) {
    cloud.read(stored_buffer);
    if (cloud.has(source_rows_label)) {
      cloud.read(source_rows_label);
    } else if (cloud.attribute<std::uint64_t>(stored_count_attribute) != count(cloud)) {
      throw Error("a step changed the number of points, and did not say which of them it kept");
    }
  }
  LasColumns::plan(plan);
  const auto points = static_cast<double>(count(cloud));
  const bool is_plain = plan.extension() == "las";
  plan.estimate("cpu", points * (is_plain ? seconds_per_las_point : seconds_per_laz_point));
  plan.estimate_format("las", points * seconds_per_las_point);
}

void write_las(const Run& run, const Placement& placement, std::span<const Part> parts) {
  const Value input = run.input();
  las::WriteOptions options = options_of(run);
  las::Envelope file = envelope_of(input, placement, options);
  const LasColumns columns(run, placement, file, options.point_format.value_or(file.point_format));
  las::Cloud cloud{
      .count = count(input), .columns = columns.changed(), .omitted = columns.omitted()};
  if (input.has(stored_buffer)) {
    cloud.source = input.attachment<las::StoredPoints>(stored_attachment);
    if (input.has(source_rows_label))
      cloud.source_rows = input[source_rows_label].as<const std::uint32_t>();
  }
  const bool is_new_file = input.attachment<las::Envelope>(envelope_attachment) == nullptr;
  if (is_new_file && has_standard_time(input)) file.global_encoding |= 1U;
  options.is_crs_new = is_new_file || placement.new_crs();
  const las::Outline outline = las::preview(file, cloud, options);
  state_crs(run, placement.new_crs().value_or(StatedCrs::of(input)), outline, file, options);
  for (const std::string& warning : outline.warnings) run.warn(warning);
  if (!outline.dropped.empty()) {
    run.warn(fmt::format("point format {} has no place for {}", outline.point_format,
                         fmt::join(outline.dropped, ", ")));
  }

  las::StoredPoints unpacked;
  if (parts.size() > 1 && cloud.source != nullptr && cloud.source->layered) {
    unpacked = cloud.source->unpacked(run.codec_threads());
    cloud.source = &unpacked;
  }
  std::vector<las::LayerCounts> reports(parts.size());
  const auto write_part = [&](std::size_t index, const las::ParallelFor& threads) {
    las::Cloud part = cloud;
    if (const auto& rows = parts[index].rows) part.rows = *rows;
    reports[index] = las::write(parts[index].path, file, part, options, threads);
  };
  if (std::cmp_greater(parts.size(), 4 * run.threads())) {
    run.codec_threads()(parts.size(),
                        [&](std::size_t index) { write_part(index, codec::on_this_thread); });
  } else {
    for (std::size_t index = 0; index < parts.size(); ++index)
      write_part(index, run.codec_threads());
  }
  report(run, reports, unpacked.layers);
}

}  // namespace onepath::points::writing
