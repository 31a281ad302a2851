// Runs the tasks whose arithmetic is shared with CUDA as it stands, on lines of floats.
#if defined(ONEPATH_IMAGE_RULES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ONEPATH_IMAGE_RULES_INL
#undef ONEPATH_IMAGE_RULES_INL
#else
#define ONEPATH_IMAGE_RULES_INL
#endif

#include "cpu/lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace onepath::image::HWY_NAMESPACE {

inline constexpr int stencil_vectors = 4;

template <class Rule>
HWY_INLINE void apply(const Rule& rule, LineWindow window, Footprint size,
                      float (&out)[stencil_vectors * lanes]) {
  rule(window, size, out);
}

// The rule's own search, for integers. The compiler would not keep its counts in registers.
HWY_INLINE void apply(const Median& rule, LineWindow window, Footprint size,
                      float (&out)[stencil_vectors * lanes]) {
  if (size.width == 3 || rule.may_have_holes) return rule(window, size, out);
  const auto half = hn::Set(integers, size.width * size.height / 2);
  Vector found[stencil_vectors];
  for (Vector& value : found) value = hn::Set(floats, static_cast<float>(rule.lowest));
  for (int bit = rule.bits - 1; bit >= 0; --bit) {
    Vector tried[stencil_vectors];
    hn::Vec<decltype(integers)> below[stencil_vectors];
    for (int n = 0; n < stencil_vectors; ++n) {
      tried[n] = hn::Add(found[n], hn::Set(floats, static_cast<float>(1 << bit)));
      below[n] = hn::Zero(integers);
    }
    for (int j = 0; j < size.height; ++j) {
      for (int i = 0; i < size.width; ++i) {
        for (int n = 0; n < stencil_vectors; ++n) {
          const auto is_below = hn::Lt(hn::LoadU(floats, window.at(i, j) + n * lanes), tried[n]);
          below[n] = hn::MaskedAddOr(below[n], hn::RebindMask(integers, is_below), below[n],
                                     hn::Set(integers, 1));
        }
      }
    }
    for (int n = 0; n < stencil_vectors; ++n) {
      found[n] = hn::IfThenElse(hn::RebindMask(floats, hn::Gt(below[n], half)), found[n], tried[n]);
    }
  }
  for (int n = 0; n < stencil_vectors; ++n) hn::StoreU(found[n], floats, out + n * lanes);
}

template <class Rule>
HWY_FLATTEN HWY_NOINLINE void filter_piece(const Stencil<Rule>& shared, Box piece) {
  constexpr int group = stencil_vectors * lanes;
  const Stencil<Rule> task = shared;  // it stays in registers, whatever is stored
  const Footprint size = task.footprint;
  const std::ptrdiff_t channels = task.to.channels;
  const int width = piece.x.count() + size.width - 1;
  const std::ptrdiff_t length = piece.x.count() * channels;
  LineRing ring(size.height, width * channels);
  const Lines result(1, length);
  const auto read = [&](int y, float* line) HWY_ATTR {
    read_line(task.from, task.border, piece.x.begin - size.left(), y, width, line);
    mark_holes(line, width * channels, task.from_holes);
  };
  for (int y = piece.y.begin; y < piece.y.end; ++y) {
    const float* const* lines = ring.rows(y - size.top(), size.height, read);
    for (std::ptrdiff_t at = 0; at < length; at += group) {
      float values[group];
      apply(task.rule, LineWindow{lines, at, channels}, size, values);
      std::memcpy(result[0] + at, values, sizeof values);
    }
    for (std::ptrdiff_t at = task.kept_channel; at >= 0 && at < length; at += channels) {
      result[0][at] = lines[size.top()][at + size.left() * channels] * task.kept_factor;
    }
    unmark_holes(result[0], length, task.to_holes);
    write_pixels(result[0], task.to, piece.x.begin, y, piece.x.count());
  }
}

template <class Rule>
void execute_one(const Run& run, const Stencil<Rule>& task) {
  for_each_piece(run, {task.to.x, task.to.y}, strip_width(task.to.x, 2048, task.to.channels), 64,
                 [&](Box piece) HWY_ATTR { filter_piece(task, piece); });
}

// Each channel has a line of its own, so that a rule's loop over pixels becomes vectors.
class Planes {
 public:
  Planes(const View& image, Holes holes, Stretch places)
      : image_(image),
        holes_(holes),
        places_(places),
        planes_(image.channels + 1, places.count()),
        samples_(1, std::ptrdiff_t{places.count()} * image.channels) {}

  PlanarPixel operator[](int x) const { return {planes_[0] + x, planes_.pitch()}; }
  float* plane(int channel) const { return planes_[channel]; }

  HWY_FLATTEN HWY_NOINLINE void read(int y) const {
    if (image_.data == nullptr) return;
    read_line(image_, {}, places_.begin, y, places_.count(), samples_[0]);
    mark_holes(samples_[0], std::ptrdiff_t{places_.count()} * image_.channels, holes_);
    pair_up([](float& in_plane, const float& in_line) { in_plane = in_line; });
  }

