// points.colorize
#include <onepath/sdk/params.hpp>
#include <onepath/sdk/registration.hpp>

#include <charconv>

#include "raster.hpp"

namespace onepath::terrain {
namespace {

// The channels of a photo that are not its alpha.
std::int64_t colour_count(const Value& photo) {
  const std::int64_t channels = image::Layout::of(photo).channels;
  return image::has_alpha(photo) && channels > 1 ? channels - 1 : channels;
}

// A column's name for each of the first bands, or "".
std::vector<std::string> band_columns(const Call& call) {
  const Value photo = call.input(1);
  const image::Layout layout = image::Layout::of(photo);
  if (auto given = call.optional_param<std::vector<std::string>>("bands")) {
    if (std::ssize(*given) <= layout.channels) return *std::move(given);
    throw Error("'bands' has " + std::to_string(given->size()) + " names, but the image has only " +
                std::to_string(layout.channels) + "; leave some out");
  }
  if (colour_count(photo) < 3 ||
      (layout.dtype != ONEPATH_UINT8 && layout.dtype != ONEPATH_UINT16)) {
    throw Error("the image is not in 8- or 16-bit colour; name a column for each band in 'bands'");
  }
  if (colour_count(photo) == 3) return {"red", "green", "blue"};
  return {"red", "green", "blue", "nir"};
}

// Whether a column can hold every value of the samples' type.
bool holds(onepath_dtype column, onepath_dtype samples) {
  if (column == samples || column == ONEPATH_FLOAT64) return true;
  return samples == ONEPATH_UINT16 && size_of(column) > 2;
}

// Some servers give the code only as the name of a CRS that they spell out.
std::optional<int> epsg_of(const Value& value) {
  if (const auto code = value.attribute<int>("epsg")) return code;
  constexpr std::string_view prefix = "EPSG:";
  const std::string name = value.attribute<std::string>("crs").value_or("");
  int code = 0;
  if (name.starts_with(prefix)) std::from_chars(&name[prefix.size()], &name[name.size()], code);
  return code > 0 ? std::optional(code) : std::nullopt;
}

void check_same_crs(const Value& cloud, const Value& photo) {
  const auto name_of_crs = [](const Value& value) {
    const std::optional<int> code = epsg_of(value);
    return code ? "EPSG:" + std::to_string(*code)
                : value.attribute<std::string>("crs").value_or("");
  };
  const auto in_degrees = [](const Value& value) {
    return value.attribute<bool>("degrees").value_or(false);
  };
  const std::string ours = name_of_crs(cloud);
  const std::string theirs = name_of_crs(photo);
  if (ours.empty() || theirs.empty()) return;
  if (epsg_of(cloud) && epsg_of(photo) ? ours == theirs : in_degrees(cloud) == in_degrees(photo)) {
    return;
  }
  throw Error("the points are in " + ours + " but the image is in " + theirs +
              R"(; reproject with "crs" on points.read, or set "ignore_crs": true)");
}

// The pixel under a point.
struct Spot {
  static constexpr std::int32_t outside = -1;
  static constexpr std::int32_t on_nodata = -2;

