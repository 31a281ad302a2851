#include "clouds.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace onepath::test {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  std::int32_t below(std::int32_t limit) { return static_cast<std::int32_t>(engine_() % limit); }
  GridPoint in_cube(std::int32_t side) { return {below(side), below(side), below(side)}; }

  Cloud shuffled(Cloud cloud) {
    std::shuffle(cloud.points.begin(), cloud.points.end(), engine_);
    return cloud;
  }

 private:
  std::mt19937_64 engine_;
};

template <class Make>
Cloud generated(const char* name, int size, Make make) {
  Dice dice(7);
  Cloud cloud{name};
  for (int i = 0; i < size; ++i) cloud.points.push_back(make(dice, i));
  return dice.shuffled(cloud);
}

// An ordinary cloud in which `change` has moved some points.
template <class Change>
Cloud altered(const char* name, int size, Change change) {
  const Cloud source = ordinary(size);
  return generated(name, size,
                   [&](Dice& dice, int i) { return change(dice, i, source.points[i]); });
}

Cloud rescaled(Cloud cloud, const char* name, const std::array<double, 3>& scale, double radius) {
  cloud.name = name;
  cloud.scale = scale;
  cloud.radius = radius;
  return cloud;
}

// Nearly every k-th neighbour is tied with others.
std::vector<Cloud> tied_clouds(int size) {
  const auto side = static_cast<int>(std::cbrt(size)) + 1;
  return {
      generated("a lattice", size,
                [&](Dice&, int i) {
                  return GridPoint{i % side * 30, i / side % side * 30, i / side / side * 30};
                }),
      generated("a line", size,
                [](Dice&, int i) {
                  return GridPoint{3 * i, -4 * i, 12 * i};
                }),
      generated("copies of one point", size,
                [](Dice&, int) {
                  return GridPoint{5, -6, 7};
                }),
      generated("a few copies of each point", size,
                [&](Dice& dice, int) {
                  const GridPoint cell = dice.in_cube(side / 2 + 1);
                  return GridPoint{cell[0] * 70, cell[1] * 71, cell[2] * 72};
                }),
      altered("a heap of copies in an ordinary cloud", size,
              [](Dice&, int i, GridPoint point) {
                return i % 4 == 0 ? point : GridPoint{400, 400, 20};
              }),
  };
}

// Their distances are beyond float32, or their differences beyond int32.
std::vector<Cloud> wide_clouds(int size) {
  const Cloud sparse = altered("", size, [](Dice& dice, int, GridPoint point) {
    for (std::int32_t& value : point) value = value * 10007 + dice.below(10007);
    return point;
  });
  const Cloud everywhere = generated("", size, [](Dice& dice, int) {
    const GridPoint half = dice.in_cube(INT32_MAX);
    return GridPoint{half[0] - INT32_MAX + half[0], half[1] - INT32_MAX + half[1],
                     half[2] - INT32_MAX + half[2]};
  });
  return {
      altered("one stray point 1,000 km away", size,
              [](Dice&, int i, GridPoint point) {
                return i == 0 ? GridPoint{100'000'000, 3, -5} : point;
              }),
      altered("a dense scan inside a sparse one", size,
              [](Dice&, int i, GridPoint point) {
                if (i % 2 == 0) return point;
                return GridPoint{(point[0] - 500) * 3001, (point[1] - 500) * 3001, point[2] * 31};
              }),
      altered("both int32 limits", size,
              [&](Dice&, int i, GridPoint point) {
                // Three points lie alone at the far limit, so their neighbours are 2^32 steps away.
                const std::array<bool, 3> low{i < 3, i < 3, i % 2 == 0};
                for (int axis = 0; axis < 3; ++axis) {
                  point[axis] = low[axis] ? INT32_MIN + point[axis] : INT32_MAX - point[axis];
                }
                return point;
              }),
      // Seen from the first point, the others are all too far to tell apart. Between them, sixteen
      // squared offsets add up to 2^64.
      generated(
          "two heaps far from a point", 21,
          [](Dice&, int i) {
            return i == 0 ? GridPoint{INT32_MIN, 0, 0} : GridPoint{i <= 4 ? 0 : 1 << 30, 0, 0};
          }),
      rescaled(sparse, "a fine scale", {1e-6, 1e-6, 1e-6}, 0.9),
      rescaled(everywhere, "the whole grid", {1, 1, 1}, 1.1e10 / std::cbrt(size)),
  };
}

}  // namespace

Cloud ordinary(int size, unsigned seed) {
  Dice dice(seed);
  const auto side = static_cast<std::int32_t>(25 * std::sqrt(size)) + 1;
  Cloud cloud{"an ordinary cloud"};
  for (int i = 0; i < size; ++i) {
    const std::int32_t x = dice.below(side);
    const std::int32_t y = dice.below(side);
    const auto ground =
        static_cast<std::int32_t>(100 + 80 * std::sin(x / 300.0) * std::cos(y / 200.0));
    cloud.points.push_back({x, y, ground + dice.below(i % 5 == 0 ? 400 : 6)});
  }
  return cloud;
}

std::vector<Cloud> all_clouds(int size) {
  std::vector<Cloud> clouds{
      ordinary(size),
      rescaled(ordinary(size), "scales that are multiples", {0.01, 0.03, 0.001}, 1.2),
      rescaled(ordinary(size), "scales with no common unit, one negative",
               {std::atan(0.013), -std::expm1(0.011), 0.01}, 1.0),
      rescaled(tied_clouds(size)[0], "a lattice on scales with a common unit", {0.02, 0.02, 0.003},
               1.8),
  };
  for (const auto& more : {tied_clouds(size), wide_clouds(size)}) {
    clouds.insert(clouds.end(), more.begin(), more.end());
  }
  return clouds;
}

}  // namespace onepath::test