  HWY_FLATTEN HWY_NOINLINE void write(int y) const {
    pair_up([](const float& in_plane, float& in_line) { in_line = in_plane; });
    unmark_holes(samples_[0], std::ptrdiff_t{places_.count()} * image_.channels, holes_);
    write_pixels(samples_[0], image_, places_.begin, y, places_.count());
  }

 private:
  template <class Move>
  HWY_INLINE void pair_up(Move move) const {
    const auto with = [&](auto channels) HWY_ATTR {
      float* HWY_RESTRICT planes = planes_[0];
      float* HWY_RESTRICT line = samples_[0];
      const std::ptrdiff_t pitch = planes_.pitch();
      for (std::ptrdiff_t x = 0, count = places_.count(); x < count; ++x) {
        for (int c = 0; c < channels; ++c) move(planes[c * pitch + x], line[x * channels + c]);
      }
    };
    switch (image_.channels) {
      case 1: return with(std::integral_constant<int, 1>());
      case 3: return with(std::integral_constant<int, 3>());
      case 4: return with(std::integral_constant<int, 4>());
      default: return with(image_.channels);
    }
  }

  const View image_;
  const Holes holes_;
  const Stretch places_;
  const Lines planes_;
  const Lines samples_;
};

template <class Rule>
HWY_FLATTEN HWY_NOINLINE void map_piece(const PixelMap<Rule>& task, Box piece) {
  Rule rule = task.rule;  // it stays in registers, whatever is stored
  if constexpr (requires { rule.limits; }) {
    const Limits known = rule.limits.known();
    rule.limits = {known.low, known.high, nullptr};
  }
  const Planes from(task.from, task.from_holes, piece.x);
  const Planes other(task.other, task.other_holes, piece.x);
  const Planes to(task.to, task.to_holes, piece.x);
  const int count = piece.x.count();
  for (int y = piece.y.begin; y < piece.y.end; ++y) {
    from.read(y);
    other.read(y);
    for (int c = 0; c < task.to.channels; ++c) {
      float* HWY_RESTRICT plane = to.plane(c);
      for (int x = 0; x < count; ++x) plane[x] = rule(from[x], other[x], c);
    }
    to.write(y);
  }
}

// For rules that work out each channel from one sample: it is done once for each of a byte's
// values.
template <class Rule>
HWY_FLATTEN HWY_NOINLINE void map_bytes(const Run& run, const PixelMap<Rule>& task,
                                        int only_source) {
  const std::ptrdiff_t from_channels = task.from.channels;
  const std::ptrdiff_t to_channels = task.to.channels;
  std::vector<std::array<std::uint8_t, 256>> tables(to_channels);
  for (int c = 0; c < to_channels; ++c) {
    for (int value = 0; value < 256; ++value) {
      const float sample = task.from_holes.read(static_cast<float>(value));
      const PlanarPixel pixel{&sample, 0};
      tables[c][value] = rounded<std::uint8_t>(task.to_holes.written(task.rule(pixel, pixel, c)));
    }
  }
  for_each_piece(run, {task.to.x, task.to.y}, 4096, 32, [&](Box piece) {
    for (int y = piece.y.begin; y < piece.y.end; ++y) {
      for (int c = 0; c < to_channels; ++c) {
        const std::uint8_t* table = tables[c].data();
        const std::byte* from =
            task.from.at(piece.x.begin, y) + (only_source < 0 ? c : only_source);
        auto* to = reinterpret_cast<std::uint8_t*>(task.to.at(piece.x.begin, y)) + c;
        for (std::ptrdiff_t x = 0, count = piece.x.count(), in = from_channels, out = to_channels;
             x < count; ++x) {
          to[x * out] = table[std::to_integer<int>(from[x * in])];
        }
      }
    }
  });
}

template <class Rule>
void execute_one(const Run& run, const PixelMap<Rule>& task) {
  if (task.from.dtype == ONEPATH_UINT8 && task.from.x.end <= task.from.x.size) {
    if constexpr (std::is_same_v<Rule, Stretching> || std::is_same_v<Rule, Equalization>) {
      return map_bytes(run, task, -1);
    } else if constexpr (std::is_same_v<Rule, Colouring>) {
      if (task.rule.alpha_channel < 0) return map_bytes(run, task, task.rule.channel);
    }
  }
  for_each_piece(run, {task.to.x, task.to.y}, strip_width(task.to.x, 4096, task.from.channels), 32,
                 [&](Box piece) HWY_ATTR { map_piece(task, piece); });
}

template <class Task>
HWY_FLATTEN HWY_NOINLINE void visit_piece(const Task& shared, Box piece) {
  const Task task = shared;
  for (int y = piece.y.begin; y < piece.y.end; ++y) {
    for (int x = piece.x.begin; x < piece.x.end; ++x) task(x, y);
  }
}

template <class Task>
void execute_one(const Run& run, const Task& task) {
  for_each_piece(run, task.box(), 4096, 8, [&](Box piece) HWY_ATTR { visit_piece(task, piece); });
}

}  // namespace onepath::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
