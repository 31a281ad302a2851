// An entry is named by its key's hash, and holds a line with a checksum, the whole key and the
// content. It appears by a rename, so a reader sees all of it or none. One that a power cut left
// incomplete fails its checksum.
#include "formula/jit/disk_cache.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <vector>

namespace onepath::jit {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_prefix = "kernel-";

// FNV-1a.
std::uint64_t hash_of(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

std::string entry_of(std::string_view key, std::string_view content) {
  return fmt::format("onepath 1 {:016x} {}\n{}{}", hash_of(content), key.size(), key, content);
}

fs::path path_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

}  // namespace

DiskCache DiskCache::of_user() {
  if (const fs::path own = path_in("ONEPATH_CACHE_DIR"); !own.empty()) return DiskCache(own);
  if (const fs::path caches = path_in("XDG_CACHE_HOME"); caches.is_absolute()) {
    return DiskCache(caches / "onepath");
  }
  const fs::path home = path_in("HOME");
  return DiskCache(home.empty() ? home : home / ".cache/onepath");
}

fs::path DiskCache::file_for(std::string_view key) const {
  return folder_ / fmt::format("{}{:016x}", entry_prefix, hash_of(key));
}

std::optional<std::string> DiskCache::find(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  const fs::path file = file_for(key);
  const std::size_t head = entry_of(key, "").size();
  std::error_code problem;
  const std::uintmax_t size = fs::file_size(file, problem);
  if (problem || size < head || size > most_bytes_) return std::nullopt;
  std::string entry(size, '\0');
  std::ifstream(file, std::ios::binary).read(entry.data(), static_cast<std::streamsize>(size));
  std::string content = entry.substr(head);
  if (entry != entry_of(key, content)) return std::nullopt;
  fs::last_write_time(file, fs::file_time_type::clock::now(),
                      problem);  // so that it is pruned last
  return content;
}

void DiskCache::store(std::string_view key, std::string_view content) const {
  if (folder_.empty()) return;
  std::error_code problem;
  fs::create_directories(folder_, problem);
  const fs::path file = file_for(key);
  std::string temporary = file.string() + "-XXXXXX";
  const int descriptor = mkstemp(temporary.data());
  if (descriptor < 0) return;
  const std::string entry = entry_of(key, content);
  const bool is_written =
      write(descriptor, entry.data(), entry.size()) == static_cast<ssize_t>(entry.size());
  if (close(descriptor) == 0 && is_written) fs::rename(temporary, file, problem);
  if (exists(fs::path(temporary), problem)) fs::remove(temporary, problem);
  prune();
}

// What was used longest ago goes first, and with it the temporary files of killed processes. The
// folder may hold other things too.
void DiskCache::prune() const {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path file;
  };
  std::vector<Entry> entries;
  std::uintmax_t total = 0;
  std::error_code problem;
  for (fs::directory_iterator item(folder_, problem), end; item != end; item.increment(problem)) {
    const std::string name = item->path().filename();
    const std::size_t hash_end = entry_prefix.size() + 16;
    const bool is_ours =
        name.starts_with(entry_prefix) && name.size() >= hash_end &&
        name.find_first_not_of("0123456789abcdef", entry_prefix.size()) >= hash_end;
    const std::uintmax_t bytes = item->file_size(problem);
    if (!is_ours || problem) continue;
    entries.push_back({item->last_write_time(problem), bytes, item->path()});
    total += bytes;
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (auto entry = entries.begin(); total > most_bytes_; total -= entry++->bytes) {
    fs::remove(entry->file, problem);
  }
}

}  // namespace onepath::jit
