#include "kernels/reductions.hpp"

#include "kernels/fold.hpp"
#include "kernels/order.hpp"

namespace onepath::array {
namespace {

template <class T>
struct Product {
  using Total = T;
  ONEPATH_INLINE static T identity() { return numeric::convert<T>(1); }
  ONEPATH_INLINE static T combine(T a, T b) { return a * b; }
};

// The first of the lowest keys.
struct Lowest {
  struct Total {
    UInt64 key;
    std::size_t index;
  };
  ONEPATH_INLINE static Total identity() { return {~UInt64{0}, SIZE_MAX}; }
  ONEPATH_INLINE static Total combine(Total a, Total b) {
    return a.key < b.key || (a.key == b.key && a.index < b.index) ? a : b;
  }
};

template <class Loader>
struct Ranked {
  ONEPATH_INLINE Lowest::Total operator()(std::size_t index, std::size_t /*line*/) const {
    return {keys[index], index};
  }
  Keys<Loader> keys;
};

struct Nonzero {
  ONEPATH_INLINE UInt64 operator()(std::size_t index, std::size_t /*line*/) const {
    return static_cast<UInt64>(elements.get<bool>(index));
  }
  Elements elements;
};

template <class Loader>
struct Magnitudes {
  ONEPATH_INLINE double operator()(std::size_t index, std::size_t /*line*/) const {
    return sign * magnitude(loader.template get<Wide>(index));
  }
  Loader loader;
  double sign;
};

// Either list has an entry for each line, or is null.
template <class Loader>
struct Squares {
  ONEPATH_INLINE double operator()(std::size_t index, std::size_t line) const {
    Wide value = loader.template get<Wide>(index);
    if (means != nullptr) value = value - means[line];
    if (units != nullptr) value = value / units[line];
    return value.re * value.re + value.im * value.im;
  }
  Loader loader;
  const Wide* means;
  const double* units;
};

struct Powers {
  ONEPATH_INLINE double operator()(std::size_t index, std::size_t line) const {
    return std::pow(magnitude(elements.get<Wide>(index)) / units[line], p);
  }
  Elements elements;
  const double* units;
  double p;
};

template <class Rule>
View totals_by(const Run& run, const LinedView& in) {
  using Total = Rule::Total;
  Total* totals = nullptr;
  if constexpr (std::is_same_v<Rule, Sum<double>>) {
    totals = with_loader(in.view, [&](auto loader) {
      return fold<Rule>(run, in.lines, Loaded<Total, decltype(loader)>{loader});
    });
  } else {
    totals = fold<Rule>(run, in.lines, Loaded<Total, Elements>{Elements(in.view)});
  }
  return View::dense(totals, numeric::dtype_for<Total>(),
                     {static_cast<std::int64_t>(in.lines.count())});
}

// Unsigned arithmetic wraps, and has the bits of the signed.
template <template <class> class Rule>
View totals_as(const Run& run, const LinedView& in, onepath_dtype dtype) {
  if (numeric::holds_complex(dtype)) return totals_by<Rule<Wide>>(run, in);
  return numeric::holds_reals(dtype) ? totals_by<Rule<double>>(run, in)
                                     : totals_by<Rule<UInt64>>(run, in);
}

void store_means(const Run& run, const LinedView& in, const View& to) {
  const Elements sums(totals_as<Sum>(run, in, numeric::working_type(in.view.dtype)));
  const Elements out(to);
  const auto length = static_cast<double>(in.lines.length);
  for_each(run, in.lines.count(),
           [=] ONEPATH_SHARED(std::size_t line) { out.set(line, sums.get<Wide>(line) / length); });
}

double* sums_of_squares(const Run& run, const LinedView& in, const Wide* means,
                        const double* units) {
  return with_loader(in.view, [&](auto loader) {
    return fold<Sum<double>>(run, in.lines, Squares<decltype(loader)>{loader, means, units});
  });
}

template <class Rule>
double* fold_magnitudes(const Run& run, const LinedView& in, double sign) {
  return with_loader(in.view, [&](auto loader) {
    return fold<Rule>(run, in.lines, Magnitudes<decltype(loader)>{loader, sign});
  });
}

void store_spreads(const Run& run, const LinedView& in, double ddof, bool takes_root,
                   const View& to) {
  const View means = temporary(run, ONEPATH_COMPLEX128, to.shape);
  store_means(run, in, means);
  const double* sums = sums_of_squares(run, in, means.as<Wide>(), nullptr);
  const double divisor = std::max(static_cast<double>(in.lines.length) - ddof, 0.0);
  const Elements out(to);
  for_each(run, in.lines.count(), [=] ONEPATH_SHARED(std::size_t line) {
    out.set(line, takes_root ? std::sqrt(sums[line] / divisor) : sums[line] / divisor);
  });
}

void store_extremes(const Run& run, const LinedView& in, bool is_maximum, bool gives_place,
                    const View& to) {
  const Lowest::Total* best = with_loader(in.view, [&](auto loader) {
    return fold<Lowest>(run, in.lines, Ranked<decltype(loader)>{{loader, is_maximum, true}});
  });
  const Lines lines = in.lines;
  const std::byte* from = in.view.data();
  std::byte* out = to.data();
  const std::size_t bytes = size_of(to.dtype);
  for_each(run, lines.count(), [=] ONEPATH_SHARED(std::size_t line) {
    const std::size_t index = best[line].index;
    if (gives_place) {
      reinterpret_cast<std::size_t*>(out)[line] = lines.place_of(index);
    } else {
      move_element(out, line, from, index, bytes);
    }
  });
}

void store_counts(const Run& run, const LinedView& in, bool needs_all, const View& to) {
  const UInt64* counts = fold<Sum<UInt64>>(run, in.lines, Nonzero{Elements(in.view)});
  const std::size_t length = in.lines.length;
  const Elements out(to);
  for_each(run, in.lines.count(), [=] ONEPATH_SHARED(std::size_t line) {
    out.set(line, needs_all ? static_cast<UInt64>(counts[line] == length) : counts[line]);
  });
}

// The magnitude that dominates each line's norm. For squares it is cut to a power of two, by which
// a division is exact.
const double* units_for(const Run& run, const LinedView& in, double p) {
  double* units = fold_magnitudes<Greatest>(run, in, p > 0 ? 1 : -1);
  for_each(run, in.lines.count(), [=] ONEPATH_SHARED(std::size_t line) {
    const double unit = std::fabs(units[line]);
    units[line] = 1;
    if (unit > 0 && unit < HUGE_VAL)
      units[line] = p == 2 ? std::ldexp(1.0, std::ilogb(unit)) : unit;
  });
  return units;
}

}  // namespace

void reduce_axes(const Run& run, Reduction reduction, const View& from, const Axes& axes,
                 const View& to, double ddof) {
  if (to.size() == 0) return;
  const LinedView in = LinedView::of(run, from, axes);
  const auto store = [&](const View& totals) { copy(run, *totals.reshaped(to.shape), to); };
  switch (reduction) {
    case Reduction::sum: return store(totals_as<Sum>(run, in, to.dtype));
    case Reduction::prod: return store(totals_as<Product>(run, in, to.dtype));
    case Reduction::mean: return store_means(run, in, to);
    case Reduction::var: return store_spreads(run, in, ddof, false, to);
    case Reduction::std: return store_spreads(run, in, ddof, true, to);
    case Reduction::min: return store_extremes(run, in, false, false, to);
    case Reduction::max: return store_extremes(run, in, true, false, to);
    case Reduction::argmin: return store_extremes(run, in, false, true, to);
    case Reduction::argmax: return store_extremes(run, in, true, true, to);
    case Reduction::all: return store_counts(run, in, true, to);
    case Reduction::any:
    case Reduction::count_nonzero: return store_counts(run, in, false, to);
  }
}

void vector_norm(const Run& run, double p, const View& from, const Axes& axes, const View& to) {
  if (to.size() == 0) return;
  const LinedView in = LinedView::of(run, from, axes);
  if (p == 0) return store_counts(run, in, false, to);
  if (in.lines.length == 0 && p > 0) return fill_with_zeros(run, to);
  const double* units = nullptr;
  const double* totals = nullptr;
  if (std::isinf(p)) {
    totals = fold_magnitudes<Greatest>(run, in, p > 0 ? 1 : -1);
  } else if (p == 1) {
    totals = fold_magnitudes<Sum<double>>(run, in, 1);
  } else {
    const bool squares_fit = p == 2 && numeric::part_of(from.dtype) != ONEPATH_FLOAT64;
    if (!squares_fit) units = units_for(run, in, p);
    totals = p == 2 ? sums_of_squares(run, in, nullptr, units)
                    : fold<Sum<double>>(run, in.lines, Powers{Elements(in.view), units, p});
  }
  const Elements out(to);
  for_each(run, in.lines.count(), [=] ONEPATH_SHARED(std::size_t line) {
    double norm = std::fabs(totals[line]);
    if (p != 1 && !std::isinf(p)) norm = p == 2 ? std::sqrt(norm) : std::pow(norm, 1 / p);
    out.set(line, units == nullptr ? norm : norm * units[line]);
  });
}

View norms_of(const Run& run, double p, const View& from, const Axes& axes) {
  View norms = temporary(run, ONEPATH_FLOAT64, reduced_shape(from.shape, axes));
  vector_norm(run, p, from, axes, norms);
  return norms;
}

Shape reduced_shape(const Shape& shape, const Axes& axes, bool keeps_axes) {
  Shape reduced;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const bool goes = std::find(axes.begin(), axes.end(), axis) != axes.end();
    if (keeps_axes || !goes) reduced.push_back(goes ? 1 : shape[axis]);
  }
  return reduced;
}

void reserve_reduction(const Plan& plan, const View& from, const Axes& axes) {
  if (!has_lines_in_place(from, axes)) plan.reserve_scratch(from.bytes());
  const std::size_t totals = numeric::size_of_shape(reduced_shape(from.shape, axes));
  plan.reserve_scratch(from.size() * 3 / 2 + totals * 3 * sizeof(Wide) + 4096);
}

}  // namespace onepath::array
