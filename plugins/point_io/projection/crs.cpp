#include "point_io/projection/crs.hpp"

#include <fmt/core.h>

#include "point_io/projection/once_per_batch.hpp"
#include "point_io/projection/proj.hpp"

namespace onepath::points {

std::string definition_of(const StatedCrs& crs) {
  const auto& [name, epsg, wkt, degrees, vertical_epsg, unit_epsg] = crs;
  if (!wkt.empty()) return wkt;
  if (epsg) {
    std::string codes = fmt::format("EPSG:{}", *epsg);
    if (vertical_epsg) codes += fmt::format("+{}", *vertical_epsg);
    return unit_epsg ? fmt::format("{}{}{}", codes, unit_mark, *unit_epsg) : codes;
  }
  throw Error((name.empty() ? "the file states no CRS"
                            : "the file's CRS '" + name + "' has neither an EPSG code nor WKT") +
              std::string(", so PROJ cannot use it; give \"source_crs\" on points.read"));
}

const StatedCrs& describe_crs(const Call& call, const std::string& definition) {
  return once_per_batch<StatedCrs>(call, "points.crs " + definition, [&] {
    return std::make_unique<StatedCrs>(look_up_crs(definition));
  });
}

}  // namespace onepath::points
