#include "point_io/tables/text_numbers.hpp"

#include <utility>

#include "point_io/tables/column_names.hpp"
#include "point_io/tables/dense_values.hpp"

namespace onepath::points {
namespace {

bool holds_range(onepath_dtype dtype, const NumberRange& range) {
  return with_real_type(dtype, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      return !range.has_fractions && std::in_range<T>(range.least) && std::in_range<T>(range.most);
    } else {
      return true;
    }
  });
}

onepath_dtype type_for(const std::string& name, const NumberRange& range) {
  const std::optional<onepath_dtype> standard = standard_type(name);
  if (standard && holds_range(*standard, range)) return *standard;
  if (range.is_real) return ONEPATH_FLOAT64;
  return holds_range(ONEPATH_INT32, range) ? ONEPATH_INT32 : ONEPATH_INT64;
}

}  // namespace

void NumberRange::add(const NumberRange& other) {
  is_real |= other.is_real;
  has_fractions |= other.has_fractions;
  is_rounded |= other.is_rounded;
  add(other.least);
  add(other.most);
}

void TextNumbers::make_real() {
  for (std::int64_t& word : words_) word = std::bit_cast<std::int64_t>(static_cast<double>(word));
  range_.is_real = true;
}

void TextNumbers::move_to(onepath_dtype dtype, std::byte* to) {
  const std::vector<std::int64_t> words = std::move(words_);
  convert_dense(words.data(), range_.is_real ? ONEPATH_FLOAT64 : ONEPATH_INT64, to, dtype,
                words.size());
}

void choose_types(std::vector<SourceColumn>& columns, const std::vector<NumberRange>& ranges) {
  NumberRange colours;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (is_colour(columns[i].name)) colours.add(ranges[i]);
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool is_8_bit = is_colour(columns[i].name) && holds_range(ONEPATH_UINT8, colours);
    columns[i].dtype = is_8_bit ? ONEPATH_UINT8 : type_for(columns[i].name, ranges[i]);
    if (is_colour(columns[i].name) && colours.has_fractions) columns[i].dtype = ONEPATH_FLOAT64;
  }
}

bool loses_digits(const NumberRange& range) {
  constexpr std::int64_t exact = std::int64_t{1} << 53;
  return range.is_rounded || (range.is_real && (range.most > exact || range.least < -exact));
}

}  // namespace onepath::points
