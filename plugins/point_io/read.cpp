// points.read
#include <onepath/sdk/points.hpp>

#include "point_io/reading/buffered_tile.hpp"
#include "point_io/reading/coordinates.hpp"
#include "point_io/tables/table_reader.hpp"

namespace onepath::points::reading {
namespace {

void plan_las_file(const Plan& plan, const CrsOptions& options) {
  const las::Reader reader(plan.path());
  const double seconds_per_point = plan_las(plan, reader);
  options.relabel(plan.output());
  std::uint64_t points = reader.envelope().point_count;
  if (has_buffer(plan)) points += plan_buffer(plan, reader.envelope(), options);
  plan.estimate("cpu", static_cast<double>(points) * seconds_per_point);
}

struct Read {
  static Declaration declare() {
    std::vector<Param> params = buffer_params();
    std::ranges::move(CrsOptions::params(), std::back_inserter(params));
    std::ranges::move(table_params(), std::back_inserter(params));
    std::vector<std::string> extensions{"las", "laz", "copc.laz"};
    std::ranges::move(table_extensions(), std::back_inserter(extensions));
    return {.name = "points.read",
            .doc = "Read a LAS, LAZ, COPC, PLY, text or .npy file, keeping everything in it.",
            .role = Role::reader,
            .outputs = {{"points", kind}},
            .params = std::move(params),
            .extensions = std::move(extensions)};
  }

  static bool recognizes(std::span<const std::byte> head) {
    return las::looks_like_las(head) || recognizes_table(head);
  }

  static void check(const Call& call) { check_buffer_params(call); }

  static void plan(const Plan& plan) {
    const CrsOptions options(plan);
    if (is_las_file(plan.path())) return plan_las_file(plan, options);
    if (has_buffer(plan)) throw Error("a buffer needs LAS, LAZ or COPC files");
    plan_table(plan);
    options.relabel(plan.output());
  }

  static void run(const Run& run) {
    const CrsOptions options(run);
    const Output cloud = run.output();
    if (options.reprojects()) require_coordinates(cloud);
    StatedCrs stated;
    if (is_planned_as_las(cloud)) {
      const las::Reader reader(run.path());
      check_unchanged(cloud, reader.envelope());
      if (has_buffer(run)) return read_with_buffer(run, reader, options);
      read_las(run, reader);
      measure_extent(run);
      stated = crs_of(reader.envelope());
    } else {
      read_table(run);
    }
    if (const Reprojection* move = options.reprojection(stated)) reproject(run, *move);
  }
};

ONEPATH_OPERATOR(Read);

}  // namespace
}  // namespace onepath::points::reading
