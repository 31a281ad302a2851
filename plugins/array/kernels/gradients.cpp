// The method's scalars are real, so a complex vector counts as a real one of twice the length. They
// stay on the device: once the state has ended, iterations change nothing, and the host need only
// look now and then.
#include "kernels/gradients.hpp"

#include "kernels/fold.hpp"
#include "kernels/random.hpp"

namespace onepath::array {
namespace {

using End = ConjugateGradients::Outcome::End;

#ifdef __CUDACC__
constexpr int iterations_between_looks = 32;
#else
constexpr int iterations_between_looks = 1;
#endif

struct Iteration {
  End end;
  std::int64_t count;
  double unit;     // of b, which keeps the squares in range
  double initial;  // b . b
  double rho;      // r . r / diagonal
  double alpha;
  double beta;
};

// Two dot products at once, as the parts of a complex number.
struct TwoDots {
  ONEPATH_INLINE Wide operator()(std::size_t i, std::size_t /*line*/) const {
    return {a[i] * b[i], c[i] * d[i]};
  }
  const double* a;
  const double* b;
  const double* c;
  const double* d;
};

struct ResidualDots {
  ONEPATH_INLINE Wide operator()(std::size_t i, std::size_t /*line*/) const {
    return {r[i] * r[i], r[i] * r[i] / diagonal[i >> is_complex]};
  }
  const double* r;
  const double* diagonal;
  int is_complex;
};

struct AbsoluteParts {
  ONEPATH_INLINE double operator()(std::size_t i, std::size_t /*line*/) const {
    return std::fabs(parts[i]);
  }
  const double* parts;
};

Lines parts_of(onepath_dtype dtype, std::size_t rows) {
  return {1, rows * size_of(dtype) / sizeof(double), 1};
}

// The pointers that the kernels share.
struct Descent {
  void start(const Run& run, const double* b) const;
  void take_residual(const Run& run, double tolerance) const;
  void advance(const Run& run) const;
  ConjugateGradients::Outcome finish(const Run& run, const double* b) const;

