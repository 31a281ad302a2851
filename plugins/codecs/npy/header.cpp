// After the magic and its length, a header is a Python dictionary with three keys.
#include "npy/header.hpp"

#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "npy/literals.hpp"

namespace onepath::codec::npy {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t data_alignment = 64;

// A description without its byte order.
std::string_view code_of(std::string_view description) {
  return description.substr(description.find_first_of("<>|=") == 0 ? 1 : 0);
}

// A type may be anything that numpy.dtype takes, though NumPy itself writes only the codes.
std::string parse_description(Literals& text) {
  constexpr std::pair<std::string_view, std::string_view> aliases[] = {
      {"?", "b1"},       {"b", "i1"},       {"h", "i2"},         {"i", "i4"},
      {"q", "i8"},       {"B", "u1"},       {"H", "u2"},         {"I", "u4"},
      {"Q", "u8"},       {"e", "f2"},       {"f", "f4"},         {"d", "f8"},
      {"F", "c8"},       {"D", "c16"},      {"bool", "b1"},      {"int8", "i1"},
      {"int16", "i2"},   {"int32", "i4"},   {"int64", "i8"},     {"uint8", "u1"},
      {"uint16", "u2"},  {"uint32", "u4"},  {"uint64", "u8"},    {"float16", "f2"},
      {"float32", "f4"}, {"float64", "f8"}, {"complex64", "c8"}, {"complex128", "c16"}};
  std::string description = text.string();
  for (const auto& [alias, code] : aliases) {
    if (code_of(description) == alias)
      return std::string(description[0] == '>' ? ">" : "<").append(code);
  }
  return description;
}

[[noreturn]] void refuse_type(std::string_view description) {
  fail("the .npy type {} is not supported; save integers or floats", excerpt(description));
}

std::size_t size_of_item(std::string_view description) {
  const std::string_view code = code_of(description);
  if (code.starts_with('O')) {
    fail("the .npy holds pickled Python objects, which are never loaded; save an array of numbers");
  }
  if (code.find_first_of("0123456789") != 1) refuse_type(description);
  return checked_product(Literals(code.substr(1)).number(), code.front() == 'U' ? 4 : 1);
}

std::size_t bytes_of_array(std::size_t bytes, const std::vector<std::size_t>& shape) {
  // An extent of zero must not hide that the others overflow.
  for (const std::size_t extent : shape) bytes = checked_product(bytes, extent == 0 ? 1 : extent);
  return std::find(shape.begin(), shape.end(), 0) == shape.end() ? bytes : 0;
}

std::string parse_name(Literals& text) {
  const bool has_title = text.accept("(");
  std::string name = text.string();
  if (!has_title) return name;
  text.expect(",");
  name = text.string();
  text.expect(")");
  return name;
}

// What follows the "[" of a list of (name, type) and (name, type, shape).
// Each name repeats its prefix, which `room` pays for.
void parse_fields(Literals& text, const std::string& prefix, std::size_t depth, std::size_t& room,
                  Header& header) {
  if (depth >= limits::nesting.value()) fail("the .npy type has {}", limits::nesting.refusal());
  while (!text.accept("]")) {
    text.expect("(");
    if (prefix.size() > room) fail("the .npy names have {}", limits::header_bytes.refusal());
    room -= prefix.size();
    const std::string name = parse_name(text);
    text.expect(",");
    if (text.accept("[")) {
      parse_fields(text, prefix + name + ".", depth + 1, room, header);
      if (text.accept(",")) fail("the .npy field {} is an array of records", excerpt(name));
    } else {
      Field field{prefix + name, parse_description(text), {}, header.item_size};
      if (text.accept(",") && !text.comes_next(")")) {
        field.shape = text.comes_next("(") ? text.tuple() : std::vector{text.number()};
        text.accept(",");
      }
      header.item_size += bytes_of_array(size_of_item(field.description), field.shape);
      checked_product(header.item_size, 1);
      if (!name.empty()) header.fields.push_back(std::move(field));  // or else it is padding
    }
    text.expect(")");
    text.accept(",");
  }
}

void parse_type(Literals& text, Header& header) {
  header.has_records = text.accept("[");
  std::size_t room = limits::header_bytes.value();
  if (header.has_records) return parse_fields(text, "", 0, room, header);
  header.fields = {{"", parse_description(text)}};
  header.item_size = size_of_item(header.fields[0].description);
}

Header parse(Literals text) {
  Header header;
  unsigned seen = 0;
  text.expect("{");
  while (!text.accept("}")) {
    const std::string key = text.string();
    text.expect(":");
    if (key == "descr" && (seen & 1) == 0) {
      parse_type(text, header);
      seen |= 1;
    } else if (key == "fortran_order") {
      header.fortran_order = text.accept("True");
      if (!header.fortran_order) text.expect("False");
      seen |= 2;
    } else if (key == "shape" && (seen & 4) == 0) {
      header.shape = text.tuple();
      seen |= 4;
    } else {
      fail_as_damaged();
    }
    text.accept(",");
  }
  if (seen != 7) fail_as_damaged();
  return header;
}

// Version 3 is for a long header, and for one that is not ASCII.
std::string framed(std::string_view type_literal, std::span<const std::size_t> shape) {
  const std::string dictionary = fmt::format(
      "{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", type_literal, tuple_literal(shape));
  const bool is_simple =
      dictionary.size() < UINT16_MAX - 2 * data_alignment &&
      std::ranges::all_of(dictionary, [](unsigned char letter) { return letter < 0x80; });
  std::string header = std::string(magic) + (is_simple ? '\1' : '\3') + '\0';
  const std::size_t lead = is_simple ? 10 : 12;
  const std::size_t length =
      ((lead + dictionary.size()) / data_alignment + 1) * data_alignment - lead;
  for (std::size_t rest = length; header.size() < lead; rest >>= 8) {
    header += static_cast<char>(rest);
  }
  header += dictionary;
  header.resize(lead + length - 1, ' ');
  return header + '\n';
}

}  // namespace

