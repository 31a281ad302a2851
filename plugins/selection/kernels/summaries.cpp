#include "kernels/summaries.hpp"

#include <onepath/sdk/point_columns.hpp>
#include <onepath/sdk/primitives.hpp>

#include "kernels/sorter.hpp"

namespace onepath::selection {
namespace {

constexpr std::size_t summary_rows = 256;
constexpr std::size_t page_bytes = 4096;  // of one read-back

// `items` must have room for a whole number of pages.
template <class T>
std::vector<T> fetch(const Run& run, const T* items, std::size_t count) {
  using Page = std::array<T, page_bytes / sizeof(T)>;
  std::vector<T> all;
  while (all.size() < count) {
    const Page page = run.read_back(reinterpret_cast<const Page*>(items + all.size()));
    all.insert(all.end(), page.begin(), page.begin() + std::min(page.size(), count - all.size()));
  }
  return all;
}

ONEPATH_INLINE Summary summary_of(Lane lane, points::Ownership ownership, std::size_t begin,
                                  std::size_t end) {
  Summary summary;
  double sum = 0;
  double squares = 0;
  for (std::size_t row = begin; row < end; ++row) {
    if (!ownership.is_own(row)) continue;
    const auto value = lane.raw<double>(row);
    if (!std::isfinite(value)) {
      ++(std::isnan(value) ? summary.nans : summary.infinities);
      continue;
    }
    if (summary.count++ == 0) summary.pivot = value;
    summary.low = std::min(summary.low, value);
    summary.high = std::max(summary.high, value);
    sum += value - summary.pivot;
    squares += (value - summary.pivot) * (value - summary.pivot);
  }
  if (summary.count == 0) return summary;
  summary.mean = sum / static_cast<double>(summary.count);
  summary.squares = squares - sum * summary.mean;
  return summary;
}

// The pairwise update of Chan, Golub and LeVeque.
ONEPATH_INLINE Summary joined(const Summary& a, const Summary& b) {
  Summary both = a.count == 0 ? b : a;
  both.nans = a.nans + b.nans;
  both.infinities = a.infinities + b.infinities;
  if (a.count == 0 || b.count == 0) return both;
  both.count += b.count;
  both.low = std::min(a.low, b.low);
  both.high = std::max(a.high, b.high);
  const double apart = (b.pivot - a.pivot) + (b.mean - a.mean);
  const double share = static_cast<double>(b.count) / static_cast<double>(both.count);
  both.mean += apart * share;
  both.squares += b.squares + apart * apart * share * static_cast<double>(a.count);
  return both;
}

void summarize_lane(const Run& run, Lane lane, Summary* blocks, Summary* result) {
  const std::size_t count = points::count(run.input());
  const std::size_t block_count = blocks_of(count, summary_rows);
  const points::Ownership ownership(run.input());
  for_each(run, block_count, [=] ONEPATH_SHARED(std::size_t block) {
    const std::size_t begin = block * summary_rows;
    blocks[block] = summary_of(lane, ownership, begin, std::min(count, begin + summary_rows));
  });
  const Summary* total = reduce(
      run, block_count, Summary{}, [=] ONEPATH_SHARED(std::size_t block) { return blocks[block]; },
      [] ONEPATH_SHARED(const Summary& a, const Summary& b) { return joined(a, b); });
  for_each(run, 1, [=] ONEPATH_SHARED(std::size_t) { *result = *total; });
}

// Sorts the own points' values, each raised by `bias`, and gives their number.
std::size_t sort_values(const Run& run, Lane lane, std::uint64_t bias, Sorter& sorter) {
  const points::Ownership ownership(run.input());
  std::uint64_t* keys = sorter.keys;
  const std::size_t own = compact(
      run, points::count(run.input()),
      [=] ONEPATH_SHARED(std::size_t row) { return ownership.is_own(row); },
      [=] ONEPATH_SHARED(std::size_t row, std::size_t rank) {
        keys[rank] = lane.raw<std::uint64_t>(row) + bias;
      });
  sorter.sort_by_keys(run, own, static_cast<int>(size_of(lane.dtype())) * 8);
  return own;
}

std::optional<std::vector<Tally>> tally_lane(const Run& run, Lane lane, Sorter& sorter,
                                             Tally* ends) {
  const std::uint64_t bias =
      is_signed_integer(lane.dtype()) ? std::uint64_t{1} << (size_of(lane.dtype()) * 8 - 1) : 0;
  const std::size_t own = sort_values(run, lane, bias, sorter);
  const std::uint64_t* keys = sorter.keys;
  const std::size_t values = compact(
      run, own,
      [=] ONEPATH_SHARED(std::size_t i) { return i + 1 == own || keys[i] != keys[i + 1]; },
      [=] ONEPATH_SHARED(std::size_t i, std::size_t rank) {
        if (rank < most_tallies) ends[rank] = {keys[i] - bias, i + 1};
      });
  if (values > most_tallies) return std::nullopt;
  std::vector<Tally> tallies = fetch(run, ends, values);
  for (std::size_t i = values; i-- > 1;) tallies[i].count -= tallies[i - 1].count;
  return tallies;
}

}  // namespace

std::size_t summary_scratch_bytes(std::size_t count, std::size_t lanes) {
  const std::size_t blocks = blocks_of(count, summary_rows);
  return (blocks + lanes) * sizeof(Summary) + lanes * fold_scratch_bytes<Summary>(blocks) +
         2 * page_bytes;
}

std::vector<Summary> summarize(const Run& run, const std::vector<Lane>& lanes) {
  auto* blocks = run.scratch<Summary>(blocks_of(points::count(run.input()), summary_rows));
  auto* results = run.scratch<Summary>(lanes.size() + page_bytes / sizeof(Summary));
  for (std::size_t i = 0; i < lanes.size(); ++i) summarize_lane(run, lanes[i], blocks, results + i);
  return fetch(run, results, lanes.size());
}

std::size_t tally_scratch_bytes(std::size_t count, std::size_t lanes) {
  if (lanes == 0) return 0;
  return Sorter::scratch_bytes(count, lanes) + most_tallies * sizeof(Tally) +
         2 * lanes * fold_scratch_bytes<std::size_t>(count);
}

std::vector<std::optional<std::vector<Tally>>> tally(const Run& run,
                                                     const std::vector<Lane>& lanes) {
  std::vector<std::optional<std::vector<Tally>>> tallies;
  if (lanes.empty()) return tallies;
  Sorter sorter(run, points::count(run.input()));
  auto* ends = run.scratch<Tally>(most_tallies);
  tallies.reserve(lanes.size());
  for (const Lane& lane : lanes) tallies.push_back(tally_lane(run, lane, sorter, ends));
  return tallies;
}

}  // namespace onepath::selection
