// Reads a JSON file as people save it: with comments, and with a byte-order mark.
#pragma once

#include <filesystem>
#include <functional>
#include <istream>

#include "values/datum.hpp"

namespace onepath::core {

// Throws a UsageError that names the cause and the place, but not the file.
Json read_json_file(const std::filesystem::path& file);
Json read_json(std::istream& stream);

// Likewise, but each item of the document's list `key` goes to `take` as soon as it has been read,
// and the list is left empty. So a long one is never in memory whole.
Json read_json(std::istream& stream, const std::string& key,
               const std::function<void(const Json&)>& take);

}  // namespace onepath::core
