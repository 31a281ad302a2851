#include "point_io/reading/buffered_tile.hpp"

#include <fmt/format.h>

#include <onepath/sdk/points.hpp>

#include "point_io/projection/once_per_batch.hpp"
#include "point_io/reading/assembly.hpp"
#include "point_io/reading/borrower.hpp"
#include "point_io/reading/coordinates.hpp"

namespace onepath::points::reading {
namespace {

using Parcels = std::map<std::size_t, Parcel>;  // by lender

// A pipeline can have several readers, which differ in their files or their parameters.
std::string survey_key(const Call& call, const CrsOptions& options) {
  std::int32_t is_run = 0;
  const char* first = host->batch_file(call.handle(), 0, &is_run);
  const auto named = call.optional_param<std::vector<std::string>>("neighbors");
  return fmt::format("{}\n{}\n{}", first == nullptr ? "" : first, options.key(),
                     named ? fmt::format("[{}]", fmt::join(*named, "\n")) : "");
}

const Survey& survey_of(const Call& call, const CrsOptions& options) {
  return once_per_batch<Survey>(call, "points.survey " + survey_key(call, options),
                                [&] { return std::make_unique<Survey>(call, options); });
}

// By default, room for the coordinates and the coded points of about three tiles.
std::size_t allowance_of(const Call& call, const Survey& survey) {
  constexpr std::size_t bytes_per_point = 64;
  constexpr std::size_t least = std::size_t{128} << 20;
  if (const auto megabytes = call.optional_param<std::size_t>("neighbor_memory"))
    return *megabytes << 20;
  return std::max(least, survey.largest_count() * bytes_per_point);
}

Exchange& exchange_of(const Call& call, const CrsOptions& options, const Survey& survey) {
  return once_per_batch<Exchange>(call, "points.exchange " + survey_key(call, options), [&] {
    return std::make_unique<Exchange>(survey, allowance_of(call, survey));
  });
}

// If they are spread evenly.
std::size_t likely_points_within(const Box& window, const Tile& tile) {
  const Box box = tile.box();
  auto points = static_cast<double>(tile.count);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    if (box.side(axis) > 0) points *= window.overlap(box).side(axis) / box.side(axis);
  }
  return static_cast<std::size_t>(std::ceil(points));
}

Box box_of(const Parcel& parcel) { return parcel.bounds.box(parcel.content.points.grid()); }

void warn_of_wrong_header(const Run& run, const Tile& tile, const Parcel& parcel) {
  const CoordinateGrid grid = parcel.content.points.grid();
  const double step = std::max(std::abs(grid.scale[0]), std::abs(grid.scale[1]));
  if (tile.box().widened(step).contains(box_of(parcel))) return;
  run.warn(fmt::format(
      "{} has points outside the bounds in its header, so other tiles can miss them; mend it with "
      "`onepath apply points.read points.write`",
      parcel.order.is_whole() ? "this tile" : "the neighbour " + tile.path));
}

void warn_of_odd_neighbor(const Run& run, const Tile& own, const Tile& neighbor) {
  if (own.states_crs != neighbor.states_crs) {
    run.warn(
        fmt::format("only one of this tile and the neighbour {} states a CRS; both are taken "
                    "to be in it",
                    neighbor.path));
  }
  if (own.claim == neighbor.claim && own.count == neighbor.count) {
    run.warn(
        fmt::format("the neighbour {} has this tile's bounds and number of points; if it is a "
                    "copy or an output, leave it out of \"neighbors\"",
                    neighbor.path));
  }
}

void place_borrowed(const Run& run, const Tile& neighbor, const PointSet& points,
                    std::size_t first) {
  try {
    const std::vector<std::string> rounded = place_points(points, run.output(), first);
    if (rounded.empty()) return;
    run.warn(
        fmt::format("the neighbour {} has other scales or offsets, so its {} had to be "
                    "rounded to this tile's grid",
                    neighbor.path, fmt::join(rounded, ", ")));
  } catch (const Error& error) {
    blame(neighbor, error);
  }
}

void lengthen(const Output& cloud, const las::Envelope& file, std::size_t rows,
              const CrsOptions& options) {
  add_labels(cloud, rows);
  add_columns(cloud, file, rows);
  options.mark_coordinates(cloud);
}

void set_reach(const Output& cloud, const Box& reach) {
  cloud.set_attribute("reach", std::vector{reach.min[0], reach.min[1], reach.max[0], reach.max[1]});
}

std::size_t rows_of(const Parcels& parcels) {
  std::size_t rows = 0;
  for (const auto& entry : parcels) rows += entry.second.content.points.count();
  return rows;
}

// Frees each parcel's points once they are in the output.
void fill_output(const Run& run, const Survey& survey, std::size_t own, Parcels& parcels) {
  std::size_t first = 0;
  for (auto& [lender, parcel] : parcels) {
    warn_of_wrong_header(run, survey[lender], parcel);
    const PointSet points = std::move(parcel.content.points);
    if (lender == own) {
      place_points(points, run.output(), first);
      fill_labels(run.output(), first, points.count());
    } else if (points.count() > 0) {
      warn_of_odd_neighbor(run, survey[own], survey[lender]);
      place_borrowed(run, survey[lender], points, first);
    }
    first += points.count();
  }
}

}  // namespace

