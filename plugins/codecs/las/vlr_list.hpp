// The lists of variable-length records before and after the points.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "las/envelope.hpp"
#include "las/file.hpp"
#include "las/header.hpp"

namespace onepath::las {

constexpr std::size_t evlr_header_size = 60;
constexpr std::size_t max_vlr_payload = std::numeric_limits<std::uint16_t>::max();

// Fills the VLRs and the padding of `envelope`.
void read_vlrs(const InputFile& file, const Sections& sections, Envelope& envelope);

enum class Payloads { small, all };

// Fills the EVLRs of `envelope`, embedded waveform data included. Returns where they start, which
// is where the points must end.
std::uint64_t read_evlrs(const InputFile& file, const Sections& sections, Payloads payloads,
                         Envelope& envelope);

// The VLRs and the padding, as they follow the header.
Bytes pack_vlrs(const Envelope& envelope);

// Writes the EVLRs from byte `start`, and notes their place in `sections`.
void write_evlrs(const OutputFile& file, std::uint64_t start, const Envelope& envelope,
                 Sections& sections);

}  // namespace onepath::las
