#include "point_io/projection/crs.hpp"

#include <fmt/core.h>

#include "point_io/projection/once_per_batch.hpp"
#include "point_io/projection/proj.hpp"

namespace onepath::points {

CrsDescription CrsDescription::of(const Value& cloud) {
  return {.name = cloud.attribute<std::string>("crs").value_or(""),
          .epsg = cloud.attribute<int>("epsg"),
          .wkt = cloud.attribute<std::string>("wkt").value_or(""),
          .degrees = cloud.attribute<bool>("degrees").value_or(false),
          .vertical_epsg = cloud.attribute<int>("vertical_epsg")};
}

void CrsDescription::assign_to(const Output& cloud) const {
  name.empty() ? cloud.remove_attribute("crs") : cloud.set_attribute("crs", name);
  epsg ? cloud.set_attribute("epsg", *epsg) : cloud.remove_attribute("epsg");
  vertical_epsg ? cloud.set_attribute("vertical_epsg", *vertical_epsg)
                : cloud.remove_attribute("vertical_epsg");
  wkt.empty() ? cloud.remove_attribute("wkt") : cloud.set_attribute("wkt", wkt);
  cloud.set_attribute("degrees", degrees);
}

std::string CrsDescription::definition() const {
  if (!wkt.empty()) return wkt;
  if (epsg && vertical_epsg) return fmt::format("EPSG:{}+{}", *epsg, *vertical_epsg);
  if (epsg) return fmt::format("EPSG:{}", *epsg);
  throw Error((name.empty() ? "the file states no CRS"
                            : "the file's CRS '" + name + "' has neither an EPSG code nor WKT") +
              std::string(", so PROJ cannot use it; give \"source_crs\" on points.read"));
}

const CrsDescription& describe_crs(const Call& call, const std::string& definition) {
  return once_per_batch<CrsDescription>(call, "points.crs " + definition, [&] {
    return std::make_unique<CrsDescription>(look_up_crs(definition));
  });
}

}  // namespace onepath::points
