#include "ply/header.hpp"

#include <charconv>

#include "files/cursor.hpp"
#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "text/lines.hpp"

namespace onepath::codec::ply {
namespace {

constexpr std::string_view encoding_names[] = {"ascii", "binary_little_endian",
                                               "binary_big_endian"};

struct TypeName {
  std::string_view name;
  std::string_view alias;
  NumberType type;
};

// The 64-bit integers are not in the specification, but some programs write them.
constexpr TypeName type_names[] = {{"char", "int8", {NumberType::signed_integer, 1}},
                                   {"uchar", "uint8", {NumberType::unsigned_integer, 1}},
                                   {"short", "int16", {NumberType::signed_integer, 2}},
                                   {"ushort", "uint16", {NumberType::unsigned_integer, 2}},
                                   {"int", "int32", {NumberType::signed_integer, 4}},
                                   {"uint", "uint32", {NumberType::unsigned_integer, 4}},
                                   {"long", "int64", {NumberType::signed_integer, 8}},
                                   {"ulong", "uint64", {NumberType::unsigned_integer, 8}},
                                   {"float", "float32", {NumberType::real, 4}},
                                   {"double", "float64", {NumberType::real, 8}}};

NumberType type_named(std::string_view word) {
  const std::string name = lower_case(word);
  for (const TypeName& known : type_names) {
    if (name == known.name || name == known.alias) return known.type;
  }
  fail("the PLY type {} is unknown", excerpt(word));
}

// Binary data may start with any byte, so the first line alone says whether CR ends a line.
class HeaderLines {
 public:
  explicit HeaderLines(const InputFile& file) : cursor_(file) {
    while (end_ != '\r' && end_ != '\n') end_ = take();
    if (end_ == '\r' && !cursor_.at_end() && cursor_.peek() == '\n') end_ = take();
  }

  std::string next() {
    std::string line;
    for (char letter = take(); letter != end_; letter = cursor_.at_end() ? end_ : take()) {
      if (letter != '\r') line += letter;
    }
    return line;
  }

  std::uint64_t position() const { return cursor_.position(); }

 private:
  char take() {
    if (cursor_.at_end()) fail("damaged PLY: the header has no end_header");
    if (position() >= most_bytes_)
      fail("the PLY header has no end_header, or {}", limits::header_bytes.refusal());
    return cursor_.take();
  }

  Cursor cursor_;
  std::uint64_t most_bytes_ = limits::header_bytes.value();
  char end_ = 0;
};

Encoding encoding_named(std::string_view word) {
  const auto* found = std::ranges::find(encoding_names, lower_case(word));
  if (found == std::end(encoding_names)) fail("the PLY format {} is unknown", excerpt(word));
  return static_cast<Encoding>(found - encoding_names);
}

Element parse_element(std::string_view rest) {
  Element element{as_utf8(take_word(rest))};
  const std::string_view count = take_word(rest);
  const auto [end, status] = std::from_chars(count.begin(), count.end(), element.count);
  if (status != std::errc() || end != count.end()) {
    fail("damaged PLY: {} is not a count, for {}", excerpt(count), excerpt(element.name));
  }
  return element;
}

Property parse_property(std::string_view rest) {
  Property property;
  std::string_view word = take_word(rest);
  if (lower_case(word) == "list") {
    property.length_type = type_named(take_word(rest));
    if (property.length_type->kind == NumberType::real) fail("a PLY list's length is a float");
    word = take_word(rest);
  }
  property.type = type_named(word);
  property.name = as_utf8(trimmed(rest));
  return property;
}

void require_room(const Header& header, std::uint64_t bytes) {
  for (const Element& element : std::span(header.elements.data(), &header.vertices() + 1)) {
    const std::size_t each =
        header.encoding == Encoding::ascii ? element.properties.size() : element.least_size();
    if (each != 0 && element.count > bytes / each) {
      fail("truncated: the header promises {} of {}, more than the file can hold", element.count,
           excerpt(element.name));
    }
    bytes -= element.count * each;
  }
}

}  // namespace

bool Element::has_lists() const {
  return std::ranges::any_of(properties,
                             [](const Property& each) { return each.length_type.has_value(); });
}

std::size_t Element::least_size() const {
  std::size_t size = 0;
  for (const Property& each : properties) size += each.length_type.value_or(each.type).size;
  return size;
}

const Element& Header::vertices() const {
  for (const Element& element : elements) {
    if (lower_case(element.name) == "vertex") return element;
  }
  fail("the PLY file has no element 'vertex', and so no points");
}

bool recognizes(ByteView head) {
  std::string_view text = as_text(head);
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  const std::size_t end = text.find_first_of("\r\n");
  return end != std::string_view::npos && lower_case(trimmed(text.substr(0, end))) == "ply";
}

Header read_header(const InputFile& file) {
  HeaderLines lines(file);
  Header header;
  std::optional<Encoding> encoding;
  for (header.lines = 2;; ++header.lines) {
    const std::string line = lines.next();
    std::string_view rest = line;
    const std::string keyword = lower_case(take_word(rest));
    if (keyword == "end_header") break;
    if (keyword == "format") {
      encoding = encoding_named(take_word(rest));
    } else if (keyword == "comment" || keyword == "obj_info") {
      header.comments.push_back(as_utf8(keyword + std::string(rest)));
    } else if (keyword == "element") {
      header.elements.push_back(parse_element(rest));
    } else if (keyword == "property" && !header.elements.empty()) {
      header.elements.back().properties.push_back(parse_property(rest));
    } else if (!keyword.empty()) {
      fail("line {}: {} does not belong in a PLY header", header.lines, excerpt(line));
    }
  }
  if (!encoding) fail("damaged PLY: the header has no format");
  header.encoding = *encoding;
  header.size = lines.position();
  require_room(header, file.size() - header.size);
  return header;
}

std::string make_header(const Header& header) {
  std::string text =
      fmt::format("ply\nformat {} 1.0\n", encoding_names[static_cast<int>(header.encoding)]);
  for (const std::string& comment : header.comments) text += comment + '\n';
  for (const Element& element : header.elements) {
    text += fmt::format("element {} {}\n", element.name, element.count);
    for (const Property& property : element.properties) {
      const auto* type = std::ranges::find(type_names, property.type, &TypeName::type);
      text += fmt::format("property {} {}\n", type->name, property.name);
    }
  }
  return text + "end_header\n";
}

}  // namespace onepath::codec::ply
