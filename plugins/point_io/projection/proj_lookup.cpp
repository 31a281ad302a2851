#include <charconv>
#include <string_view>

#include "point_io/projection/proj.hpp"
#include "point_io/projection/proj_context.hpp"

namespace onepath::points {
namespace {

std::optional<int> stated_epsg_code(const PJ* crs) {
  const char* authority = ONEPATH_PROJ(proj_get_id_auth_name)(crs, 0);
  if (authority == nullptr || std::string_view(authority) != "EPSG") return std::nullopt;
  const std::string_view digits = ONEPATH_PROJ(proj_get_id_code)(crs, 0);
  int code = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), code);
  return code > 0 ? std::optional(code) : std::nullopt;
}

// The code of the one CRS that differs from this one in no more than its names.
std::optional<int> equivalent_epsg_code(const ProjContext& context, const PJ* crs) {
  constexpr int equivalent = 70;
  int* scores = nullptr;
  const std::unique_ptr<PJ_OBJ_LIST, decltype(&proj_list_destroy)> matches(
      ONEPATH_PROJ(proj_identify)(context.get(), crs, "EPSG", nullptr, &scores),
      ONEPATH_PROJ(proj_list_destroy));
  const std::unique_ptr<int, decltype(&proj_int_list_destroy)> owned_scores(
      scores, ONEPATH_PROJ(proj_int_list_destroy));
  const int count = matches ? ONEPATH_PROJ(proj_list_get_count)(matches.get()) : 0;
  if (count == 0 || scores[0] < equivalent || (count > 1 && scores[1] == scores[0]))
    return std::nullopt;
  return stated_epsg_code(
      ProjContext::own(ONEPATH_PROJ(proj_list_get)(context.get(), matches.get(), 0)).get());
}

std::string wkt_of(const ProjContext& context, const PJ* crs) {
  const char* const options[] = {"MULTILINE=NO", nullptr};
  for (const PJ_WKT_TYPE version : {PJ_WKT1_GDAL, PJ_WKT2_2019}) {
    if (const char* text = ONEPATH_PROJ(proj_as_wkt)(context.get(), crs, version, options))
      return text;
  }
  throw Error("PROJ cannot state this CRS as WKT: " + context.last_complaint());
}

}  // namespace

StatedCrs look_up_crs(const std::string& definition) {
  ProjContext context;
  const ProjObject crs = context.crs(definition);
  const ProjObject horizontal = context.horizontal_part(crs.get());
  std::optional<int> epsg = stated_epsg_code(horizontal.get());
  if (!epsg) epsg = equivalent_epsg_code(context, horizontal.get());
  return {.name = ProjContext::name_of(crs.get()),
          .epsg = epsg,
          .wkt = wkt_of(context, crs.get()),
          .degrees = ProjContext::is_geographic(horizontal.get())};
}

}  // namespace onepath::points
