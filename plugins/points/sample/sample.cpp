// points.sample: a made-up airborne survey of hills, houses and trees.
#include <onepath/sdk.hpp>
#include <onepath/sdk/points.hpp>

#include <cmath>
#include <numbers>

namespace onepath::points {
namespace {

constexpr double points_per_square_metre = 20;
constexpr double resolution = 0.01;
constexpr double plot_size = 24;  // each plot has a house, a tree or nothing

// A number in [0, 1) that depends only on its arguments, so that threads need no shared generator.
double chance(std::uint64_t seed, std::uint64_t subject, std::uint64_t question) {
  std::uint64_t bits = 0;
  for (const std::uint64_t word : {seed, subject, question}) {
    bits = (bits ^ word) + 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  }
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

double terrain(double x, double y) {
  return 120 + 9 * std::sin(x / 47) * std::cos(y / 61) + 2 * std::sin((x + 2 * y) / 19) +
         0.25 * std::sin(x / 2.9) * std::sin(y / 3.7);
}

struct Echo {
  double z;
  std::uint8_t classification;  // as in LAS: 2 ground, 5 high vegetation, 6 building
  std::uint16_t intensity;
};

// `depth`, in [0, 1), is how far the pulse gets into a crown.
Echo echo_at(std::uint64_t seed, double x, double y, double depth) {
  const double column = std::floor(x / plot_size);
  const double row = std::floor(y / plot_size);
  const auto trait = [&](int question) {
    return chance(seed, static_cast<std::uint64_t>(row * 65536 + column), 100 + question);
  };
  const double centre_x = (column + 0.35 + 0.3 * trait(0)) * plot_size;
  const double centre_y = (row + 0.35 + 0.3 * trait(1)) * plot_size;
  const double base = terrain(centre_x, centre_y);
  const double size = 4 + 3 * trait(2);
  const double use = trait(3);
  if (use < 0.4) {
    const double turn = std::numbers::pi * trait(4);
    const double along = (x - centre_x) * std::cos(turn) + (y - centre_y) * std::sin(turn);
    const double across = (y - centre_y) * std::cos(turn) - (x - centre_x) * std::sin(turn);
    if (std::abs(along) < size && std::abs(across) < 0.65 * size) {
      return {base + 3 + size - 0.7 * std::abs(across), 6, 1400};
    }
  } else if (use < 0.8) {
    const double inside = 1 - std::pow(std::hypot(x - centre_x, y - centre_y) / size, 2);
    if (inside > 0 && depth < 0.8) {
      return {base + 1.5 * size + size * std::sqrt(inside) * (1 - 1.5 * depth * depth), 5, 500};
    }
  }
  return {terrain(x, y), 2, 900};
}

struct Sample {
  static Declaration declare() {
    return {.name = "points.sample",
            .doc = "Make a synthetic airborne survey of hills, houses and trees.",
            .role = Role::reader,
            .outputs = {{"points", kind}},
            .params = {{.name = "size",
                        .type = Type::integer,
                        .doc = "The number of points, at 20 to the square metre.",
                        .default_json = "1000000",
                        .minimum = 0,
                        .maximum = INT32_MAX},
                       {.name = "seed",
                        .type = Type::integer,
                        .doc = "Another seed gives another landscape.",
                        .default_json = "0",
                        .minimum = 0}}};
  }

  static void plan(const Plan& plan) {
    const auto size = plan.param<std::int64_t>("size");
    const Output cloud = plan.output();
    for (const auto& [axis, origin] : {std::pair{"x", 500e3}, {"y", 5000e3}, {"z", 0.0}}) {
      cloud.add(axis, ONEPATH_INT32, {size});
      cloud.set_attribute(axis, "scale", resolution);
      cloud.set_attribute(axis, "offset", origin);
    }
    cloud.add("intensity", ONEPATH_UINT16, {size});
    for (const char* name : {"classification", "return_number", "number_of_returns"}) {
      cloud.add(name, ONEPATH_UINT8, {size});
    }
    plan.count_items(size);
    plan.estimate("cpu", static_cast<double>(size) * 200e-9);
  }

  static void run(const Run& run) {
    const auto size = run.param<std::size_t>("size");
    const auto seed = run.param<std::uint64_t>("seed");
    const auto column = [&]<class T>(const char* name, T) {
      void* wanted = run.output()[name].data();
      return wanted != nullptr ? static_cast<T*>(wanted) : run.scratch<T>(size);
    };
    auto* xs = column("x", std::int32_t{});
    auto* ys = column("y", std::int32_t{});
    auto* zs = column("z", std::int32_t{});
    auto* intensities = column("intensity", std::uint16_t{});
    auto* classes = column("classification", std::uint8_t{});
    std::fill_n(column("return_number", std::uint8_t{}), size, 1);
    std::fill_n(column("number_of_returns", std::uint8_t{}), size, 1);

    const auto line_length = static_cast<std::size_t>(std::ceil(std::sqrt(size)));
    const double spacing = 1 / std::sqrt(points_per_square_metre);
    const auto on_grid = [](double metres) {
      return static_cast<std::int32_t>(std::lround(metres / resolution));
    };
    for_each(run, size, [=](std::size_t i) {
      const std::size_t line = i / line_length;
      const double x = (static_cast<double>(i % line_length) + chance(seed, i, 0)) * spacing;
      const double y = (static_cast<double>(line) + chance(seed, i, 1)) * spacing;
      const Echo echo = echo_at(seed, x, y, chance(seed, i, 2));
      xs[i] = on_grid(x);
      ys[i] = on_grid(y);
      zs[i] = on_grid(echo.z + 0.04 * (chance(seed, i, 3) - 0.5));
      intensities[i] =
          static_cast<std::uint16_t>(echo.intensity * (0.9 + 0.2 * chance(seed, i, 4)));
      classes[i] = echo.classification;
    });
  }
};

ONEPATH_OPERATOR(Sample);

}  // namespace
}  // namespace onepath::points
