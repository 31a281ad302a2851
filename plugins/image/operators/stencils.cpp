// image.convolve, image.sobel, image.median and image.morphology
#include <numeric>

#include "operators/parameters.hpp"

namespace onepath::image {
namespace {

// For an operator that has `footprint(const Call&)` and `rule(const Run&, Queue&)`.
template <class Operator>
struct Filtering : Queued<Operator> {
  static constexpr bool keeps_alpha = false;

  static void check(const Call& call) { Operator::footprint(call); }

  static Image plan_filter(const Plan& plan, double nanoseconds_a_tap) {
    const Image input = read_input(plan);
    const Footprint size = Operator::footprint(plan);
    border_of(plan, input);
    Layout layout = input.layout();
    layout.dtype = dtype_of_result(plan, input);
    const Output output =
        add_output(plan, layout, 0.3 + nanoseconds_a_tap * size.width * size.height);
    if (input.nodata && layout.dtype != input.dtype) {
      output.set_attribute("nodata", layout.dtype == ONEPATH_FLOAT32
                                         ? double{NAN}
                                         : nearest_value(layout.dtype, *input.nodata));
    }
    plan.allow_tiles();
    return Image(output);
  }

  static Region source_region(const Call& call, std::size_t, Region region) {
    const Image input(call.input());
    return source_around(region, input, border_of(call, input).mode, Operator::footprint(call));
  }

  template <class Rule>
  static Stencil<Rule> task(const Run& run, Rule rule) {
    const Image input(run.input());
    const Image output(run.output());
    return {.from = input,
            .to = output,
            .border = border_of(run, input),
            .from_holes = input.holes(),
            .to_holes = output.holes(),
            .footprint = Operator::footprint(run),
            .kept_channel = Operator::keeps_alpha && input.has_alpha ? input.colours() : -1,
            .kept_factor = white_of(output.dtype) / white_of(input.dtype),
            .rule = rule};
  }
};

Param odd_size_param() {
  return integer_param("size", "The side of the window, which is odd.", 1, largest_stencil, "3");
}

Footprint odd_square(const Call& call) {
  const int size = call.param<int>("size");
  if (size % 2 == 0) throw Error("'size' must be odd, not " + std::to_string(size));
  return {size, size};
}

struct Convolve : Filtering<Convolve> {
  static constexpr bool keeps_alpha = true;

  static Declaration declare() {
    return declaration(
        "image.convolve", "Convolve with a kernel. Alpha stays as it is.",
        with_border({required({"kernel", Type::json, "Its rows of weights."}),
                     {"normalize", Type::boolean, "Divide the weights by their sum.", "false"},
                     number_param("offset", "Added to each result.", "0"),
                     dtype_param()},
                    "mirror"));
  }

  static Footprint footprint(const Call& call) {
    const Matrix kernel = Matrix::of(call, "kernel");
    if (std::max(kernel.rows, kernel.columns()) > largest_stencil) {
      throw Error("'kernel' can have at most " + std::to_string(largest_stencil) +
                  " rows and columns");
    }
    return {static_cast<int>(kernel.columns()), static_cast<int>(kernel.rows)};
  }

  static std::vector<float> flipped_weights(const Call& call) {
    const std::vector<double> given = Matrix::of(call, "kernel").values;
    const double total =
        call.param<bool>("normalize") ? std::accumulate(given.begin(), given.end(), 0.0) : 1;
    if (total == 0) throw Error("the weights add up to 0, and cannot be normalized");
    std::vector<float> weights(given.size());
    std::transform(given.rbegin(), given.rend(), weights.begin(),
                   [total](double weight) { return static_cast<float>(weight / total); });
    return weights;
  }

  static void check(const Call& call) {
    footprint(call);
    flipped_weights(call);
  }

  static void plan(const Plan& plan) {
    plan_filter(plan, 0.03);
    plan.reserve_scratch(sizeof(float) * flipped_weights(plan).size());
  }

  static void queue(const Run& run, Queue& queue) {
    const float* weights = queue.constants(run, flipped_weights(run));
    queue.add(task(run, Correlation{weights, run.param<float>("offset")}));
  }
};

struct Sobel : Filtering<Sobel> {
  static constexpr bool keeps_alpha = true;
  static inline const Choices parts{"magnitude", "x", "y"};

