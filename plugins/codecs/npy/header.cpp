// After the magic and its length, a header is a Python dictionary with three keys.
#include "npy/header.hpp"

#include <charconv>

#include "files/fail.hpp"

namespace onepath::codec::npy {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t most_header_bytes = 1 << 16;
constexpr std::size_t data_alignment = 64;

[[noreturn]] void fail_as_damaged() { fail("damaged .npy: the header is not as NumPy writes it"); }

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_as_damaged();
  }

  std::string_view string() {
    const bool in_double_quotes = accept("\"");
    if (!in_double_quotes) expect("'");
    const std::size_t end = rest_.find(in_double_quotes ? '"' : '\'');
    if (end == std::string_view::npos) fail_as_damaged();
    const std::string_view content = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return content;
  }

  std::size_t number() {
    skip_spaces();
    std::size_t value = 0;
    const auto [end, status] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (status == std::errc::result_out_of_range) fail("the .npy shape overflows 64 bits");
    if (status != std::errc()) fail_as_damaged();
    rest_ = {end, rest_.end()};
    accept("L");  // as Python 2 wrote it
    return value;
  }

 private:
  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
  }

  std::string_view rest_;
};

void parse_type(Tokens& tokens, Header& header) {
  if (tokens.accept("[")) fail("the .npy holds records; save a plain array of numbers");
  const std::string_view description = tokens.string();
  const std::string_view code = description.substr(description.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code.starts_with('O')) {
    fail("the .npy holds pickled Python objects, which are never loaded; save an array of numbers");
  }
  constexpr std::string_view known[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                        "u4", "u8", "f2", "f4", "f8", "c8", "c16"};
  if (std::find(std::begin(known), std::end(known), code) == std::end(known)) {
    fail("the .npy type '{:.20}' is not supported; save integers or floats", description);
  }
  header.type = {static_cast<NumberType::Kind>(code.front()), Tokens(code.substr(1)).number()};
  header.big_endian = description.starts_with('>');
}

void parse_shape(Tokens& tokens, Header& header) {
  tokens.expect("(");
  while (!tokens.accept(")")) {
    header.shape.push_back(tokens.number());
    tokens.accept(",");
  }
}

Header parse(Tokens tokens) {
  Header header;
  unsigned seen = 0;
  tokens.expect("{");
  while (!tokens.accept("}")) {
    const std::string_view key = tokens.string();
    tokens.expect(":");
    if (key == "descr") {
      parse_type(tokens, header);
      seen |= 1;
    } else if (key == "fortran_order") {
      header.fortran_order = tokens.accept("True");
      if (!header.fortran_order) tokens.expect("False");
      seen |= 2;
    } else if (key == "shape" && (seen & 4) == 0) {
      parse_shape(tokens, header);
      seen |= 4;
    } else {
      fail_as_damaged();
    }
    tokens.accept(",");
  }
  if (seen != 7) fail_as_damaged();
  return header;
}

}  // namespace

std::size_t Header::data_bytes() const {
  std::size_t bytes = type.size;
  // An extent of zero must not hide that the others overflow.
  for (const std::size_t extent : shape) bytes = checked_product(bytes, extent == 0 ? 1 : extent);
  return std::find(shape.begin(), shape.end(), 0) == shape.end() ? bytes : 0;
}

bool recognizes(ByteView head) { return as_text(head).starts_with(magic); }

Header read_header(const InputFile& file) {
  const Bytes lead = file.read(0, 12);
  if (!recognizes(lead)) fail("not a .npy file");
  const auto version = std::to_integer<int>(lead[6]);
  if (version < 1 || version > 3) fail(".npy version {} is not supported", version);
  const std::size_t start = version == 1 ? 10 : 12;
  const std::size_t length =
      version == 1 ? load<std::uint16_t>(&lead[8]) : load<std::uint32_t>(&lead[8]);
  if (length > most_header_bytes) fail_as_damaged();
  Header header = parse(Tokens(as_text(file.read(start, length))));
  header.data_offset = start + length;
  header.data_bytes();
  return header;
}

std::string make_header(NumberType type, std::span<const std::size_t> shape) {
  std::string extents;
  for (const std::size_t extent : shape) {
    extents += fmt::format("{}{}", extents.empty() ? "" : ", ", extent);
  }
  if (shape.size() == 1) extents += ',';
  const std::string dictionary =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                  type.size == 1 ? '|' : '<', static_cast<char>(type.kind), type.size, extents);
  constexpr std::size_t lead = 10;
  const std::size_t length =
      ((lead + dictionary.size()) / data_alignment + 1) * data_alignment - lead;
  return fmt::format("{}\1{}{}{}{:{}}\n", magic, '\0', static_cast<char>(length),
                     static_cast<char>(length >> 8), dictionary, length - 1);
}

}  // namespace onepath::codec::npy