  Lines parts;
  int is_complex;
  double* x;
  double* r;
  double* p;
  double* q;  // A p
  const double* diagonal;
  Iteration* state;
  Wide* room;
};

void Descent::start(const Run& run, const double* b) const {
  const Descent d = *this;
  const double* largest =
      fold<Greatest>(run, parts, AbsoluteParts{b}, reinterpret_cast<double*>(room));
  for_each(run, 1, [=] ONEPATH_SHARED(std::size_t) {
    const bool is_usable = *largest > 0 && *largest < HUGE_VAL;
    *d.state = {.end = End::none, .unit = is_usable ? std::ldexp(1.0, std::ilogb(*largest)) : 1};
  });
  for_each(run, parts.length, [=] ONEPATH_SHARED(std::size_t i) {
    d.x[i] = d.p[i] = 0;
    d.r[i] = b[i] / d.state->unit;
  });
}

void Descent::take_residual(const Run& run, double tolerance) const {
  const Descent d = *this;
  const Wide* dots = fold<Sum<Wide>>(run, parts, ResidualDots{r, diagonal, is_complex}, room);
  for_each(run, 1, [=] ONEPATH_SHARED(std::size_t) {
    Iteration& now = *d.state;
    if (now.end != End::none) return;
    if (now.count == 0) now.initial = dots->re;
    now.beta = now.count == 0 ? 0 : dots->im / now.rho;
    now.rho = dots->im;
    if (!(dots->re < HUGE_VAL)) {
      now.end = End::not_finite;
    } else if (dots->re <= tolerance * tolerance * now.initial) {
      now.end = End::converged;
    } else if (!(now.rho > 0 && now.rho < HUGE_VAL)) {
      now.end = End::not_definite;
    }
  });
  for_each(run, parts.length, [=] ONEPATH_SHARED(std::size_t i) {
    if (d.state->end != End::none) return;
    d.p[i] = d.r[i] / d.diagonal[i >> d.is_complex] + d.state->beta * d.p[i];
  });
}

void Descent::advance(const Run& run) const {
  const Descent d = *this;
  const Wide* dots = fold<Sum<Wide>>(run, parts, TwoDots{p, q, p, q}, room);
  for_each(run, 1, [=] ONEPATH_SHARED(std::size_t) {
    Iteration& now = *d.state;
    if (now.end != End::none) return;
    if (!(dots->re > 0)) now.end = std::isnan(dots->re) ? End::not_finite : End::not_definite;
    now.alpha = now.rho / dots->re;
    ++now.count;
  });
  for_each(run, parts.length, [=] ONEPATH_SHARED(std::size_t i) {
    if (d.state->end != End::none) return;
    d.x[i] += d.state->alpha * d.p[i];
    d.r[i] -= d.state->alpha * d.q[i];
  });
}

// q holds A x, since the residual of the recurrence drifts from the true one.
ConjugateGradients::Outcome Descent::finish(const Run& run, const double* b) const {
  const Descent d = *this;
  for_each(run, parts.length, [=] ONEPATH_SHARED(std::size_t i) {
    d.r[i] = b[i] / d.state->unit - d.q[i];
    d.x[i] *= d.state->unit;
  });
  const Wide dots = run.read_back(fold<Sum<Wide>>(run, parts, TwoDots{r, r, r, r}, room));
  const Iteration last = run.read_back(state);
  return {last.end, last.count, last.initial == 0 ? 0 : std::sqrt(dots.re / last.initial)};
}

std::size_t state_bytes(Lines parts) { return sizeof(Iteration) + fold_room(parts) * sizeof(Wide); }

}  // namespace

ConjugateGradients::ConjugateGradients(const Run& run, onepath_dtype dtype, Product product,
                                       const View& diagonal)
    : run_(run),
      product_(std::move(product)),
      vectors_(temporary(run, dtype, {4, diagonal.shape[0]})),
      diagonal_(diagonal.as<double>()),
      state_(run.scratch<std::byte>(state_bytes(parts_of(dtype, diagonal.size())))) {}

bool ConjugateGradients::is_hermitian(double tolerance) const {
  const auto row = [&](std::int64_t number) { return vectors_.at(0, number).as<double>(); };
  draw_uniform(run_, 0, -1, 1, vectors_.narrowed(0, 0, 2));
  product_(vectors_.at(0, 0), vectors_.at(0, 2));
  product_(vectors_.at(0, 1), vectors_.at(0, 3));
  const auto dots = [&](TwoDots item) {
    auto* room = reinterpret_cast<Wide*>(state_ + sizeof(Iteration));
    return run_.read_back(
        fold<Sum<Wide>>(run_, parts_of(vectors_.dtype, vectors_.shape[1]), item, room));
  };
  const Wide crossed = dots({row(0), row(3), row(1), row(2)});
  const Wide squares = dots({row(2), row(2), row(3), row(3)});
  return !(std::abs(crossed.re - crossed.im) > tolerance * std::sqrt(squares.re + squares.im));
}

ConjugateGradients::Outcome ConjugateGradients::solve(const View& b, const View& x,
                                                      double tolerance,
                                                      std::int64_t most_iterations) const {
  const View p = vectors_.at(0, 0);
  const View q = vectors_.at(0, 1);
  const Descent descent{.parts = parts_of(b.dtype, b.size()),
                        .is_complex = numeric::holds_complex(b.dtype) ? 1 : 0,
                        .x = x.as<double>(),
                        .r = vectors_.at(0, 2).as<double>(),
                        .p = p.as<double>(),
                        .q = q.as<double>(),
                        .diagonal = diagonal_,
                        .state = reinterpret_cast<Iteration*>(state_),
                        .room = reinterpret_cast<Wide*>(state_ + sizeof(Iteration))};
  descent.start(run_, b.as<double>());
  descent.take_residual(run_, tolerance);
  for (std::int64_t done = 0; done < most_iterations; ++done) {
    if (done % iterations_between_looks == 0) {
      if (run_.read_back(&descent.state->end) != End::none) break;
      run_.progress(static_cast<double>(done) / static_cast<double>(most_iterations));
    }
    product_(p, q);
    descent.advance(run_);
    descent.take_residual(run_, tolerance);
  }
  product_(x, q);
  return descent.finish(run_, b.as<double>());
}

void ConjugateGradients::reserve(const Plan& plan, onepath_dtype dtype, std::size_t rows) {
  plan.reserve_scratch(4 * rows * size_of(dtype));
  plan.reserve_scratch(state_bytes(parts_of(dtype, rows)));
}

}  // namespace onepath::array
