// Identifies a CRS from its well-known text.
#pragma once

#include <optional>
#include <string_view>

#include "las/envelope.hpp"

namespace onepath::las {

// Takes WKT 1 and 2. Text that is cut short gives what comes before the cut.
std::optional<Crs> crs_from_wkt(std::string_view text);

}  // namespace onepath::las
