#include "text/numeral.hpp"

#include <charconv>
#include <clocale>
#include <cstdlib>
#include <string>

namespace onepath::codec {
namespace {

std::optional<double> parse_unsigned_real(std::string_view text) {
  double value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status == std::errc::invalid_argument) return std::nullopt;
  if (end != text.end()) {
    if (*end != 'D' && *end != 'd') return std::nullopt;
    std::string with_e(text);
    with_e[end - text.begin()] = 'e';
    return parse_unsigned_real(with_e);
  }
  if (status == std::errc()) return value;
  // from_chars does not say whether it is too large or too small.
  static auto* const c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return strtod_l(std::string(text).c_str(), nullptr, c_locale);
}

}  // namespace

std::optional<Numeral> parse_numeral(std::string_view text) {
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.starts_with('-')) return std::nullopt;
  std::uint64_t magnitude = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), magnitude);
  if (status == std::errc() && end == text.end()) {
    return Numeral{Numeral::integer, sign * static_cast<double>(magnitude), 0, magnitude};
  }
  const std::optional<double> value = parse_unsigned_real(text);
  if (!value) return std::nullopt;
  return Numeral{Numeral::real, sign * *value};
}

}  // namespace onepath::codec
