#include "runner.hpp"

#include <fmt/format.h>

#include <list>
#include <nlohmann/json.hpp>

#include "batch/batch.hpp"
#include "batch/jobs.hpp"
#include "features/feature.hpp"
#include "las/reader.hpp"
#include "las/writer.hpp"
#include "point_io/las_cloud.hpp"
#include "support/scratch_folder.hpp"
#include "support/tree.hpp"

namespace onepath::test {

las::Envelope envelope_for(const Cloud& cloud, int point_format) {
  return las::Envelope::make(point_format, cloud.scale, cloud.offset);
}

void write_cloud(const std::filesystem::path& file, const Cloud& cloud,
                 const las::Envelope& envelope, const Columns& uint16_columns) {
  std::array<std::vector<std::int32_t>, 3> axes;
  for (const GridPoint& point : cloud.points) {
    for (int axis = 0; axis < 3; ++axis) axes[axis].push_back(point[axis]);
  }
  std::vector<las::Column> columns{{"x", las::Type::i32, axes[0].data()},
                                   {"y", las::Type::i32, axes[1].data()},
                                   {"z", las::Type::i32, axes[2].data()}};
  std::vector<std::vector<std::uint16_t>> narrowed;
  for (const auto& [name, values] : uint16_columns) {
    columns.push_back(
        {name, las::Type::u16, narrowed.emplace_back(values.begin(), values.end()).data()});
  }
  las::write(file, envelope, {.count = cloud.points.size(), .columns = columns},
             {file.extension() == ".laz" ? las::Storage::laz : las::Storage::las},
             codec::on_this_thread);
}

Columns read_columns(const std::filesystem::path& file) {
  const las::Reader reader(file);
  const las::Envelope& envelope = reader.envelope();
  std::list<las::Bytes> raw;
  std::vector<las::Target> targets;
  for (const las::Field& field : envelope.fields())
    targets.push_back({field, raw.emplace_back(envelope.point_count * field.size()).data()});
  reader.decode(targets, codec::on_this_thread);
  Columns columns;
  for (const las::Target& target : targets) {
    const las::Field& field = target.field;
    with_real_type(points::las_dtypes.at(static_cast<std::size_t>(field.type)), [&](auto zero) {
      const auto* values = static_cast<const decltype(zero)*>(target.data);
      columns[field.name].assign(values, values + envelope.point_count * field.count);
    });
  }
  return columns;
}

core::JobRecord run_steps(const std::string& steps, const std::filesystem::path& input,
                          const std::filesystem::path& out, const core::Settings& settings) {
  const core::Registry registry({tree() / "lib/onepath/reference"});
  const auto pipeline =
      core::Pipeline::parse(core::Json::parse("{\"steps\": [" + steps + "]}"), registry);
  core::BatchRequest request{.out = out, .if_exists = core::IfExists::overwrite};
  if (!input.empty()) request.inputs = {input};
  core::Runtime runtime(registry, settings);
  core::Batch batch{runtime, pipeline, core::make_jobs(registry, pipeline, request)};
  core::Observer silent;
  batch.run(silent);
  return batch.records.at(0);
}

Features features_of(const Cloud& cloud, const std::string& neighborhood,
                     const core::Settings& settings, const std::string& op) {
  const ScratchFolder folder;
  write_cloud(folder / "in.las", cloud, envelope_for(cloud));
  const std::string steps = fmt::format(
      R"({{"op": "points.read"}}, {{"op": "{}", {}, "features": ["{}"]}}, {{"op": "points.write"}})",
      op, neighborhood, fmt::join(points::feature_names, R"(", ")"));
  const core::JobRecord record = run_steps(steps, folder / "in.las", folder / "out.las", settings);
  if (record.status != core::JobRecord::Status::ok) throw std::runtime_error(record.error);
  return {read_columns(folder / "out.las"), record};
}

std::string by_radius(double radius) { return fmt::format("\"radius\": {}", radius); }

}  // namespace onepath::test
