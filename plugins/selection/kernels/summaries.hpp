// Statistics of the input's own points.
#pragma once

#include "kernels/lane.hpp"

namespace onepath::selection {

// Of raw values. The mean is kept apart from one of them, so that it is as exact as their spread.
struct Summary {
  std::uint64_t count = 0;  // of finite values, which are all that the other fields describe
  std::uint64_t nans = 0;
  std::uint64_t infinities = 0;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double pivot = 0;
  double mean = 0;     // less the pivot
  double squares = 0;  // about the mean
};

std::size_t summary_scratch_bytes(std::size_t count, std::size_t lanes);
std::vector<Summary> summarize(const Run& run, const std::vector<Lane>& lanes);

struct Tally {
  std::uint64_t bits;  // of the value as int64, or as uint64 if its type is unsigned
  std::uint64_t count;
};

inline constexpr std::size_t most_tallies = 65536;

// For each integer lane, its values in rising order, or nothing if there are too many.
std::size_t tally_scratch_bytes(std::size_t count, std::size_t lanes);
std::vector<std::optional<std::vector<Tally>>> tally(const Run& run,
                                                     const std::vector<Lane>& lanes);

}  // namespace onepath::selection
