// points.rasterize
#include <onepath/sdk/image.hpp>
#include <onepath/sdk/params.hpp>
#include <onepath/sdk/registration.hpp>

#include "geo/keys.hpp"
#include "recipe.hpp"

namespace onepath::terrain {
namespace {

template <class T>
void copy_attribute(const Value& from, const Output& to, const char* name) {
  if (const auto value = from.attribute<T>(name)) to.set_attribute(name, *value);
}

void describe_raster(const Output& raster, const Value& cloud, const Recipe& recipe,
                     const Lattice& lattice, const Block& block) {
  const auto bands = static_cast<std::int64_t>(recipe.summary.bands);
  if (!raster.has(image::pixels_buffer) ||
      raster[image::pixels_buffer].shape() != Shape{block.y.count(), block.x.count(), bands}) {
    image::Layout{recipe.dtype, block.x.count(), block.y.count(), bands}.add_to(raster);
  }
  raster.set_attribute("geotransform",
                       std::vector<double>{lattice.x.edge_of(block.x.first), recipe.resolution, 0,
                                           lattice.y.edge_of(block.y.end), 0, -recipe.resolution});
  raster.set_attribute("nodata", recipe.nodata);
  raster.set_attribute("band_names", recipe.band_names);
  copy_attribute<std::string>(cloud, raster, "crs");
  copy_attribute<std::string>(cloud, raster, "wkt");
  copy_attribute<int>(cloud, raster, "epsg");
  copy_attribute<int>(cloud, raster, "vertical_epsg");
  copy_attribute<int>(cloud, raster, "unit_epsg");
  copy_attribute<bool>(cloud, raster, "degrees");
}

// A plan does this with what it can know, and the kernel again.
void describe_rasters(const Call& call, const Recipe& recipe, const Lattice& lattice,
                      const Block& block) {
  describe_raster(call.output(0), call.input(), recipe, lattice, block);
  describe_raster(call.output(1), call.input(), recipe, lattice, block.grown(recipe.margin));
}

// A header can be wrong, so a plan refuses nothing for its size.
Block expected_block(const Plan& plan, const Recipe& recipe, const Lattice& lattice) {
  const Block least{{0, 1}, {0, 1}};
  const std::optional<Bounds> extent = expected_extent_of(plan.input());
  if (!extent || !lattice.can_number(*extent)) return least;
  const Block block = recipe.block_of(lattice, *extent);
  return is_within_limit(plan, block.grown(recipe.margin)) ? block : least;
}

// What the raster covers: the tile, and any of its points that a step has moved out of it. A file
// without points has no place on the map.
std::optional<Bounds> area_of(const Run& run, const Recipe& recipe) {
  const std::optional<Bounds> extent = extent_of(run.input());
  const points::Ownership ownership(run.input());
  const auto is_own = [=] ONEPATH_SHARED(std::size_t row) { return ownership.is_own(row); };
  const std::optional<Bounds> measured = measure(run, Places(run.input()), is_own);
  if (!measured) return extent;
  if (!extent || recipe.origin.follows_points()) return measured;
  return Bounds{extent->x.joined(measured->x), extent->y.joined(measured->y)};
}

// The block, widened to cover every point.
Block cover_of(const Run& run, const Lattice& lattice, const Block& block) {
  const auto any = [] ONEPATH_SHARED(std::size_t) { return true; };
  const std::optional<Bounds> bounds = measure(run, Places(run.input()), any);
  return bounds ? block.joined(lattice.covering(*bounds)) : block;
}

// The cells that the result can depend on.
Block working_block(const Recipe& recipe, const Block& padded, const Block& cover) {
  if (recipe.fills) return padded.joined(cover.grown(recipe.reach()));
  const Block around = padded.grown(recipe.window);
  const auto within = [](Span span, Span limits) {
    return Span{std::max(span.first, limits.first), std::min(span.end, limits.end)};
  };
  return padded.joined({within(around.x, cover.x), within(around.y, cover.y)});
}

// Gives each cell's distance, in cells, to the farthest that it was filled from.
const float* fill_gaps(const Run& run, const Recipe& recipe, Layer layer, Sources sources,
                       Block wanted) {
  auto* distances = run.scratch<float>(layer.block.size());
  const auto window = static_cast<float>(recipe.window);
  for_each(run, layer.block.size(), [=] ONEPATH_SHARED(std::size_t cell) {
    distances[cell] = sources.nodes[cell] != 0 ? 0 : window;
  });
  if (recipe.window > 0) fill_from_window(run, layer, sources, wanted, recipe.window);
  if (recipe.fills) fill_from_nearest(run, layer, sources, wanted, distances);
  return distances;
}

// Writes a block of the layer as an image, whose top row is the northern.
void emit(const Run& run, const Recipe& recipe, Layer layer, Sources sources, Block block,
          const Output& raster) {
  void* pixels = raster[image::pixels_buffer].data();
  const Summary summary = recipe.summary;
  const double nodata = recipe.nodata;
  const bool is_narrow = recipe.dtype == ONEPATH_FLOAT32;
  for_each_cell(run, block, [=] ONEPATH_SHARED(std::int64_t x, std::int64_t y) {
    const std::size_t cell = layer.block.index(x, y);
    const std::size_t first = block.index(x, block.y.first + (block.y.end - 1 - y)) * layer.bands;
    for (std::size_t band = 0; band < layer.bands; ++band) {
      double value = std::isnan(layer.at(cell)[band]) ? nodata : layer.at(cell)[band];
      if (summary.statistics[band] == Statistic::count && sources.nodes[cell] == 0) value = 0;
      if (is_narrow) {
        static_cast<float*>(pixels)[first + band] = static_cast<float>(value);
      } else {
        static_cast<double*>(pixels)[first + band] = value;
      }
    }
  });
}

void take_off_the_map(const Run& run) {
  run.output(0).remove_attribute("geotransform");
  run.output(1).remove_attribute("geotransform");
  run.warn("the tile has no points, so its raster is empty and has no place on the map");
}

void warn_of_unusable_values(const Run& run, const Buffer& column) {
  if (column.dtype() != ONEPATH_FLOAT32 && column.dtype() != ONEPATH_FLOAT64) return;
  const points::ScaledColumn values(column);
  const points::Ownership ownership(run.input());
  const std::size_t count = count_if(run, column.size(), [=] ONEPATH_SHARED(std::size_t row) {
    return ownership.is_own(row) && !is_usable(values[row]);
  });
  if (count == 0) return;
  run.warn("'" + column.name() + "' is NaN or infinite at " + std::to_string(count) +
           " points, which were left out");
}

void warn_of_seams(const Run& run, const Recipe& recipe, Lattice lattice, Block working,
                   const float* distances, Block wanted) {
  const std::optional<Bounds> reach = reach_of(run.input());
  if (!reach) return;
  const Bounds known = *reach;
  const double radius = recipe.summary.is_binned ? recipe.resolution / 2 : recipe.summary.radius;
  const std::size_t count = count_if(run, wanted.size(), [=] ONEPATH_SHARED(std::size_t i) {
    const std::int64_t column = wanted.x.first + static_cast<std::int64_t>(i) % wanted.x.count();
    const std::int64_t row = wanted.y.first + static_cast<std::int64_t>(i) / wanted.x.count();
    const double x = lattice.x.centre_of(column);
    const double y = lattice.y.centre_of(row);
    const double room = std::min(std::min(x - known.x.low, known.x.high - x),
                                 std::min(y - known.y.low, known.y.high - y));
    return radius + distances[working.index(column, row)] * lattice.x.cell > room;
  });
  if (count == 0) return;
  run.warn(std::to_string(count) +
           " cells reach past the buffer, and may show a seam; raise 'buffer' on points.read");
}

void warn_of_lost_crs(const Run& run) {
  const Value cloud = run.input();
  if (!cloud.attribute<std::string>("crs") || cloud.attribute<int>("epsg")) return;
  const std::size_t length = cloud.attribute<std::string>("wkt").value_or("").size();
  if (length > 0 && length <= codec::GeoKeys::longest_wkt) return;
  run.warn("the CRS has no EPSG code, and no WKT that GeoTIFF can hold; the raster will have none");
}

struct Rasterize {
  static Declaration declare() {
    return {
        .name = "points.rasterize",
        .doc = "Make a georeferenced raster of a column, with one band for each statistic.",
        .inputs = {{"points", points::kind}},
        .outputs = {{"raster", image::kind}, {"padded", image::kind}},
        .params =
            {required(positive_param("resolution", "The size of a cell.")),
             {.name = "column",
              .type = Type::string,
              .doc = "The column to summarize.",
              .default_json = R"("z")"},
             {.name = "statistic",
              .type = Type::string,
              .doc = "The bands, in order. 'idw' weights by inverse distance.",
              .default_json = R"(["min", "max", "mean", "idw", "count", "stdev"])",
              .list = true,
              .choices = {statistic_names.begin(), statistic_names.end()}},
             positive_param("radius",
                            "A cell takes the points nearer than this to its centre. By default, "
                            "the resolution times the square root of 2."),
             flag_param("binmode", "A cell takes the points inside it instead."),
             between(number_param("power", "The power of the distance in 'idw'.", "1"), 0, 64),
             integer_param("window_size", "Fill an empty cell from those up to this many away.", 0,
                           1024, "0"),
             flag_param("fill", "Fill each remaining gap from the eight nearest cells."),
             number_param("nodata", "The value of an empty cell.", "-9999"),
             {.name = "dtype",
              .type = Type::string,
              .doc = "The type of the samples.",
              .default_json = R"("float64")",
              .choices = {"float32", "float64"}},
             integer_param("margin", "The cells that 'padded' has more on each side.", 0, 1024,
                           "0"),
             positive_param("tile_size", "Round the extent outwards to multiples of this."),
             Origin::param(),
             max_cells_param(),
             points::allow_degrees_param()},
        .dynamic_outputs = true};
  }

