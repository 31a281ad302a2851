// Coordinate reference systems, as PROJ and as a cloud's attributes describe them.
#pragma once

#include <onepath/sdk.hpp>
#include <onepath/sdk/crs.hpp>

#include <string>

namespace onepath::points {

// Between the codes of a CRS and that of the unit in which x and y are instead.
inline constexpr std::string_view unit_mark = " in the unit EPSG:";

// What PROJ can be given for it. If there is nothing, it throws and names "source_crs".
std::string definition_of(const StatedCrs& crs);

// Takes "EPSG:2154", WKT or a PROJ string. The WKT is version 1, which LAS asks for, if that can
// express the CRS. PROJ is asked once for a batch. Plans may call it.
const StatedCrs& describe_crs(const Call& call, const std::string& definition);

}  // namespace onepath::points