NumberType Field::type() const {
  constexpr std::string_view known[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                        "u4", "u8", "f2", "f4", "f8", "c8", "c16"};
  const std::string_view code = code_of(description);
  if (std::ranges::find(known, code) == std::end(known)) refuse_type(description);
  return {static_cast<NumberType::Kind>(code.front()), size_of_item(description)};
}

std::size_t Header::data_bytes() const { return bytes_of_array(item_size, shape); }

bool recognizes(ByteView head) { return as_text(head).starts_with(magic); }

Header read_header(Stream& stream) {
  const Bytes lead = stream.read(8);
  if (!recognizes(lead)) fail("not a .npy file");
  const auto version = std::to_integer<int>(lead[6]);
  if (version < 1 || version > 3) fail(".npy version {} is not supported", version);
  const Bytes count = stream.read(version == 1 ? 2 : 4);
  const std::size_t length =
      version == 1 ? load<std::uint16_t>(count.data()) : load<std::uint32_t>(count.data());
  if (length > limits::header_bytes.value())
    fail("the .npy header has {}", limits::header_bytes.refusal());
  Header header = parse(Literals(as_utf8(as_text(stream.read(length)))));
  header.data_offset = lead.size() + count.size() + length;
  header.data_bytes();
  return header;
}

std::string description_of(NumberType type) {
  return fmt::format("{}{}{}", type.size == 1 ? '|' : '<', static_cast<char>(type.kind), type.size);
}

std::string make_header(std::string_view description, std::span<const std::size_t> shape) {
  return framed(string_literal(description), shape);
}

std::string make_header(std::span<const Field> fields, std::span<const std::size_t> shape) {
  std::string list;
  for (const Field& field : fields) {
    list += fmt::format("{}({}, '{}'{})", list.empty() ? "" : ", ", string_literal(field.name),
                        field.description,
                        field.shape.empty() ? "" : ", " + tuple_literal(field.shape));
  }
  return framed(fmt::format("[{}]", list), shape);
}

}  // namespace onepath::codec::npy
