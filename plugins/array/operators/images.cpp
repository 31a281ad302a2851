// array.from_image, array.to_image and image.from_memory
#include <onepath/sdk/image.hpp>

#include "operators/array.hpp"

namespace onepath::array {
namespace {

struct FromImage : OnlyViews {
  static Declaration declare() {
    Declaration declared = declaration(
        "array.from_image",
        "Take an image's pixels as (height, width, channels), or (height, width) for one channel.");
    declared.inputs = {{"image", image::kind}};
    return declared;
  }

  static void plan(const Plan& plan) {
    const bool is_grey = image::Layout::of(plan.input()).channels == 1;
    const View pixels = View::of(plan.input()[image::pixels_buffer]);
    add_view(plan.output(), data_buffer, plan.input(), image::pixels_buffer,
             is_grey ? pixels.at(2, 0) : pixels);
    estimate_pass(plan, 0, 0);
  }
};

struct ToImage {
  static Declaration declare() {
    Param dtype = numeric::dtype_param("The pixels' type. Values are rounded and clamped to it.");
    std::erase_if(dtype.choices,
                  [](const std::string& name) { return !is_pixel(dtype_named(name)); });
    Declaration declared = declaration(
        "array.to_image",
        "Take an array as an image. A second input lends its alpha, nodata and georeference.",
        {dtype});
    declared.inputs.push_back({"like", image::kind, true});
    declared.outputs = {{"image", image::kind}};
    return declared;
  }

  static bool is_pixel(onepath_dtype dtype) {
    return numeric::holds_integers(dtype) || dtype == ONEPATH_FLOAT32 || dtype == ONEPATH_FLOAT64;
  }

  static image::Layout layout_for(const Call& call) {
    const View input = plain_input(call);
    if (input.rank() != 2 && input.rank() != 3) {
      throw Error("an image has two or three axes, not the shape " + shape_text(input.shape));
    }
    onepath_dtype dtype = input.dtype == ONEPATH_BOOL8 ? ONEPATH_UINT8 : input.dtype;
    if (!is_pixel(dtype)) dtype = ONEPATH_FLOAT32;
    if (const auto name = call.optional_param<std::string>("dtype")) dtype = dtype_named(*name);
    numeric::require_convertible(input.dtype, dtype);
    return image::Layout{dtype, input.shape[1], input.shape[0],
                         input.rank() == 2 ? 1 : input.shape[2]}
        .checked();
  }

  static bool is_copied(const Call& call) {
    const View input = plain_input(call);
    return !input.is_dense() || input.dtype != layout_for(call).dtype;
  }

  static void plan(const Plan& plan) {
    const image::Layout layout = layout_for(plan);
    const Shape shape{layout.height, layout.width, layout.channels};
    if (plan.input_count() > 1) {
      const Shape lent = plan.input(1)[image::pixels_buffer].shape();
      if (lent != shape) {
        throw Error(fmt::format("the array has the shape {}, and the image {}",
                                shape_text(plain_input(plan).shape), shape_text(lent)));
      }
      plan.output().inherit(plan.input(1));
    }
    estimate_pass(plan, is_copied(plan) ? numeric::size_of_shape(shape) : 0, 4);
    if (!is_copied(plan)) {
      return add_view(plan.output(), image::pixels_buffer, plan.input(), plain_buffer(plan.input()),
                      View::dense(nullptr, layout.dtype, shape));
    }
    const View input = read_plain_input(plan);
    if (input.dtype != layout.dtype) reserve_unless_dense(plan, input, input.dtype);
    layout.add_to(plan.output());
  }

  static void run(const Run& run) {
    if (!is_copied(run)) return;
    const View input = plain_input(run);
    const Buffer pixels = run.output()[image::pixels_buffer];
    const View out = View::dense(pixels.data(), pixels.dtype(), input.shape);
    if (input.dtype == out.dtype) return copy(run, input, out);
    rescale(run, as_dense(run, input, input.dtype), {}, out);
  }
};

// The pixels are taken as those of a .npy file would be.
struct ImageFromMemory : ToImage {
  static Declaration declare() {
    return {.name = "image.from_memory",
            .doc = "Make a program's pixels dense, with three axes. An input step adds this step.",
            .inputs = {{"image", image::kind}},
            .outputs = {{"image", image::kind}}};
  }

  static void plan(const Plan& plan) {
    const Value given = plan.input();
    if (given.buffer_names() != std::vector<std::string>{image::pixels_buffer}) {
      throw Error("an image must have one buffer, named 'pixels'");
    }
    plan.output().inherit(given);
    ToImage::plan(plan);
    const image::Layout layout = layout_for(plan);
    const bool may_have_alpha = layout.channels != 1 && layout.channels != 3;
    const bool is_usual = numeric::holds_integers(layout.dtype) && layout.channels <= 4;
    plan.output().set_attribute(
        "alpha", may_have_alpha && given.attribute<bool>("alpha").value_or(is_usual));
  }
};

ONEPATH_OPERATOR(FromImage);
ONEPATH_OPERATOR(ImageFromMemory);
ONEPATH_OPERATOR(ToImage);

}  // namespace
}  // namespace onepath::array
