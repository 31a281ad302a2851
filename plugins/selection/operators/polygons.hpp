// Reads polygons as users give them, and indexes their edges.
#pragma once

#include "kernels/regions.hpp"

namespace onepath::selection {

// `text` is JSON: a list of [x, y], a GeoJSON object, or a string that holds WKT or GeoJSON.
Outline outline_of(const std::string& text);

}  // namespace onepath::selection
