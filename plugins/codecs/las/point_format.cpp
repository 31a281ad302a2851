// The standard fields of each point format.
#include "las/point_format.hpp"

#include <initializer_list>
#include <iterator>

#include "las/error.hpp"

namespace onepath::las {
namespace {

// Size, extended, GPS time, RGB, NIR, waveform.
constexpr PointFormat formats[] = {
    {20, false, false, false, false, false}, {28, false, true, false, false, false},
    {26, false, false, true, false, false},  {34, false, true, true, false, false},
    {57, false, true, false, false, true},   {63, false, true, true, false, true},
    {30, true, true, false, false, false},   {36, true, true, true, false, false},
    {38, true, true, true, true, false},     {59, true, true, false, false, true},
    {67, true, true, true, true, true},
};

// Lays fields end to end.
struct FieldList {
  void add(Type type, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      fields.push_back({.name = name, .type = type, .offset = end / 8});
      end += 8 * size_of(type);
    }
  }

  void add_bits(std::uint8_t bits, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      const auto first_bit = static_cast<std::uint8_t>(end % 8);
      fields.push_back({.name = name, .offset = end / 8, .first_bit = first_bit, .bits = bits});
      end += bits;
    }
  }

  std::vector<Field> fields;
  std::uint32_t end = 0;  // bits
};

}  // namespace

const PointFormat& PointFormat::of(int number) {
  if (number < 0 || number >= std::ssize(formats)) {
    fail("unknown point format {}: LAS has formats 0 to 10", number);
  }
  return formats[number];
}

std::vector<Field> PointFormat::fields() const {
  FieldList list;
  list.add(Type::i32, {"x", "y", "z"});
  list.add(Type::u16, {"intensity"});
  list.add_bits(extended ? 4 : 3, {"return_number", "number_of_returns"});
  if (extended) {
    list.add_bits(1, {"synthetic", "key_point", "withheld", "overlap"});
    list.add_bits(2, {"scanner_channel"});
    list.add_bits(1, {"scan_direction_flag", "edge_of_flight_line"});
    list.add(Type::u8, {"classification", "user_data"});
    list.add(Type::i16, {"scan_angle"});
  } else {
    list.add_bits(1, {"scan_direction_flag", "edge_of_flight_line"});
    list.add_bits(5, {"classification"});
    list.add_bits(1, {"synthetic", "key_point", "withheld"});
    list.add(Type::i8, {"scan_angle_rank"});
    list.add(Type::u8, {"user_data"});
  }
  list.add(Type::u16, {"point_source_id"});
  if (gps_time) list.add(Type::f64, {"gps_time"});
  if (rgb) list.add(Type::u16, {"red", "green", "blue"});
  if (nir) list.add(Type::u16, {"nir"});
  if (waveform) {
    list.add(Type::u8, {"wavepacket_index"});
    list.add(Type::u64, {"wavepacket_offset"});
    list.add(Type::u32, {"wavepacket_size"});
    list.add(Type::f32, {"return_point_wave_location", "x_t", "y_t", "z_t"});
  }
  return list.fields;
}

}  // namespace onepath::las
