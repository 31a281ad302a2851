// Reads a JSON file as people save it: with comments, and with a byte-order mark.
#pragma once

#include <filesystem>
#include <functional>
#include <istream>

#include "values/datum.hpp"

namespace onepath::core {

// All throw a UsageError that names the cause and the place, but not the file.
std::string read_json_text(const std::filesystem::path& file);  // no more than shows it too long
Json parse_json(std::string_view text);
Json read_json_file(const std::filesystem::path& file);

// Each item of the document's list `key` goes to `take` as soon as it has been read,
// and the list is left empty. So a long one is never in memory whole.
Json read_json(std::istream& stream, const std::string& key,
               const std::function<void(const Json&)>& take);

}  // namespace onepath::core
