// Inputs for the table operators.
#pragma once

#include <fmt/core.h>

#include "support/engine.hpp"

namespace onepath::test {

// Small whole numbers without a pattern, so that sums are exact and a misplaced row shows.
inline Column uneven_column(std::size_t rows, std::size_t seed = 0) {
  Column column(rows);
  for (std::size_t i = 0; i < rows; ++i)
    column[i] = static_cast<double>(20 + (i * i + seed) % 1009);
  return column;
}

inline std::string name_of_job(std::size_t job) { return fmt::format("{:03}.tab", job); }

// A folder of `jobs` tables, whose outputs go to a fresh out/.
inline core::BatchRequest folder_of_tables(const Engine& engine, std::size_t jobs,
                                           std::size_t rows) {
  for (std::size_t job = 0; job < jobs; ++job) {
    engine.folder.write("in/" + name_of_job(job), to_text({{"x", uneven_column(rows, job)}}));
  }
  std::filesystem::remove_all(engine.folder / "out");
  return {{engine.folder / "in"}, engine.folder / "out"};
}

// The names and contents of all files in a folder.
inline std::map<std::string, std::string> contents_of(const std::filesystem::path& folder) {
  std::map<std::string, std::string> contents;
  std::istringstream names(files_in(folder));
  for (std::string name; names >> name;) contents[name] = read_file(folder / name);
  return contents;
}

}  // namespace onepath::test
