// image.hillshade
#include <onepath/sdk/params.hpp>
#include <onepath/sdk/registration.hpp>

#include <numbers>

#include "raster.hpp"

namespace onepath::terrain {
namespace {

// One band of an image, with NaN for nodata.
struct Relief {
  ONEPATH_INLINE double at(std::int64_t x, std::int64_t y) const {
    const double height = raster.at(x, y, channel);
    if (raster.is_missing(height)) return missing;
    return height;
  }

  // As gdaldem's -compute_edges does, it goes on past an edge in a straight line, and in the first
  // and last row repeats the end instead.
  ONEPATH_INLINE double beside(std::int64_t x, std::int64_t y, int dx, int dy) const {
    const Block all = raster.whole();
    if (all.has(x + dx, y + dy)) return at(x + dx, y + dy);
    const std::int64_t column = all.x.nearest(x + dx);
    if (!all.y.has(y + dy)) return 2 * at(column, y) - at(column, all.y.nearest(y - dy));
    if (y == 0 || y + 1 == all.y.end) return at(column, y + dy);
    return 2 * at(x, y + dy) - at(all.x.nearest(x - dx), y + dy);
  }

  Raster raster;
  std::int64_t channel;
};

struct Lighting {
  // The host does the trigonometry, so that both paths get the same numbers.
  explicit Lighting(const Call& call)
      : to_pixels(ToPixels::of(
            geotransform_of(call.input()).value_or(std::vector<double>{0, 1, 0, 0, 0, -1}))),
        exaggeration(call.param<double>("z_factor") /
                     call.optional_param<double>("scale").value_or(1)) {
    const double azimuth = call.param<double>("azimuth") * std::numbers::pi / 180;
    const double altitude = call.param<double>("altitude") * std::numbers::pi / 180;
    sun_east = std::sin(azimuth) * std::cos(altitude);
    sun_north = std::cos(azimuth) * std::cos(altitude);
    sun_up = std::sin(altitude);
  }

  // From 1 to 255, for a surface that rises by so much from one column, and one row, to the next.
  ONEPATH_INLINE std::uint8_t shade(double across, double down) const {
    const double east =
        (across * to_pixels.column.per_x + down * to_pixels.row.per_x) * exaggeration;
    const double north =
        (across * to_pixels.column.per_y + down * to_pixels.row.per_y) * exaggeration;
    const double cosine =
        (sun_up - east * sun_east - north * sun_north) / std::sqrt(1 + east * east + north * north);
    return static_cast<std::uint8_t>(rounded_down(cosine > 0 ? 1.5 + 254 * cosine : 1));
  }

  ToPixels to_pixels;
  double exaggeration;
  double sun_east;
  double sun_north;
  double sun_up;
};

// By Horn's gradient. A neighbour without data counts as level with the pixel.
ONEPATH_INLINE std::uint8_t shade_of(const Relief& relief, const Lighting& lighting, std::int64_t x,
                                     std::int64_t y) {
  const double centre = relief.at(x, y);
  if (std::isnan(centre)) return 0;
  double across = 0;
  double down = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const double rise = relief.beside(x, y, dx, dy) - centre;
      if (std::isnan(rise)) continue;
      across += rise * (dy == 0 ? 2 * dx : dx);
      down += rise * (dx == 0 ? 2 * dy : dy);
    }
  }
  return lighting.shade(across / 8, down / 8);
}

void shade_relief(const Run& run) {
  const Relief relief{Raster(run.input()), run.param<std::int64_t>("band") - 1};
  const Lighting lighting(run);
  const auto margin = run.param<std::int64_t>("margin");
  const Block window = Raster::window_of(run.output());
  auto* shades = run.output()[image::pixels_buffer].as<std::uint8_t>();
  for_each_cell(run, window, [=] ONEPATH_SHARED(std::int64_t x, std::int64_t y) {
    shades[window.index(x, y)] = shade_of(relief, lighting, x + margin, y + margin);
  });
}

void check_relief(const Plan& plan, const image::Layout& layout) {
  if (plan.input().attribute<bool>("degrees").value_or(false) &&
      !plan.optional_param<double>("scale") && !plan.param<bool>("allow_degrees")) {
    throw Error(
        R"(the pixels are in degrees, so slopes would be wrong; set "scale": 111120 for heights )"
        R"(in metres, or "allow_degrees": true)");
  }
  if (plan.param<std::int64_t>("band") > layout.channels) {
    throw Error("'band' is past the image's last, which is " + std::to_string(layout.channels));
  }
  if (2 * plan.param<std::int64_t>("margin") >= std::min(layout.width, layout.height)) {
    throw Error("'margin' leaves nothing of " + std::to_string(layout.width) + " x " +
                std::to_string(layout.height) +
                " pixels; make it that of points.rasterize, and read its output 'padded'");
  }
}

struct Hillshade {
  static Declaration declare() {
    return {
        .name = "image.hillshade",
        .doc = "Shade a terrain model, from 1 to 255, with 0 where it has no data.",
        .inputs = {{"image", image::kind}},
        .outputs = {{"image", image::kind}},
        .params = {number_param("azimuth", "Where the sun is, in degrees from north to east.",
                                "315"),
                   between(number_param("altitude", "Its degrees above the horizon.", "45"), 0, 90),
                   number_param("z_factor", "Exaggerates heights.", "1"),
                   positive_param("scale", "The units of height in one of x and y. By default 1."),
                   integer_param("band", "The band that holds heights, from 1.", 1, 1 << 16, "1"),
                   integer_param("margin", "The pixels to trim from each side.", 0, 1024, "0"),
                   points::allow_degrees_param()},
        .capture_safe = true};
  }

  static void plan(const Plan& plan) {
    const image::Layout layout = Raster::plan(plan.input());
    check_relief(plan, layout);
    [[maybe_unused]] const Lighting valid(plan);
    const auto margin = plan.param<std::int64_t>("margin");
    const Output shaded = plan.output();
    shaded.inherit(plan.input());
    image::Layout{ONEPATH_UINT8, layout.width - 2 * margin, layout.height - 2 * margin, 1}.add_to(
        shaded);
    shaded.set_attribute("nodata", 0.0);
    for (const char* stale : {"alpha", "icc", "band_names"}) shaded.remove_attribute(stale);
    if (auto moved = geotransform_of(plan.input())) {
      std::vector<double>& g = *moved;
      g[0] += static_cast<double>(margin) * (g[1] + g[2]);
      g[3] += static_cast<double>(margin) * (g[4] + g[5]);
      shaded.set_attribute("geotransform", g);
    }
    plan.allow_tiles();
    const auto pixels = static_cast<double>(layout.width * layout.height);
    plan.estimate("cpu", pixels * 25e-9);
    plan.estimate("cuda", pixels * 0.05e-9 + 10e-6);
  }

  static Region source_region(const Call& call, std::size_t, Region region) {
    const image::Layout layout = image::Layout::of(call.input());
    const auto margin = call.param<std::uint64_t>("margin");
    const auto around = [margin](Range range, std::int64_t size) {
      return Range{std::max<std::uint64_t>(range.begin + margin, 1) - 1,
                   std::min(range.end + margin + 1, static_cast<std::uint64_t>(size))};
    };
    return {around(region.rows, layout.height), around(region.columns, layout.width)};
  }

  static void run(const Run& call) { shade_relief(call); }
};

ONEPATH_OPERATOR(Hillshade);

}  // namespace
}  // namespace onepath::terrain
