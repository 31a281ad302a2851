#include "kernels/matrices.hpp"

#include "kernels/fold.hpp"

namespace onepath::array {
namespace {

struct Worst {
  using Total = Condition;
  ONEPATH_INLINE static Condition identity() { return {-1, 0, 0}; }
  ONEPATH_INLINE static Condition combine(Condition a, Condition b) {
    return a.number > b.number || (a.number == b.number && a.matrix < b.matrix) ? a : b;
  }
};

struct Conditions {
  ONEPATH_INLINE Condition operator()(std::size_t index, std::size_t /*line*/) const {
    const double norm = norms[index / each];
    const double number = norm * inverse_norms[index];
    return {std::isnan(number) ? HUGE_VAL : number, norm, static_cast<std::int64_t>(index / each)};
  }
  const double* norms;
  const double* inverse_norms;
  std::size_t each;
};

ONEPATH_INLINE Wide conjugate_sign(Wide value) {
  const double size = magnitude(value);
  return size == 0 ? Wide{1, 0} : numeric::conjugate(value) / size;
}

// No simple ratio, since the vectors of symmetric problems have those and would tie.
constexpr double large_share = 0.6180339887;

}  // namespace

void multiply_integers(const Run& run, const View& a, const View& b, const View& c) {
  const std::size_t rows = c.shape[1];
  const std::size_t columns = c.shape[2];
  const std::size_t depth = a.shape[2];
  const std::size_t a_step = a.shape[0] == 1 ? 0 : rows * depth;
  const std::size_t b_step = b.shape[0] == 1 ? 0 : columns * depth;
  const auto* left = a.as<const std::uint64_t>();
  const auto* right = b.as<const std::uint64_t>();
  const Elements out(c);
  for_each(run, c.size(), [=] ONEPATH_SHARED(std::size_t i) {
    const std::size_t matrix = i / columns / rows;
    const std::uint64_t* row = left + matrix * a_step + i / columns % rows * depth;
    const std::uint64_t* column = right + matrix * b_step + i % columns * depth;
    std::uint64_t total = 0;
    for (std::size_t k = 0; k < depth; ++k) total += row[k] * column[k];
    out.set(i, total);
  });
}

void fill_with_identity(const Run& run, const View& stack) {
  const Elements elements(stack);
  const std::size_t side = stack.shape.back();
  for_each(run, stack.size(), [=] ONEPATH_SHARED(std::size_t i) {
    elements.set(i, i % side == i / side % side ? 1.0 : 0.0);
  });
}

void keep_triangle(const Run& run, const View& stack, bool is_lower) {
  const Elements elements(stack);
  const std::size_t side = stack.shape.back();
  for_each(run, stack.size(), [=] ONEPATH_SHARED(std::size_t i) {
    const std::size_t row = i / side % side;
    if (is_lower ? i % side > row : i % side < row) elements.set(i, 0.0);
  });
}

void settle_signs(const Run& run, const View& rows, const View* partners) {
  if (rows.size() == 0) return;
  const Elements elements(rows);
  const std::size_t count = rows.shape[1];
  const std::size_t length = rows.shape[2];
  auto* factors = run.scratch<Wide>(rows.size() / length);
  for_each(run, rows.size() / length, [=] ONEPATH_SHARED(std::size_t row) {
    double largest = 0;
    for (std::size_t i = row * length; i < (row + 1) * length; ++i) {
      largest = std::fmax(largest, magnitude(elements.get<Wide>(i)));
    }
    std::size_t first = row * length;
    while (magnitude(elements.get<Wide>(first)) < large_share * largest) ++first;
    factors[row] = conjugate_sign(elements.get<Wide>(first));
  });
  for_each(run, rows.size(), [=] ONEPATH_SHARED(std::size_t i) {
    elements.set(i, elements.get<Wide>(i) * factors[i / length]);
  });
  if (partners == nullptr) return;
  const Elements others(*partners);
  const std::size_t height = partners->shape[1];
  const std::size_t width = partners->shape[2];
  for_each(run, partners->size(), [=] ONEPATH_SHARED(std::size_t i) {
    const Wide factor = factors[i / width / height * count + i % width];
    others.set(i, others.get<Wide>(i) * numeric::conjugate(factor));
  });
}

std::int64_t first_nonzero(const Run& run, const std::int32_t* values, std::size_t count) {
  auto* first = run.scratch<std::int64_t>(1);
  for_each(run, 1, [=] ONEPATH_SHARED(std::size_t) { *first = -1; });
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t i) {
    if (values[i] != 0) keep_lowest(first, static_cast<std::int64_t>(i));
  });
  return run.read_back(first);
}

std::int64_t divide_rows(const Run& run, const View& rows, const View& values, double cutoff) {
  const Elements elements(rows);
  const Elements divisors(values);
  const std::size_t width = rows.shape[1];
  const auto count = static_cast<std::int64_t>(values.size());
  auto* rank = run.scratch<std::int64_t>(1);
  for_each(run, 1, [=] ONEPATH_SHARED(std::size_t) {
    std::int64_t kept = 0;
    while (kept < count && divisors.get<double>(kept) > cutoff * divisors.get<double>(0)) ++kept;
    *rank = kept;
  });
  for_each(run, rows.size(), [=] ONEPATH_SHARED(std::size_t i) {
    const bool is_kept = static_cast<std::int64_t>(i / width) < *rank;
    elements.set(i, is_kept ? elements.get<Wide>(i) / divisors.get<double>(i / width) : Wide{});
  });
  return run.read_back(rank);
}

void take_conjugate_signs(const Run& run, const View& vectors) {
  const Elements elements(vectors);
  for_each(run, vectors.size(), [=] ONEPATH_SHARED(std::size_t i) {
    elements.set(i, conjugate_sign(elements.get<Wide>(i)));
  });
}

void keep_peaks(const Run& run, const View& vectors, const View& peaks) {
  const Elements elements(vectors);
  const std::size_t length = vectors.shape.back();
  const auto* peak = peaks.as<const double>();
  for_each(run, vectors.size(), [=] ONEPATH_SHARED(std::size_t i) {
    elements.set(i, magnitude(elements.get<Wide>(i)) < peak[i / length] ? 0.0 : 1.0);
  });
}

Condition worst_condition(const Run& run, const View& norms, const View& inverse_norms) {
  const Conditions item{norms.as<double>(), inverse_norms.as<double>(),
                        inverse_norms.size() / norms.size()};
  return run.read_back(fold<Worst>(run, {1, inverse_norms.size(), 1}, item));
}

}  // namespace onepath::array
