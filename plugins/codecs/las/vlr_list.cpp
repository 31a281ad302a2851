// Reads and writes VLRs and EVLRs, which differ only in the width of their length.
#include "las/vlr_list.hpp"

#include <algorithm>
#include <memory>

#include "las/error.hpp"
#include "las/extra_bytes.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

constexpr std::size_t vlr_header_size = 54;
constexpr std::uint64_t small_payload = 1U << 20;

template <class Transfer, class V, class Length>
void transfer_header(Transfer&& transfer, V& vlr, Length& length) {
  transfer(vlr.reserved, vlr.user_id, vlr.record_id, length, vlr.description);
}

// Adds the EVLR at byte `start` to `envelope`, and returns where it ends.
std::uint64_t read_evlr(const InputFile& file, const Sections& sections, std::uint64_t start,
                        Payloads payloads, Envelope& envelope) {
  const bool waveform = start == sections.waveform;
  const std::string what =
      waveform ? "the waveform data" : fmt::format("EVLR {}", envelope.evlrs.size() + 1);
  if (start < sections.points) fail("{} starts at byte {}, before the points", what, start);
  if (!file.holds(start, evlr_header_size)) {
    fail("truncated: {} starts at byte {}, but the file has {}", what, start, file.size());
  }

  Vlr vlr;
  std::uint64_t length = 0;
  transfer_header(Unpacker(file.read(start, evlr_header_size)), vlr, length);
  const std::uint64_t payload = start + evlr_header_size;
  if (!file.holds(payload, length)) {
    fail("truncated: {} claims {} bytes, but {} are left", what, length, file.size() - payload);
  }
  // Points address their waveforms by offset, so in LAS 1.3, where nothing else can follow, the
  // data runs to the end of the file whatever length it claims.
  if (envelope.version.minor < 4) length = file.size() - payload;

  if (payloads == Payloads::all || length <= small_payload || describes_extra_bytes(vlr)) {
    vlr.payload = std::make_shared<const Bytes>(file.read(payload, length));
  }
  if (waveform) envelope.waveform_evlr = envelope.evlrs.size();
  envelope.evlrs.push_back(std::move(vlr));
  return payload + length;
}

}  // namespace

void read_vlrs(const InputFile& file, const Sections& sections, Envelope& envelope) {
  const Bytes bytes = file.read(sections.vlrs, sections.points - sections.vlrs);
  std::span<const std::byte> rest = bytes;
  for (std::uint32_t i = 0; i < sections.vlr_count; ++i) {
    if (rest.size() < vlr_header_size) {
      fail("the header counts {} VLRs, but only {} fit before the points", sections.vlr_count, i);
    }
    Vlr& vlr = envelope.vlrs.emplace_back();
    std::uint16_t length = 0;
    transfer_header(Unpacker(rest), vlr, length);
    rest = rest.subspan(vlr_header_size);
    if (length > rest.size()) {
      fail("VLR {} claims {} bytes, but {} are left before the points", i + 1, length, rest.size());
    }
    vlr.payload = std::make_shared<const Bytes>(rest.begin(), rest.begin() + length);
    rest = rest.subspan(length);
  }
  if (!rest.empty()) envelope.padding = std::make_shared<const Bytes>(rest.begin(), rest.end());
}

std::uint64_t read_evlrs(const InputFile& file, const Sections& sections, Payloads payloads,
                         Envelope& envelope) {
  envelope.evlrs.clear();
  envelope.waveform_evlr.reset();
  std::uint64_t first = sections.evlr_count > 0 ? sections.evlrs : file.size();
  std::uint64_t next = sections.evlrs;
  for (std::uint32_t i = 0; i < sections.evlr_count; ++i) {
    if (next == 0) fail("the header counts {} EVLRs, but gives no offset", sections.evlr_count);
    next = read_evlr(file, sections, next, payloads, envelope);
  }

  // LAS 1.3 has no count of EVLRs, and some writers of 1.4 leave the waveform data out of it.
  const bool embedded = sections.waveform != 0 && PointFormat::of(envelope.point_format).waveform &&
                        !(envelope.global_encoding & waveform_is_external);
  if (embedded && !envelope.waveform_evlr) {
    read_evlr(file, sections, sections.waveform, payloads, envelope);
    first = std::min(first, sections.waveform);
  }
  return first;
}

Bytes pack_vlrs(const Envelope& envelope) {
  Bytes bytes;
  Packer pack(bytes);
  for (const Vlr& vlr : envelope.vlrs) {
    if (vlr.bytes().size() > max_vlr_payload) {
      fail("VLR {} has {} bytes, over the limit of {}: make it an EVLR", vlr.record_id,
           vlr.bytes().size(), max_vlr_payload);
    }
    const auto length = static_cast<std::uint16_t>(vlr.bytes().size());
    transfer_header(pack, vlr, length);
    pack.append(vlr.bytes());
  }
  if (envelope.padding) pack.append(*envelope.padding);
  return bytes;
}

void write_evlrs(const OutputFile& file, std::uint64_t start, const Envelope& envelope,
                 Sections& sections) {
  sections.evlr_count = static_cast<std::uint32_t>(envelope.evlrs.size());
  sections.evlrs = envelope.evlrs.empty() ? 0 : start;
  for (std::size_t i = 0; i < envelope.evlrs.size(); ++i) {
    const Vlr& vlr = envelope.evlrs[i];
    if (i == envelope.waveform_evlr) sections.waveform = start;
    const std::uint64_t length = vlr.bytes().size();
    Bytes header;
    transfer_header(Packer(header), vlr, length);
    file.write(start, header);
    file.write(start + evlr_header_size, vlr.bytes());
    start += evlr_header_size + length;
  }
}

}  // namespace onepath::las
