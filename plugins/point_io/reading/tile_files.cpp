#include "point_io/reading/tile_files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <map>

#include "point_io/reading/las_file.hpp"

namespace onepath::points::reading {
namespace {

namespace fs = std::filesystem;

// As for a folder of inputs: without hidden files, and not through links to folders.
void search_folder(const fs::path& folder, std::vector<std::string>& files) {
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    std::error_code unknown;
    if (entry.path().filename().native().starts_with('.')) continue;
    if (!entry.is_directory(unknown)) {
      if (has_las_extension(entry.path())) files.push_back(entry.path());
    } else if (!entry.is_symlink(unknown)) {
      search_folder(entry.path(), files);
    }
  }
  if (failure) throw Error(fmt::format("cannot search {}: {}", folder.string(), failure.message()));
}

std::vector<std::string> files_named_by(const std::vector<std::string>& neighbors) {
  std::vector<std::string> files;
  for (const std::string& named : neighbors) {
    const std::size_t before = files.size();
    std::error_code unknown;
    if (!fs::exists(named, unknown))
      throw Error(fmt::format(R"("neighbors" names {}, which does not exist)", named));
    fs::is_directory(named, unknown) ? search_folder(named, files) : files.push_back(named);
    if (files.size() == before)
      throw Error(fmt::format(R"("neighbors" names {}, which holds no LAS or LAZ file)", named));
  }
  std::sort(files.begin(), files.end());
  return files;
}

class TileList {
 public:
  // A file keeps the path under which it was first added.
  TileFile& add(const std::string& path) {
    const std::optional<FileIdentity> identity = identity_of(path);
    std::string place = fs::absolute(path).lexically_normal();
    if (identity) place = places_.try_emplace(*identity, place).first->second;
    return files_.try_emplace(place, TileFile{path, identity}).first->second;
  }

  std::vector<TileFile> take() {
    std::vector<TileFile> sorted;
    sorted.reserve(files_.size());
    for (auto& entry : files_) sorted.push_back(std::move(entry.second));
    return sorted;
  }

 private:
  std::map<FileIdentity, std::string> places_;
  std::map<std::string, TileFile> files_;
};

}  // namespace

std::optional<FileIdentity> identity_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

std::vector<TileFile> list_tile_files(const Call& call) {
  TileList list;
  const auto neighbors = call.optional_param<std::vector<std::string>>("neighbors");
  if (neighbors) {
    for (const std::string& file : files_named_by(*neighbors)) list.add(file).lends = true;
  }
  const std::vector<BatchFile> inputs = call.batch_files();
  for (std::size_t job = 0; job < inputs.size(); ++job) {
    if (neighbors && !inputs[job].is_run) continue;
    TileFile& file = list.add(inputs[job].path);
    file.lends |= !neighbors;
    if (inputs[job].is_run && !file.job) file.job = job;
  }
  list.add(call.path());  // a plan may be made outside any batch
  return list.take();
}

}  // namespace onepath::points::reading
