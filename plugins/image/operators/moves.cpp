// image.crop, image.pad and image.flip, which copy pixels of any type as they are.
#include "operators/geometry.hpp"

namespace onepath::image {
namespace {

Homography shifted_by(double x, double y) { return {1, 0, x, 0, 1, y, 0, 0, 1}; }

struct Crop : Warping<Crop> {
  static Declaration declare() {
    return declaration("image.crop", "Cut out a rectangle.",
                       {pixels_param("x", "Its first column. By default, it is centred.", 0),
                        pixels_param("y", "Its first row. By default, it is centred.", 0),
                        pixels_param("width", "By default, up to the right edge."),
                        pixels_param("height", "By default, down to the bottom edge.")});
  }

  static Reach along(const Call& call, const char* start, const char* extent, int size) {
    const auto given = call.optional_param<int>(start);
    const int count = call.optional_param<int>(extent).value_or(size - given.value_or(0));
    const int first = given.value_or(std::max(size - count, 0) / 2);
    if (count < 1 || first + count > size) {
      throw Error(std::string("the rectangle reaches past the image's ") + extent + " of " +
                  std::to_string(size) + "; make it smaller, or put image.pad before it");
    }
    return {first, count};
  }

  static Geometry geometry(const Call& call, const Image& input) {
    const Reach columns = along(call, "x", "width", input.x.size);
    const Reach rows = along(call, "y", "height", input.y.size);
    return {columns.count, rows.count, shifted_by(columns.first, rows.first)};
  }
};

struct Pad : Warping<Pad> {
  static Declaration declare() {
    std::vector<Param> params{
        integer_param("size", "The pixels to add on each side.", 0, most_pixels_a_side, "0")};
    for (const char* side : {"left", "right", "top", "bottom"}) {
      params.push_back(pixels_param(side, "Those on this side, instead of 'size'.", 0));
    }
    return declaration("image.pad", "Add a border.", with_border(params, "constant"));
  }

  static Geometry geometry(const Call& call, const Image& input) {
    const auto side = [&](const char* name) {
      return call.optional_param<int>(name).value_or(call.param<int>("size"));
    };
    return {.width = input.x.size + side("left") + side("right"),
            .height = input.y.size + side("top") + side("bottom"),
            .to_source = shifted_by(-side("left"), -side("top")),
            .border = border_of(call, input)};
  }
};

struct Flip : Warping<Flip> {
  static Declaration declare() {
    return declaration("image.flip", "Mirror an image.",
                       {choice_param("direction", "'horizontal' swaps left and right.",
                                     {"horizontal", "vertical", "both", "none"}, "horizontal")});
  }

  static Geometry geometry(const Call& call, const Image& input) {
    const auto direction = call.param<std::string>("direction");
    Homography map = shifted_by(0, 0);
    if (direction == "horizontal" || direction == "both") {
      map[0] = -1;
      map[2] = input.x.size - 1;
    }
    if (direction == "vertical" || direction == "both") {
      map[4] = -1;
      map[5] = input.y.size - 1;
    }
    return {input.x.size, input.y.size, map};
  }
};

ONEPATH_OPERATOR(Crop);
ONEPATH_OPERATOR(Pad);
ONEPATH_OPERATOR(Flip);

}  // namespace
}  // namespace onepath::image
