// The public tracker, as a program with copies of its own uses it.
#include <doctest/doctest.h>
#include <malloc.h>

#include <cmath>
#include <onepath/tracker.hpp>
#include <random>
#include <set>
#include <thread>

namespace onepath::test {
namespace {

constexpr std::uint64_t megabyte = 1 << 20;

void upload_new_keys(TransferTracker& tracker, std::size_t first, std::size_t count) {
  for (std::size_t i = first; i < first + count; ++i) {
    tracker.record(
        {.key = "a key as long as a file's path, number " + std::to_string(i), .bytes = 1});
  }
}

std::size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

}  // namespace

TEST_CASE("ten uploads of one 100 MB key are 9 redundant uploads, 900 MB and 90%, and it is hot") {
  TransferTracker tracker;
  for (int i = 0; i < 10; ++i) tracker.record({.key = "weights", .bytes = 100 * megabyte, .ms = 2});
  const TransferStatistics statistics = tracker.statistics();
  CHECK(statistics.uploads.batches == 10);
  CHECK(statistics.uploads.gbps() == doctest::Approx(52.4288));
  CHECK(statistics.redundant_uploads.batches == 9);
  CHECK(statistics.redundant_uploads.bytes == 900 * megabyte);
  CHECK(statistics.potential_savings_pct() == 90);
  CHECK(statistics.cache_efficiency() == 90);
  REQUIRE(statistics.hot_data.size() == 1);
  CHECK(statistics.hot_data[0].key == "weights");
  CHECK(statistics.hot_data[0].uses() == 10);
}

TEST_CASE("data is hot from the threshold on, and a cache hit is a use but no upload") {
  for (const std::uint64_t threshold : {1, 2, 3, 5}) {
    TransferTracker tracker(threshold);
    for (std::uint64_t uses = 1; uses <= 6; ++uses) {
      tracker.record({.key = "k", .bytes = 8, .cache = uses == 1 ? CacheUse::miss : CacheUse::hit});
      CHECK(tracker.statistics().hot_data.size() == (uses >= threshold ? 1 : 0));
    }
    const TransferStatistics statistics = tracker.statistics();
    CHECK(statistics.uploads.bytes == 8);
    CHECK(statistics.redundant_uploads.batches == 0);
    CHECK(statistics.cache_hits == 5);
    CHECK(statistics.cache_misses == 1);
    CHECK(statistics.hot_data.at(0).uploads == 1);
  }
}

TEST_CASE("downloads, keyless data and a first upload to another device are not redundant") {
  TransferTracker tracker;
  for (std::uint16_t i = 0; i < 3; ++i) {
    tracker.record({.direction = Direction::download, .key = "k", .bytes = 1});
    tracker.record({.bytes = 1});
    tracker.record({.key = "k", .bytes = 1, .device = i});
  }
  CHECK(tracker.statistics().redundant_uploads.batches == 0);
  CHECK(tracker.statistics().downloads.batches == 3);
  CHECK(tracker.statistics().hot_data.at(0).uses() == 3);
}

TEST_CASE("a batch is one upload, and the log has all that was told of each copy") {
  TransferTracker tracker;
  tracker.record({.key = "old", .bytes = 30});
  const Copy copies[] = {{Direction::upload, "old", 30, 0.5, false, 0, 7, CacheUse::miss},
                         {Direction::upload, "new", 40, 1.5, true, 0, 7}};
  tracker.record_batch(copies);
  const TransferStatistics statistics = tracker.statistics();
  CHECK(statistics.uploads.batches == 2);
  CHECK(statistics.potential_savings_pct() == 30);
  CHECK(statistics.cache_efficiency() == 50);
  CHECK(statistics.unpinned.bytes == 60);
  const std::vector<TrackedCopy> log = tracker.log();
  REQUIRE(log.size() == 3);
  CHECK((log[1].is_redundant && log[1].cache == CacheUse::miss && !log[1].is_pinned));
  CHECK((log[0].batch != log[1].batch && log[1].batch == log[2].batch));
  CHECK(log[2].key_hash == TransferTracker::hash_of("new"));
  CHECK((log[2].bytes == 40 && log[2].ms == 1.5f && log[2].stream == 7 && log[2].is_pinned));
}

TEST_CASE("it can be switched off and reset, and a time that is none is refused") {
  TransferTracker tracker;
  tracker.record({.key = "k", .bytes = 1});
  tracker.set_enabled(false);
  tracker.record({.key = "k", .bytes = 1});
  tracker.record_read_back();
  tracker.set_enabled(true);
  for (const double ms : {-1.0, std::nan(""), HUGE_VAL}) {
    CHECK_THROWS_AS(tracker.record({.ms = ms}), std::invalid_argument);
  }
  CHECK(tracker.statistics().uploads.batches == 1);
  CHECK(tracker.statistics().read_backs == 0);
  tracker.reset();
  CHECK(tracker.log().empty());
  tracker.record({.key = "k", .bytes = 1});
  CHECK(tracker.statistics().uploads.batches == 1);
  CHECK(tracker.statistics().redundant_uploads.batches == 0);
}

TEST_CASE("random uploads from several threads give the redundancy that a plain set finds") {
  constexpr int threads = 4;
  std::vector<std::pair<std::string, std::uint16_t>> uploads;
  std::mt19937 random(1);
  while (uploads.size() < 80'000)
    uploads.emplace_back(std::to_string(random() % 20'000), random() % 3);
  TransferTracker tracker;
  {
    std::vector<std::jthread> recorders;
    recorders.reserve(threads);
    for (std::size_t first = 0; first < threads; ++first) {
      recorders.emplace_back([&, first] {
        for (std::size_t i = first; i < uploads.size(); i += threads) {
          tracker.record({.key = uploads[i].first, .bytes = 1, .device = uploads[i].second});
        }
      });
    }
  }
  CHECK(tracker.statistics().redundant_uploads.batches ==
        uploads.size() - std::set(uploads.begin(), uploads.end()).size());
  CHECK(tracker.statistics().hot_data.size() == TransferTracker::listed_hot_data);
}

TEST_CASE("an event takes under 100 bytes, the whole is bounded, and hot data stays known") {
  TransferTracker tracker;
  const std::size_t empty = heap_bytes();
  std::size_t events = 0;
  for (const std::size_t more : {1'000, 9'000, 50'000}) {
    upload_new_keys(tracker, events, more);
    events += more;
    CHECK(heap_bytes() - empty < 100 * events);
  }
  for (int i = 0; i < 3; ++i) tracker.record({.key = "hot", .bytes = 5});
  upload_new_keys(tracker, events, 500'000);
  CHECK(heap_bytes() - empty < 6 * megabyte);
  tracker.record({.key = "hot", .bytes = 5});
  CHECK(tracker.statistics().hot_data.at(0).redundant_bytes == 15);
  CHECK(tracker.log().size() == TransferTracker::logged_copies);
}

}  // namespace onepath::test
