// An image's extremes and histogram on the CPU. Each thread tallies some rows by itself.
#include <mutex>

#include "cpu/pieces.hpp"

namespace onepath::image {
namespace {

template <class Body>
void for_each_band(const Run& run, const View& image, Body body) {
  const auto rows = static_cast<int>(blocks_of(image.y.count(), std::size_t{4} * run.threads()));
  for_each_piece(run, {image.x, image.y}, image.x.count(), rows, body);
}

// Calls `visit(channel, sample, count)`, with channels counted from the first of `samples`. Bytes
// are tallied first, and then each value is visited once.
template <class Visit>
void for_each_sample(const Samples samples, Box band, Visit visit) {
  const auto visit_if_there = [&](int c, float sample, std::uint64_t count) {
    if (count > 0 && std::isfinite(sample) && sample != samples.holes.value)
      visit(c, sample, count);
  };
  with_sample_type(samples.image.dtype, [&](auto zero) {
    constexpr bool has_bytes = sizeof zero == 1;
    std::vector<std::array<std::uint64_t, 256>> tallies(has_bytes ? samples.channels : 0);
    for (int y = band.y.begin; y < band.y.end; ++y) {
      const auto* pixel =
          reinterpret_cast<const decltype(zero)*>(samples.image.row(y)) + samples.first_channel;
      for (int x = 0; x < band.x.count(); ++x, pixel += samples.image.channels) {
        for (int c = 0; c < samples.channels; ++c) {
          if constexpr (has_bytes) {
            ++tallies[c][pixel[c]];
          } else {
            visit_if_there(c, pixel[c], 1);
          }
        }
      }
    }
    for (int c = 0; c < std::ssize(tallies); ++c) {
      for (int value = 0; value < 256; ++value)
        visit_if_there(c, static_cast<float>(value), tallies[c][value]);
    }
  });
}

}  // namespace

template <>
void execute(const Run& run, std::span<const FindExtremes> tasks) {
  std::mutex mutex;
  for (const FindExtremes& task : tasks) {
    *task.keys = {};
    for_each_band(run, task.samples.image, [&](Box band) {
      ExtremeKeys own{};
      for_each_sample(task.samples, band,
                      [&own](int, float sample, std::uint64_t) { own.add(sample); });
      const std::lock_guard lock(mutex);
      *task.keys = {std::max(task.keys->inverted_least, own.inverted_least),
                    std::max(task.keys->greatest, own.greatest)};
    });
  }
}

template <>
void execute(const Run& run, std::span<const CountBins> tasks) {
  std::mutex mutex;
  for (const CountBins& task : tasks) {
    const std::size_t bins = task.bins;
    const Limits limits = task.limits.known();
    std::fill_n(task.counts, bins * task.samples.channels, 0);
    for_each_band(run, task.samples.image, [&](Box band) {
      std::vector<std::uint64_t> own(bins * task.samples.channels);
      for_each_sample(task.samples, band, [&](int channel, float sample, std::uint64_t count) {
        const int bin = limits.bin_of(sample, task.bins);
        if (bin >= 0) own[channel * bins + bin] += count;
      });
      const std::lock_guard lock(mutex);
      for (std::size_t i = 0; i < own.size(); ++i) task.counts[i] += own[i];
    });
  }
}

}  // namespace onepath::image
