// How the CPU's kernels cut an image up, and the memory that each piece works in.
#pragma once

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#include <bit>
#include <vector>

#include "tasks/tasks.hpp"

namespace onepath::image {

// Calls `body(piece)` on the job's threads, for pieces of `box` of at most that size.
template <class Body>
void for_each_piece(const Run& run, Box box, int width, int height, Body body) {
  const std::size_t columns = blocks_of(box.x.count(), width);
  run.parallel_for(columns * blocks_of(box.y.count(), height), [&](std::size_t number) {
    const int x = box.x.begin + static_cast<int>(number % columns) * width;
    const int y = box.y.begin + static_cast<int>(number / columns) * height;
    body(Box{{x, std::min(x + width, box.x.end), box.x.size},
             {y, std::min(y + height, box.y.end), box.y.size}});
  });
}

// The width of equal strips that cover `places`, and have at most about `samples` each.
inline int strip_width(Stretch places, std::ptrdiff_t samples, int channels) {
  const std::size_t most = std::max<std::ptrdiff_t>(samples / channels, 1);
  return static_cast<int>(blocks_of(places.count(), blocks_of(places.count(), most)));
}

// Calls `visit(pixels, length)` for each run of `count` pixels from (x, y) on that lies side by
// side in memory, and `visit(nullptr, 1)` for each pixel of the border's fill.
template <class Visit>
ONEPATH_INLINE void for_each_run(const View& image, const Border& border, int x, int y, int count,
                                 Visit visit) {
  for (const int end = x + count; x < end;) {
    const std::byte* pixels = border.pixel(image, x, y);
    const bool is_inside = pixels != nullptr && x >= 0 && x < image.x.size;
    int length = is_inside ? std::min(end, image.x.size) - x : 1;
    // A window that goes round the image's edge has its seam where it began.
    if (x < image.x.begin) length = std::min(length, image.x.begin - x);
    visit(pixels, length);
    x += length;
  }
}

// Aligned lines of floats. Kernels work in whole groups of vectors, so each line has room past its
// end, which starts as zeros.
class Lines {
 public:
  static constexpr std::ptrdiff_t slack = 128;

  // An odd number of cache lines apart, so that they do not compete for the cache's sets.
  Lines(std::ptrdiff_t count, std::ptrdiff_t length)
      : pitch_(((length + slack + 15) / 16 | 1) * 16),
        floats_(hwy::AllocateAligned<float>(count * pitch_)) {
    if (!floats_) throw std::bad_alloc();
    for (std::ptrdiff_t line = 0; line < count; ++line) {
      std::fill((*this)[line] + length, (*this)[line + 1], 0.0f);
    }
  }

  float* operator[](std::ptrdiff_t line) const { return floats_.get() + line * pitch_; }
  std::ptrdiff_t pitch() const { return pitch_; }

 private:
  std::ptrdiff_t pitch_;
  hwy::AlignedFreeUniquePtr<float[]> floats_;
};

// The latest rows of a strip, each of which is read once.
class LineRing {
 public:
  LineRing(int count, std::ptrdiff_t length) : count_(count), lines_(count, length) {
    for (int i = 0; i < 2 * count; ++i) pointers_.push_back(lines_[i % count]);
  }

  // Rows are asked for in order. `read(y, line)` fills those that are new.
  template <class Read>
  const float* const* rows(int first, int count, Read read) {
    const auto slot = [this](int y) { return (y % count_ + count_) % count_; };
    for (next_ = std::max(next_, first); next_ < first + count; ++next_) {
      read(next_, pointers_[slot(next_)]);
    }
    return &pointers_[slot(first)];
  }

 private:
  int count_;
  Lines lines_;
  std::vector<float*> pointers_;  // twice over, so that any `count_` rows are side by side
  int next_ = std::numeric_limits<int>::min();
};

// What rules read their samples through.
struct LineWindow {
  ONEPATH_INLINE const float* at(int i, int j) const { return lines[j] + first + i * channels; }

  const float* const* lines;
  std::ptrdiff_t first;
  std::ptrdiff_t channels;
};

struct PlanarPixel {
  ONEPATH_INLINE float operator[](int channel) const { return first[channel * pitch]; }

  const float* first;
  std::ptrdiff_t pitch;
};

// The processor does not foresee a strip's next row by itself.
inline void prefetch_pixels(const View& image, int x, int y, int count) {
  if (!image.y.holds(y, 1)) return;
  const int begin = std::max(x, image.x.begin);
  const std::int64_t bytes = (std::min(x + count, image.x.end) - begin) * image.pixel_bytes();
  const std::byte* first = image.at(begin, y);
  for (std::int64_t at = 0; at < bytes; at += 64) hwy::Prefetch(first + at);
}

}  // namespace onepath::image
