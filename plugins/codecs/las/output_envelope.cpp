#include "las/output_envelope.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "las/error.hpp"
#include "las/header.hpp"
#include "las/laz_record.hpp"
#include "las/point_format.hpp"
#include "las/vlr_list.hpp"

namespace onepath::las {
namespace {

constexpr std::uint16_t vlr_signature_1_0 = 0xaabb;
constexpr std::uint16_t waveform_bits = 3U << 1;  // of the global encoding
constexpr std::uint16_t external_waveforms = 1U << 2;
constexpr int last_format = 10;

int least_minor_version(int point_format) {
  if (point_format >= 6) return 4;
  if (point_format >= 4) return 3;
  return point_format >= 2 ? 2 : 0;
}

// The source's fields, and those that the columns call for, as far as the options allow.
PointFormat wanted_fields(const Envelope& source, const Cloud& cloud, const WriteOptions& options) {
  const std::vector<Field> fields = source.fields();
  const auto adds = [&](const char* name) {
    return std::ranges::count(cloud.columns, name, &Column::name) > 0 &&
           std::ranges::count(fields, name, &Field::name) == 0;
  };
  // As when a cloud of formats 6 to 10 is merged into an older one.
  const auto adds_as = [&](const char* name, Type type) {
    return adds(name) && std::ranges::find(cloud.columns, name, &Column::name)->type == type;
  };
  PointFormat wanted = PointFormat::of(source.point_format);
  wanted.extended |= adds_as("scan_angle", Type::i16) && adds_as("scanner_channel", Type::u8) &&
                     adds_as("overlap", Type::u8);
  const int minor = options.minor_version.value_or(4);
  const bool is_copc = options.storage == Storage::copc;
  wanted.gps_time |= adds("gps_time");
  wanted.rgb = (wanted.rgb || adds("red") || adds("green") || adds("blue")) && minor >= 2;
  wanted.waveform &= minor >= 3 && !is_copc;
  wanted.nir = (wanted.nir || adds("nir")) && minor >= 4;
  wanted.extended = (wanted.extended || wanted.nir || is_copc) && minor >= 4;
  return wanted;
}

// These describe how the source was stored, so the output gets its own or none.
bool is_stale(const Vlr& vlr) {
  return vlr.user() == "copc" || describes_compression(vlr) || describes_extra_bytes(vlr);
}

// LAS 1.4 alone has EVLRs, but for the waveform data of 1.3.
void keep_evlrs(const Envelope& source, Envelope& output) {
  const bool loses_waveforms = PointFormat::of(source.point_format).waveform &&
                               !PointFormat::of(output.point_format).waveform;
  if (loses_waveforms) output.global_encoding &= ~waveform_bits;
  output.evlrs.clear();
  output.waveform_evlr.reset();
  for (std::size_t i = 0; i < source.evlrs.size(); ++i) {
    const Vlr& evlr = source.evlrs[i];
    const bool waveform = i == source.waveform_evlr;
    if (is_stale(evlr) || (waveform && loses_waveforms)) continue;
    if (!evlr.payload) fail("an EVLR was left on disk: write needs Reader::load_envelope");
    if (output.version.minor >= (waveform ? 3 : 4)) {
      if (waveform) output.waveform_evlr = output.evlrs.size();
      output.evlrs.push_back(evlr);
    } else if (!waveform && evlr.bytes().size() <= max_vlr_payload) {
      insert_vlr(output, output.vlrs.size(), evlr);
    } else {
      fail("LAS 1.{} cannot hold this EVLR: write LAS 1.4", output.version.minor);
    }
  }
}

// One record describes all extra bytes. It takes the place and the header of the source's first.
void describe_extra_bytes(const Envelope& source, std::span<const Descriptor> descriptors,
                          Envelope& output) {
  Vlr record = make_extra_bytes_record(descriptors);
  const auto first = std::find_if(source.vlrs.begin(), source.vlrs.end(), describes_extra_bytes);
  if (first != source.vlrs.end()) {
    record.reserved = first->reserved;
    record.description = first->description;
  }
  if (record.bytes().size() <= max_vlr_payload) {
    insert_vlr(output, std::count_if(source.vlrs.begin(), first, std::not_fn(is_stale)), record);
  } else if (output.version.minor >= 4) {
    output.evlrs.push_back(record);
  } else {
    fail("LAS 1.{} can describe {} extra columns, not {}: write fewer", output.version.minor,
         max_vlr_payload / sizeof(Descriptor), descriptors.size());
  }
}

void restate_crs(const Envelope& source, const WriteOptions& options, Envelope& output) {
  const bool is_wkt_due = wants_wkt(source, output.point_format, options);
  const bool gains_wkt = output.version.minor >= 4 && source.version.minor < 4 &&
                         (options.is_crs_new || !source.wkt().empty());
  if ((is_wkt_due || gains_wkt) && !options.wkt.empty()) output.set_crs(options.wkt);
  if (is_wkt_due && !source.crs().epsg) output.global_encoding |= crs_is_wkt;
  if (output.version.minor >= 4 || source.version.minor < 4) return;
  output.global_encoding &= ~crs_is_wkt;
  if (const std::string wkt = source.wkt(); !wkt.empty()) output.set_crs(wkt);
}

// What each version reserves or asks for, where the source had another.
void follow_version(Envelope& output) {
  constexpr std::uint16_t known_bits[] = {0, 0, 0b1, 0b1111, 0b11111};
  const int minor = std::min<int>(output.version.minor, 4);
  output.global_encoding &= known_bits[minor];
  if (minor == 0) output.source_id = 0;
  for (Vlr& vlr : output.vlrs) vlr.reserved = minor == 0 ? vlr_signature_1_0 : 0;
  Bytes padding = output.padding ? *output.padding : Bytes();
  if (minor == 4) {  // its header may not be extended
    padding.insert(padding.begin(), output.header_tail.begin(), output.header_tail.end());
    output.header_tail.clear();
  }
  constexpr std::string_view points_signature_1_0 = "\xdd\xcc";
  if (minor == 0 && !as_text(padding).ends_with(points_signature_1_0))
    codec::append(padding, codec::bytes_of(points_signature_1_0));
  output.padding = std::make_shared<const Bytes>(std::move(padding));
}

}  // namespace

int choose_point_format(const Envelope& source, const Cloud& cloud, const WriteOptions& options) {
  if (options.storage == Storage::copc) {
    const int format = options.point_format.value_or(6);
    if (format < 6 || format > 8 || options.minor_version.value_or(4) != 4)
      fail("COPC is LAS 1.4 with point format 6, 7 or 8");
  }
  if (options.point_format) return *options.point_format;
  const PointFormat wanted = wanted_fields(source, cloud, options);
  for (int number = 0; number < last_format; ++number) {
    const PointFormat& format = PointFormat::of(number);
    if (format.extended == wanted.extended && format.waveform == wanted.waveform &&
        format.gps_time >= wanted.gps_time && format.rgb >= wanted.rgb &&
        format.nir >= wanted.nir) {
      return number;
    }
  }
  return last_format;
}

std::uint8_t choose_minor_version(const Envelope& source, int format, const WriteOptions& options) {
  const int least = least_minor_version(format);
  if (options.minor_version && *options.minor_version < least)
    fail("point format {} needs LAS 1.{}, not 1.{}", format, least, *options.minor_version);
  const bool stays = format == source.point_format && options.storage != Storage::copc;
  const int own = source.version.minor;
  return static_cast<std::uint8_t>(
      options.minor_version.value_or(stays ? own : std::max(own, least)));
}

bool wants_wkt(const Envelope& source, int format, const WriteOptions& options) {
  if (!PointFormat::of(format).extended) return false;
  const bool has_keys = source.wkt().empty();
  return !PointFormat::of(source.point_format).extended || options.is_crs_new ||
         (options.storage == Storage::copc && has_keys);
}

std::vector<std::string> losses(const Envelope& source, int format, int minor_version) {
  std::vector<std::string> found;
  if (PointFormat::of(format).waveform && (source.global_encoding & external_waveforms) != 0)
    found.emplace_back(
        "the waveforms are in a .wdp file; copy that beside the output, with its name");
  if (minor_version < 2 && source.version.minor >= 2 && (source.global_encoding & 1U) != 0)
    found.emplace_back("LAS 1.0 and 1.1 cannot say that the GPS times are standard time");
  return found;
}

void insert_vlr(Envelope& output, std::size_t position, Vlr vlr) {
  if (output.version.minor == 0) vlr.reserved = vlr_signature_1_0;
  output.vlrs.insert(output.vlrs.begin() + static_cast<std::ptrdiff_t>(position), std::move(vlr));
}

Envelope plan_envelope(const Envelope& source, int point_format, const WriteOptions& options,
                       const RecordAssembler& assembler, std::uint64_t point_count) {
  Envelope output = source;
  output.point_format = static_cast<std::uint8_t>(point_format);
  output.version.minor = choose_minor_version(source, point_format, options);
  output.compressed = options.storage != Storage::las;
  output.record_length = assembler.record_length();
  output.generating_software = padded<sizeof output.generating_software>("onepath");
  if (options.storage == Storage::copc)
    output.header_tail.clear();  // its first VLR has a fixed place

  std::erase_if(output.vlrs, is_stale);
  keep_evlrs(source, output);
  std::vector<Descriptor> descriptors(assembler.descriptors().begin(),
                                      assembler.descriptors().end());
  if (point_count != source.point_count)
    std::ranges::for_each(descriptors, &Descriptor::forget_range);
  if (!descriptors.empty()) describe_extra_bytes(source, descriptors, output);
  restate_crs(source, options, output);
  if (output.version.minor != source.version.minor) follow_version(output);
  return output;
}

}  // namespace onepath::las
