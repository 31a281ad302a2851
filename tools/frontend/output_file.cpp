#include "frontend/output_file.hpp"

#include <fmt/core.h>

#include "errors.hpp"

namespace onepath::frontend {
namespace fs = std::filesystem;
namespace {

// The system's own links, such as /dev/stdout, stand for an open file and not for a name.
fs::path past_links(fs::path path) {
  constexpr int most_links = 40;
  for (int link = 0; link < most_links && fs::is_symlink(path); ++link) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
    if (folder.native().starts_with("/proc/")) break;
    path = folder / fs::read_symlink(path);
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  try {
    // A pipe or /dev/stdout is written through, never replaced.
    const fs::path file = past_links(path_);
    const fs::file_status status = fs::symlink_status(file);
    if (!fs::exists(status) || fs::is_regular_file(status)) {
      core::remove_abandoned_files(file.parent_path());
      staged_.emplace(file);
    }
    stream_.open(staged_ ? staged_->temporary_path() : path_, std::ios::binary);
    check();
  } catch (const std::exception& error) {
    throw core::UsageError(error.what());
  }
}

// A write that failed on another thread has left its bytes in the buffer, and closing tries again.
void OutputFile::commit() {
  errno = EIO;
  stream_.close();
  check();
  if (staged_) staged_->commit();
}

void OutputFile::check() const {
  if (stream_) return;
  throw Error(
      fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
}

bool holds_other_content(const fs::path& file, std::string_view head) {
  if (std::error_code unknown; !fs::is_regular_file(file, unknown) || fs::is_empty(file, unknown))
    return false;
  std::string start(head.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start != head;
}

}  // namespace onepath::frontend
