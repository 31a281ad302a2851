// stereo.disparity: block matching on the census transform.
//
// A pixel's census has a bit for each neighbour that is darker, which the cameras' exposures do not
// change. A disparity costs the bits that differ, summed over a window, and the cheapest wins if
// the right image's pixel agrees. Costs are integers, so both paths choose alike.
#include <cmath>
#include <onepath/sdk.hpp>
#include <onepath/sdk/image.hpp>

namespace {

using namespace onepath;

struct Volume {
  ONEPATH_INLINE std::size_t pixels() const { return static_cast<std::size_t>(width * height); }
  ONEPATH_INLINE std::int64_t pixel(std::int64_t x, std::int64_t y) const {
    return std::clamp<std::int64_t>(y, 0, height - 1) * width +
           std::clamp<std::int64_t>(x, 0, width - 1);
  }

  std::int64_t width;
  std::int64_t height;
  std::int64_t depth;  // the disparities that are tried
};

using Cost = std::uint16_t;

ONEPATH_INLINE Cost count_bits(std::uint32_t bits) {
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  return static_cast<Cost>(((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}

const std::uint32_t* census_of(const Run& call, const Value& image, Volume volume) {
  const auto* grey = image[image::pixels_buffer].as<const std::uint8_t>();
  auto* census = call.scratch<std::uint32_t>(volume.pixels());
  for_each(call, volume.pixels(), [=] ONEPATH_SHARED(std::size_t i) {
    const auto x = static_cast<std::int64_t>(i) % volume.width;
    const auto y = static_cast<std::int64_t>(i) / volume.width;
    std::uint32_t bits = 0;
    for (int near = 0; near < 25; ++near) {
      bits = bits * 2 + (grey[volume.pixel(x + near % 5 - 2, y + near / 5 - 2)] < grey[i] ? 1 : 0);
    }
    census[i] = bits;
  });
  return census;
}

// Sums `radius` pixels to each side, along (dx, dy).
void sum_along(const Run& call, Volume volume, int radius, int dx, int dy, const Cost* from,
               Cost* to) {
  for_each(call, volume.pixels(), [=] ONEPATH_SHARED(std::size_t i) {
    const auto x = static_cast<std::int64_t>(i) % volume.width;
    const auto y = static_cast<std::int64_t>(i) / volume.width;
    Cost* sums = to + i * volume.depth;
    for (std::int64_t d = 0; d < volume.depth; ++d) sums[d] = 0;
    for (std::int64_t step = -radius; step <= radius; ++step) {
      const Cost* costs = from + volume.pixel(x + step * dx, y + step * dy) * volume.depth;
      for (std::int64_t d = 0; d < volume.depth; ++d) sums[d] += costs[d];
    }
  });
}

// The first of the cheapest among `count` costs that lie `stride` apart.
ONEPATH_INLINE std::int64_t cheapest(const Cost* costs, std::int64_t count, std::int64_t stride) {
  std::int64_t best = 0;
  for (std::int64_t d = 1; d < count; ++d)
    best = costs[d * stride] < costs[best * stride] ? d : best;
  return best;
}

void choose(const Run& call, Volume volume, const Cost* all, float* disparity) {
  for_each(call, volume.pixels(), [=] ONEPATH_SHARED(std::size_t i) {
    const auto x = static_cast<std::int64_t>(i) % volume.width;
    const Cost* costs = all + i * volume.depth;
    const std::int64_t count = std::min(volume.depth, x + 1);
    const std::int64_t d = cheapest(costs, count, 1);
    // The right pixel's costs lie on a diagonal of the volume.
    const std::int64_t back = cheapest(
        costs - d * volume.depth, std::min(volume.depth, volume.width - x + d), volume.depth + 1);
    float fraction = 0;  // the lowest point of the parabola through three costs
    if (d > 0 && d + 1 < count) {
      fraction = static_cast<float>(costs[d - 1] - costs[d + 1]) /
                 static_cast<float>(2 * (costs[d - 1] + costs[d + 1] - 2 * costs[d]));
    }
    disparity[i] = back >= d - 1 && back <= d + 1 ? static_cast<float>(d) + fraction : NAN;
  });
}

struct Disparity {
  static Declaration declare() {
    return {.name = "stereo.disparity",
            .doc = "Find how far each pixel of the left image lies to the left in the right one.",
            .inputs = {{"left", image::kind}, {"right", image::kind}},
            .outputs = {{"disparity", image::kind}},
            .params = {{.name = "range",
                        .type = Type::integer,
                        .doc = "The disparities from 0 up to this one are tried.",
                        .default_json = "64",
                        .minimum = 1,
                        .maximum = 1024},
                       {.name = "radius",
                        .type = Type::integer,
                        .doc = "Of the window that is compared, in pixels.",
                        .default_json = "4",
                        .minimum = 0,
                        .maximum = 20}},
            .example_json = R"([{"op": "image.sample", "size": 200},
                {"op": "image.grayscale", "id": "left"},
                {"op": "image.warp_affine", "matrix": [1, 0, -7.5, 0, 1, 0], "id": "right"},
                {"op": "stereo.disparity", "inputs": ["left", "right"]}])"};
  }

  static Volume volume_of(const Call& call) {
    const image::Layout left = image::Layout::of(call.input(0));
    return {left.width, left.height, call.param<std::int64_t>("range") + 1};
  }

  static void plan(const Plan& plan) {
    const Volume volume = volume_of(plan);
    for (const std::size_t side : {0, 1}) {
      const Buffer pixels = plan.input(side).read(image::pixels_buffer);
      if (pixels.dtype() != ONEPATH_UINT8 ||
          pixels.shape() != Shape{volume.height, volume.width, 1}) {
        throw Error("it takes two 8-bit grey images of one size; see image.grayscale");
      }
      plan.reserve_scratch(volume.pixels() * sizeof(std::uint32_t));
      plan.reserve_scratch(volume.pixels() * volume.depth * sizeof(Cost));
    }
    image::Layout{ONEPATH_FLOAT32, volume.width, volume.height, 1}.add_to(plan.output());
    plan.output().set_attribute("nodata", double{NAN});
    const auto costs = static_cast<double>(volume.pixels() * volume.depth);
    plan.estimate("cpu", costs * 6e-9);
    plan.estimate("cuda", costs * 0.2e-9);
  }

  static void run(const Run& call) {
    const Volume volume = volume_of(call);
    const std::uint32_t* left = census_of(call, call.input(0), volume);
    const std::uint32_t* right = census_of(call, call.input(1), volume);
    auto* costs = call.scratch<Cost>(volume.pixels() * volume.depth);
    auto* spare = call.scratch<Cost>(volume.pixels() * volume.depth);
    for_each(call, volume.pixels(), [=] ONEPATH_SHARED(std::size_t i) {
      const auto x = static_cast<std::int64_t>(i) % volume.width;
      for (std::int64_t d = 0; d < volume.depth; ++d) {
        costs[i * volume.depth + d] = count_bits(left[i] ^ right[i - std::min(d, x)]);
      }
    });
    sum_along(call, volume, call.param<int>("radius"), 1, 0, costs, spare);
    sum_along(call, volume, call.param<int>("radius"), 0, 1, spare, costs);
    choose(call, volume, costs, call.output()[image::pixels_buffer].as<float>());
  }
};

ONEPATH_OPERATOR(Disparity);

}  // namespace
