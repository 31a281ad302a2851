// array.fft
#include <cmath>

#include "operators/array.hpp"

namespace onepath::array {
namespace {

// The views and shapes are permuted by `order`, which puts the transformed axes last.
struct Spectrum {
  explicit Spectrum(const Call& call)
      : input(plain_input(call)), is_inverse(call.param<bool>("inverse")) {
    const bool is_real = call.param<bool>("real");
    const Axes axes = numeric::axes_of(call.param<Shape>("axes"), input.shape);
    const std::string given = shape_text(input.shape);
    count = axes.size();
    order = numeric::order_ending_with(axes, input.rank());
    input = input.permuted(order);
    if (is_real && !is_inverse && numeric::holds_complex(input.dtype)) {
      throw Error("a real transform takes no " + name_of(input.dtype));
    }
    from_type = to_type = numeric::complex_of(input.dtype);
    if (is_real) (is_inverse ? to_type : from_type) = numeric::part_of(from_type);

    Shape whole = input.shape;
    if (is_real && is_inverse) whole.back() = 2 * (whole.back() - 1);
    if (const auto sizes = call.optional_param<Shape>("size")) {
      std::ranges::copy_backward(*sizes, whole.end());
    }
    for (std::size_t axis = whole.size() - count; axis < whole.size(); ++axis) {
      if (whole[axis] < 1) {
        throw Error(fmt::format("the axis {} of the shape {} is too short; give 'size'",
                                order[axis], given));
      }
      points *= static_cast<double>(whole[axis]);
    }
    from = to = whole;
    if (is_real) (is_inverse ? from : to).back() = whole.back() / 2 + 1;
  }

  bool ends_real() const { return !numeric::holds_complex(to_type); }
  bool takes_input_as_it_is() const {
    return input.is_dense() && input.dtype == from_type && input.shape == from && !ends_real();
  }

  View input;
  bool is_inverse;
  std::size_t count;
  Axes order;
  onepath_dtype from_type;
  onepath_dtype to_type;
  Shape from;
  Shape to;
  double points = 1;  // of one transform
};

struct Fft {
  static Declaration declare() {
    Param axes = axes_param("axes", "One to three axes. A real transform halves the last of them.");
    axes.default_json = "[-1]";
    Param size = axes_param("size",
                            "For each of them, the length to cut to or to pad with zeros. "
                            "Of an inverse real transform, the result's.");
    size.minimum = 1;
    Declaration declared = declaration(
        "array.fft", "Take the discrete Fourier transform, as numpy.fft does.",
        {axes, flag_param("real", "From real numbers to half the spectrum, or back."),
         flag_param("inverse", "From the spectrum back."),
         choice_param("norm", "Which direction divides by the length; 'ortho' shares it.",
                      {"backward", "ortho", "forward"}),
         size});
    declared.tolerance = library_tolerance;
    return declared;
  }

  static void check(const Call& call) {
    const std::size_t count = call.param<Shape>("axes").size();
    if (count < 1 || count > 3) throw Error("'axes' must name one, two or three axes");
    if (call.optional_param<Shape>("size").value_or(Shape(count)).size() != count) {
      throw Error("'size' needs one length for each of 'axes'");
    }
  }

  static void plan(const Plan& plan) {
    read_plain_input(plan);
    const Spectrum spectrum(plan);
    Shape shape(spectrum.to.size());
    for (std::size_t i = 0; i < shape.size(); ++i) shape[spectrum.order[i]] = spectrum.to[i];
    add_result(plan.output(), spectrum.to_type, shape, spectrum.order);
    if (!spectrum.takes_input_as_it_is()) reserve(plan, spectrum.from_type, spectrum.from);
    reserve(plan, spectrum.to_type, spectrum.to);  // cuFFT's work area
    const auto bytes =
        static_cast<double>(numeric::size_of_shape(shape) * size_of(spectrum.to_type));
    const double seconds = bytes * std::log2(spectrum.points + 1) * 60e-12;
    const auto longest = static_cast<double>(std::ranges::max(spectrum.to));
    const double lines =
        static_cast<double>(numeric::size_of_shape(shape)) / std::max(longest, 1.0);
    const double idle = std::max(1.0, plan.threads() / std::max(lines, 1.0));
    estimate_library(plan, Library::fft, seconds * idle, 5e-3 + bytes * 4e-12);
  }

  static void prepare(const Call& /*call*/) { load(Library::fft); }

  static View staged(const Run& run, const Spectrum& spectrum) {
    if (spectrum.takes_input_as_it_is()) return spectrum.input;
    View whole = temporary(run, spectrum.from_type, spectrum.from);
    View source = spectrum.input;
    View target = whole;
    for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
      const std::int64_t common = std::min(source.shape[axis], target.shape[axis]);
      source = source.narrowed(axis, 0, common);
      target = target.narrowed(axis, 0, common);
    }
    if (target.shape != whole.shape) fill_with_zeros(run, whole);
    copy(run, source, target);
    return whole;
  }

  static void run(const Run& run) {
    const Spectrum spectrum(run);
    const View out = result(run).permuted(spectrum.order);
    if (out.size() == 0) return;
    const auto norm = run.param<std::string>("norm");
    double factor = (norm == "backward") == spectrum.is_inverse ? 1 / spectrum.points : 1;
    if (norm == "ortho") factor = 1 / std::sqrt(spectrum.points);
    transform(run, staged(run, spectrum), {spectrum.count, spectrum.is_inverse, factor}, out);
  }
};

ONEPATH_OPERATOR(Fft);

}  // namespace
}  // namespace onepath::array
