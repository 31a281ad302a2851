#include "job/staged_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "errors.hpp"

namespace onepath::core {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view prefix = ".onepath-";
constexpr std::string_view suffix = ".tmp";

[[noreturn]] void cannot_write(const fs::path& path, const std::error_code& cause) {
  throw Error(fmt::format("cannot write {}: {}", path.string(), cause.message()));
}

// False if another run took the file for abandoned before it was locked. Where the file system has
// no locks, no run can take one, and so none removes anything.
bool lock(int descriptor) {
  struct stat status {};
  while (flock(descriptor, LOCK_EX) != 0) {
    if (errno != EINTR) break;
  }
  return fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

}  // namespace

StagedFile::StagedFile(fs::path path) : path_(std::move(path)) {
  // Found only by the rename, this would leave the job's earlier outputs behind.
  if (std::error_code unknown; fs::is_directory(fs::symlink_status(path_, unknown))) {
    cannot_write(path_, std::make_error_code(std::errc::is_a_directory));
  }
  std::error_code failure;
  if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), failure);
  if (failure) cannot_write(path_, failure);
  std::random_device random;
  while (true) {
    temporary_ =
        path_.parent_path() / fmt::format("{}{:08x}{:08x}{}", prefix, random(), random(), suffix);
    descriptor_ = open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) cannot_write(path_, {errno, std::generic_category()});
    if (lock(descriptor_)) return;
    close(descriptor_);
  }
}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
  close(descriptor_);
}

void StagedFile::commit() {
  std::error_code failure;
  fs::rename(temporary_, path_, failure);
  if (failure) cannot_write(path_, failure);
  temporary_.clear();
}

void remove_abandoned_files(const fs::path& folder) {
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, no_folder)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix) || !name.ends_with(suffix)) continue;
    const int descriptor = open(entry.path().c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(entry.path().c_str());
    close(descriptor);
  }
}

}  // namespace onepath::core
