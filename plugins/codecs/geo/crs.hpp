// What a file says of its coordinate reference system.
#pragma once

#include <optional>
#include <string>

namespace onepath::codec {

struct Crs {
  std::string name;         // empty where the file declares no CRS
  std::optional<int> epsg;  // of the horizontal part
  bool in_degrees = false;
  // These come only from GeoTIFF keys: WKT states such things itself.
  std::optional<int> vertical_epsg{};
  std::optional<int> unit_epsg{};    // of x and y, which need not be the code's own
  bool has_unknown_heights = false;  // keys speak of heights, and give no `vertical_epsg`
};

}  // namespace onepath::codec
