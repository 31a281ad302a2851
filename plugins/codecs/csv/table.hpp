// Reads the numbers of a CSV file: one pass finds their shape and type, and another fetches them.
#pragma once

#include "csv/options.hpp"
#include "files/number_type.hpp"
#include "files/parallel_for.hpp"
#include "text/lines.hpp"
#include "text/numeral.hpp"

namespace onepath::codec::csv {

struct Table {
  char delimiter = ',';
  char decimal = '.';
  NumberType type;                   // bool, or of 64-bit parts
  std::vector<std::size_t> columns;  // the places of the wanted cells in a line
  std::vector<std::string> names;    // of those, if there is a header
  Stretches stretches;
  std::vector<std::string> warnings;
  std::string long_integer;  // the first cell that float64 would round, with its place
};

// Goes through the whole file, and throws for any cell that is bad or ambiguous.
Table survey(const TextFile& text, const Options& options);

// Takes a value and its place in row-major order. False refuses it.
using Store = std::function<bool(std::size_t index, const Numeral& value)>;

// `type_name` is for the message about a refused value.
void read_values(const TextFile& text, const Table& table, const Store& store,
                 const std::string& type_name, const ParallelFor& parallel_for);

}  // namespace onepath::codec::csv
