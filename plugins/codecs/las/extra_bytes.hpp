// The fields that follow the standard ones in a record, and the descriptors that declare them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "las/envelope.hpp"

namespace onepath::las {

// Laid out as in the file.
struct Descriptor {
  // Throws if the name or the number of values does not fit.
  static Descriptor make(const Field& field);
  void forget_range();  // its minimum and maximum

  std::array<std::uint8_t, 2> reserved{};
  std::uint8_t data_type = 0;  // 0 for raw bytes; else 1 + Type, plus 10 a further array element
  std::uint8_t options = 0;    // flags, or the number of raw bytes
  std::array<char, 32> name{};
  std::array<std::uint8_t, 4> unused{};
  std::array<std::uint64_t, 9> no_data_min_max{};
  std::array<double, 3> scale{};
  std::array<double, 3> offset{};
  std::array<char, 32> description{};
};
static_assert(sizeof(Descriptor) == 192);

struct ExtraField {
  Field field;
  Descriptor descriptor;
};

bool describes_extra_bytes(const Vlr& vlr);
Vlr make_extra_bytes_record(std::span<const Descriptor> descriptors);

// Covers each extra byte once, in record order. Descriptors count up to the first that has an
// unknown type or does not fit the record; the bytes left over get descriptors as raw bytes.
std::vector<ExtraField> extra_fields(const Envelope& envelope);

}  // namespace onepath::las
