#include "tiff/tags.hpp"

#include <cfloat>
#include <charconv>
#include <cmath>

#include "files/fail.hpp"

namespace onepath::codec::tiff {
namespace {

struct Tag {
  std::uint32_t number;
  TIFFDataType type;
  const char* name;
};

constexpr Tag pixel_scale{33550, TIFF_DOUBLE, "ModelPixelScale"};
constexpr Tag tiepoints{33922, TIFF_DOUBLE, "ModelTiepoint"};
constexpr Tag transformation{34264, TIFF_DOUBLE, "ModelTransformation"};
constexpr Tag icc_profile{TIFFTAG_ICCPROFILE, TIFF_UNDEFINED, "ICCProfile"};
constexpr Tag key_directory{34735, TIFF_SHORT, "GeoKeyDirectory"};
constexpr Tag key_doubles{34736, TIFF_DOUBLE, "GeoDoubleParams"};
constexpr Tag key_strings{34737, TIFF_ASCII, "GeoAsciiParams"};
constexpr Tag gdal_metadata{42112, TIFF_ASCII, "GDALMetadata"};
constexpr Tag gdal_nodata{42113, TIFF_ASCII, "GDALNoData"};

// Empty if the tag is absent or of another type. How libtiff hands a tag over depends on whether
// it knew it beforehand.
ByteView get(const Handle& tiff, const Tag& tag) {
  const TIFFField* field = TIFFFindField(tiff.get(), tag.number, tag.type);
  if (field == nullptr) return {};
  const char* data = nullptr;
  std::uint32_t count = 0;
  if (!TIFFFieldPassCount(field)) {
    const bool is_text = tag.type == TIFF_ASCII && TIFFGetField(tiff.get(), tag.number, &data);
    return is_text ? bytes_of(data) : ByteView();
  }
  // The count has 16 or 32 bits, which in little-endian order start alike.
  if (!TIFFGetField(tiff.get(), tag.number, &count, &data)) return {};
  return std::as_bytes(std::span(data, std::size_t{count} * TIFFDataWidth(tag.type)));
}

std::string get_text(const Handle& tiff, const Tag& tag) {
  return std::string(unpadded(as_text(get(tiff, tag))));
}

std::span<const double> get_doubles(const Handle& tiff, const Tag& tag) {
  const ByteView bytes = get(tiff, tag);
  return {reinterpret_cast<const double*>(bytes.data()), bytes.size() / sizeof(double)};
}

// Text must be followed by a zero.
void set(const Handle& tiff, const Tag& tag, ByteView content) {
  if (content.empty()) return;
  const bool is_text = tag.type == TIFF_ASCII;
  const short count = is_text ? TIFF_VARIABLE : TIFF_VARIABLE2;
  const TIFFFieldInfo info{tag.number,   count, count,    tag.type,
                           FIELD_CUSTOM, true,  !is_text, const_cast<char*>(tag.name)};
  tiff.check(TIFFMergeFieldInfo(tiff.get(), &info, 1) == 0);
  if (is_text) return tiff.set(tag.number, content.data());
  tiff.set(tag.number, static_cast<std::uint32_t>(content.size() / TIFFDataWidth(tag.type)),
           content.data());
}

void set_doubles(const Handle& tiff, const Tag& tag, std::initializer_list<double> values) {
  set(tiff, tag, std::as_bytes(std::span(values)));
}

std::optional<Geotransform> get_transform(const Handle& tiff) {
  const auto scale = get_doubles(tiff, pixel_scale);
  const auto tie = get_doubles(tiff, tiepoints);
  if (scale.size() >= 2 && scale[0] != 0 && scale[1] != 0 && tie.size() >= 6) {
    // GDAL takes north to be up, whatever the sign.
    return starting_at({tie[3], scale[0], 0, tie[4], 0, -std::abs(scale[1])}, -tie[0], -tie[1]);
  }
  const auto m = get_doubles(tiff, transformation);
  if (m.size() != 16) return std::nullopt;
  return Geotransform{m[3], m[0], m[1], m[7], m[4], m[5]};
}

void read_heights(const Handle& tiff, ImageHeader& header) {
  const auto scale = get_doubles(tiff, pixel_scale);
  const auto tie = get_doubles(tiff, tiepoints);
  if (scale.size() < 3 || tie.size() < 6) return;
  if (scale[1] < 0)
    header.warnings.emplace_back("its y scale is negative, and north is taken to be up");
  header.metadata.z_scale = scale[2];
  header.metadata.z_sample = tie[2];
  header.metadata.z_height = tie[5];
}

void set_transform(const Handle& tiff, const Geotransform& g, const Metadata& heights) {
  if (g[2] == 0 && g[4] == 0 && g[1] > 0 && g[5] < 0) {
    set_doubles(tiff, pixel_scale, {g[1], -g[5], heights.z_scale});
    set_doubles(tiff, tiepoints, {0, 0, heights.z_sample, g[0], g[3], heights.z_height});
  } else {
    set_doubles(tiff, transformation,
                {g[1], g[2], 0, g[0], g[4], g[5], 0, g[3], 0, 0, 0, 0, 0, 0, 0, 1});
  }
}

// As C libraries have printed it, in any locale.
std::optional<double> parse_nodata(std::string text) {
  text.erase(0, text.find_first_not_of(" \t+"));
  text.resize(
      std::min(text.size(), text.find_first_of(" \t\r\n")));  // some repeat it for each band
  std::ranges::replace(text, ',', '.');
  if (text.find("#INF") != std::string::npos) return text[0] == '-' ? -HUGE_VAL : HUGE_VAL;
  if (text.find('#') != std::string::npos) return NAN;
  double value = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  return fault == std::errc() && *end == '\0' ? std::optional(value) : std::nullopt;
}

void read_nodata(const Handle& tiff, ImageHeader& header) {
  const std::string text = get_text(tiff, gdal_nodata);
  if (text.find_first_not_of(' ') == std::string::npos) return;
  std::optional<double>& value = header.metadata.nodata = parse_nodata(text);
  if (!value) header.warnings.emplace_back("the nodata value is no number, and was ignored");
  if (!value || header.raster.type != float32) return;
  // Its digits stand for a sample. Those of the lowest float32 are often rounded, either way.
  const bool is_extreme = std::abs(std::abs(*value) / FLT_MAX - 1) < 2e-6;
  value = is_extreme ? std::copysign(double{FLT_MAX}, *value) : static_cast<float>(*value);
}

// GDAL reads that of 64-bit integers only up to a point or an exponent.
std::string nodata_text(double value) {
  if (value == 0x1p64) return std::to_string(UINT64_MAX);
  if (value == 0x1p63) return std::to_string(INT64_MAX);
  const bool is_whole = value == std::trunc(value) && std::abs(value) < 0x1p64;
  return is_whole ? fmt::format("{:.0f}", value) : fmt::format("{}", value);
}

// They would be false after any change to the pixels.
std::string without_statistics(std::string_view rest) {
  constexpr std::string_view opening = "<Item name=\"STATISTICS_";
  constexpr std::string_view closing = "</Item>";
  std::string kept;
  for (auto at = rest.find(opening); at != std::string_view::npos; at = rest.find(opening)) {
    const std::size_t end = rest.find(closing, at);
    if (end == std::string_view::npos) return {};
    kept += rest.substr(0, at);
    rest.remove_prefix(end + closing.size());
  }
  return kept += rest;
}

}  // namespace

void read_metadata(const Handle& tiff, ImageHeader& header) {
  Metadata& metadata = header.metadata;
  append(metadata.icc, get(tiff, icc_profile));
  append(metadata.geo_keys.directory, get(tiff, key_directory));
  append(metadata.geo_keys.doubles, get(tiff, key_doubles));
  metadata.geo_keys.strings = get_text(tiff, key_strings);
  metadata.gdal_items = without_statistics(get_text(tiff, gdal_metadata));
  read_nodata(tiff, header);
  if (const auto transform = get_transform(tiff)) {
    const double shift = metadata.geo_keys.pixel_is_point() ? -0.5 : 0;
    metadata.geotransform = starting_at(*transform, shift, shift);
    read_heights(tiff, header);
  } else if (!get(tiff, tiepoints).empty()) {
    header.warnings.emplace_back("its ground control points are not kept; gdalwarp can apply them");
  }
}

void write_metadata(const Handle& tiff, const Metadata& metadata) {
  set(tiff, icc_profile, metadata.icc);
  set(tiff, key_directory, metadata.geo_keys.directory);
  set(tiff, key_doubles, metadata.geo_keys.doubles);
  set(tiff, key_strings, bytes_of(metadata.geo_keys.strings));
  set(tiff, gdal_metadata, bytes_of(metadata.gdal_items));
  if (metadata.nodata) set(tiff, gdal_nodata, bytes_of(nodata_text(*metadata.nodata)));
  if (metadata.geotransform) {
    const double shift = metadata.geo_keys.pixel_is_point() ? 0.5 : 0;
    set_transform(tiff, starting_at(*metadata.geotransform, shift, shift), metadata);
  }
}

}  // namespace onepath::codec::tiff
