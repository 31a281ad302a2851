#include "patches/sampling.hpp"

#include <onepath/sdk/numbers.hpp>
#include <onepath/sdk/point_columns.hpp>
#include <unordered_map>

#include "patches/plane_index.hpp"

namespace onepath::selection {
namespace {

// The standard library's distributions differ from one library to the next.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() { return next_random(state_); }

  // The bias is under 2^-32 for as many points as a cloud can have.
  std::size_t below(std::size_t limit) { return next() % limit; }

 private:
  std::uint64_t state_;
};

// Up to `size` of the rows: the start of a shuffle, which notes only the places that it changes.
std::vector<std::uint32_t> sample_of(const std::vector<PlaneIndex::Rows>& stretches,
                                     std::size_t size, Random random) {
  std::vector<std::size_t> starts{0};
  for (const PlaneIndex::Rows rows : stretches) starts.push_back(starts.back() + rows.size());
  const std::size_t total = starts.back();
  std::vector<std::uint32_t> sample(std::min(size, total));
  std::unordered_map<std::size_t, std::size_t> moved(2 * sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const auto front = moved.find(i);
    const std::size_t displaced = front == moved.end() ? i : front->second;
    const std::size_t place = i + random.below(total - i);
    const std::size_t drawn =
        std::exchange(moved.try_emplace(place, place).first->second, displaced);
    const std::size_t stretch = std::ranges::upper_bound(starts, drawn) - starts.begin() - 1;
    sample[i] = stretches[stretch][drawn - starts[stretch]];
  }
  return sample;
}

std::span<const std::uint32_t> own_rows(const Run& run) {
  const std::size_t count = points::count(run.input());
  const points::Ownership ownership(run.input());
  auto* rows = run.scratch<std::uint32_t>(count);
  std::size_t own = 0;
  for (std::uint32_t row = 0; row < count; ++row) {
    if (ownership.is_own(row)) rows[own++] = row;
  }
  return {rows, own};
}

}  // namespace

std::size_t patches_scratch_bytes(const Call& call) {
  const std::size_t count = points::count(call.input());
  const std::size_t drawn = call.param<std::size_t>("count") * call.param<std::size_t>("size");
  return PlaneIndex::scratch_bytes(count) + (count + drawn) * sizeof(std::uint32_t) + 4096;
}

Patches draw_patches(const Run& run) {
  const auto size = run.param<std::size_t>("size");
  const std::span<const std::uint32_t> own = own_rows(run);
  if (own.empty()) return {size, {}, nullptr};

  Random random(run.seed());
  std::vector<std::uint32_t> centers(run.param<std::size_t>("count"));
  std::vector<std::uint64_t> seeds(centers.size());
  for (std::size_t patch = 0; patch < centers.size(); ++patch) {
    centers[patch] = own[random.below(own.size())];
    seeds[patch] = random.next();
  }

  const PlaneIndex index(run);
  const auto length = run.optional_param<double>("length");
  auto* rows = run.scratch<std::uint32_t>(centers.size() * size);
  std::atomic<std::size_t> padded = 0;
  run.codec_threads()(centers.size(), [&](std::size_t patch) {
    const std::vector<std::uint32_t> found =
        length ? sample_of(index.in_square(centers[patch], *length), size, Random(seeds[patch]))
               : index.nearest(centers[patch], size);
    for (std::size_t i = 0; i < size; ++i) rows[patch * size + i] = found[i % found.size()];
    if (found.size() < size) ++padded;
  });
  return {size, std::move(centers), rows, padded};
}

}  // namespace onepath::selection
