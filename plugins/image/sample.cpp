// image.sample: a made-up photograph of balls on a chequered floor, with a sensor's noise.
#include <array>
#include <cmath>
#include <onepath/sdk/image.hpp>
#include <onepath/sdk/registration.hpp>
#include <random>

namespace onepath::image {
namespace {

using Colour = std::array<double, 3>;

Colour mixed(const Colour& from, const Colour& to, double share) {
  share = std::clamp(share, 0.0, 1.0);
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
          std::lerp(from[2], to[2], share)};
}

// The standard fixes its engines' numbers, but not its distributions'.
double unit(std::mt19937& random) { return static_cast<double>(random()) * 0x1p-32; }

// Lengths are in heights of the picture, from the top of its middle column.
class Scene {
 public:
  Scene(std::uint32_t seed, double pixel) : pixel_(pixel) {
    std::mt19937 random(seed);
    constexpr Colour paints[] = {{220, 50, 40}, {250, 190, 30}, {30, 150, 90}, {40, 90, 210}};
    for (int i = 0; i < 7; ++i) {
      const double radius = 0.045 + 0.017 * i;
      const double side = i % 2 == 0 ? 0.5 : -0.5;
      balls_.push_back({side * unit(random), horizon + 2.2 * radius, radius, paints[i % 4]});
    }
    for (double& phase : phases_) phase = 6 * unit(random);
  }

  Colour at(double x, double y) const {
    Colour colour = y < horizon ? sky_at(x, y) : floor_at(x, y - horizon + pixel_);
    for (const Ball& ball : balls_) {
      const double right = (x - ball.x) / ball.radius;
      const double down = (y - ball.y) / ball.radius;
      if (std::abs(right) > 2 || std::abs(down) > 2) continue;
      colour = mixed(colour, {}, 0.7 - 0.6 * std::hypot(right - 0.3, 3.5 * (down - 0.9)));
      const double light = std::hypot(right + 0.35, down + 0.4);
      const Colour lit = mixed(mixed(ball.paint, {}, 0.55 * light * light - 0.1), {255, 255, 255},
                               1 - 3.5 * light);
      colour = mixed(colour, lit, (1 - std::hypot(right, down)) * ball.radius / pixel_ + 0.5);
    }
    return colour;
  }

 private:
  static constexpr double horizon = 0.45;
  static constexpr Colour haze{235, 215, 195};

  struct Ball {
    double x, y, radius;
    Colour paint;
  };

  Colour sky_at(double x, double y) const {
    Colour colour = mixed({60, 120, 200}, haze, y / horizon);
    colour = mixed(colour, {255, 250, 220}, 2.5 - 30 * std::hypot(x + 0.4, y - 0.12));
    const double ridge = horizon - 0.09 + 0.05 * std::sin(5 * x + phases_[0]) +
                         0.015 * std::sin(23 * x + phases_[1]);
    return mixed(colour, mixed({70, 95, 110}, haze, 6 * (y - ridge)), (y - ridge) / pixel_);
  }

  Colour floor_at(double x, double below) const {
    const double chequers = std::sin(5 * x / below) * std::sin(5 / below);
    const Colour tile =
        mixed({60, 55, 60}, {225, 220, 210}, 0.5 + 0.1 * chequers * below * below / pixel_);
    return mixed(haze, tile, 5 * below);
  }

  double pixel_;
  std::vector<Ball> balls_;
  std::array<double, 2> phases_{};
};

struct Sample {
  static Declaration declare() {
    const auto side = [](const char* name, const char* doc, const char* usual) {
      return Param{.name = name,
                   .type = Type::integer,
                   .doc = doc,
                   .default_json = usual,
                   .minimum = 1,
                   .maximum = 1 << 16};
    };
    return {.name = "image.sample",
            .doc = "Make up an 8-bit RGB photograph.",
            .role = Role::reader,
            .outputs = {{"image", kind}},
            .params = {side("size", "Its width.", "1024"),
                       side("height", "By default, three quarters of the width.", ""),
                       {.name = "seed",
                        .type = Type::integer,
                        .doc = "Another seed gives another picture.",
                        .default_json = "0",
                        .minimum = 0,
                        .maximum = UINT32_MAX}}};
  }

  static void plan(const Plan& plan) {
    const auto width = plan.param<std::int64_t>("size");
    const auto height = plan.optional_param<std::int64_t>("height").value_or((3 * width + 2) / 4);
    Layout{ONEPATH_UINT8, width, height, 3}.add_to(plan.output());
    plan.count_items(width * height);
    plan.estimate("cpu", static_cast<double>(width * height) * 120e-9);
  }

  static void run(const Run& run) {
    const Layout layout = Layout::of(run.output());
    auto* pixels = static_cast<std::uint8_t*>(run.output()[pixels_buffer].data());
    if (pixels == nullptr) return;
    const auto seed = run.param<std::uint32_t>("seed");
    const double pixel = 1 / static_cast<double>(layout.height);
    const Scene scene(seed, pixel);
    run.parallel_for(layout.height, [&](std::size_t y) {
      std::mt19937 noise(std::size_t{seed} * 65537 + y + 1);
      std::uint8_t* sample = pixels + y * layout.width * 3;
      for (std::int64_t x = 0; x < layout.width; ++x) {
        const double grain = 6 * unit(noise) - 3;
        for (const double value :
             scene.at(static_cast<double>(2 * x + 1 - layout.width) / 2 * pixel,
                      (static_cast<double>(y) + 0.5) * pixel)) {
          *sample++ = static_cast<std::uint8_t>(std::clamp(value + grain + 0.5, 0.0, 255.0));
        }
      }
    });
  }
};

ONEPATH_OPERATOR(Sample);

}  // namespace
}  // namespace onepath::image
