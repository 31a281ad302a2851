#include "operators/image.hpp"

namespace onepath::image {
namespace {

constexpr int most_channels = 1 << 16;

View view_of(const Value& value) {
  const Layout layout = Layout::of(value);
  const Buffer pixels = value[pixels_buffer];
  if (!pixels.is_dense()) throw Error("the image's pixels are not dense");
  if (layout.channels > most_channels) {
    throw Error("the image has more than " + std::to_string(most_channels) + " channels");
  }
  const auto stretch = [](Range range, std::int64_t size) {
    return Stretch{static_cast<int>(range.begin), static_cast<int>(range.end),
                   static_cast<int>(size)};
  };
  View view{.data = static_cast<std::byte*>(pixels.data()),
            .x = stretch(pixels.window().columns, layout.width),
            .y = stretch(pixels.window().rows, layout.height),
            .channels = static_cast<int>(layout.channels),
            .dtype = layout.dtype};
  view.stride = view.x.count() * view.pixel_bytes();
  return view;
}

}  // namespace

Image::Image(const Value& value)
    : View(view_of(value)),
      has_alpha(image::has_alpha(value) && channels > 1),
      declared_nodata(image::nodata(value)),
      nodata(has_alpha ? std::nullopt : declared_nodata) {}

Weighting Image::weighting(bool is_resampling, float least_weight) const {
  Weighting::Mode mode = nodata ? Weighting::Mode::holes : Weighting::Mode::none;
  if (is_resampling && has_alpha) mode = Weighting::Mode::alpha;
  return {mode, channels, holes(), least_weight};
}

float white_of(onepath_dtype dtype) {
  return with_any_type(dtype, [](auto zero) {
    using T = decltype(zero);
    return std::is_integral_v<T> ? static_cast<float>(std::numeric_limits<T>::max()) : 1.0f;
  });
}

double nearest_value(onepath_dtype dtype, double value) {
  return with_any_type(
      dtype, [value](auto zero) { return static_cast<double>(rounded<decltype(zero)>(value)); });
}

std::size_t bytes_of(const View& like, Box box) {
  return like.pixel_bytes() * box.x.count() * box.y.count();
}

View scratch_image(const Run& run, const View& like, Box box) {
  return {run.scratch<std::byte>(bytes_of(like, box)),
          like.pixel_bytes() * box.x.count(),
          box.x,
          box.y,
          like.channels,
          like.dtype};
}

Declaration declaration(std::string name, std::string doc, std::vector<Param> params) {
  return {.name = std::move(name),
          .doc = std::move(doc),
          .inputs = {{"image", kind}},
          .outputs = {{"image", kind}},
          .params = std::move(params),
          .capture_safe = true};
}

Image read_input(const Plan& plan, std::size_t index) {
  const onepath_dtype dtype = plan.input(index).read(pixels_buffer).dtype();
  if (!is_sample_type(dtype)) {
    throw Error("it computes on uint8, uint16, int16 and float32, not " + name_of(dtype) +
                R"(; put image.convert with "dtype": "float32" before it)");
  }
  return Image(plan.input(index));
}

Image read_input_of_any_type(const Plan& plan) {
  with_real_type(plan.input().read(pixels_buffer).dtype(), [](auto) {});
  return Image(plan.input());
}

void estimate(const Plan& plan, double nanoseconds) {
  constexpr double threads_a_device_is_worth = 400;
  constexpr double launch_seconds = 10e-6;
  plan.estimate("cpu", nanoseconds * 1e-9);
  plan.estimate("cuda", launch_seconds + nanoseconds * 1e-9 / threads_a_device_is_worth);
}

Output add_output(const Plan& plan, const Layout& layout, double nanoseconds) {
  const Output output = plan.output();
  output.inherit(plan.input());
  layout.add_to(output);
  estimate(plan, nanoseconds * static_cast<double>(layout.width * layout.height) *
                     static_cast<double>(layout.channels));
  return output;
}

}  // namespace onepath::image
