// Identifies a CRS from its GeoTIFF keys.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "las/envelope.hpp"

namespace onepath::las {

// `strings` is the record of ASCII parameters. Keys that point outside their record are skipped.
std::optional<Crs> crs_from_geo_keys(std::span<const std::byte> directory,
                                     std::string_view strings);

}  // namespace onepath::las
