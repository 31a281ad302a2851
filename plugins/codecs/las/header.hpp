// The public header block of LAS 1.0 to 1.4.
#pragma once

#include <cstdint>
#include <string_view>

#include "las/envelope.hpp"
#include "las/file.hpp"
#include "las/summary.hpp"

namespace onepath::las {

constexpr std::string_view signature = "LASF";

// Bits of the global encoding.
constexpr std::uint16_t waveform_is_external = 1U << 2;
constexpr std::uint16_t crs_is_wkt = 1U << 4;

// Where the parts of a file start, in bytes.
struct Sections {
  std::uint16_t vlrs = 0;
  std::uint32_t vlr_count = 0;
  std::uint32_t points = 0;
  std::uint64_t waveform = 0;
  std::uint64_t evlrs = 0;
  std::uint32_t evlr_count = 0;
};

std::uint16_t standard_header_size(Version version);

// Throws unless the version, point format, record length, scales and offsets can describe points.
void check_layout(const Envelope& envelope);

// Fills the members of `envelope` that the header holds.
Sections read_header(const InputFile& file, Envelope& envelope);

Bytes pack_header(const Envelope& envelope, const Sections& sections, const Summary& summary);

}  // namespace onepath::las
