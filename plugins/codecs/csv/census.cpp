#include "csv/census.hpp"

#include "csv/notation.hpp"
#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::codec::csv {

std::string CellPlace::text(std::string_view cell) const {
  return fmt::format("line {}, column {}: {}", line, column + 1, excerpt(cell));
}

void Census::Reading::count(const Numeral& value, std::string_view cell, CellPlace place) {
  has_cells = true;
  kind = std::max(kind, value.kind);
  if (value.kind != Numeral::integer) return;
  has_negative |= value.is_negative();
  exceeds_int64 |= !value.fits_int64();
  const int bits = 64 - std::countl_zero(value.magnitude) - std::countr_zero(value.magnitude);
  if (bits > 53 && long_integer.empty()) long_integer = place.text(cell);
}

NumberType Census::Reading::type() const {
  if (kind == Numeral::complex) return {NumberType::complex, 16};
  if (kind == Numeral::real || !has_cells || (has_negative && exceeds_int64)) {
    return {NumberType::real, 8};
  }
  if (kind == Numeral::boolean) return {NumberType::boolean, 1};
  return {exceeds_int64 ? NumberType::unsigned_integer : NumberType::signed_integer, 8};
}

Census::Census(std::optional<char> decimal) {
  if (decimal) readings_[*decimal == '.' ? 1 : 0].misfit = "the parameter 'decimal'";
}

bool Census::count(std::string_view cell, CellPlace place) {
  auto& [point, comma] = readings_;
  if (!point.misfit.empty() || !comma.misfit.empty()) {
    Reading& left = point.misfit.empty() ? point : comma;
    if (const auto value = parse_cell(cell, left.decimal)) {
      left.count(*value, cell, place);
      return true;
    }
    if (!is_number(cell)) return false;
    fail("{} is not a number with a decimal {}, which follows from {}", place.text(cell),
         left.decimal == '.' ? "point" : "comma", point.misfit + comma.misfit);
  }
  const bool has_point = cell.find('.') != std::string_view::npos;
  const bool has_comma = cell.find(',') != std::string_view::npos;
  const auto by_point = parse_cell(cell, '.');
  const auto by_comma = has_point || has_comma ? parse_cell(cell, ',') : by_point;
  if (!by_point && !by_comma) return false;
  for (const auto& [reading, value] : {std::pair(&point, &by_point), {&comma, &by_comma}}) {
    if (*value) {
      reading->count(**value, cell, place);
    } else {
      reading->misfit = fmt::format("{} on line {}", excerpt(cell), place.line);
    }
  }
  if (has_point && with_point_.empty()) with_point_ = place.text(cell);
  if (has_comma && with_comma_.empty()) with_comma_ = place.text(cell);
  return true;
}

// Semicolons go with decimal commas, and other delimiters with points. That settles a mark which
// would then be the decimal one, but never makes one a separator of thousands.
const Census::Reading& Census::verdict(char delimiter) const {
  const auto& [point, comma] = readings_;
  if (!point.misfit.empty()) return comma;
  if (!comma.misfit.empty() || (with_point_.empty() && with_comma_.empty())) return point;
  const std::string& doubt = delimiter == ';' ? with_point_ : with_comma_;
  if (doubt.empty()) return delimiter == ';' ? comma : point;
  fail("{} could have decimals or thousands; give decimal=point or decimal=comma", doubt);
}

}  // namespace onepath::codec::csv
