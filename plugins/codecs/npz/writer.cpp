#include "npz/writer.hpp"

#include <minizip/zip.h>

#include <cerrno>
#include <system_error>

#include "files/fail.hpp"

namespace onepath::codec::npz {
namespace {

constexpr unsigned long name_is_utf8 = 1 << 11;
constexpr unsigned long made_on_unix = 3 << 8;

void check_written(int status) {
  if (status == ZIP_ERRNO) fail("cannot write: {}", std::generic_category().message(errno));
  if (status != ZIP_OK) fail("cannot write: minizip failed with the status {}", status);
}

int close_archive(void* archive) { return zipClose(archive, nullptr); }

}  // namespace

Writer::Writer(const std::string& path, bool compress)
    : archive_(zipOpen64(path.c_str(), APPEND_STATUS_CREATE), close_archive), compress_(compress) {
  if (!archive_) fail("cannot create: {}", std::generic_category().message(errno));
}

void Writer::add(const std::string& name, std::uint64_t size,
                 const std::function<void(const Sink&)>& fill) {
  zip_fileinfo entry{};
  entry.tmz_date.tm_year = 1980;
  entry.tmz_date.tm_mday = 1;
  entry.external_fa = 0100644UL << 16;
  const bool needs_zip64 = size > INT32_MAX;
  check_written(zipOpenNewFileInZip4_64(
      archive_.get(), (name + ".npy").c_str(), &entry, nullptr, 0, nullptr, 0, nullptr,
      compress_ ? Z_DEFLATED : 0, compress_ ? 1 : 0, 0, -MAX_WBITS, DEF_MEM_LEVEL,
      Z_DEFAULT_STRATEGY, nullptr, 0, made_on_unix, name_is_utf8, needs_zip64));
  fill([&](ByteView bytes) {
    while (!bytes.empty()) {
      const auto some = static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1 << 30));
      check_written(zipWriteInFileInZip(archive_.get(), bytes.data(), some));
      bytes = bytes.subspan(some);
    }
  });
  check_written(zipCloseFileInZip(archive_.get()));
}

void Writer::close() { check_written(close_archive(archive_.release())); }

}  // namespace onepath::codec::npz
