// Paths with placeholders, such as "{stem}_{angle:03}.png".
#pragma once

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
};

// "{{" and "}}" stand for braces. Throws a UsageError for an unknown name or a bad format.
std::string expand_path(std::string_view pattern, const FileNames& names, const Json& params);

std::set<std::string> placeholders_in(std::string_view pattern);
bool is_built_in_placeholder(const std::string& name);

// Whether the pattern gives another path for each job.
bool names_job_input(std::string_view pattern);

}  // namespace onepath::core
