// A coordinate reference system, as the attributes of a cloud or an image state it.
#pragma once

#include <onepath/sdk/call.hpp>

namespace onepath {

struct StatedCrs {
  static StatedCrs of(const Value& value) {
    return {.name = value.attribute<std::string>("crs").value_or(""),
            .epsg = value.attribute<int>("epsg"),
            .wkt = value.attribute<std::string>("wkt").value_or(""),
            .degrees = value.attribute<bool>("degrees").value_or(false),
            .vertical_epsg = value.attribute<int>("vertical_epsg"),
            .unit_epsg = value.attribute<int>("unit_epsg")};
  }

  void assign_to(const Output& value) const {
    const auto set_code = [&](const char* key, std::optional<int> code) {
      code ? value.set_attribute(key, *code) : value.remove_attribute(key);
    };
    name.empty() ? value.remove_attribute("crs") : value.set_attribute("crs", name);
    set_code("epsg", epsg);
    set_code("vertical_epsg", vertical_epsg);
    set_code("unit_epsg", unit_epsg);
    wkt.empty() ? value.remove_attribute("wkt") : value.set_attribute("wkt", wkt);
    value.set_attribute("degrees", degrees);
  }

  bool is_stated() const { return !name.empty() || epsg || !wkt.empty(); }

  // Names and definitions vary from file to file, so codes decide where both have one.
  bool is_same_as(const StatedCrs& other) const {
    const auto agree = [](const auto& a, const auto& b) {
      return a == b || a == std::decay_t<decltype(a)>() || b == std::decay_t<decltype(b)>();
    };
    const auto vertical = [](const std::string& compound) {
      return compound.substr(std::min(compound.find(" + "), compound.size()));
    };
    constexpr int metre = 9001;  // only PROJ could tell a code's own unit
    if (!agree(vertical_epsg, other.vertical_epsg) ||
        unit_epsg.value_or(metre) != other.unit_epsg.value_or(metre))
      return false;
    if (epsg && other.epsg)
      return epsg == other.epsg && agree(vertical(name), vertical(other.name));
    return name == other.name && (epsg || other.epsg || agree(wkt, other.wkt));
  }

  std::string name;
  std::optional<int> epsg;  // of the horizontal part
  std::string wkt;
  bool degrees = false;
  // These two come with GeoTIFF keys, where there is no WKT. The unit overrules the code's own.
  std::optional<int> vertical_epsg{};
  std::optional<int> unit_epsg{};
};

}  // namespace onepath
