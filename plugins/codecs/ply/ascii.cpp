// Each element is one line. One pass finds where stretches of them start, and threads parse those.
#include <cmath>

#include "csv/notation.hpp"
#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "ply/vertices.hpp"
#include "text/lines.hpp"

namespace onepath::codec::ply {
namespace {

bool next_filled(Lines& lines) {
  while (lines.next()) {
    if (!trimmed(lines.text()).empty()) return true;
  }
  return false;
}

// Some programs print the decimal comma of their locale.
std::optional<Numeral> parse_value(std::string_view word) {
  const bool has_comma = std::ranges::find(word, ',') != word.end();
  const std::optional<Numeral> value = csv::parse_cell(word, has_comma ? ',' : '.');
  return value && value->kind == Numeral::complex ? std::nullopt : value;
}

// False if the type does not hold it.
bool store_as(NumberType type, Numeral value, std::byte* to) {
  if (type.kind == NumberType::real) {
    type.size == 4 ? store(to, static_cast<float>(value.re)) : store(to, value.re);
    return true;
  }
  if (value.kind == Numeral::real) {
    if (value.re != std::trunc(value.re) || std::abs(value.re) >= 0x1p64) return false;
    value.magnitude = static_cast<std::uint64_t>(std::abs(value.re));
  }
  const bool is_signed = type.kind == NumberType::signed_integer;
  const std::uint64_t most = UINT64_MAX >> (64 - 8 * type.size + is_signed);
  const std::uint64_t bits = value.bits();
  std::memcpy(to, &bits, type.size);
  return value.is_negative() ? is_signed && value.magnitude <= most + 1 : value.magnitude <= most;
}

void parse_vertex(const Lines& lines, const Element& vertices, Columns columns, std::size_t row) {
  const std::size_t line = lines.place().line;
  std::string_view rest = lines.text();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Property& property = vertices.properties[i];
    const auto next_word = [&] {
      const std::string_view word = take_word(rest);
      if (word.empty()) fail("line {} ends before the property {}", line, excerpt(property.name));
      return word;
    };
    const std::string_view word = next_word();
    const std::optional<Numeral> value = parse_value(word);
    std::byte* column = columns[i];
    if (!value || (column && !store_as(property.type, *value, column + row * property.type.size))) {
      fail("line {}: {} is not a value of the type that the header gives {}", line, excerpt(word),
           excerpt(property.name));
    }
    for (std::uint64_t item = 0; property.length_type && item < value->magnitude; ++item) {
      next_word();
    }
  }
  if (!take_word(rest).empty()) fail("line {} has more values than a vertex has properties", line);
}

}  // namespace

bool read_ascii(const InputFile& file, const Header& header, Columns columns,
                const ParallelFor& parallel_for) {
  const TextFile text(file);
  const Element& vertices = header.vertices();
  Lines lines(text);
  for (std::size_t line = 0; line < header.lines; ++line) lines.next();
  Stretches stretches;
  for (const Element& element : std::span(header.elements.data(), &vertices + 1)) {
    for (std::uint64_t row = 0; row < element.count && !element.properties.empty(); ++row) {
      if (!next_filled(lines)) {
        fail("truncated: the header promises {} of {}, but the file has {}", element.count,
             excerpt(element.name), row);
      }
      if (&element == &vertices) stretches.add_row(lines.place());
    }
  }
  parallel_for(stretches.all.size(), [&](std::size_t number) {
    const Stretches::Stretch& stretch = stretches.all[number];
    Lines own(text, stretch.start);
    for (std::size_t row = 0; row < stretch.rows; ++row) {
      if (!next_filled(own)) fail("truncated while it was being read");
      parse_vertex(own, vertices, columns, stretch.first_row + row);
    }
  });
  return next_filled(lines);
}

}  // namespace onepath::codec::ply
