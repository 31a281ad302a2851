#include "point_io/projection/proj_context.hpp"

#include <fmt/core.h>
#include <proj_experimental.h>

#include <algorithm>
#include <cmath>
#include <onepath/sdk/status.hpp>

#include "point_io/projection/crs.hpp"

namespace onepath::points {
namespace {

numeric::LateLibrary open_proj() {
  try {
    return numeric::LateLibrary::of_system("PROJ", "ONEPATH_PROJ_LIBRARY",
                                           {"libproj.so.25", "libproj.so.22"});
  } catch (const Error& error) {
    throw Error(
        fmt::format(R"({}; to use "crs" or "source_crs", install PROJ 8 or 9)", error.what()));
  }
}

// Without this mark, PROJ takes such a string for an operation.
std::string marked_as_crs(const std::string& definition) {
  const bool is_proj_string = definition.find('=') != std::string::npos &&
                              definition.find_first_of("[{") == std::string::npos;
  const bool is_marked = definition.find("type=crs") != std::string::npos;
  return is_proj_string && !is_marked ? definition + " +type=crs" : definition;
}

std::string on_one_line(std::string text, std::size_t most) {
  if (text.size() > most) text = text.substr(0, most) + "...";
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text;
}

}  // namespace

const numeric::LateLibrary& proj_library() {
  static const numeric::LateLibrary library = open_proj();
  return library;
}

ProjContext::ProjContext()
    : context_(ONEPATH_PROJ(proj_context_create)(), ONEPATH_PROJ(proj_context_destroy)) {
  if (!context_) throw std::bad_alloc();
  const auto note = [](void* complaint, int level, const char* text) {
    if (level == PJ_LOG_ERROR) *static_cast<std::string*>(complaint) = on_one_line(text, 200);
  };
  ONEPATH_PROJ(proj_log_func)(get(), &complaint_, note);
  ONEPATH_PROJ(proj_log_level)(get(), PJ_LOG_ERROR);
  ONEPATH_PROJ(proj_context_set_enable_network)(get(), 0);
}

ProjObject ProjContext::crs(const std::string& definition) {
  if (const std::size_t at = definition.find(unit_mark); at != std::string::npos)
    return in_unit(crs(definition.substr(0, at)), definition.substr(at + unit_mark.size()));
  complaint_.clear();
  ProjObject made = own(ONEPATH_PROJ(proj_create)(get(), marked_as_crs(definition).c_str()));
  if (made && ONEPATH_PROJ(proj_is_crs)(made.get())) return made;
  throw Error(fmt::format(
      "PROJ knows no CRS '{}'{}; give a code such as \"EPSG:2154\", WKT or a PROJ string",
      on_one_line(definition, 60), complaint_.empty() ? "" : " (" + complaint_ + ")"));
}

// Heights keep their own unit.
ProjObject ProjContext::in_unit(ProjObject crs, const std::string& unit_code) const {
  const ProjObject plane = horizontal_part(crs.get());
  if (ONEPATH_PROJ(proj_get_type)(plane.get()) != PJ_TYPE_PROJECTED_CRS) return crs;
  const ProjObject axes = own(ONEPATH_PROJ(proj_crs_get_coordinate_system)(get(), plane.get()));
  double own_metres = 0;
  ONEPATH_PROJ(proj_cs_get_axis_info)
  (get(), axes.get(), 0, nullptr, nullptr, nullptr, &own_metres, nullptr, nullptr, nullptr);
  const char* name = nullptr;
  const char* category = nullptr;
  double metres = 0;
  const bool is_length = ONEPATH_PROJ(proj_uom_get_info_from_database)(
                             get(), "EPSG", unit_code.c_str(), &name, &metres, &category) != 0 &&
                         std::string_view(category) == "linear";
  if (!is_length || std::abs(metres - own_metres) < 1e-12) return crs;
  ProjObject changed = own(ONEPATH_PROJ(proj_crs_alter_cs_linear_unit)(
      get(), plane.get(), std::string(name).c_str(), metres, "EPSG", unit_code.c_str()));
  if (changed && ONEPATH_PROJ(proj_get_type)(crs.get()) == PJ_TYPE_COMPOUND_CRS) {
    const ProjObject heights = own(ONEPATH_PROJ(proj_crs_get_sub_crs)(get(), crs.get(), 1));
    changed = own(ONEPATH_PROJ(proj_create_compound_crs)(get(), name_of(crs.get()).c_str(),
                                                         changed.get(), heights.get()));
  }
  if (!changed) throw Error("PROJ cannot give this CRS the file's unit: " + complaint_);
  return changed;
}

ProjObject ProjContext::horizontal_part(const PJ* crs) const {
  switch (ONEPATH_PROJ(proj_get_type)(crs)) {
    case PJ_TYPE_BOUND_CRS:
      return horizontal_part(own(ONEPATH_PROJ(proj_get_source_crs)(get(), crs)).get());
    case PJ_TYPE_COMPOUND_CRS:
      return horizontal_part(own(ONEPATH_PROJ(proj_crs_get_sub_crs)(get(), crs, 0)).get());
    case PJ_TYPE_VERTICAL_CRS:
      throw Error(fmt::format(
          "'{}' is a CRS of heights alone; join it to a horizontal one, as in \"EPSG:2154+5720\"",
          name_of(crs)));
    default: return own(ONEPATH_PROJ(proj_clone)(get(), crs));
  }
}

bool ProjContext::is_geographic(const PJ* horizontal) {
  const PJ_TYPE type = ONEPATH_PROJ(proj_get_type)(horizontal);
  return type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
}

std::string ProjContext::name_of(const PJ* object) {
  const char* name = ONEPATH_PROJ(proj_get_name)(object);
  return name == nullptr ? "unknown" : name;
}

}  // namespace onepath::points
