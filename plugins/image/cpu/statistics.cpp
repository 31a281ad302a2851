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

// Calls `visit(channel, sample)`, with channels counted from the first of `samples`.
template <class Visit>
void for_each_sample(const Samples samples, Box band, Visit visit) {
  with_sample_type(samples.image.dtype, [&](auto zero) {
    for (int y = band.y.begin; y < band.y.end; ++y) {
      const auto* pixel = reinterpret_cast<const decltype(zero)*>(samples.image.row(y));
      for (int x = 0; x < band.x.count(); ++x, pixel += samples.image.channels) {
        for (int c = 0; c < samples.channels; ++c) {
          const float sample = pixel[samples.first_channel + c];
          if (std::isfinite(sample) && sample != samples.holes.value) visit(c, sample);
        }
      }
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
      for_each_sample(task.samples, band, [&own](int, float sample) { own.add(sample); });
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
    // A byte's bin is looked up, which spares a division for each sample.
    const bool has_bytes = task.samples.image.dtype == ONEPATH_UINT8;
    std::array<int, 256> bins_of_bytes{};
    for (int i = 0; i < 256; ++i)
      bins_of_bytes[i] = limits.bin_of(static_cast<float>(i), task.bins);

    std::fill_n(task.counts, bins * task.samples.channels, 0);
    for_each_band(run, task.samples.image, [&](Box band) {
      std::vector<std::uint64_t> own(bins * task.samples.channels);
      for_each_sample(task.samples, band, [&](int channel, float sample) {
        const int bin =
            has_bytes ? bins_of_bytes[static_cast<int>(sample)] : limits.bin_of(sample, task.bins);
        if (bin >= 0) ++own[channel * bins + bin];
      });
      const std::lock_guard lock(mutex);
      for (std::size_t i = 0; i < own.size(); ++i) task.counts[i] += own[i];
    });
  }
}

}  // namespace onepath::image
