// Decides where each column goes, and copies bytes there.
#include "las/record_assembler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <string_view>

#include "las/error.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

constexpr std::size_t max_record_length = std::numeric_limits<std::uint16_t>::max();

const char* name_of(Type type) {
  constexpr const char* names[] = {"uint8", "int8",   "uint16", "int16",   "uint32",
                                   "int32", "uint64", "int64",  "float32", "float64"};
  return names[static_cast<int>(type)];
}

// The scan angle alone has another name and another unit in formats 6 to 10.
bool is_same_attribute(const Field& a, const Field& b) {
  return a.name == b.name || (a.name.starts_with("scan_angle") && b.name.starts_with("scan_angle"));
}

Bytes convert_angles(const std::byte* angles, std::size_t rows, Type to) {
  constexpr double degrees_per_step = 0.006;
  Bytes converted(rows * size_of(to));
  for (std::size_t row = 0; row < rows; ++row) {
    if (to == Type::i16) {
      const double steps = load<std::int8_t>(angles + row) / degrees_per_step;
      store(&converted[2 * row], static_cast<std::int16_t>(std::lround(steps)));
      continue;
    }
    const long degrees = std::lround(load<std::int16_t>(angles + 2 * row) * degrees_per_step);
    if (std::abs(degrees) > 90)
      fail("a scan angle is {} degrees, which only point formats 6 to 10 can hold", degrees);
    store(&converted[row], static_cast<std::int8_t>(degrees));
  }
  return converted;
}

void check_fits(const Column& column, const Field& field) {
  if (column.count != 1)
    fail("column {} has several values a point, but LAS stores one", column.name);
  if (column.type != field.type) {
    fail("column {} is {}, but LAS stores it as {}", column.name, name_of(column.type),
         name_of(field.type));
  }
  if (column.scale != 1 || column.bias != 0)
    fail("column {} has a scale or an offset, which LAS cannot store for it", column.name);
}

}  // namespace

// The columns that have no place yet.
class RecordAssembler::Unplaced {
 public:
  explicit Unplaced(const Cloud& cloud) : omitted_(cloud.omitted) {
    for (const Column& column : cloud.columns) {
      if (!columns_.emplace(column.name, &column).second)
        fail("two columns are named {}", column.name);
    }
  }

  const Column* find(const std::string& name) const {
    const auto found = columns_.find(name);
    return found == columns_.end() ? nullptr : found->second;
  }

  const Column* take(const Field& field) {
    const Column* column = find(field.name);
    if (column != nullptr && !field.extra) check_fits(*column, field);
    columns_.erase(field.name);
    return column;
  }

  // The scan angle in the form that the other point formats have.
  const Column* take_other_angle(const Field& field) {
    if (!field.name.starts_with("scan_angle")) return nullptr;
    const Field other = field.type == Type::i16 ? Field{"scan_angle_rank", Type::i8}
                                                : Field{"scan_angle", Type::i16};
    const Column* column = find(other.name);
    const bool is_plain = column != nullptr && column->type == other.type && column->count == 1 &&
                          column->scale == 1 && column->bias == 0;
    return is_plain ? take(other) : nullptr;
  }

  bool omits(const Field& field) const { return std::ranges::count(omitted_, field.name) > 0; }

 private:
  std::map<std::string_view, const Column*> columns_;
  std::span<const std::string> omitted_;
};

RecordAssembler::RecordAssembler(const Envelope& source, int point_format, const Cloud& cloud)
    : source_length_(source.record_length),
      kept_length_(point_format == source.point_format ? PointFormat::of(point_format).size : 0),
      length_(PointFormat::of(point_format).size) {
  Unplaced unplaced(cloud);
  plan_standard(source, point_format, unplaced);
  default_to_last_returns();
  for (const auto& [old, descriptor] : extra_fields(source)) {
    const Column* column = unplaced.find(old.name);
    if (column == nullptr && !unplaced.omits(old)) {
      extra_.push_back({old, old});
      extra_.back().field.offset = length_;
      length_ += old.size();
      descriptors_.push_back(descriptor);
    } else if (column != nullptr && size_of(column->type) * column->count == old.size()) {
      append(*unplaced.take(old));
    }  // else the old bytes are left out, and any column joins the new ones
  }
  for (const Column& column : cloud.columns) {
    if (unplaced.find(column.name) != nullptr) append(column);
  }
  if (length_ > max_record_length) {
    fail("a record would have {} bytes, over the LAS limit of {}: write fewer columns", length_,
         max_record_length);
  }
}