  static void check(const Call& call) { [[maybe_unused]] const Recipe valid(call); }

  static Buffer column_of(const Call& call) {
    return call.input()[points::find_column(call.input(), call.param<std::string>("column"))];
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    points::refuse_degrees(cloud, plan.param<bool>("allow_degrees"));
    Places::plan(cloud);
    cloud.read("z");  // a reader measures the extent only if all three coordinates are read
    points::read_scalar_column(cloud, column_of(plan).name());
    const Recipe recipe(plan);
    const Lattice lattice = recipe.origin.lattice(recipe.resolution);
    const Block block = expected_block(plan, recipe, lattice);
    describe_rasters(plan, recipe, lattice, block);

    const std::size_t count = points::count(cloud);
    const std::size_t cells = block.grown(recipe.margin + 2).size();
    plan.reserve_scratch(recipe.summary.scratch_bytes(count, cells) + cells * sizeof(float) +
                         Sources::scratch_bytes(cells) +
                         fold_scratch_bytes<RawBounds>(3 * count + cells));
    const auto side = static_cast<double>(2 * recipe.reach() + 1);
    const double work = static_cast<double>(count) * (6 + std::min(side * side, 1e6)) +
                        static_cast<double>(cells) * (recipe.fills ? 40 : 10);
    plan.estimate("cpu", work * 5e-9);
    plan.estimate("cuda", work * 0.03e-9 + 0.5e-3);
  }

