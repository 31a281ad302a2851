#include "file_names.hpp"

#include <algorithm>

#include "scanner.hpp"

namespace onepath::pdal {
namespace fs = std::filesystem;
namespace {

fs::path in_full(const fs::path& path) { return (fs::current_path() / path).lexically_normal(); }

}  // namespace

std::string extension_of(const std::string& file) {
  const std::string name = lower_case(file);
  if (name.ends_with(".copc.laz")) return "copc.laz";
  const std::string extension = fs::path(name).extension();
  return extension.empty() ? "" : extension.substr(1);
}

bool is_plain_file(const std::string& file) {
  const bool is_remote = file.find("://") != std::string::npos || file.starts_with("/vsi");
  const bool is_stream = lower_case(file) == "stdin" || lower_case(file) == "stdout";
  return !is_remote && !is_stream && !file.starts_with(R"({")");
}

fs::path common_folder(const std::vector<std::string>& files) {
  if (files.empty()) return {};
  fs::path folder = in_full(files.front()).parent_path();
  for (const std::string& file : files) {
    while (*in_full(file).lexically_relative(folder).begin() == "..") folder = folder.parent_path();
  }
  if (fs::path(files.front()).is_absolute()) return folder;
  folder = folder.lexically_relative(fs::current_path());
  return folder == "." ? fs::path() : folder;
}

std::string path_from(const fs::path& folder, const std::string& file) {
  std::string path;
  for (const char letter : in_full(file).lexically_relative(in_full(folder)).string())
    path.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  return path;
}

}  // namespace onepath::pdal
