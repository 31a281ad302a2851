// Positioned reads and writes over POSIX descriptors, with every status checked.
#include "files/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "files/fail.hpp"

namespace onepath::codec {
namespace {

[[noreturn]] void fail_to(const char* action, int code = errno) {
  fail("cannot {}: {}", action, std::generic_category().message(code));
}

}  // namespace

// O_NONBLOCK keeps a named pipe from hanging the call, and has no effect on a regular file.
InputFile::InputFile(const std::string& path)
    : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) fail_to("open");
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    ::close(descriptor_);
    fail("not a regular file");
  }
  size_ = static_cast<std::uint64_t>(status.st_size);
}

InputFile::~InputFile() { ::close(descriptor_); }

void InputFile::read_into(std::uint64_t offset, std::span<std::byte> out) const {
  while (!out.empty()) {
    const ssize_t got = ::pread(descriptor_, out.data(), out.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_to("read");
    if (got == 0) fail("truncated while it was being read");
    offset += static_cast<std::uint64_t>(got);
    out = out.subspan(static_cast<std::size_t>(got));
  }
}

void InputFile::require(std::uint64_t offset, std::uint64_t length) const {
  if (!holds(offset, length)) {
    fail("truncated: {} bytes are needed at byte {}, but the file has {}", length, offset, size_);
  }
}

Bytes InputFile::read(std::uint64_t offset, std::uint64_t length) const {
  require(offset, length);
  Bytes bytes(length);
  read_into(offset, bytes);
  return bytes;
}

OutputFile::OutputFile(const std::string& path)
    : descriptor_(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail_to("create");
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  const std::uint64_t start = offset;
  while (!bytes.empty()) {
    const ssize_t put =
        ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (put < 0 && errno == EINTR) continue;
    if (put <= 0) fail_to("write", put < 0 ? errno : ENOSPC);
    offset += static_cast<std::uint64_t>(put);
    bytes = bytes.subspan(static_cast<std::size_t>(put));
  }
  // The disk starts on each full stretch now, so that the flush before the rename finds little
  // left.
  constexpr std::uint64_t stretch = 8 << 20;
  const auto first = static_cast<off_t>(start / stretch * stretch);
  const auto end = static_cast<off_t>(offset / stretch * stretch);
  if (end > first) ::sync_file_range(descriptor_, first, end - first, SYNC_FILE_RANGE_WRITE);
}

void OutputFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to("write");
}

}  // namespace onepath::codec