// A point is the last of its pulse, unless told otherwise.
void RecordAssembler::default_to_last_returns() {
  const auto name_of = [](const Feed& feed) -> auto& { return feed.field.name; };
  const auto number = std::ranges::find(standard_, "return_number", name_of);
  const auto count = std::ranges::find(standard_, "number_of_returns", name_of);
  if (number == standard_.end() || count == standard_.end()) return;
  if (count->column == nullptr && !count->source) count->column = number->column;
}

void RecordAssembler::plan_standard(const Envelope& source, int point_format, Unplaced& columns) {
  std::vector<Field> left = source.fields();
  for (const Field& field : PointFormat::of(point_format).fields()) {
    Feed feed{field};
    const auto old = std::ranges::find_if(left, [&](const Field& each) {
      return each.extra ? each.name == field.name : is_same_attribute(each, field);
    });
    const bool is_new = old == left.end();
    if (is_new || !old->extra) feed.column = columns.take(field);
    if (!is_new && !old->extra) {
      if (feed.column == nullptr) feed.column = columns.take(*old);
      if (feed.column == nullptr && !columns.omits(*old)) feed.source = *old;
      left.erase(old);
    }
    if (feed.column == nullptr && !feed.source) feed.column = columns.take_other_angle(field);
    if (kept_length_ == 0 || !feed.source) standard_.push_back(feed);
  }
  for (const Field& old : left) {
    if (!old.extra && (columns.take(old) != nullptr || !columns.omits(old)))
      dropped_.push_back(old.name);
  }
}

void RecordAssembler::append(const Column& column) {
  const Field field{.name = column.name,
                    .type = column.type,
                    .offset = static_cast<std::uint32_t>(length_),
                    .count = column.count,
                    .extra = true,
                    .scale = column.scale,
                    .bias = column.bias};
  descriptors_.push_back(Descriptor::make(field));
  extra_.push_back({field, std::nullopt, &column});
  length_ += field.size();
}

void RecordAssembler::assemble(RowRun rows, const std::byte* source, Strided records) const {
  if (source != nullptr && kept_length_ > 0) {
    copy_strided(source, source_length_, records.data, length_, kept_length_, rows.count);
  } else {
    std::fill_n(records.data, rows.count * length_, std::byte{0});
  }
  for (const Feed& feed : standard_) fill(feed, rows, source, records);
  for (const Feed& feed : extra_) fill(feed, rows, source, records);
}

void RecordAssembler::fill(const Feed& feed, RowRun rows, const std::byte* source,
                           Strided records) const {
  const Field& field = feed.field;
  Bytes scratch;
  const std::byte* values = nullptr;
  Type type = field.type;
  if (feed.column != nullptr) {
    type = feed.column->type;
    values = rows.pick(feed.column->data, std::size_t{size_of(type)} * field.count, scratch);
  } else if (feed.source && source != nullptr) {
    type = feed.source->type;
    scratch.resize(rows.count * feed.source->size());
    extract(*feed.source, source, source_length_, rows.count, scratch.data());
    values = scratch.data();
  } else {
    // Returns count from 1.
    const bool is_return = field.name == "return_number" || field.name == "number_of_returns";
    scratch.resize(rows.count * field.size(), is_return ? std::byte{1} : std::byte{0});
    values = scratch.data();
  }
  if (type != field.type) {
    scratch = convert_angles(values, rows.count, field.type);
    values = scratch.data();
  }
  insert(field, values, rows.count, records.data, records.stride);
}

}  // namespace onepath::las
