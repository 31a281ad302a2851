// image.box_blur and image.gaussian_blur
#include <bit>
#include <numeric>

#include "operators/parameters.hpp"

namespace onepath::image {
namespace {

// For both axes. With an even number of taps, the extra one comes before the centre.
struct BlurKernel {
  int taps() const { return static_cast<int>(weights.size()); }

  std::vector<float> weights;
  float divisor = 1;
};

// For an operator that has `taps(const Call&)` and `kernel(const Call&)`.
template <class Operator>
struct Blurring : Queued<Operator> {
  static void plan(const Plan& plan) {
    const Image input = read_input(plan);
    const int taps = Operator::taps(plan);
    border_of(plan, input);
    add_output(plan, input.layout(), 0.2 + 0.03 * taps);
    plan.reserve_scratch(sizeof(float) * taps);
    plan.allow_tiles();
  }

  static Region source_region(const Call& call, std::size_t, Region region) {
    const Image input(call.input());
    const int odd = Operator::taps(call) | 1;
    return source_around(region, input, border_of(call, input).mode, {odd, odd});
  }

  static void queue(const Run& run, Queue& queue) {
    const Image input(run.input());
    const Image output(run.output());
    const BlurKernel kernel = Operator::kernel(run);
    const float* weights = queue.constants(run, kernel.weights);
    const auto along = [&](Stretch places) {
      return Taps{weights, nullptr, kernel.taps(), places.begin - kernel.taps() / 2};
    };
    queue.add(Separable{input, output, along(output.x), along(output.y), border_of(run, input),
                        input.weighting(false, std::numeric_limits<float>::min()), kernel.divisor});
  }
};

struct BoxBlur : Blurring<BoxBlur> {
  static Declaration declare() {
    return declaration(
        "image.box_blur", "Give each pixel the mean of a square around it.",
        with_border({integer_param("size", "The square's side.", 1, 8001, "5")}, "mirror"));
  }

  static int taps(const Call& call) { return call.param<int>("size"); }

  // The mean of an even number can lie on a half. It must get there exactly, to round to even.
  static BlurKernel kernel(const Call& call) {
    const unsigned size = taps(call);
    const auto side = static_cast<float>(size);
    if (size % 2 == 1 || std::has_single_bit(size)) return {std::vector(size, 1 / side)};
    return {std::vector(size, 1.0f), side * side};
  }
};

struct GaussianBlur : Blurring<GaussianBlur> {
  static Declaration declare() {
    return declaration("image.gaussian_blur", "Blur by a Gaussian, out to four deviations.",
                       with_border({{.name = "sigma",
                                     .type = Type::number,
                                     .doc = "Its standard deviation, in pixels.",
                                     .required = true,
                                     .minimum = 0,
                                     .maximum = 1000}},
                                   "mirror"));
  }

  static int taps(const Call& call) {
    return 2 * static_cast<int>(std::floor(4 * call.param<double>("sigma") + 0.5)) + 1;
  }

  static BlurKernel kernel(const Call& call) {
    const auto sigma = call.param<double>("sigma");
    const int radius = taps(call) / 2;
    std::vector<double> bell;
    for (int x = -radius; x <= radius; ++x) {
      bell.push_back(x == 0 ? 1 : std::exp(-0.5 * x * x / (sigma * sigma)));
    }
    const double total = std::accumulate(bell.begin(), bell.end(), 0.0);
    BlurKernel kernel;
    for (const double height : bell) kernel.weights.push_back(static_cast<float>(height / total));
    return kernel;
  }
};

ONEPATH_OPERATOR(BoxBlur);
ONEPATH_OPERATOR(GaussianBlur);

}  // namespace
}  // namespace onepath::image
