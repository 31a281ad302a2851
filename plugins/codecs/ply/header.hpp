// The header of a PLY file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "files/file.hpp"
#include "files/number_type.hpp"

namespace onepath::codec::ply {

enum class Encoding { ascii, little_endian, big_endian };

struct Property {
  std::string name;
  NumberType type;
  std::optional<NumberType> length_type{};  // of a list
};

struct Element {
  bool has_lists() const;
  std::size_t least_size() const;  // of one in binary, with empty lists

  std::string name;
  std::uint64_t count = 0;
  std::vector<Property> properties{};
};

struct Header {
  const Element& vertices() const;  // throws if there are none

  Encoding encoding = Encoding::ascii;
  std::vector<std::string> comments{};  // whole lines, with their "comment" or "obj_info"
  std::vector<Element> elements{};
  std::size_t lines = 0;
  std::uint64_t size = 0;
};

bool recognizes(ByteView head);

// Refuses counts that the file is too short for, up to that of the vertices.
Header read_header(const InputFile& file);

// For elements without lists.
std::string make_header(const Header& header);

}  // namespace onepath::codec::ply
