// Looks up the few GeoTIFF keys that name a CRS.
#include "geo/keys.hpp"

#include <charconv>

namespace onepath::codec {
namespace {

enum Key : std::uint16_t {
  model_type = 1024,
  raster_type = 1025,
  citation = 1026,
  geographic_code = 2048,
  geographic_citation = 2049,
  projected_code = 3072,
  projected_citation = 3073,
  projected_unit = 3076,
  vertical_code = 4096,
  vertical_datum = 4098,
  vertical_unit = 4099,
};

constexpr int geographic_model = 2;
constexpr int projected_model = 1;
constexpr int area_raster = 1;
constexpr int point_raster = 2;
constexpr int user_defined = 32767;
constexpr std::uint16_t in_entry = 0;
constexpr std::uint16_t in_strings = 34737;
// How ArcGIS and GDAL cite a CRS for which there are no keys.
constexpr std::string_view wkt_prefix = "ESRI PE String = ";

struct Entry {
  std::uint16_t key, location, count, value;
};

// The directory starts with one entry's worth of header, whose value counts the others.
Entry find(ByteView directory, Key key, std::uint16_t location) {
  const std::size_t room = directory.size() / sizeof(Entry);
  for (std::size_t i = 1; i < room && i <= load<Entry>(directory.data()).value; ++i) {
    const auto entry = load<Entry>(&directory[i * sizeof(Entry)]);
    if (entry.key == key && entry.location == location) return entry;
  }
  return {};
}

bool is_epsg(int code) { return code > 0 && code < user_defined; }

Entry number_entry(Key key, int value) {
  return {key, in_entry, 1, static_cast<std::uint16_t>(value)};
}

// A minor revision of 1 is GeoTIFF 1.1, without which GDAL overlooks a vertical CRS.
GeoKeys keys_of(const std::vector<Entry>& entries, std::uint16_t minor_revision = 0) {
  const Entry header[] = {{1, 1, minor_revision, static_cast<std::uint16_t>(entries.size())}};
  GeoKeys keys;
  append(keys.directory, std::as_bytes(std::span(header)));
  append(keys.directory, std::as_bytes(std::span(entries)));
  return keys;
}

// That of the vertical CRS itself, and not of its datum or unit; or 0.
int vertical_code_in(std::string_view wkt) {
  wkt.remove_prefix(std::min({wkt.find("VERT_CS["), wkt.find("VERTCRS["), wkt.size()}));
  int depth = 0;
  bool is_quoted = false;
  for (; !wkt.empty(); wkt.remove_prefix(1)) {
    is_quoted ^= wkt.front() == '"';
    if (is_quoted) continue;
    if (wkt.front() == ']' && --depth == 0) break;
    if (wkt.front() != '[' || ++depth != 2 || !wkt.starts_with(R"(["EPSG",)")) continue;
    wkt.remove_prefix(std::min(wkt.find_first_of("0123456789"), wkt.size()));
    int code = 0;
    std::from_chars(wkt.data(), wkt.data() + wkt.size(), code);
    return code;
  }
  return 0;
}

// GeoTIFF 1.0 put ellipsoids and datums in the key for the code, and American files often name
// NAVD88 in metres there and give feet as the unit.
std::optional<int> vertical_crs_of(int code, int unit) {
  enum Unit { unstated = 0, metre = 9001, foot = 9002 };
  enum Code {
    navd88_datum = 5103,
    ngvd29_us_feet = 5702,
    navd88 = 5703,
    navd88_us_feet = 6360,
    navd88_feet = 8228
  };
  const bool is_metric = unit == unstated || unit == metre;
  if (code == navd88 || code == navd88_datum) {
    if (is_metric) return navd88;
    return unit == foot ? navd88_feet : navd88_us_feet;
  }
  if (code == ngvd29_us_feet || code == navd88_us_feet || code == navd88_feet)
    return unit == metre ? std::nullopt : std::optional(code);
  const bool is_of_first_list = code > 5000 && code < 5110;
  return is_epsg(code) && is_metric && !is_of_first_list ? std::optional(code) : std::nullopt;
}

Crs crs_of_citation(std::string_view wkt) {
  const std::size_t first = wkt.find('"') + 1;
  const bool is_projected = wkt.find("PROJCS[") != std::string_view::npos ||
                            wkt.find("PROJCRS[") != std::string_view::npos;
  const bool is_geographic = wkt.find("GEOGCS[") != std::string_view::npos ||
                             wkt.find("GEOGCRS[") != std::string_view::npos;
  return {.name = std::string(wkt.substr(first, wkt.find('"', first) - first)),
          .in_degrees = is_geographic && !is_projected};
}

}  // namespace

GeoKeys GeoKeys::for_crs(const Crs& crs, std::string_view wkt) {
  const auto& [name, epsg, in_degrees, vertical_epsg, unit_epsg, has_unknown_heights] = crs;
  if (epsg && is_epsg(*epsg)) {
    std::vector entries{number_entry(model_type, in_degrees ? geographic_model : projected_model),
                        number_entry(raster_type, area_raster),
                        number_entry(in_degrees ? geographic_code : projected_code, *epsg)};
    if (unit_epsg && !in_degrees) entries.push_back(number_entry(projected_unit, *unit_epsg));
    const int vertical = vertical_epsg.value_or(vertical_code_in(wkt));
    if (!is_epsg(vertical)) return keys_of(entries);
    entries.push_back(number_entry(vertical_code, vertical));
    return keys_of(entries, 1);
  }
  if (wkt.empty() || wkt.size() > longest_wkt) return {};
  const std::string text = std::string(wkt_prefix).append(wkt).append("|");
  const auto length = static_cast<std::uint16_t>(text.size());
  const std::string title = crs_of_citation(wkt).name.substr(0, 200) + "|";
  GeoKeys keys =
      keys_of({number_entry(model_type, user_defined), number_entry(raster_type, area_raster),
               Entry{citation, in_strings, static_cast<std::uint16_t>(title.size()), length},
               Entry{projected_citation, in_strings, length, 0}});
  keys.strings = text + title;
  return keys;
}

bool GeoKeys::pixel_is_point() const {
  return find(directory, raster_type, in_entry).value == point_raster;
}

std::optional<Crs> crs_from_geo_keys(ByteView directory, std::string_view strings) {
  const auto number = [&](Key key) -> int { return find(directory, key, in_entry).value; };
  const auto text = [&](Key key) {
    const Entry entry = find(directory, key, in_strings);
    const std::string_view value =
        unpadded(strings.substr(std::min<std::size_t>(entry.value, strings.size()), entry.count));
    return std::string(value.substr(0, value.find('|')));
  };

  const int model = number(model_type);
  const int projected = number(projected_code);
  const int geographic = number(geographic_code);
  if (model == 0 && projected == 0 && geographic == 0) return std::nullopt;
  if (const std::string cited = text(projected_citation);
      model == user_defined && !is_epsg(projected) && cited.starts_with(wkt_prefix)) {
    return crs_of_citation(cited);
  }

  // Writers often get the model type wrong or leave it out, so a projection's code overrules it.
  const bool on_plane = is_epsg(projected) || model == projected_model || (model == 0 && projected);
  Crs crs;
  crs.in_degrees = !on_plane && (model == geographic_model || model == 0);
  if (const int code = on_plane ? projected : geographic; is_epsg(code)) crs.epsg = code;
  if (on_plane && is_epsg(number(projected_unit))) crs.unit_epsg = number(projected_unit);
  const int heights =
      is_epsg(number(vertical_code)) ? number(vertical_code) : number(vertical_datum);
  const bool is_navd88 = heights == 5103;  // the one datum whose CRS follows from the unit
  if (heights == number(vertical_code) || is_navd88)
    crs.vertical_epsg = vertical_crs_of(heights, number(vertical_unit));
  const int height_unit = number(vertical_unit);
  crs.has_unknown_heights =
      !crs.vertical_epsg &&
      (is_epsg(heights) || (is_epsg(height_unit) && height_unit != crs.unit_epsg.value_or(9001)));
  crs.name = text(on_plane ? projected_citation : geographic_citation);
  if (crs.name.empty()) crs.name = text(citation);
  if (crs.name.empty()) crs.name = crs.epsg ? "EPSG:" + std::to_string(*crs.epsg) : "user-defined";
  return crs;
}

}  // namespace onepath::codec
