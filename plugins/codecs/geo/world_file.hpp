// World files: six numbers in a text file beside an image.
#pragma once

#include <optional>
#include <string>

#include "geo/transform.hpp"

namespace onepath::codec {

// For "a.jpg", reads the first of "a.jgw", "a.jpgw" and "a.wld", in lower or upper case.
std::optional<Geotransform> read_world_file(const std::string& stem, const std::string& extension);

}  // namespace onepath::codec