  static Declaration declare() {
    return declaration(
        "image.sobel", "Find edges by Sobel's gradient. Alpha stays as it is.",
        with_border({choice_param("direction", "x rises to the right, and y downwards.", parts,
                                  "magnitude"),
                     dtype_param()},
                    "mirror"));
  }

  static Footprint footprint(const Call&) { return {3, 3}; }
  static void plan(const Plan& plan) { plan_filter(plan, 0.05); }
  static void queue(const Run& run, Queue& queue) {
    queue.add(task(run, Gradient{chosen<Gradient::Part>(run, "direction", parts)}));
  }
};

struct MedianFilter : Filtering<MedianFilter> {
  static Declaration declare() {
    return declaration("image.median", "Give each sample the median of a square around it.",
                       with_border({odd_size_param()}, "mirror"));
  }

  static Footprint footprint(const Call& call) { return odd_square(call); }
  static void plan(const Plan& plan) {
    plan_filter(plan, footprint(plan).width == 3 ? 0.05 : 0.35);
  }

  static void queue(const Run& run, Queue& queue) {
    const Image input(run.input());
    queue.add(task(run, Median{.bits = static_cast<int>(8 * size_of(input.dtype)),
                               .lowest = input.dtype == ONEPATH_INT16 ? INT16_MIN : 0,
                               .may_have_holes = input.nodata || input.dtype == ONEPATH_FLOAT32}));
  }
};

struct Morphology : Filtering<Morphology> {
  enum class Operation { erode, dilate, open, close };
  static inline const Choices operations{"erode", "dilate", "open", "close"};
  static inline const Choices shapes{"square", "disk", "cross"};

  static Declaration declare() {
    return declaration(
        "image.morphology", "Take the least or the greatest sample of a window.",
        with_border({required(choice_param("operation",
                                           "'open' erodes and dilates; 'close' does the reverse.",
                                           operations, "")),
                     odd_size_param(), choice_param("shape", "Of the window.", shapes, "square")},
                    "mirror"));
  }

  static Footprint footprint(const Call& call) { return odd_square(call); }
  static bool has_two_steps(const Call& call) {
    return chosen<Operation>(call, "operation", operations) >= Operation::open;
  }

  // What the first of two steps must fill. A kernel's result cannot go round an edge.
  static Region halfway(const Call& call, Region region) {
    const Image input(call.input());
    const auto plain = [](Range range, std::uint64_t size) {
      return range.end > size ? Range{0, size} : range;
    };
    region = Filtering::source_region(call, 0, region);
    return {plain(region.rows, input.y.size), plain(region.columns, input.x.size)};
  }

  static Box halfway_box(const Call& call) {
    const Image output(call.output());
    const auto [rows, columns] = halfway(call, call.output()[pixels_buffer].window());
    return {{static_cast<int>(columns.begin), static_cast<int>(columns.end), output.x.size},
            {static_cast<int>(rows.begin), static_cast<int>(rows.end), output.y.size}};
  }

  static Region source_region(const Call& call, std::size_t, Region region) {
    return Filtering::source_region(call, 0, has_two_steps(call) ? halfway(call, region) : region);
  }

  static void plan(const Plan& plan) {
    const Image output = plan_filter(plan, has_two_steps(plan) ? 0.06 : 0.03);
    if (has_two_steps(plan)) plan.reserve_scratch(bytes_of(output, halfway_box(plan)));
  }

  static void queue(const Run& run, Queue& queue) {
    const auto operation = chosen<Operation>(run, "operation", operations);
    const bool erodes_first = operation == Operation::erode || operation == Operation::open;
    Stencil<Extreme> last =
        task(run, Extreme{chosen<Extreme::Shape>(run, "shape", shapes), erodes_first ? -1.f : 1.f});
    if (has_two_steps(run)) {
      Stencil<Extreme> first = last;
      first.to = last.from = scratch_image(run, last.to, halfway_box(run));
      last.rule.sign = -first.rule.sign;
      queue.add(first);
    }
    queue.add(last);
  }
};

ONEPATH_OPERATOR(Convolve);
ONEPATH_OPERATOR(Sobel);
ONEPATH_OPERATOR(MedianFilter);
ONEPATH_OPERATOR(Morphology);

}  // namespace
}  // namespace onepath::image
