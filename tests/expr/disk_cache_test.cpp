#include "formula/jit/disk_cache.hpp"

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/environment.hpp"
#include "support/scratch_folder.hpp"

namespace onepath::test {
namespace {

using jit::DiskCache;

struct WithCache {
  ScratchFolder folder;
  DiskCache cache{folder.path()};
};

TEST_CASE_FIXTURE(WithCache, "an entry is found by its key alone") {
  const std::string content("a\0b\n", 4);
  CHECK(!cache.find("key"));
  cache.store("key", content);
  CHECK(cache.find("key") == content);
  CHECK(!cache.find("other"));
}

TEST_CASE_FIXTURE(WithCache, "an entry with any byte changed, or cut anywhere, is a miss") {
  cache.store("key", "content");
  const std::string name = files_in(folder.path());
  const std::string whole = read_file(folder / name);
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string changed = whole;
    changed[place] ^= 1;
    for (const std::string& damaged : {changed, whole.substr(0, place), whole + "more"}) {
      folder.write(name, damaged);
      CHECK(!cache.find("key"));
    }
  }
  cache.store("key", "content");
  CHECK(cache.find("key") == "content");
}

TEST_CASE_FIXTURE(WithCache, "a folder that cannot be written keeps nothing, without an error") {
  const DiskCache blocked(folder.write("file", "") / "below");
  blocked.store("key", "content");
  CHECK(!blocked.find("key"));
}

TEST_CASE_FIXTURE(WithCache, "a full cache drops what was used longest ago, and nothing else") {
  const DiskCache small(folder.path(), 2500);
  const std::string content(1000, 'x');
  folder.write("kernel-of-the-user.cu", content);
  small.store("a", content);
  small.store("b", content);
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    last_write_time(file, file.last_write_time() - std::chrono::hours(1));
  }
  CHECK(small.find("a"));
  small.store("c", content);
  CHECK(small.find("a"));
  CHECK(!small.find("b"));
  CHECK(small.find("c"));
  CHECK(exists(folder / "kernel-of-the-user.cu"));
}

TEST_CASE_FIXTURE(WithCache, "processes that write one entry at once always find a whole one") {
  constexpr int processes = 4;
  constexpr std::size_t size = 100'000;
  for (int number = 0; number < processes; ++number) {
    if (fork() != 0) continue;
    bool is_whole = true;
    for (int round = 0; round < 50; ++round) {
      cache.store("key", std::string(size, static_cast<char>('a' + number)));
      const std::string found = cache.find("key").value_or("?");
      is_whole &= found == std::string(size, found[0]);
    }
    _exit(is_whole ? 0 : 1);
  }
  for (int number = 0; number < processes; ++number) {
    int status = -1;
    wait(&status);
    CHECK(status == 0);
  }
  CHECK(files_in(folder.path()).find(' ') == std::string::npos);
}

TEST_CASE("the user's cache is where the environment says") {
  const ScopedVariable home("HOME", "/home/a");
  const ScopedVariable no_own("ONEPATH_CACHE_DIR", "");
  const ScopedVariable relative("XDG_CACHE_HOME", "ignored");
  CHECK(DiskCache::of_user().folder() == "/home/a/.cache/onepath");
  const ScopedVariable caches("XDG_CACHE_HOME", "/caches");
  CHECK(DiskCache::of_user().folder() == "/caches/onepath");
  const ScopedVariable own("ONEPATH_CACHE_DIR", "mine");
  CHECK(DiskCache::of_user().folder() == "mine");
}

}  // namespace
}  // namespace onepath::test
