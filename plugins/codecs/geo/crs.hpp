// What a file says of its coordinate reference system.
#pragma once

#include <optional>
#include <string>

namespace onepath::codec {

struct Crs {
  std::string name;         // empty where the file declares no CRS
  std::optional<int> epsg;  // of the horizontal part
  bool in_degrees = false;
  std::optional<int> vertical_epsg{};  // only from GeoTIFF keys: WKT states it itself
};

}  // namespace onepath::codec
