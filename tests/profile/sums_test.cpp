// The bounded sums behind a report's figures, against plain ones.
#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "profile/occupancy.hpp"
#include "report/tally.hpp"
#include "report/units.hpp"

namespace onepath::test {
namespace {

using core::Phase;

// Equal jobs, `lanes` at a time, that each take `job_ms`.
core::Bottleneck bottleneck_of(core::Phases phases_ms, double job_ms, int lanes, int threads) {
  constexpr int rounds = 10;
  core::Tally tally;
  for (int round = 0; round < rounds; ++round) {
    const core::JobFigures job{.status = core::JobRecord::Status::ok,
                               .uploads = phases_ms[Phase::upload] > 0 ? 1U : 0U,
                               .phases_ms = phases_ms,
                               .start_ms = round * job_ms,
                               .wall_ms = job_ms};
    for (int lane = 0; lane < lanes; ++lane) tally.add(job);
  }
  core::Summary summary{.host = {.threads = static_cast<std::uint64_t>(threads)},
                        .wall_ms = rounds * job_ms};
  tally.sum_up(summary);
  return summary.bottleneck.value();
}

}  // namespace

TEST_CASE("occupancy counts overlapping spans once, and a copy only where no kernel runs") {
  core::Occupancy occupancy;
  occupancy.add(0, false, 50, 100);
  occupancy.add(0, false, 0, 20);
  occupancy.add(0, true, 10, 40);
  occupancy.add(0, true, 20, 30);
  occupancy.add(0, true, 60, 70);
  CHECK(occupancy.times().span_ms == 100);
  CHECK(occupancy.times().kernels_ms == 40);
  CHECK(occupancy.times().copies_alone_ms == 50);
  occupancy.add(1, true, 0, 100);
  CHECK(occupancy.times().span_ms == 200);
  CHECK(occupancy.times().kernels_ms == 140);
}

TEST_CASE(
    "a cover of more intervals than it keeps, somewhat out of order, is as long as a painted "
    "line") {
  std::mt19937 random(2);
  std::vector<bool> line(500'000);
  core::Cover cover;
  for (std::size_t now = 0; now < 490'000; now += 10) {
    const std::size_t start = now + random() % 1000;
    const std::size_t length = random() % 15;
    std::fill_n(line.begin() + static_cast<std::ptrdiff_t>(start), length, true);
    cover.add(static_cast<double>(start), static_cast<double>(start + length));
  }
  CHECK(cover.length() == std::count(line.begin(), line.end(), true));
}

TEST_CASE("bins widen without loss, and those of stored runs add up") {
  constexpr auto lane = core::Activity::upload_mb;
  core::Activity activity;
  activity.add(lane, 0, 0.5, 3);
  activity.add(lane, 1, 1, 5);
  const auto early = core::TimelineFigures::of(activity);
  activity.add(lane, 1018, 1024, 12);
  std::vector<double> expected(256);
  expected[0] = 8;
  expected[254] = 4;
  expected[255] = 8;
  CHECK(activity.bin_ms() == 4);
  CHECK((activity.bins(lane) == expected));
  early.add_to(activity);
  expected[0] = 16;
  CHECK((activity.bins(lane) == expected));
}

TEST_CASE("the bottleneck is what the wall clock hangs on, not the largest sum over jobs") {
  CHECK(bottleneck_of({{30, 0, 50, 0, 20}}, 100, 1, 8).phase == "compute");
  CHECK(bottleneck_of({{30, 0, 50, 0, 20}}, 100, 1, 8).wall_pct == doctest::Approx(50));
  // 16 readers side by side, each then waiting for the one device.
  CHECK(bottleneck_of({{40, 1, 6, 1, 10}}, 100, 16, 16).phase == "compute");
  CHECK(bottleneck_of({{40, 1, 1, 6, 10}}, 100, 16, 16).phase == "download");
  // The host is full, though no one phase of it is as long as the device's.
  CHECK(bottleneck_of({{45, 1, 4, 1, 50}}, 100, 16, 16).phase == "write");
  CHECK(bottleneck_of({{5, 1, 10, 1, 5}}, 100, 1, 8).phase == "other");
}

TEST_CASE("times and sizes have three digits, in the unit that suits them") {
  CHECK(core::time_in_words(0) == "0 ms");
  CHECK(core::time_in_words(9.996) == "10.0 ms");
  CHECK(core::time_in_words(999.6) == "1.00 s");
  CHECK(core::time_in_words(59'990) == "1 min 00 s");
  CHECK(core::time_in_words(7'500'000) == "2 h 05 min");
  CHECK(core::size_in_words(16.0 / (1 << 20)) == "16 B");
  CHECK(core::size_in_words(900) == "900 MB");
  CHECK(core::size_in_words(2560) == "2.50 GB");
}

}  // namespace onepath::test
