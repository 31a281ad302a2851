// The parameters of points.rasterize.
#pragma once

#include <cfloat>
#include <numbers>

#include "placement.hpp"
#include "statistics.hpp"

namespace onepath::terrain {

struct Recipe {
  explicit Recipe(const Call& call)
      : origin(call),
        resolution(call.param<double>("resolution")),
        tile_size(call.optional_param<double>("tile_size")),
        margin(call.param<std::int64_t>("margin")),
        window(call.param<std::int64_t>("window_size")),
        fills(call.param<bool>("fill")),
        dtype(dtype_named(call.param<std::string>("dtype"))),
        nodata(call.param<double>("nodata")),
        band_names(call.param<std::vector<std::string>>("statistic")),
        summary{.is_binned = call.param<bool>("binmode"),
                .radius = call.optional_param<double>("radius").value_or(resolution *
                                                                         std::numbers::sqrt2),
                .power = call.param<double>("power")} {
    if (band_names.empty()) throw Error("'statistic' must name at least one");
    for (const std::string& name : band_names) add_band(name);
    if (tile_size && origin.follows_points()) {
      throw Error("'tile_size' needs a fixed 'origin'; give [x, y], or leave it out");
    }
    if (dtype != ONEPATH_FLOAT32) return;
    if (std::abs(nodata) > FLT_MAX * (1 + 0x1p-25)) {
      throw Error(R"(float32 cannot hold 'nodata'; choose another, or "dtype": "float64")");
    }
    nodata = static_cast<float>(nodata);
  }

  void add_band(const std::string& name) {
    if (std::count(band_names.begin(), band_names.end(), name) > 1) {
      throw Error("'statistic' has '" + name + "' twice");
    }
    summary.statistics[summary.bands++] = static_cast<Statistic>(
        std::find(statistic_names.begin(), statistic_names.end(), name) - statistic_names.begin());
  }

  // The raster's cells.
  Block block_of(const Lattice& lattice, Bounds extent) const {
    if (origin.follows_points()) return lattice.holding(extent);
    if (tile_size) {
      const Lattice tiles = origin.lattice(*tile_size);
      const Block own = tiles.covering(extent);
      extent = {{tiles.x.edge_of(own.x.first), tiles.x.edge_of(own.x.end)},
                {tiles.y.edge_of(own.y.first), tiles.y.edge_of(own.y.end)}};
    }
    return lattice.covering(extent);
  }

  std::int64_t reach() const { return summary.reach(resolution); }

  Origin origin;
  double resolution;
  std::optional<double> tile_size;
  std::int64_t margin;
  std::int64_t window;
  bool fills;
  onepath_dtype dtype;
  double nodata;
  std::vector<std::string> band_names;
  Summary summary;
};

}  // namespace onepath::terrain
