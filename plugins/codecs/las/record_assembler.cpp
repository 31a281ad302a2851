// Decides where each column goes, and copies bytes there.
#include "las/record_assembler.hpp"

#include <algorithm>
#include <cstring>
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

}  // namespace

RecordAssembler::RecordAssembler(const Envelope& source, const std::byte* records,
                                 std::span<const Column> columns)
    : records_(records), source_length_(source.record_length) {
  std::map<std::string_view, const Column*> unplaced;
  for (const Column& column : columns) {
    if (!unplaced.emplace(column.name, &column).second)
      fail("two columns are named {}", column.name);
  }

  const PointFormat& format = PointFormat::of(source.point_format);
  keep(0, format.size);
  for (const Field& field : format.fields()) {
    const auto match = unplaced.extract(field.name);
    if (!match) continue;
    const Column& column = *match.mapped();
    if (column.type != field.type) {
      fail("column {} is {}, but point format {} stores it as {}", column.name,
           name_of(column.type), source.point_format, name_of(field.type));
    }
    if (column.scale != 1 || column.bias != 0) {
      fail("column {} has a scale or an offset, which LAS cannot store for it", column.name);
    }
    overlays_.push_back({field, static_cast<const std::byte*>(column.data)});
  }

  changes_standard_fields_ = records == nullptr || !overlays_.empty();

  for (const ExtraField& extra : extra_fields(source)) {
    const auto match = unplaced.find(extra.field.name);
    if (match == unplaced.end()) {
      keep(extra.field.offset, extra.field.size());
      descriptors_.push_back(extra.descriptor);
    } else if (size_of(match->second->type) == extra.field.size()) {
      append(*match->second);
      unplaced.erase(match);
    }  // else the old bytes are left out, and the column joins the new ones
  }

  for (const Column& column : columns) {
    if (unplaced.contains(column.name)) append(column);
  }
  if (length_ > max_record_length) {
    fail("a record would have {} bytes, over the LAS limit of {}: write fewer columns", length_,
         max_record_length);
  }
}

void RecordAssembler::keep(std::size_t from, std::size_t size) {
  Run* last = runs_.empty() ? nullptr : &runs_.back();
  if (last != nullptr && last->from + last->size == from && last->to + last->size == length_) {
    last->size += size;
  } else {
    runs_.push_back({from, length_, size});
  }
  length_ += size;
}

void RecordAssembler::append(const Column& column) {
  descriptors_.push_back(Descriptor::make(column.name, column.type, column.scale, column.bias));
  const Field field{column.name, column.type, static_cast<std::uint32_t>(length_)};
  overlays_.push_back({field, static_cast<const std::byte*>(column.data)});
  length_ += field.size();
}

void RecordAssembler::assemble(std::uint64_t first_row, std::span<std::byte> out) const {
  const std::size_t rows = out.size() / length_;
  if (records_ == nullptr) {
    std::fill(out.begin(), out.end(), std::byte{0});
  } else {
    const std::byte* source = records_ + first_row * source_length_;
    for (const Run run : runs_) {
      for (std::size_t row = 0; row < rows; ++row) {
        std::memcpy(&out[row * length_ + run.to], source + row * source_length_ + run.from,
                    run.size);
      }
    }
  }
  for (const Overlay& overlay : overlays_) {
    const std::byte* values = overlay.data + first_row * overlay.field.size();
    insert(overlay.field, values, rows, out.data(), length_);
  }
}

}  // namespace onepath::las
