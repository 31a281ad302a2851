// points.render
#include <onepath/sdk/point_columns.hpp>

#include <array>
#include <cmath>
#include <functional>

#include "png/encoder.hpp"
#include "render/top_view.hpp"

namespace onepath::points {
namespace {

using Color = std::array<double, 3>;  // red, green and blue from 0 to 1
using Painter = std::function<Color(std::size_t row)>;

// From dark violet through teal to yellow. Lightness rises all the way, so it reads in grey too.
Color ramp(double position) {
  constexpr std::array<Color, 5> stops{{{0.20, 0.05, 0.35},
                                        {0.20, 0.33, 0.58},
                                        {0.10, 0.58, 0.56},
                                        {0.42, 0.79, 0.35},
                                        {1.0, 0.92, 0.20}}};
  const double place = std::clamp(position, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  Color color{};
  for (std::size_t c = 0; c < 3; ++c) {
    color[c] = std::lerp(stops[below][c], stops[below + 1][c], place - static_cast<double>(below));
  }
  return color;
}

// From the 2nd to the 98th percentile of what is visible, so that outliers do not flatten the rest.
std::vector<double> usual_range(const ScaledColumn& column, const TopView& view) {
  std::vector<double> values;
  for (const std::uint32_t row : view.rows) {
    if (row != TopView::no_point && std::isfinite(column[row])) values.push_back(column[row]);
  }
  if (values.empty()) return {0, 0};
  std::sort(values.begin(), values.end());
  std::size_t margin = values.size() / 50;
  if (values[margin] == values[values.size() - 1 - margin]) margin = 0;  // a rare class must show
  return {values[margin], values[values.size() - 1 - margin]};
}

// One column for the ramp, or three for red, green and blue.
std::vector<std::string> color_columns(const Call& call) {
  const Value cloud = call.input();
  const auto color = call.param<std::string>("color");
  if (color == "rgb")
    return {find_column(cloud, "red"), find_column(cloud, "green"), find_column(cloud, "blue")};
  if (color != "normals") return {find_column(cloud, color)};
  try {
    return {find_column(cloud, "normal_x"), find_column(cloud, "normal_y"),
            find_column(cloud, "normal_z")};
  } catch (const Error&) {
    throw Error("the cloud has no normals; run points.features before this step");
  }
}

// LAS colours should be 16-bit, yet many files hold 8-bit values.
double white_level(const std::vector<ScaledColumn>& channels, const TopView& view) {
  for (const std::uint32_t row : view.rows) {
    if (row == TopView::no_point) continue;
    if (std::max({channels[0][row], channels[1][row], channels[2][row]}) > 255) return 65535;
  }
  return 255;
}

Painter make_painter(const Run& run, const TopView& view) {
  std::vector<ScaledColumn> columns;
  for (const std::string& name : color_columns(run)) columns.emplace_back(run.input()[name]);
  if (columns.size() == 3) {
    const bool normals = run.param<std::string>("color") == "normals";
    // A normal's -1, 0 and 1 become the levels 1, 128 and 255, so that 0 is not between two.
    const double black = normals ? -128.0 / 127 : 0;
    const double span = normals ? 255.0 / 127 : white_level(columns, view);
    return [=](std::size_t row) {
      return Color{(columns[0][row] - black) / span, (columns[1][row] - black) / span,
                   (columns[2][row] - black) / span};
    };
  }
  const auto given = run.optional_param<std::vector<double>>("range");
  const std::vector<double> range = given ? *given : usual_range(columns[0], view);
  run.set_result("range", range);
  return [=](std::size_t row) {
    const double position = (columns[0][row] - range[0]) / (range[1] - range[0]);
    if (std::isnan(columns[0][row])) return Color{0.5, 0.5, 0.5};
    return ramp(std::isnan(position) ? 0.5 : position);
  };
}

struct Render {
  static Declaration declare() {
    return {
        .name = "points.render",
        .doc = "Write a PNG of the cloud from above: each pixel shows its highest point.",
        .role = Role::writer,
        .inputs = {{"points", kind}},
        .params = {{.name = "color",
                    .type = Type::string,
                    .doc = R"(A column's name, "normals" or "rgb".)",
                    .default_json = R"("z")"},
                   {.name = "size",
                    .type = Type::integer,
                    .doc = "The longer side in pixels. By default it fits the density, up to 2048.",
                    .minimum = 1,
                    .maximum = 16384},
                   {.name = "range",
                    .type = Type::number,
                    .doc = "The column's values at the two ends of the colour ramp. By default, "
                           "the 2nd and 98th percentiles of what is visible.",
                    .list = true}},
        .extensions = {"png"},
        .default_path = "{stem}.png"};
  }

  static void check(const Call& call) {
    const auto range = call.optional_param<std::vector<double>>("range");
    if (range && (range->size() != 2 || range->front() == range->back())) {
      throw Error("'range' must be two different numbers");
    }
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    if (count(cloud) >= TopView::no_point) throw Error("a cloud is limited to 4.29 billion points");
    Ownership::plan(cloud);
    std::vector<std::string> names = color_columns(plan);
    names.insert(names.end(), {"x", "y", "z"});
    for (const std::string& name : names) {
      if (cloud.read(name).shape() == Shape{static_cast<std::int64_t>(count(cloud))}) continue;
      throw Error("'" + name + "' does not have one value for each point");
    }
  }

  static void run(const Run& run) {
    const TopView view(run, run.input(), run.optional_param<std::uint32_t>("size"));
    const Painter paint = make_painter(run, view);
    std::vector<std::uint8_t> pixels(view.rows.size() * 4);  // transparent where no point lies
    for_each(run, view.rows.size(), [&](std::size_t pixel) {
      if (view.rows[pixel] == TopView::no_point) return;
      const Color color = paint(view.rows[pixel]);
      for (std::size_t c = 0; c < 3; ++c) {
        const double level = color[c] > 0 ? std::min(color[c], 1.0) : 0;
        pixels[pixel * 4 + c] = static_cast<std::uint8_t>(std::lround(level * 255));
      }
      pixels[pixel * 4 + 3] = 255;
    });
    run.set_result("width", view.width);
    run.set_result("height", view.height);

    codec::OutputFile file(run.path());
    codec::png::encode({{codec::uint8, view.width, view.height, 4, true},
                        std::as_bytes(std::span(pixels)).data(),
                        run.codec_threads()},
                       file);
    file.close();
  }
};

ONEPATH_OPERATOR(Render);

}  // namespace
}  // namespace onepath::points
