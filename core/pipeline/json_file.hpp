// Reads a JSON file as people save it: with comments, and with a byte-order mark.
#pragma once

#include <filesystem>

#include "values/datum.hpp"

namespace onepath::core {

// Throws a UsageError that names the cause and the place, but not the file.
Json read_json_file(const std::filesystem::path& file);

}  // namespace onepath::core
