// The banner and the size line of a Matrix Market file.
#pragma once

#include "files/number_type.hpp"
#include "text/lines.hpp"

namespace onepath::codec::mtx {

enum class Symmetry { general, symmetric, skew, hermitian };

struct Header {
  bool is_sparse = false;
  bool is_pattern = false;  // each entry is 1
  NumberType type;          // of 64-bit parts
  Symmetry symmetry = Symmetry::general;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t entries = 0;  // in the file, which has one triangle of a symmetric matrix
  TextPlace body{};
};

bool recognizes(ByteView head);

// Refuses a file that is too short for its entries.
Header read_header(const TextFile& text);

// Of a general matrix, with the narrowest field that holds the type.
std::string make_header(const Header& header);

// Moves on to the next line that is neither empty nor a comment.
bool next_content(Lines& lines);

}  // namespace onepath::codec::mtx
