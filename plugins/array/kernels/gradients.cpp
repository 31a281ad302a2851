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

// Several dot products in one pass.
struct Dots {
  ONEPATH_INLINE Dots operator+(Dots other) const {
    return {first + other.first, second + other.second, third + other.third};
  }
  double first;
  double second;
  double third;
};

struct Iteration {
  End end;
  std::int64_t count;
  double unit;  // of b, which keeps the squares in range
  Dots initial;
  double rho;  // r . r / diagonal
  double alpha;
  double beta;
};

struct TwoDots {
  ONEPATH_INLINE Dots operator()(std::size_t i, std::size_t /*line*/) const {
    return {a[i] * b[i], c[i] * d[i], 0};
  }
  const double* a;
  const double* b;
  const double* c;
  const double* d;
};

// The third weighs all rows alike. Without it, one row of huge numbers would hide the others.
struct ResidualDots {
  ONEPATH_INLINE Dots operator()(std::size_t i, std::size_t /*line*/) const {
    const double scaled = r[i] / diagonal[i >> is_complex];
    return {r[i] * r[i], r[i] * scaled, (scaled * diagonal[0]) * (scaled * diagonal[0])};
  }
  const double* r;
  const double* diagonal;
  int is_complex;
};

// Their ratio is at least the lowest eigenvalue of the scaled matrix, whose highest is 1 or more.
struct CurvatureDots {
  ONEPATH_INLINE Dots operator()(std::size_t i, std::size_t /*line*/) const {
    return {p[i] * q[i], p[i] * diagonal[i >> is_complex] * p[i], 0};
  }
  const double* p;
  const double* q;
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
  Dots* room;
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
  const Dots* dots = fold<Sum<Dots>>(run, parts, ResidualDots{r, diagonal, is_complex}, room);
  for_each(run, 1, [=] ONEPATH_SHARED(std::size_t) {
    Iteration& now = *d.state;
    if (now.end != End::none) return;
    if (now.count == 0) now.initial = *dots;
    now.beta = now.count == 0 ? 0 : dots->second / now.rho;
    now.rho = dots->second;
    if (!(dots->first < HUGE_VAL)) {
      now.end = End::not_finite;
    } else if (dots->first <= tolerance * tolerance * now.initial.first &&
               dots->third <= tolerance * tolerance * now.initial.third) {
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
  const Dots* dots = fold<Sum<Dots>>(run, parts, CurvatureDots{p, q, diagonal, is_complex}, room);
  for_each(run, 1, [=] ONEPATH_SHARED(std::size_t) {
    Iteration& now = *d.state;
    if (now.end != End::none) return;
    if (dots->first <= 0x1p-52 * std::fabs(dots->second)) now.end = End::not_definite;
    if (std::isnan(dots->first)) now.end = End::not_finite;
    now.alpha = now.rho / dots->first;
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
  const Dots dots = run.read_back(fold<Sum<Dots>>(run, parts, TwoDots{r, r, r, r}, room));
  const Iteration last = run.read_back(state);
  return {last.end, last.count,
          last.initial.first == 0 ? 0 : std::sqrt(dots.first / last.initial.first)};
}

std::size_t state_bytes(Lines parts) { return sizeof(Iteration) + fold_room(parts) * sizeof(Dots); }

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
    auto* room = reinterpret_cast<Dots*>(state_ + sizeof(Iteration));
    return run_.read_back(
        fold<Sum<Dots>>(run_, parts_of(vectors_.dtype, vectors_.shape[1]), item, room));
  };
  const Dots crossed = dots({row(0), row(3), row(1), row(2)});
  const Dots squares = dots({row(2), row(2), row(3), row(3)});
  return !(std::abs(crossed.first - crossed.second) >
           tolerance * std::sqrt(squares.first + squares.second));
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
                        .room = reinterpret_cast<Dots*>(state_ + sizeof(Iteration))};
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
