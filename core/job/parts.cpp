#include "job/parts.hpp"

#include <fmt/core.h>

#include <fstream>

#include "errors.hpp"
#include "pipeline/path_template.hpp"

namespace onepath::core {
namespace fs = std::filesystem;

StagedParts::StagedParts(const Job& job, std::size_t step)
    : roster_(*job.roster),
      pattern_(job.files[step]),
      user_("a part of " + pattern_),
      folder_(before_part(pattern_).parent_path()) {}

const char* StagedParts::open(const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (name.empty() || !std::all_of(name.begin(), name.end(), is_plain)) {
    throw Error(fmt::format("a part's name must be letters, digits, _ and -, not '{}'", name));
  }
  const fs::path path = with_part(pattern_, name);
  if (temporaries_.contains(path)) throw Error(path.string() + " would be written more than once");
  // The claim stands from an earlier attempt, if the job has had to start over.
  if (const auto other = roster_.claims->claim(path, user_); other && *other != user_) {
    throw Error(fmt::format("{} is both {} and {}; choose another path for the output",
                            path.string(), *other, user_));
  }
  if (!roster_.may_replace_outputs && is_taken(path)) {
    throw Error(path.string() + " exists; give --overwrite or --skip-existing");
  }
  refuse_folder(path);
  const fs::path temporary = folder_.path() / std::to_string(temporaries_.size());
  if (!std::ofstream(temporary)) cannot_write(path, {errno, std::generic_category()});
  return temporaries_.emplace(path, temporary).first->second.c_str();
}

void StagedParts::flush() const {
  for (const auto& [path, temporary] : temporaries_) flush_file(temporary, path);
}

std::vector<fs::path> StagedParts::commit() {
  std::vector<fs::path> paths;
  for (const auto& [path, temporary] : temporaries_) {
    std::error_code failure;
    if (path.has_parent_path()) fs::create_directories(path.parent_path(), failure);
    if (failure) cannot_write(path, failure);
    give_name(temporary, path, roster_.may_replace_outputs);
    paths.push_back(path);
  }
  return paths;
}

std::optional<fs::path> PartFinder::find(const std::string& pattern) {
  const fs::path start = before_part(pattern);
  const std::string stem = start.filename();
  const std::set<std::string>& names = names_in(start.parent_path());
  for (auto name = names.lower_bound(stem); name != names.end() && name->starts_with(stem);
       ++name) {
    const std::string rest = name->substr(stem.size());
    for (std::size_t size = std::min(rest.find_first_not_of("0123456789_-"), rest.size()); size > 0;
         --size) {
      fs::path path = with_part(pattern, rest.substr(0, size));
      if (is_taken(path)) return path;
    }
  }
  return std::nullopt;
}

const std::set<std::string>& PartFinder::names_in(const fs::path& folder) {
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (!is_new) return listing->second;
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, no_folder)) {
    listing->second.insert(entry.path().filename());
  }
  return listing->second;
}

}  // namespace onepath::core
