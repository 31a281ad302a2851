#include "oracle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace onepath::test {
namespace {

void rotate_columns(Matrix& matrix, int p, int q, Real cosine, Real sine) {
  for (auto& row : matrix) {
    const Real first = row[p];
    row[p] = cosine * first - sine * row[q];
    row[q] = sine * first + cosine * row[q];
  }
}

void transpose(Matrix& m) {
  for (const auto& [p, q] : {std::pair{0, 1}, {0, 2}, {1, 2}}) std::swap(m[p][q], m[q][p]);
}

struct Offset {
  Real squared;
  std::size_t row;
  std::array<Real, 3> apart;

  bool operator<(const Offset& other) const {
    return std::tie(squared, row) < std::tie(other.squared, other.row);
  }
};

Matrix covariance(const std::vector<Offset>& neighbors) {
  const auto count = static_cast<Real>(neighbors.size());
  std::array<Real, 3> mean{};
  for (const Offset& neighbor : neighbors) {
    for (int a = 0; a < 3; ++a) mean[a] += neighbor.apart[a] / count;
  }
  Matrix matrix{};
  for (const Offset& neighbor : neighbors) {
    for (int i = 0; i < 9; ++i) {
      matrix[i / 3][i % 3] +=
          (neighbor.apart[i / 3] - mean[i / 3]) * (neighbor.apart[i % 3] - mean[i % 3]) / count;
    }
  }
  return matrix;
}

std::map<std::string, double> describe(const std::vector<Offset>& neighbors, Real unit) {
  const Spectrum spectrum = jacobi(covariance(neighbors));
  std::array<Real, 3> e{};
  for (int i = 0; i < 3; ++i) e[i] = std::max<Real>(spectrum.values[i], 0) * unit * unit;
  const Real sum = e[0] + e[1] + e[2];
  const auto ratio = [](Real a, Real b) { return b > 0 ? a / b : 0; };
  Real entropy = 0;
  for (const Real value : e) entropy -= value > 0 ? value / sum * std::log(value / sum) : 0;
  const auto normal = e[0] > 0 ? spectrum.last_vector : std::array<Real, 3>{0, 0, 1};
  return {{"normal_x", normal[0]},
          {"normal_y", normal[1]},
          {"normal_z", normal[2]},
          {"eigenvalue_1", e[0]},
          {"eigenvalue_2", e[1]},
          {"eigenvalue_3", e[2]},
          {"curvature", ratio(e[2], sum)},
          {"linearity", ratio(e[0] - e[1], e[0])},
          {"planarity", ratio(e[1] - e[2], e[0])},
          {"sphericity", ratio(e[2], e[0])},
          {"verticality", 1 - std::abs(normal[2])},
          {"anisotropy", ratio(e[0] - e[2], e[0])},
          {"omnivariance", std::cbrt(e[0] * e[1] * e[2])},
          {"eigenentropy", entropy},
          {"eigenvalue_sum", sum},
          {"neighbor_count", neighbors.size()},
          {"neighbor_distance", std::sqrt(neighbors.back().squared) * unit}};
}

}  // namespace

Spectrum jacobi(Matrix matrix) {
  Matrix vectors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int sweep = 0; sweep < 8; ++sweep) {
    for (const auto& [p, q] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
      if (matrix[p][q] == 0) continue;
      const Real angle = std::atan(2 * matrix[p][q] / (matrix[q][q] - matrix[p][p])) / 2;
      const Real cosine = std::cos(angle);
      const Real sine = std::sin(angle);
      rotate_columns(matrix, p, q, cosine, sine);
      transpose(matrix);
      rotate_columns(matrix, p, q, cosine, sine);
      matrix[p][q] = matrix[q][p] = 0;
      rotate_columns(vectors, p, q, cosine, sine);
    }
  }
  std::array<int, 3> order{0, 1, 2};
  std::sort(order.begin(), order.end(), [&](int a, int b) { return matrix[a][a] > matrix[b][b]; });
  return {{matrix[order[0]][order[0]], matrix[order[1]][order[1]], matrix[order[2]][order[2]]},
          {vectors[0][order[2]], vectors[1][order[2]], vectors[2][order[2]]}};
}

std::map<std::string, double> expected_features(const Cloud& cloud, std::size_t row,
                                                std::size_t k) {
  // In micrometres, where the tests' decimal lengths are whole numbers.
  constexpr Real unit = 1e-6L;
  const auto in_units = [](double length) {
    const Real units = length / unit;
    return std::abs(units - std::round(units)) < 1e-6L ? std::round(units) : units;
  };
  const std::array steps{in_units(cloud.scale[0]), in_units(cloud.scale[1]),
                         in_units(cloud.scale[2])};
  const bool exact =
      std::all_of(steps.begin(), steps.end(), [](Real step) { return step == std::round(step); });

  std::vector<Offset> all(cloud.points.size());
  for (std::size_t other = 0; other < all.size(); ++other) {
    all[other].row = other;
    for (int a = 0; a < 3; ++a) {
      all[other].apart[a] =
          (static_cast<Real>(cloud.points[other][a]) - cloud.points[row][a]) * steps[a];
      all[other].squared += all[other].apart[a] * all[other].apart[a];
    }
  }
  const Real radius = in_units(cloud.radius);
  const auto inside = [&](const Offset& offset) { return offset.squared <= radius * radius; };
  const std::size_t size =
      k > 0 ? std::min(k, all.size()) : std::count_if(all.begin(), all.end(), inside);
  std::partial_sort(all.begin(),
                    all.begin() + static_cast<std::ptrdiff_t>(std::min(size + 1, all.size())),
                    all.end());
  if (!exact && size < all.size() && all[size].squared < all[size - 1].squared * (1 + 1e-12L))
    return {};
  all.resize(size);
  return describe(all, unit);
}

}  // namespace onepath::test
