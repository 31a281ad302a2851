// The compressor and the items that each point format calls for.
#include "las/laz_record.hpp"

#include <algorithm>
#include <vector>

#include "las/bytes.hpp"
#include "las/error.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

constexpr std::string_view laz_owner = "laszip encoded";
constexpr std::uint16_t laz_record_id = 22204;

enum Compressor : std::uint16_t { unchunked = 1, chunked = 2, layered = 3 };

enum ItemType : std::uint16_t {
  bytes_10 = 0,
  point_10 = 6,
  gps_time_11 = 7,
  rgb_12 = 8,
  waveform_13 = 9,
  point_14 = 10,
  rgb_14 = 11,
  rgb_nir_14 = 12,
  waveform_14 = 13,
  bytes_14 = 14,
};

// A part of the record that has its own compression scheme.
struct Item {
  std::uint16_t type, size, version;
};

struct Settings {
  template <class Transfer>
  void transfer_with(Transfer& transfer) {
    transfer(compressor, coder, major, minor, revision, options, chunk_size, special_evlrs,
             item_count);
  }

  std::uint16_t compressor = 0;
  std::uint16_t coder = 0;  // arithmetic, the only one
  std::uint8_t major = 3;   // the LASzip release whose format this is
  std::uint8_t minor = 4;
  std::uint16_t revision = 3;
  std::uint32_t options = 0;
  std::uint32_t chunk_size = 0;
  std::array<std::int64_t, 2> special_evlrs{-1, -1};  // none
  std::uint16_t item_count = 0;
};

Compressor compressor_of(const PointFormat& format) { return format.extended ? layered : chunked; }

std::vector<Item> items_of(const PointFormat& format, std::uint16_t record_length) {
  const auto extra = static_cast<std::uint16_t>(record_length - format.size);
  std::vector<Item> items;
  if (format.extended) {
    items.push_back({point_14, 30, 3});
    if (format.rgb) items.push_back(format.nir ? Item{rgb_nir_14, 8, 3} : Item{rgb_14, 6, 3});
    if (format.waveform) items.push_back({waveform_14, 29, 3});
    if (extra > 0) items.push_back({bytes_14, extra, 3});
  } else {
    items.push_back({point_10, 20, 2});
    if (format.gps_time) items.push_back({gps_time_11, 8, 2});
    if (format.rgb) items.push_back({rgb_12, 6, 2});
    if (format.waveform) items.push_back({waveform_13, 29, 1});
    if (extra > 0) items.push_back({bytes_10, extra, 2});
  }
  return items;
}

void check_items(const std::vector<Item>& items, const Envelope& envelope) {
  const PointFormat& format = PointFormat::of(envelope.point_format);
  const std::vector<Item> expected = items_of(format, envelope.record_length);
  const auto same_part = [](Item a, Item b) { return a.type == b.type && a.size == b.size; };
  if (!std::equal(items.begin(), items.end(), expected.begin(), expected.end(), same_part)) {
    fail("the LAZ items do not match point format {} with records of {} bytes",
         envelope.point_format, envelope.record_length);
  }
  const int version = items[0].version;
  const bool is_known = version == expected[0].version || version == (format.extended ? 4 : 1);
  for (const Item& item : items) {
    // Waveforms have one scheme in these formats, which LASzip numbers 1 and laz-rs 2.
    if (!is_known || (item.version != version && (item.type != waveform_13 || item.version != 1)))
      fail("LAZ items of version {} are not supported: decompress it with LASzip", item.version);
  }
}

}  // namespace

bool describes_compression(const Vlr& vlr) { return vlr.is(laz_owner, laz_record_id); }

Compression read_laz_record(const Envelope& envelope) {
  const auto vlr = std::find_if(envelope.vlrs.begin(), envelope.vlrs.end(), describes_compression);
  if (vlr == envelope.vlrs.end())
    fail("the points are marked as compressed, but there is no LAZ VLR");

  Settings settings;
  Unpacker unpack(vlr->bytes());
  settings.transfer_with(unpack);
  std::vector<Item> items(settings.item_count);
  for (Item& item : items) unpack(item);

  check_items(items, envelope);
  const Compressor usual = compressor_of(PointFormat::of(envelope.point_format));
  const bool is_whole = settings.compressor == unchunked && usual == chunked;
  if ((settings.compressor != usual && !is_whole) || settings.coder != 0) {
    fail("LAZ compressor {} with coder {} does not suit point format {}", settings.compressor,
         settings.coder, envelope.point_format);
  }
  if (settings.chunk_size == 0 && envelope.point_count > 0 && !is_whole)
    fail("the LAZ chunk size is zero");
  return {!is_whole, settings.chunk_size, items[0].version};
}

Vlr make_laz_record(const Envelope& envelope, std::uint32_t chunk_size) {
  const PointFormat& format = PointFormat::of(envelope.point_format);
  const std::vector<Item> items = items_of(format, envelope.record_length);
  Settings settings{.compressor = compressor_of(format),
                    .chunk_size = chunk_size,
                    .item_count = static_cast<std::uint16_t>(items.size())};
  Bytes bytes;
  Packer pack(bytes);
  settings.transfer_with(pack);
  for (const Item& item : items) pack(item);
  return Vlr::make(laz_owner, laz_record_id, "LAZ compression", std::move(bytes));
}

}  // namespace onepath::las
