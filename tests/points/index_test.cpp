// The parts of the spatial index on which only its speed depends, or which one rare input would
// show.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "search/hilbert.hpp"
#include "search/shortlist.hpp"

namespace onepath::points {
namespace {

std::uint64_t word(const std::uint64_t (&cell)[3], int first_digit, int end_digit) {
  return HilbertCurve::word(cell, first_digit, end_digit, HilbertCurve::table_entry);
}

TEST_CASE("the Hilbert curve visits every cell once, each next to the one before") {
  constexpr std::uint64_t side = 64;
  std::vector<std::array<int, 3>> path(side * side * side, {-9, -9, -9});
  for (std::uint64_t i = 0; i < path.size(); ++i) {
    const std::uint64_t cell[3] = {i % side, i / side % side, i / side / side};
    std::copy_n(cell, 3, path.at(word(cell, 0, 2)).begin());
  }
  const auto jump = std::adjacent_find(path.begin(), path.end(), [](const auto& a, const auto& b) {
    return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]) != 1;
  });
  CHECK(jump == path.end());
}

TEST_CASE("the words of a long Hilbert position do not overlap") {
  const std::uint64_t cell[3] = {0x12345678, 0xfedcba98, 0x0f1e2d3c};
  CHECK(word(cell, 0, 11) <= INT64_MAX);
  CHECK(word(cell, 4, 11) == (word(cell, 7, 11) << 27 | word(cell, 0, 11) >> 36));
}

template <int capacity, int batch>
void check_network() {
  const auto pairs = MergeNetwork<capacity, batch>::pairs();
  std::mt19937 random(capacity);
  for (int trial = 0; trial < 3000; ++trial) {
    std::array<unsigned, capacity + batch> keys{};
    for (unsigned& key : keys) key = random() % (trial % 2 == 0 ? 3 : 1000);
    std::sort(keys.begin(), keys.begin() + capacity);
    auto want = keys;
    std::sort(want.begin(), want.end());
    for (const auto pair : pairs) {
      if (keys[pair.low] > keys[pair.high]) std::swap(keys[pair.low], keys[pair.high]);
    }
    REQUIRE(std::equal(keys.begin(), keys.begin() + capacity, want.begin()));
  }
}

TEST_CASE("a merge network keeps the smallest keys, in order") {
  check_network<8, 8>();
  check_network<13, 8>();
  check_network<21, 8>();
  check_network<65, 8>();
  check_network<257, 32>();
}

}  // namespace
}  // namespace onepath::points
