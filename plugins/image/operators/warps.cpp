// image.rotate, image.warp_affine and image.warp_perspective
#include <onepath/sdk/numbers.hpp>

#include "operators/geometry.hpp"

namespace onepath::image {
namespace {

const Choices interpolations{"nearest", "linear", "cubic"};

std::vector<Param> with_sampling(std::vector<Param> params) {
  params.push_back(
      choice_param("interpolation", "How pixels are mixed.", interpolations, "linear"));
  return with_border(std::move(params), "constant");
}

Geometry sampled(const Call& call, const Image& input, Geometry geometry) {
  geometry.interpolation = chosen<Interpolation>(call, "interpolation", interpolations);
  geometry.border = border_of(call, input);
  return geometry;
}

struct Rotate : Warping<Rotate> {
  static Declaration declare() {
    return declaration(
        "image.rotate", "Turn an image about its centre.",
        with_sampling({required(number_param("angle", "In degrees, counter-clockwise.")),
                       {"expand", Type::boolean, "Grow the result to hold all of it.", "false"}}));
  }

  static Geometry geometry(const Call& call, const Image& input) {
    const auto [c, s] = cosine_and_sine(call.param<double>("angle"));
    const double from_width = input.x.size;
    const double from_height = input.y.size;
    double width = from_width;
    double height = from_height;
    if (call.param<bool>("expand")) {
      width = std::floor(std::abs(c) * from_width + std::abs(s) * from_height + 0.5);
      height = std::floor(std::abs(s) * from_width + std::abs(c) * from_height + 0.5);
    }
    const double x = (width - 1) / 2;
    const double y = (height - 1) / 2;
    return sampled(call, input,
                   {std::llround(width),
                    std::llround(height),
                    {c, -s, (from_width - 1) / 2 - c * x + s * y,  //
                     s, c, (from_height - 1) / 2 - s * x - c * y,  //
                     0, 0, 1}});
  }
};

Homography inverse_of(const Homography& map) {
  const auto at = [&](int row, int column) { return map[row % 3 * 3 + column % 3]; };
  Homography inverse{};
  for (int i = 0; i < 9; ++i) {
    const int row = i % 3;
    const int column = i / 3;
    inverse[i] = at(row + 1, column + 1) * at(row + 2, column + 2) -
                 at(row + 1, column + 2) * at(row + 2, column + 1);
  }
  const double determinant = map[0] * inverse[0] + map[1] * inverse[3] + map[2] * inverse[6];
  for (double& entry : inverse) {
    entry /= determinant;
    if (!std::isfinite(entry)) throw Error("'matrix' has no inverse");
  }
  return inverse;
}

template <class Operator, std::size_t rows>
struct ByMatrix : Warping<Operator> {
  static std::vector<Param> params() {
    return with_sampling(
        {required({"matrix", Type::json,
                   std::to_string(rows) +
                       " rows of 3, which take (x, y, 1) of the source to the result. Whole "
                       "numbers are the centres of pixels."}),
         {"inverse", Type::boolean, "The matrix takes the result to the source instead.", "false"},
         pixels_param("width", "Of the result. By default, the input's."),
         pixels_param("height", "Of the result. By default, the input's.")});
  }

  static Homography to_source(const Call& call) {
    const Matrix matrix = Matrix::of(call, "matrix");
    if (matrix.values.size() != 3 * rows || (matrix.rows != 1 && matrix.rows != rows)) {
      throw Error("'matrix' must have " + std::to_string(rows) + " rows of 3 numbers");
    }
    Homography map{0, 0, 0, 0, 0, 0, 0, 0, 1};
    std::ranges::copy(matrix.values, map.begin());
    if (!call.param<bool>("inverse")) map = inverse_of(map);
    if (const double depth = map[8]; map[6] == 0 && map[7] == 0) {
      if (depth == 0) throw Error("the last row of 'matrix' is all zeros");
      for (double& entry : map) entry /= depth;
    }
    return map;
  }

  static void check(const Call& call) { to_source(call); }

  static Geometry geometry(const Call& call, const Image& input) {
    return sampled(call, input,
                   {call.optional_param<int>("width").value_or(input.x.size),
                    call.optional_param<int>("height").value_or(input.y.size), to_source(call)});
  }
};

struct WarpAffine : ByMatrix<WarpAffine, 2> {
  static Declaration declare() {
    return declaration("image.warp_affine", "Move, turn, scale or shear by a matrix.", params());
  }
};

struct WarpPerspective : ByMatrix<WarpPerspective, 3> {
  static Declaration declare() {
    return declaration("image.warp_perspective", "Apply a homography.", params());
  }
};

ONEPATH_OPERATOR(Rotate);
ONEPATH_OPERATOR(WarpAffine);
ONEPATH_OPERATOR(WarpPerspective);

}  // namespace
}  // namespace onepath::image
