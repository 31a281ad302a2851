// Looks up the few GeoTIFF keys that name a CRS.
#include "geo/keys.hpp"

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
};

constexpr int geographic_model = 2;
constexpr int projected_model = 1;
constexpr int area_raster = 1;
constexpr int point_raster = 2;
constexpr int user_defined = 32767;
constexpr std::uint16_t in_entry = 0;
constexpr std::uint16_t in_strings = 34737;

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

}  // namespace

GeoKeys GeoKeys::for_epsg(int code, bool in_degrees) {
  if (!is_epsg(code)) return {};
  const auto key = [](Key name, int value) {
    return Entry{name, in_entry, 1, static_cast<std::uint16_t>(value)};
  };
  const Entry entries[] = {{1, 1, 0, 3},
                           key(model_type, in_degrees ? geographic_model : projected_model),
                           key(raster_type, area_raster),
                           key(in_degrees ? geographic_code : projected_code, code)};
  GeoKeys keys;
  append(keys.directory, std::as_bytes(std::span(entries)));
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

  // Writers often get the model type wrong or leave it out, so a projection's code overrules it.
  const bool on_plane = is_epsg(projected) || model == projected_model || (model == 0 && projected);
  Crs crs;
  crs.in_degrees = !on_plane && (model == geographic_model || model == 0);
  if (const int code = on_plane ? projected : geographic; is_epsg(code)) crs.epsg = code;
  crs.name = text(on_plane ? projected_citation : geographic_citation);
  if (crs.name.empty()) crs.name = text(citation);
  if (crs.name.empty()) crs.name = crs.epsg ? "EPSG:" + std::to_string(*crs.epsg) : "user-defined";
  return crs;
}

}  // namespace onepath::codec
