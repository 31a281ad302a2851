// What an envelope says of its points: their fields and their CRS.
#include "las/envelope.hpp"

#include <algorithm>
#include <utility>

#include "geo/keys.hpp"
#include "las/bytes.hpp"
#include "las/extra_bytes.hpp"
#include "las/header.hpp"
#include "las/point_format.hpp"
#include "las/wkt.hpp"

namespace onepath::las {
namespace {

constexpr std::string_view projection = "LASF_Projection";
constexpr std::string_view liblas = "liblas";
constexpr std::uint16_t wkt_id = 2112;
constexpr std::uint16_t projjson_id = 4225;
constexpr std::uint16_t geo_keys_id = 34735;
constexpr std::uint16_t geo_strings_id = 34737;

// An EVLR comes first: it is how a CRS is corrected without rewriting the points.
std::span<const std::byte> payload(const Envelope& envelope, std::string_view user,
                                   std::uint16_t id) {
  for (const std::vector<Vlr>* list : {&envelope.evlrs, &envelope.vlrs}) {
    for (const Vlr& vlr : *list) {
      if (vlr.is(user, id) && !vlr.bytes().empty()) return vlr.bytes();
    }
  }
  return {};
}

std::optional<Crs> crs_of_keys(const Envelope& envelope) {
  return codec::crs_from_geo_keys(payload(envelope, projection, geo_keys_id),
                                  as_text(payload(envelope, projection, geo_strings_id)));
}

}  // namespace

Vlr Vlr::make(std::string_view user, std::uint16_t id, std::string_view text, Bytes content) {
  return {.user_id = padded<sizeof user_id>(user),
          .record_id = id,
          .description = padded<sizeof description>(text),
          .payload = std::make_shared<const Bytes>(std::move(content))};
}

std::string_view Vlr::user() const { return unpadded(user_id); }

bool Vlr::is(std::string_view owner, std::uint16_t id) const {
  return record_id == id && user() == owner;
}

std::span<const std::byte> Vlr::bytes() const {
  return payload ? std::span(*payload) : std::span<const std::byte>();
}

Envelope Envelope::make(int point_format, const std::array<double, 3>& scale,
                        const std::array<double, 3>& offset) {
  const PointFormat& format = PointFormat::of(point_format);
  Envelope envelope;
  envelope.point_format = static_cast<std::uint8_t>(point_format);
  envelope.record_length = format.size;
  envelope.scale = scale;
  envelope.offset = offset;
  envelope.global_encoding = format.extended ? crs_is_wkt : 0;
  envelope.system_id = padded<sizeof system_id>("OTHER");
  check_layout(envelope);
  return envelope;
}

std::vector<Field> Envelope::fields() const {
  std::vector<Field> all = PointFormat::of(point_format).fields();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    all[axis].scale = scale[axis];
    all[axis].bias = offset[axis];
  }
  for (ExtraField& extra : extra_fields(*this)) all.push_back(std::move(extra.field));
  return all;
}

Crs Envelope::crs() const {
  return crs_from_wkt(wkt()).value_or(crs_of_keys(*this).value_or(Crs()));
}

std::string Envelope::wkt() const {
  // Keys with no EPSG code say less than text does, whichever the header prefers.
  const std::optional<Crs> keys = crs_of_keys(*this);
  if (!(global_encoding & crs_is_wkt) && keys && keys->epsg) return {};
  for (const std::string_view user : {projection, liblas}) {
    const std::string_view text = unpadded(as_text(payload(*this, user, wkt_id)));
    if (crs_from_wkt(text)) return std::string(text);
  }
  return {};
}

void Envelope::set_crs(std::string_view wkt, std::optional<int> epsg, bool in_degrees) {
  const auto states_crs = [](const Vlr& vlr) {
    return vlr.user() == projection || vlr.is(liblas, wkt_id) || vlr.is("PDAL", projjson_id);
  };
  if (waveform_evlr) {
    *waveform_evlr -= std::ranges::count_if(std::span(evlrs).first(*waveform_evlr), states_crs);
  }
  std::erase_if(vlrs, states_crs);
  std::erase_if(evlrs, states_crs);

  const Crs stated = crs_from_wkt(wkt).value_or(Crs{.in_degrees = in_degrees});
  if (!epsg) epsg = stated.epsg;
  const bool is_text = !wkt.empty() && version.minor >= 4;
  const codec::GeoKeys keys =
      codec::GeoKeys::for_crs({.epsg = epsg, .in_degrees = stated.in_degrees}, wkt);
  if (!is_text && epsg && !keys.directory.empty() && keys.strings.empty()) {
    vlrs.push_back(Vlr::make(projection, geo_keys_id, "GeoTIFF keys", keys.directory));
    global_encoding &= ~crs_is_wkt;
  } else if (!wkt.empty()) {
    Bytes text(wkt.size() + 1);
    std::ranges::copy(codec::bytes_of(wkt), text.begin());
    vlrs.push_back(Vlr::make(projection, wkt_id, "OGC WKT", std::move(text)));
    if (is_text) global_encoding |= crs_is_wkt;
  }
}

}  // namespace onepath::las
