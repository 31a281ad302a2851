// points.write
#include <onepath/sdk/points.hpp>

#include "point_io/las_cloud.hpp"
#include "las/writer.hpp"

namespace onepath::points {
namespace {

// The columns that the records do not already hold.
std::vector<std::string> changed_columns(const Value& cloud) {
  std::vector<std::string> names = column_names(cloud);
  if (!cloud.has(records_buffer)) return names;
  std::erase_if(names, [&](const std::string& name) {
    return cloud[name].attribute<bool>(in_records_attribute).has_value();
  });
  return names;
}

las::Type las_type(const Buffer& column) {
  const auto* found = std::find(las_dtypes.begin(), las_dtypes.end(), column.dtype());
  if (found == las_dtypes.end()) {
    throw Error("LAS cannot hold '" + column.name() + "', which is " + name_of(column.dtype()));
  }
  return static_cast<las::Type>(found - las_dtypes.begin());
}

// A cloud that came from no LAS file becomes LAS 1.4, in the smallest format that has its colours.
las::Envelope envelope_of(const Value& cloud) {
  const auto* kept = cloud.attachment<las::Envelope>(envelope_attachment);
  const int coloured = cloud.has("nir") ? 8 : 7;
  const int format = cloud.has("red") || cloud.has("nir") ? coloured : 6;
  las::Envelope file = kept != nullptr ? *kept : las::Envelope::make(format, {1, 1, 1}, {});
  file.scale = {scale(cloud["x"]), scale(cloud["y"]), scale(cloud["z"])};
  file.offset = {offset(cloud["x"]), offset(cloud["y"]), offset(cloud["z"])};
  return file;
}

std::span<const las::Bytes> coded_fields_of(const Value& cloud) {
  const auto* coded = cloud.attachment<las::CodedFields>(coded_attachment);
  const bool is_current = coded != nullptr && cloud.has(records_buffer) &&
                          cloud[records_buffer].attribute<bool>(in_records_attribute).has_value();
  return is_current ? *coded : std::span<const las::Bytes>();
}

struct Write {
  static Declaration declare() {
    return {.name = "points.write",
            .doc = "Write a LAS or LAZ file. New columns become extra bytes.",
            .role = Role::writer,
            .inputs = {{"points", kind}},
            .extensions = {"laz", "las"}};
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const auto rows = static_cast<std::int64_t>(count(cloud));
    if (cloud.has(records_buffer) && cloud.read(records_buffer).shape().at(0) != rows) {
      throw Error("a step changed the number of points, and kept the input's LAS records");
    }
    for (const std::string& name : changed_columns(cloud)) {
      const Buffer column = cloud.read(name);
      las_type(column);
      if (column.shape() != Shape{rows} || !column.is_dense()) {
        throw Error("'" + name + "' is not a dense column with one value for each point");
      }
    }
    const double as_las = static_cast<double>(rows) * 60e-9;
    plan.estimate("cpu", plan.extension() == "laz" ? static_cast<double>(rows) * 500e-9 : as_las);
    plan.estimate_format("las", as_las);
  }

  static void run(const Run& run) {
    const Value cloud = run.input();
    std::vector<las::Column> columns;
    for (const std::string& name : changed_columns(cloud)) {
      const Buffer buffer = cloud[name];
      las::Column& column =
          columns.emplace_back(las::Column{name, las_type(buffer), buffer.data()});
      if (name == "x" || name == "y" || name == "z") continue;  // the header has their scales
      column.scale = scale(buffer);
      column.bias = offset(buffer);
    }
    const void* records = cloud.has(records_buffer) ? cloud[records_buffer].data() : nullptr;
    las::write(run.path(), run.extension() == "laz", envelope_of(cloud),
               static_cast<const std::byte*>(records), count(cloud), columns, run.codec_threads(),
               coded_fields_of(cloud));
  }
};

ONEPATH_OPERATOR(Write);

}  // namespace
}  // namespace onepath::points