  static void run(const Run& call) {
    const Recipe recipe(call);
    const std::optional<Bounds> place = area_of(call, recipe);
    const Bounds area = place.value_or(Bounds{});
    const Lattice lattice = recipe.origin.lattice(recipe.resolution, call, area);
    const Block block = recipe.block_of(lattice, area);
    const Block padded = block.grown(recipe.margin);
    const Block cover = cover_of(call, lattice, block);
    const Block working = working_block(recipe, padded, cover);
    check_limit(call, working.grown(recipe.reach()), "resolution");
    describe_rasters(call, recipe, lattice, block);

    const Layer layer = recipe.summary.of(call, column_of(call), lattice, working, cover);
    const Sources sources = Sources::of(call, layer);
    const float* distances = fill_gaps(call, recipe, layer, sources, padded);
    emit(call, recipe, layer, sources, block, call.output(0));
    emit(call, recipe, layer, sources, padded, call.output(1));
    if (!place) return take_off_the_map(call);
    if (points::count(call.input()) == 0) call.warn("no point takes part, so the raster is empty");
    warn_of_unusable_values(call, column_of(call));
    warn_of_seams(call, recipe, lattice, working, distances, padded);
    warn_of_lost_crs(call);
  }
};

ONEPATH_OPERATOR(Rasterize);

}  // namespace
}  // namespace onepath::terrain
