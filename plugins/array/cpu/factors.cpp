// LU factors with partial pivoting, on the job's threads.
//
// A row-major A is a column-major A^T, and that is what is factored, without a copy. It goes by
// panels of columns. Each round applies one factored panel to all those right of it, and whichever
// thread has the next panel factors that at once, so the others never wait for it.
#include <onepath/sdk/for_each.hpp>

#include "cpu/openblas.hpp"

namespace onepath::array {
namespace {

using openblas::Triangle;

// From `first` to before `end`.
struct Band {
  std::int64_t size() const { return end - first; }
  std::int64_t first;
  std::int64_t end;
};

class Bands {
 public:
  Bands(Band whole, std::int64_t width) : whole_(whole), width_(width) {}

  std::size_t count() const { return blocks_of(whole_.size(), width_); }
  Band operator[](std::size_t number) const {
    const std::int64_t first = whole_.first + static_cast<std::int64_t>(number) * width_;
    return {first, std::min(first + width_, whole_.end)};
  }

 private:
  Band whole_;
  std::int64_t width_;
};

View rows_of(const View& matrix, Band rows) { return matrix.narrowed(0, rows.first, rows.size()); }
View columns_of(const View& matrix, Band columns) {
  return matrix.narrowed(1, columns.first, columns.size());
}

// One item runs on this thread, and so leaves the others to a loop inside it.
void share_out(const Run& run, const Bands& bands, const std::function<void(Band)>& body) {
  if (bands.count() == 1) return body(bands[0]);
  run.parallel_for(bands.count(), [&](std::size_t number) { body(bands[number]); });
}

std::int64_t panel_width(std::int64_t side) {
  if (side <= 192) return side;
  if (side <= 768) return 32;
  return std::min<std::int64_t>(side / 3072 + 1, 3) * 64;
}

void factor(const Run& run, const View& matrix, std::int32_t* pivots) {
  const std::int64_t side = matrix.shape[0];
  const std::int64_t width = panel_width(side);
  const auto factor_panel = [&](Band panel) {
    openblas::factor_lu(rows_of(columns_of(matrix, panel), {panel.first, side}),
                        pivots + panel.first);
    for (std::int64_t i = panel.first; i < panel.end; ++i) {
      pivots[i] += static_cast<std::int32_t>(panel.first);
    }
  };
  const Bands panels({0, side}, width);
  factor_panel(panels[0]);
  for (std::size_t round = 0; round + 1 < panels.count(); ++round) {
    const Band done = panels[round];
    const Band below{done.end, side};
    const View factors = columns_of(matrix, done);
    share_out(run, {below, width}, [&](Band panel) {
      const View columns = columns_of(matrix, panel);
      const View top = rows_of(columns, done);
      openblas::swap_rows(columns, pivots, done.first, done.end);
      openblas::solve_triangular(rows_of(factors, done), Triangle::lower, true, top);
      openblas::multiply(rows_of(factors, below), top, rows_of(columns, below), true);
      if (panel.first == done.end) factor_panel(panel);
    });
  }
  share_out(run, panels, [&](Band panel) {
    if (panel.end < side) openblas::swap_rows(columns_of(matrix, panel), pivots, panel.end, side);
  });
}

// By blocks, so that all threads fetch the matrix, which is most of the work for a few columns.
void substitute(const Run& run, const View& matrix, Triangle triangle, bool has_unit_diagonal,
                const View& b) {
  constexpr std::int64_t block = 128;
  const std::int64_t side = matrix.shape[0];
  const bool is_lower = triangle == Triangle::lower;
  const Bands blocks({0, side}, block);
  for (std::size_t step = 0; step < blocks.count(); ++step) {
    const Band now = blocks[is_lower ? step : blocks.count() - 1 - step];
    const View factors = columns_of(matrix, now);
    openblas::solve_triangular(rows_of(factors, now), triangle, has_unit_diagonal, rows_of(b, now));
    const Band rest = is_lower ? Band{now.end, side} : Band{0, now.first};
    share_out(run, {rest, 2 * block}, [&](Band rows) {
      openblas::multiply(rows_of(factors, rows), rows_of(b, now), rows_of(b, rows), true);
    });
  }
}

class HostFactors : public Factors {
 public:
  HostFactors(const Run& run, const View& stack)
      : run_(run),
        stack_(stack),
        side_(stack.shape[1]),
        pivots_(run.scratch<std::int32_t>(stack.shape[0] * side_)) {
    for_each_system(side_, [&](std::int64_t i) {
      factor(run_, stack_.at(0, i).transposed(), pivots_ + i * side_);
    });
  }

  void solve(const View& rows, bool is_transposed) const override {
    for_each_system(rows.shape[1], [&](std::int64_t i) {
      const View b = rows.at(0, i).transposed();
      share_out(run_, {{0, b.shape[1]}, 128},
                [&](Band columns) { solve(i, columns_of(b, columns), is_transposed); });
    });
  }

 private:
  void for_each_system(std::int64_t columns, const std::function<void(std::int64_t)>& body) const {
    const double operations = static_cast<double>(side_ * side_) * static_cast<double>(columns);
    openblas::for_each_matrix(run_, stack_.shape[0], operations, true, body);
  }

  // A^T = P L U, and so A = U^T L^T P^T.
  void solve(std::int64_t system, const View& b, bool is_transposed) const {
    const View as_stored = stack_.at(0, system);
    const View factors = is_transposed ? as_stored.transposed() : as_stored;
    const std::int32_t* pivots = pivots_ + system * side_;
    if (is_transposed) openblas::swap_rows(b, pivots, 0, side_);
    substitute(run_, factors, Triangle::lower, is_transposed, b);
    substitute(run_, factors, Triangle::upper, !is_transposed, b);
    if (!is_transposed) openblas::swap_rows(b, pivots, 0, side_, true);
  }

  Run run_;
  View stack_;
  std::int64_t side_;
  std::int32_t* pivots_;
};

}  // namespace

std::unique_ptr<Factors> Factors::of(const Run& run, const View& stack) {
  return std::make_unique<HostFactors>(run, stack);
}

}  // namespace onepath::array
