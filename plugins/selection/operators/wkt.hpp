// Polygons in well-known text.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace onepath::selection {

// The GeoJSON geometry that says the same as a POLYGON or a MULTIPOLYGON.
nlohmann::json geometry_of_wkt(std::string_view text);

}  // namespace onepath::selection
