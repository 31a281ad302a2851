// Turns extra-bytes descriptors into uniquely named fields.
#include "las/extra_bytes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "las/bytes.hpp"
#include "las/error.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

constexpr std::string_view owner = "LASF_Spec";
constexpr std::uint16_t record_id = 4;
constexpr std::size_t name_size = sizeof(Descriptor::name);
constexpr unsigned scalar_types = 10;
constexpr unsigned has_range = 3U << 1;
constexpr unsigned has_scale = 1U << 3;
constexpr unsigned has_offset = 1U << 4;

// A field has one scale and one offset, so an array whose elements differ in those becomes scalars.
std::vector<Descriptor> split_if_uneven(Descriptor array) {
  if (array.data_type <= scalar_types || array.data_type > 3 * scalar_types) return {array};
  const unsigned count = (array.data_type - 1U) / scalar_types + 1;
  const Descriptor stored = array;
  if (!std::isnormal(array.scale[1])) {  // some writers fill in only the first
    array.scale.fill(array.scale[0]);
    array.offset.fill(array.offset[0]);
  }
  const auto varies = [&](unsigned flag, const std::array<double, 3>& values) {
    return (array.options & flag) != 0 &&
           (values[1] != values[0] || values[count - 1] != values[0]);
  };
  if (!varies(has_scale, array.scale) && !varies(has_offset, array.offset)) return {stored};
  std::vector<Descriptor> scalars(count, array);
  for (unsigned i = 0; i < count; ++i) {
    const auto& marks = array.no_data_min_max;
    scalars[i].data_type = static_cast<std::uint8_t>((array.data_type - 1U) % scalar_types + 1);
    scalars[i].name =
        padded<name_size>(fmt::format("{}_{}", unpadded(array.name).substr(0, name_size - 2), i));
    scalars[i].no_data_min_max = {marks[i], 0, 0, marks[3 + i], 0, 0, marks[6 + i], 0, 0};
    scalars[i].scale = {array.scale[i]};
    scalars[i].offset = {array.offset[i]};
  }
  return scalars;
}

std::vector<Descriptor> declared_descriptors(const Envelope& envelope) {
  std::vector<Descriptor> descriptors;
  for (const std::vector<Vlr>* list : {&envelope.vlrs, &envelope.evlrs}) {
    for (const Vlr& vlr : *list) {
      if (!describes_extra_bytes(vlr)) continue;
      Unpacker unpack(vlr.bytes());
      while (unpack.rest().size() >= sizeof(Descriptor)) {
        Descriptor stored;
        unpack(stored);
        std::ranges::copy(split_if_uneven(stored), std::back_inserter(descriptors));
      }
    }
  }
  return descriptors;
}

std::optional<Field> field_of(const Descriptor& descriptor, std::uint32_t offset) {
  if (descriptor.data_type > 3 * scalar_types) return std::nullopt;
  Field field{.name = std::string(unpadded(descriptor.name)), .offset = offset, .extra = true};
  if (descriptor.data_type == 0) {
    field.count = descriptor.options;
    return field;
  }
  field.type = static_cast<Type>((descriptor.data_type - 1U) % scalar_types);
  field.count = (descriptor.data_type - 1U) / scalar_types + 1;
  if ((descriptor.options & has_scale) && std::isnormal(descriptor.scale[0])) {
    field.scale = descriptor.scale[0];
  }
  if ((descriptor.options & has_offset) && std::isfinite(descriptor.offset[0])) {
    field.bias = descriptor.offset[0];
  }
  return field;
}

// Describes as many of `bytes` as one descriptor safely can. Their number goes where other types
// keep flags, and laspy fails on a number that looks like a scale or an offset flag.
Descriptor describe_raw(std::uint32_t bytes) {
  constexpr unsigned flags = has_scale | has_offset;
  unsigned count = std::min(bytes, 255U);
  while (count & flags) --count;
  return {.options = static_cast<std::uint8_t>(count), .name = padded<name_size>("undocumented")};
}

// The first holder of a name keeps it. A descriptor is renamed only where another has its name,
// which readers cannot cope with once both are in one record.
void make_names_unique(std::vector<ExtraField>& extras, const std::vector<Field>& standard) {
  std::set<std::string> given;
  for (const Field& field : standard) given.insert(field.name);
  std::set<std::string> taken = given;
  for (const ExtraField& extra : extras) taken.insert(extra.field.name);

  std::set<std::string> described;
  std::map<std::string, int> last_suffix;
  for (ExtraField& extra : extras) {
    std::string& name = extra.field.name;
    const bool repeated = !described.insert(name).second;
    if (!name.empty() && given.insert(name).second) continue;

    const std::string stem = name.empty() ? "unnamed" : name;
    int& number = last_suffix.try_emplace(stem, 1).first->second;
    for (name = stem; !taken.insert(name).second;) {
      const std::string suffix = fmt::format("_{}", ++number);
      name = stem.substr(0, name_size - suffix.size()) + suffix;
    }
    if (repeated) extra.descriptor.name = padded<name_size>(name);
  }
}

}  // namespace

Descriptor Descriptor::make(const Field& field) {
  const std::string_view name = field.name;
  if (name.empty() || name.size() > name_size || name.find('\0') != std::string_view::npos) {
    fail("LAS cannot store the column name '{}': give it one of 1 to {} bytes", unpadded(name),
         name_size);
  }
  Descriptor descriptor{.name = padded<name_size>(name)};
  const bool is_scaled = field.scale != 1 || field.bias != 0;
  if (field.count == 0 || field.count > descriptor.scale.size()) {
    if (field.type != Type::u8 || is_scaled || field.count == 0 || field.count > UINT8_MAX)
      fail("column {} has {} values a point, but LAS stores 1 to 3", name, field.count);
    descriptor.options = static_cast<std::uint8_t>(field.count);
    return descriptor;
  }
  descriptor.data_type = static_cast<std::uint8_t>(1 + static_cast<unsigned>(field.type) +
                                                   scalar_types * (field.count - 1));
  if (is_scaled) {
    descriptor.options = has_scale | has_offset;
    std::fill_n(descriptor.scale.begin(), field.count, field.scale);
    std::fill_n(descriptor.offset.begin(), field.count, field.bias);
  }
  return descriptor;
}

void Descriptor::forget_range() {
  if (data_type == 0 || (options & has_range) == 0) return;
  options &= ~has_range;
  std::fill(no_data_min_max.begin() + 3, no_data_min_max.end(), 0);
}

bool describes_extra_bytes(const Vlr& vlr) { return vlr.is(owner, record_id); }

Vlr make_extra_bytes_record(std::span<const Descriptor> descriptors) {
  const std::span<const std::byte> bytes = std::as_bytes(descriptors);
  return Vlr::make(owner, record_id, "Extra bytes", Bytes(bytes.begin(), bytes.end()));
}

std::vector<ExtraField> extra_fields(const Envelope& envelope) {
  const PointFormat& format = PointFormat::of(envelope.point_format);
  std::vector<ExtraField> extras;
  std::uint32_t end = format.size;
  const auto add = [&](const Descriptor& descriptor) {
    const std::optional<Field> field = field_of(descriptor, end);
    if (!field || end + field->size() > envelope.record_length) return false;
    if (field->size() > 0) extras.push_back({*field, descriptor});
    end += field->size();
    return true;
  };
  for (const Descriptor& descriptor : declared_descriptors(envelope)) {
    if (!add(descriptor)) break;
  }
  while (end < envelope.record_length) add(describe_raw(envelope.record_length - end));
  make_names_unique(extras, format.fields());
  return extras;
}

}  // namespace onepath::las
