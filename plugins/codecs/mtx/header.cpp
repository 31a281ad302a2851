#include "mtx/header.hpp"

#include <fmt/format.h>

#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "text/numeral.hpp"

namespace onepath::codec::mtx {
namespace {

// The place of the banner's next word among the choices.
std::size_t take_choice(std::string_view& banner, const char* subject,
                        std::initializer_list<std::string_view> choices) {
  const std::string word = lower_case(take_word(banner));
  const auto* found = std::ranges::find(choices, word);
  if (found == choices.end()) {
    fail("the banner's {} is {}; it must be one of {}", subject, excerpt(word),
         fmt::join(choices, ", "));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

Header parse_banner(std::string_view banner) {
  const std::string magic = lower_case(take_word(banner));
  if (magic != "%%matrixmarket" && magic != "%matrixmarket") {
    fail("not a Matrix Market file: it does not start with %%MatrixMarket");
  }
  constexpr NumberType real{NumberType::real, 8};
  constexpr NumberType types[] = {real,
                                  real,
                                  real,
                                  {NumberType::complex, 16},
                                  {NumberType::signed_integer, 8},
                                  {NumberType::unsigned_integer, 8}};
  Header header;
  take_choice(banner, "object", {"matrix"});
  header.is_sparse = take_choice(banner, "format", {"coordinate", "array"}) == 0;
  const std::size_t field = take_choice(
      banner, "field", {"pattern", "real", "double", "complex", "integer", "unsigned-integer"});
  header.is_pattern = field == 0;
  header.type = types[field];
  header.symmetry = static_cast<Symmetry>(
      take_choice(banner, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
  if (header.is_pattern && !header.is_sparse) fail("only a coordinate matrix can be a pattern");
  if (header.type.kind == NumberType::unsigned_integer && header.symmetry == Symmetry::skew) {
    fail("a skew-symmetric matrix cannot be of unsigned integers");
  }
  return header;
}

void parse_sizes(const Lines& lines, Header& header) {
  std::string_view rest = lines.text();
  const auto require = [&](bool holds) {
    if (holds) return;
    fail("line {}: {} is not the numbers of rows{}", lines.place().line, excerpt(lines.text()),
         header.is_sparse ? ", columns and entries" : " and columns");
  };
  const auto take_size = [&] {
    const std::optional<Numeral> size = parse_numeral(take_word(rest));
    require(size && size->kind == Numeral::integer && !size->is_negative() && size->fits_int64());
    return size->magnitude;
  };
  header.rows = take_size();
  header.columns = take_size();
  header.entries = header.is_sparse ? take_size() : checked_product(header.rows, header.columns);
  require(take_word(rest).empty());
  if (header.symmetry == Symmetry::general) return;
  if (header.rows != header.columns) {
    fail("line {}: a matrix of {} x {} is not square, so it has no symmetry", lines.place().line,
         header.rows, header.columns);
  }
  if (header.is_sparse) return;
  const std::size_t below_diagonal = (header.entries - header.rows) / 2;
  header.entries = below_diagonal + (header.symmetry == Symmetry::skew ? 0 : header.rows);
}

}  // namespace

bool recognizes(ByteView head) {
  return lower_case(as_text(head).substr(0, 24)).find("%matrixmarket") != std::string::npos;
}

Header read_header(const TextFile& text) {
  Lines lines(text);
  while (lines.next() && trimmed(lines.text()).empty()) continue;
  Header header = parse_banner(lines.text());
  if (!next_content(lines)) fail("truncated: the line with the matrix's size is missing");
  parse_sizes(lines, header);
  header.body = lines.place_of_next();
  const std::uint64_t left = text.size() - header.body.offset;
  if (header.entries > (left + 1) / 2) {
    fail("truncated: the header claims {} entries, but only {} bytes follow", header.entries, left);
  }
  return header;
}

std::string make_header(const Header& header) {
  const char* field = "integer";
  if (header.type.kind == NumberType::real) field = "real";
  if (header.type.kind == NumberType::complex) field = "complex";
  if (header.type == NumberType{NumberType::unsigned_integer, 8}) field = "unsigned-integer";
  return fmt::format("%%MatrixMarket matrix {} {} general\n{} {}{}\n",
                     header.is_sparse ? "coordinate" : "array", field, header.rows, header.columns,
                     header.is_sparse ? fmt::format(" {}", header.entries) : "");
}

bool next_content(Lines& lines) {
  while (lines.next()) {
    const std::string_view line = trimmed(lines.text());
    if (!line.empty() && line.front() != '%') return true;
  }
  return false;
}

}  // namespace onepath::codec::mtx