  std::int32_t x;  // or one of the above
  std::int32_t y;
};

// A pixel has no data if it is clear, or if none of its colours has any.
const Spot* find_spots(const Run& run) {
  const Places places(run.input());
  const Raster photo(run.input(1));
  const ToPixels to_pixels = ToPixels::of(*geotransform_of(run.input(1)));
  const std::int64_t colours = colour_count(run.input(1));
  const bool has_alpha = colours < image::Layout::of(run.input(1)).channels;
  const auto width = static_cast<double>(photo.whole().x.end);
  const auto height = static_cast<double>(photo.whole().y.end);
  auto* spots = run.scratch<Spot>(places.count);
  for_each(run, places.count, [=] ONEPATH_SHARED(std::size_t row) {
    const double across = to_pixels.column(places.x[row], places.y[row]);
    const double down = to_pixels.row(places.x[row], places.y[row]);
    spots[row] = {Spot::outside, 0};
    if (!(across >= 0 && across < width && down >= 0 && down < height)) return;
    Spot spot{static_cast<std::int32_t>(across), static_cast<std::int32_t>(down)};
    std::int64_t empty = 0;
    while (empty < colours && photo.is_missing(photo.at(spot.x, spot.y, empty))) ++empty;
    if (empty == colours || (has_alpha && photo.at(spot.x, spot.y, colours) == 0)) {
      spot.x = Spot::on_nodata;
    }
    spots[row] = spot;
  });
  return spots;
}

void paint(const Run& run, const Spot* spots, std::int64_t channel, const std::string& name) {
  const Raster photo(run.input(1));
  const ChangedColumn column(run, name);
  const onepath_dtype dtype = run.output()[points::find_column(run.output(), name)].dtype();
  const bool widens =
      image::Layout::of(run.input(1)).dtype == ONEPATH_UINT8 && dtype != ONEPATH_UINT8;
  const double factor = widens ? 257 : 1;
  for_each(run, points::count(run.input()), [=] ONEPATH_SHARED(std::size_t row) {
    const Spot spot = spots[row];
    column.set(row, spot.x < 0 ? column.before(row) : factor * photo.at(spot.x, spot.y, channel));
  });
}

// Of the tile's own points.
struct Coverage {
  std::uint32_t colored;
  std::uint32_t outside;
  std::uint32_t on_nodata;
};

Coverage coverage_of(const Run& run, const Spot* spots) {
  const points::Ownership ownership(run.input());
  const auto of_point = [=] ONEPATH_SHARED(std::size_t row) {
    const std::int32_t x = spots[row].x;
    if (!ownership.is_own(row)) return Coverage{};
    return Coverage{x >= 0, x == Spot::outside, x == Spot::on_nodata};
  };
  const auto add = [] ONEPATH_SHARED(Coverage a, Coverage b) {
    return Coverage{a.colored + b.colored, a.outside + b.outside, a.on_nodata + b.on_nodata};
  };
  return run.read_back(reduce(run, points::count(run.input()), Coverage{}, of_point, add));
}

void report(const Run& run, const Coverage& coverage) {
  if (coverage.outside > 0 && coverage.colored + coverage.on_nodata == 0) {
    const std::vector<double> g = *geotransform_of(run.input(1));
    throw Error("no point lies on the image, whose first corner is at " + std::to_string(g[0]) +
                ", " + std::to_string(g[3]) + "; give this tile's image, in the points' CRS");
  }
  run.set_result("colored", coverage.colored);
  if (coverage.outside + coverage.on_nodata == 0) return;
  run.warn(std::to_string(coverage.outside + coverage.on_nodata) +
           " points keep their colours: " + std::to_string(coverage.outside) +
           " outside the image, " + std::to_string(coverage.on_nodata) + " where it has no data");
}

struct Colorize {
  static Declaration declare() {
    return {
        .name = "points.colorize",
        .doc = "Give each point the colour of the orthophoto's pixel under it.",
        .inputs = {{"points", points::kind}, {"image", image::kind}},
        .outputs = {{"points", points::kind}},
        .params = {{.name = "bands",
                    .type = Type::string,
                    .doc = R"(A column for each band; "" skips one. By default red, green and )"
                           "blue, and nir for a fourth that is not alpha.",
                    .list = true},
                   flag_param("ignore_crs", "Take the two to be in one CRS, whatever they say.")}};
  }

  static void check(const Call& call) {
    auto names = call.optional_param<std::vector<std::string>>("bands");
    if (!names) return;
    std::erase(*names, "");
    if (names->empty()) throw Error("'bands' must name at least one column");
    for (std::string& name : *names) name = lower_case(name);
    for (const std::string& name : *names) {
      if (name == "x" || name == "y" || name == "z" || name.starts_with('@')) {
        throw Error("'bands' cannot fill '" + name + "'; choose another name");
      }
      if (std::count(names->begin(), names->end(), name) > 1) {
        throw Error("'bands' has '" + name + "' twice");
      }
    }
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const Value photo = plan.input(1);
    const image::Layout layout = Raster::plan(photo);
    if (!geotransform_of(photo)) {
      throw Error("the image has no georeferencing; give a GeoTIFF, or put a world file beside it");
    }
    if (!plan.param<bool>("ignore_crs")) check_same_crs(cloud, photo);
    Places::plan(cloud);
    plan.output().inherit(cloud);
    const onepath_dtype samples = layout.dtype == ONEPATH_UINT8 ? ONEPATH_UINT16 : layout.dtype;
    for (const std::string& name : band_columns(plan)) {
      if (name.empty()) continue;
      const onepath_dtype dtype = ChangedColumn::plan(plan, name, samples);
      if (dtype == layout.dtype || holds(dtype, samples)) continue;
      throw Error("the column '" + name + "' cannot hold " + name_of(samples) +
                  "; drop it first with points.select, or choose another name in 'bands'");
    }
    const std::size_t count = points::count(cloud);
    plan.reserve_scratch(count * sizeof(Spot) + fold_scratch_bytes<Coverage>(count));
    plan.estimate("cpu", static_cast<double>(count) * 20e-9);
    plan.estimate("cuda", static_cast<double>(count) * 0.1e-9 + 0.1e-3);
  }

  static void run(const Run& call) {
    const Spot* spots = find_spots(call);
    report(call, coverage_of(call, spots));
    std::int64_t channel = 0;
    for (const std::string& name : band_columns(call)) {
      if (!name.empty()) paint(call, spots, channel, name);
      ++channel;
    }
  }
};

ONEPATH_OPERATOR(Colorize);

}  // namespace
}  // namespace onepath::terrain
