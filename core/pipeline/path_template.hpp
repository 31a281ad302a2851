// Paths with placeholders, such as "{stem}_{angle:03}.png".
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "values/datum.hpp"

namespace onepath::core {

// What the built-in placeholders stand for in one job.
struct FileNames {
  std::string name;
  std::string stem;
  std::string ext;
  std::string dir;
  std::string reldir;
  bool keeps_part = false;  // "{part}" stays, for `with_part`; otherwise it is empty
};

// "{{" and "}}" stand for braces. Throws a UsageError for an unknown name or a bad format.
std::string expand_path(std::string_view pattern, const FileNames& names, const Json& params);

// For an expanded path that has kept "{part}". A format applies to each number in the name.
std::string with_part(std::string path, const std::string& name);
std::filesystem::path before_part(const std::string& path);

std::set<std::string> placeholders_in(std::string_view pattern);
bool is_built_in_placeholder(const std::string& name);

// Whether the pattern gives another path for each job.
bool names_job_input(std::string_view pattern);

}  // namespace onepath::core
