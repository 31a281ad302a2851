// A set of places in a list of rows.
#pragma once

#include <onepath/abi.h>

#include <algorithm>
#include <span>
#include <vector>

namespace onepath::core {

class Ranges {
 public:
  explicit Ranges(onepath_range first) : ranges_{first} {}

  std::span<const onepath_range> all() const { return ranges_; }  // in order, and disjoint

  std::uint64_t count() const {
    std::uint64_t places = 0;
    for (const onepath_range range : ranges_) places += range.end - range.begin;
    return places;
  }

  void add(std::span<const onepath_range> more) {
    std::vector<onepath_range> both = std::move(ranges_);
    both.insert(both.end(), more.begin(), more.end());
    std::sort(both.begin(), both.end(), [](auto a, auto b) { return a.begin < b.begin; });
    ranges_.assign(1, both[0]);
    for (const onepath_range range : both) {
      if (range.begin > ranges_.back().end) ranges_.push_back(range);
      ranges_.back().end = std::max(ranges_.back().end, range.end);
    }
  }

  // Adds up to `places` of those that are missing between `from`, which it holds, and `end`.
  void fill(std::uint64_t places, std::uint64_t from, std::uint64_t end) {
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      if (ranges_[i].end <= from) continue;
      const std::uint64_t next = i + 1 < ranges_.size() ? ranges_[i + 1].begin : end;
      const std::uint64_t added = std::min(places, next - ranges_[i].end);
      ranges_[i].end += added;
      places -= added;
    }
  }

 private:
  std::vector<onepath_range> ranges_;
};

}  // namespace onepath::core
