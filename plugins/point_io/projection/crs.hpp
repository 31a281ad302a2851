// Coordinate reference systems, as PROJ and as a cloud's attributes describe them.
#pragma once

#include <onepath/sdk.hpp>

#include <optional>
#include <string>

namespace onepath::points {

struct CrsDescription {
  static CrsDescription of(const Value& cloud);
  void assign_to(const Output& cloud) const;

  bool is_stated() const { return !name.empty() || epsg || !wkt.empty(); }

  // What PROJ can be given for it. If there is nothing, it throws and names "source_crs".
  std::string definition() const;

  std::string name;
  std::optional<int> epsg;  // of the horizontal part
  std::string wkt;
  bool degrees = false;
  std::optional<int> vertical_epsg{};  // of a CRS without WKT
};

// Takes "EPSG:2154", WKT or a PROJ string. The WKT is version 1, which LAS asks for, if that can
// express the CRS. PROJ is asked once for a batch. Plans may call it.
const CrsDescription& describe_crs(const Call& call, const std::string& definition);

}  // namespace onepath::points
