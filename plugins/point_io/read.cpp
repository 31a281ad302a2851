// points.read
#include <onepath/sdk/points.hpp>

#include "point_io/las_cloud.hpp"
#include "las/reader.hpp"

namespace onepath::points {
namespace {

const char* format_name(const las::Envelope& file) {
  if (file.copc) return "COPC";
  return file.compressed ? "LAZ" : "LAS";
}

// An extra field can have any name, but only these can be columns.
std::vector<las::Field> columns_of(const las::Envelope& file) {
  std::vector<las::Field> fields = file.fields();
  std::erase_if(fields, [](const las::Field& field) { return field.name.starts_with('@'); });
  return fields;
}

void describe_file(const Output& cloud, const las::Envelope& file) {
  cloud.set_attribute("format", std::string(format_name(file)));
  cloud.set_attribute(
      "version", std::to_string(file.version.major) + "." + std::to_string(file.version.minor));
  cloud.set_attribute("point_format", file.point_format);
  cloud.set_attribute("header_min", std::vector(file.min.begin(), file.min.end()));
  cloud.set_attribute("header_max", std::vector(file.max.begin(), file.max.end()));
  const las::Crs crs = file.crs();
  if (!crs.name.empty()) cloud.set_attribute("crs", crs.name);
  if (crs.epsg) cloud.set_attribute("epsg", *crs.epsg);
  cloud.set_attribute("degrees", crs.in_degrees);
}

void describe_column(const Output& cloud, const las::Field& field, std::int64_t rows) {
  cloud.add(field.name, las_dtypes.at(static_cast<std::size_t>(field.type)),
            field.count == 1 ? Shape{rows} : Shape{rows, field.count});
  cloud.set_attribute(field.name, in_records_attribute, true);
  if (field.scale == 1 && field.bias == 0) return;
  cloud.set_attribute(field.name, "scale", field.scale);
  cloud.set_attribute(field.name, "offset", field.bias);
}

struct Read {
  static Declaration declare() {
    return {.name = "points.read",
            .doc = "Read a LAS, LAZ or COPC file, keeping everything in it.",
            .role = Role::reader,
            .outputs = {{"points", kind}},
            .extensions = {"las", "laz", "copc.laz"}};
  }

  static bool recognizes(std::span<const std::byte> head) { return las::looks_like_las(head); }

  static void plan(const Plan& plan) {
    const las::Reader reader(plan.path());
    const las::Envelope& file = reader.envelope();
    const auto rows = static_cast<std::int64_t>(file.point_count);
    const Output cloud = plan.output();
    describe_file(cloud, file);
    for (const las::Field& field : columns_of(file)) describe_column(cloud, field, rows);
    cloud.add(records_buffer, ONEPATH_UINT8, {rows, file.record_length});
    cloud.set_attribute(records_buffer, in_records_attribute, true);
    plan.count_items(file.point_count);
    const double as_las = static_cast<double>(rows) * 30e-9;
    plan.estimate("cpu", file.compressed ? static_cast<double>(rows) * 350e-9 : as_las);
    plan.estimate_format("las", as_las);
  }

  static void run(const Run& run) {
    const las::Reader reader(run.path());
    auto file = std::make_unique<las::Envelope>(reader.load_envelope());
    const Output cloud = run.output();
    const Buffer planned = cloud[records_buffer];
    const std::size_t length = file->record_length;
    const Shape shape{static_cast<std::int64_t>(file->point_count), file->record_length};

    std::vector<std::pair<las::Field, std::byte*>> wanted;
    bool unchanged = planned.shape() == shape;
    for (const las::Field& field : columns_of(*file)) {
      const Buffer column = cloud[field.name];
      unchanged &= column.size() * size_of(column.dtype()) == file->point_count * field.size();
      if (column.data() != nullptr)
        wanted.emplace_back(field, static_cast<std::byte*>(column.data()));
    }
    if (!unchanged) throw Error("the file changed while it was being read");

    auto* records = planned.data() != nullptr ? static_cast<std::byte*>(planned.data())
                                              : run.scratch<std::byte>(planned.size());
    auto coded = std::make_unique<las::CodedFields>();
    *coded =
        reader.read(records, run.codec_threads(), [&](std::uint64_t first, std::uint64_t rows) {
          for (const auto& [field, column] : wanted) {
            las::extract(field, records + first * length, length, rows,
                         column + first * field.size());
          }
        });
    cloud.attach(envelope_attachment, std::move(file));
    std::size_t coded_bytes = 0;
    for (const las::Bytes& chunk : *coded) coded_bytes += chunk.size();
    cloud.attach(coded_attachment, std::move(coded), coded_bytes);
  }
};

ONEPATH_OPERATOR(Read);

}  // namespace
}  // namespace onepath::points
