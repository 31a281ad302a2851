#include "job/staged_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <random>
#include <utility>

#include "errors.hpp"

namespace onepath::core {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view prefix = ".onepath-";
constexpr std::string_view suffix = ".tmp";

// False if another run took the file for abandoned before it was locked. Where the file system has
// no locks, no run can take one, and so none removes anything.
bool lock(int descriptor) {
  struct stat status {};
  while (flock(descriptor, LOCK_EX) != 0) {
    if (errno != EINTR) break;
  }
  return fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

// Gives the locked descriptor of a new `temporary` in `folder`, which `create` makes and opens.
int make_temporary(const fs::path& folder, const fs::path& output, fs::path& temporary,
                   int (*create)(const char*)) {
  std::error_code failure;
  if (!folder.empty()) fs::create_directories(folder, failure);
  if (failure) cannot_write(output, failure);
  std::random_device random;
  while (true) {
    temporary = folder / fmt::format("{}{:08x}{:08x}{}", prefix, random(), random(), suffix);
    const int descriptor = create(temporary.c_str());
    if (descriptor < 0) cannot_write(output, {errno, std::generic_category()});
    if (lock(descriptor)) return descriptor;
    close(descriptor);
  }
}

// EINVAL comes from a file system that has nothing to flush.
void flush_descriptor(int descriptor, const fs::path& output) {
  while (fdatasync(descriptor) != 0 && errno != EINVAL) {
    if (errno != EINTR) cannot_write(output, {errno, std::generic_category()});
  }
}

int open_folder(const char* path) {
  return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

}  // namespace

bool is_taken(const fs::path& path) {
  std::error_code unknown;
  return fs::exists(fs::symlink_status(path, unknown));
}

void refuse_folder(const fs::path& output) {
  if (std::error_code unknown; fs::is_directory(fs::symlink_status(output, unknown))) {
    cannot_write(output, std::make_error_code(std::errc::is_a_directory));
  }
}

void cannot_write(const fs::path& path, const std::error_code& cause) {
  throw Error(fmt::format("cannot write {}: {}", path.string(), cause.message()));
}

StagingFolder::StagingFolder(const fs::path& parent)
    : descriptor_(make_temporary(parent, parent, path_, [](const char* path) {
        while (mkdir(path, 0777) == 0) {  // again, if another run takes it for abandoned
          const int descriptor = open_folder(path);
          if (descriptor >= 0 || errno != ENOENT) return descriptor;
        }
        return -1;
      })) {}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  close(descriptor_);
}

StagedFile::StagedFile(fs::path path) : path_(std::move(path)) {
  refuse_folder(path_);
  descriptor_ = make_temporary(path_.parent_path(), path_, temporary_, [](const char* name) {
    return open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  });
}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
  close(descriptor_);
}

void StagedFile::flush() {
  if (!std::exchange(is_flushed_, true)) flush_descriptor(descriptor_, path_);
}

void StagedFile::commit(bool may_replace) {
  flush();
  give_name(temporary_, path_, may_replace);
  temporary_.clear();
}

void flush_file(const fs::path& temporary, const fs::path& output) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(temporary.c_str(), "re"),
                                                             std::fclose);
  if (!file) cannot_write(output, {errno, std::generic_category()});
  flush_descriptor(fileno(file.get()), output);
}

void give_name(const fs::path& temporary, const fs::path& output, bool may_replace) {
  if (!may_replace) {
    if (renameat2(AT_FDCWD, temporary.c_str(), AT_FDCWD, output.c_str(), RENAME_NOREPLACE) == 0)
      return;
    // NFS and others lack that flag.
    if (is_taken(output)) {
      throw Error(fmt::format("{} has appeared since this run began, and is left as it is",
                              output.string()));
    }
  }
  if (std::rename(temporary.c_str(), output.c_str()) != 0)
    cannot_write(output, {errno, std::generic_category()});
}

void flush_names(const fs::path& folder) {
  const int descriptor = open((folder / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

void remove_abandoned_files(const fs::path& folder) {
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, no_folder)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix) || !name.ends_with(suffix)) continue;
    int descriptor = open(entry.path().c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) descriptor = open_folder(entry.path().c_str());
    if (descriptor < 0) continue;
    std::error_code ignored;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry.path(), ignored);
    close(descriptor);
  }
}

}  // namespace onepath::core
