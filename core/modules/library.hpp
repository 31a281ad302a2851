// Loads one shared library and checks that it speaks an ABI that we know.
#pragma once

#include <onepath/abi.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <vector>

namespace onepath::core {

// The library is never unloaded: its threads and exit handlers may outlive any owner of ours.
onepath_module load_library(const std::filesystem::path& file);

// The program or the library that this code is part of.
std::filesystem::path core_location();

// Our own copy of a library's table, with zero in the fields that its author did not know.
template <class Table>
Table read_table(const Table* theirs) {
  Table ours{};
  std::memcpy(&ours, theirs, std::min(theirs->struct_size, sizeof ours));
  return ours;
}

template <class Table>
std::vector<Table> read_tables(const Table* const* list) {
  std::vector<Table> tables;
  for (; list != nullptr && *list != nullptr; ++list) tables.push_back(read_table(*list));
  return tables;
}

}  // namespace onepath::core