std::vector<Param> buffer_params() {
  return {{.name = "buffer",
           .type = Type::number,
           .doc = "Borrow the neighbours' points within this distance of the tile's box. They take "
                  "part in every step, and are not written.",
           .minimum = 0},
          {.name = "neighbors",
           .type = Type::string,
           .doc = "The files and folders to borrow from. By default, all inputs of the batch.",
           .list = true,
           .file = true},
          {.name = "neighbor_memory",
           .type = Type::integer,
           .doc = "The megabytes of decoded points that may wait for later jobs. By default, 64 "
                  "bytes for each point of the largest tile, and at least 128 MB.",
           .minimum = 0,
           .maximum = 1e9},
          allow_degrees_param()};
}

void check_buffer_params(const Call& call) {
  if (call.optional_param<std::vector<std::string>>("neighbors") &&
      !call.optional_param<double>("buffer")) {
    throw Error(R"("neighbors" needs "buffer", the distance within which to borrow)");
  }
}

bool has_buffer(const Call& call) { return call.optional_param<double>("buffer").value_or(0) > 0; }

std::uint64_t plan_buffer(const Plan& plan, const las::Envelope& file, const CrsOptions& options) {
  const Output cloud = plan.output();
  refuse_degrees(cloud, plan.param<bool>("allow_degrees"));
  const Survey& survey = survey_of(plan, options);
  if (file.point_count > 0) survey.refuse_other_crs(StatedCrs::of(cloud));

  const std::size_t own = survey.number_of(plan.path());
  const Box window = survey[own].ground().widened(plan.param<double>("buffer"));
  std::size_t rows = file.point_count;
  std::uint64_t extra_work = 0;
  for (const std::size_t lender : survey.lenders(window, own)) {
    rows += likely_points_within(window, survey[lender]);
    if (!survey[lender].job) extra_work += survey[lender].count;
  }
  lengthen(cloud, file, rows, options);
  return extra_work;
}

void read_with_buffer(const Run& run, const las::Reader& reader, const CrsOptions& options) {
  const Output cloud = run.output();
  const Survey& survey = survey_of(run, options);
  Borrower borrower(run, options, survey, exchange_of(run, options, survey));

  Parcel own = borrower.own_points();
  const Box seams = survey[borrower.tile()].seams;
  const Box window = box_of(own).joined(seams).widened(run.param<double>("buffer"));
  Parcels parcels = borrower.points_within(window);
  run.set_result("borrowed", rows_of(parcels));
  run.set_result("neighbors", parcels.size());
  run.set_result("files_decoded", borrower.files_decoded());

  lengthen(cloud, reader.envelope(), rows_of(parcels) + own.content.points.count(), options);
  set_grid(cloud, own.content.points.grid());
  set_extent(cloud, own.bounds, seams);
  if (!window.is_empty()) set_reach(cloud, survey.reach(window, borrower.tile()));
  attach_file(run, reader, std::move(own.content.file));
  parcels.emplace(borrower.tile(), std::move(own));
  fill_output(run, survey, borrower.tile(), parcels);

  if (const std::string warning = survey.warning(); !warning.empty()) run.warn(warning);
  const Reprojection* move = options.reprojection(crs_of(reader.envelope()));
  if (move != nullptr && !move->warning().empty()) run.warn(move->warning());
}

}  // namespace onepath::points::reading
