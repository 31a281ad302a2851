#include "cpu/openblas.hpp"

#include <array>
#include <onepath/sdk/for_each.hpp>

#include "numeric/late_library.hpp"

namespace onepath::array::openblas {
namespace {

// The values of CBLAS's and LAPACKE's enumerations.
constexpr int row_major = 101, column_major = 102, as_it_is = 111, transposed = 112;
constexpr int upper_part = 121, lower_part = 122, any_diagonal = 131, unit_diagonal = 132;
constexpr int on_the_left = 141;
constexpr int no_memory_for_work = -1010;

const numeric::LateLibrary& library() {
  static const auto opened = numeric::LateLibrary::beside_plugin("OpenBLAS", "../openblas.so");
  return opened;
}

// A routine in its four types. Its signature follows from the arguments of the call.
class Routine {
 public:
  Routine(const std::string& prefix, const char* real, const char* complex)
      : addresses_{library().address_of(prefix + 's' + real),
                   library().address_of(prefix + 'd' + real),
                   library().address_of(prefix + 'c' + complex),
                   library().address_of(prefix + 'z' + complex)} {}
  Routine(const std::string& prefix, const char* name) : Routine(prefix, name, name) {}

  template <class Result = void, class... Arguments>
  Result call(onepath_dtype dtype, Arguments... arguments) const {
    const bool is_double = numeric::part_of(dtype) == ONEPATH_FLOAT64;
    void* address = addresses_[(numeric::holds_complex(dtype) ? 2 : 0) + (is_double ? 1 : 0)];
    return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
  }

 private:
  std::array<void*, 4> addresses_;
};

// CBLAS takes a real factor by value, and a complex one by its address.
template <class Body>
void with_factors(onepath_dtype dtype, int first, int second, Body body) {
  numeric::with_working_type(dtype, [&]<class T>(T) {
    const std::array factors{numeric::convert<T>(first), numeric::convert<T>(second)};
    if constexpr (numeric::is_complex<T>) {
      body(factors.data(), factors.data() + 1);
    } else {
      body(factors[0], factors[1]);
    }
  });
}

int narrow(std::int64_t size) {
  if (size > INT32_MAX) throw Error("OpenBLAS takes no side of " + std::to_string(size));
  return static_cast<int>(size);
}

struct Operand {
  explicit Operand(const View& view)
      : data(view.data()), rows(narrow(view.shape[0])), columns(narrow(view.shape[1])) {
    const MatrixLayout layout = MatrixLayout::of(view).value();
    order = layout.is_by_rows ? row_major : column_major;
    pitch = narrow(layout.pitch);
  }

  int seen_in(int other_order) const { return order == other_order ? as_it_is : transposed; }
  int down() const { return order == row_major ? pitch : 1; }

  // A single row or column is of either order.
  int column_pitch() const { return order == column_major ? pitch : rows; }

  void* data;
  int rows;
  int columns;
  int order;
  int pitch;
};

int checked(int status) {
  if (status == no_memory_for_work) throw std::bad_alloc();
  if (status < 0) throw Error("LAPACK refuses its argument " + std::to_string(-status));
  return status;
}

}  // namespace

void multiply(const View& a, const View& b, const View& c, bool subtracts) {
  static const Routine gemm("cblas_", "gemm");
  static const Routine gemv("cblas_", "gemv");
  if (c.shape[0] == 1 && c.shape[1] > 1) {
    return multiply(b.transposed(), a.transposed(), c.transposed(), subtracts);
  }
  const Operand left(a);
  const Operand right(b);
  const Operand out(c);
  with_factors(c.dtype, subtracts ? -1 : 1, subtracts ? 1 : 0, [&](auto alpha, auto beta) {
    if (out.columns == 1) {
      gemv.call(c.dtype, left.order, as_it_is, left.rows, left.columns, alpha, left.data,
                left.pitch, right.data, right.down(), beta, out.data, out.down());
    } else {
      gemm.call(c.dtype, out.order, left.seen_in(out.order), right.seen_in(out.order), out.rows,
                out.columns, left.columns, alpha, left.data, left.pitch, right.data, right.pitch,
                beta, out.data, out.pitch);
    }
  });
}

void solve_triangular(const View& a, Triangle triangle, bool has_unit_diagonal, const View& b) {
  static const Routine trsm("cblas_", "trsm");
  const Operand left(a);
  const Operand out(b);
  const bool is_stored_lower = (triangle == Triangle::lower) == (left.order == column_major);
  with_factors(b.dtype, 1, 0, [&](auto alpha, auto) {
    trsm.call(b.dtype, column_major, on_the_left, is_stored_lower ? lower_part : upper_part,
              left.seen_in(column_major), has_unit_diagonal ? unit_diagonal : any_diagonal,
              out.rows, out.columns, alpha, left.data, left.pitch, out.data, out.column_pitch());
  });
}

void factor_lu(const View& a, std::int32_t* pivots) {
  static const Routine getrf("LAPACKE_", "getrf_work");
  const Operand in(a);
  checked(getrf.call<int>(a.dtype, column_major, in.rows, in.columns, in.data, in.column_pitch(),
                          pivots));
}

void swap_rows(const View& a, const std::int32_t* pivots, std::int64_t first, std::int64_t end,
               bool is_backwards) {
  static const Routine laswp("LAPACKE_", "laswp_work");
  const Operand in(a);
  checked(laswp.call<int>(a.dtype, column_major, in.columns, in.data, in.column_pitch(),
                          narrow(first + 1), narrow(end), pivots, is_backwards ? -1 : 1));
}

int factor_cholesky(const View& a) {
  static const Routine potrf("LAPACKE_", "potrf_work");
  const Operand in(a);
  return checked(potrf.call<int>(a.dtype, column_major, 'U', in.rows, in.data, in.rows));
}

int find_eigenvalues(const View& a, void* values, bool gives_vectors) {
  static const Routine syevd("LAPACKE_", "syevd", "heevd");
  const Operand in(a);
  return checked(syevd.call<int>(a.dtype, column_major, gives_vectors ? 'V' : 'N', 'L', in.rows,
                                 in.data, in.rows, values));
}

int find_singular_values(const View& a, void* values, const View* u, const View* vh) {
  static const Routine gesdd("LAPACKE_", "gesdd");
  const Operand in(a);
  char job = 'N';
  if (u != nullptr) job = u->shape[1] > in.columns ? 'A' : 'S';
  return checked(gesdd.call<int>(a.dtype, column_major, job, in.rows, in.columns, in.data, in.rows,
                                 values, u == nullptr ? nullptr : u->data(), in.rows,
                                 vh == nullptr ? nullptr : vh->data(), in.columns));
}

void for_each_matrix(const Run& run, std::int64_t count, double operations_each, bool can_share,
                     const std::function<void(std::int64_t)>& body) {
  if (count == 1 || (can_share && operations_each > 1e8 && count < 2L * run.threads())) {
    for (std::int64_t i = 0; i < count; ++i) body(i);
    return;
  }
  const auto share = static_cast<std::int64_t>(1 + 1e6 / (operations_each + 1e4));
  run.parallel_for(blocks_of(count, share), [&](std::size_t number) {
    const std::int64_t first = static_cast<std::int64_t>(number) * share;
    for (std::int64_t i = first; i < std::min(count, first + share); ++i) body(i);
  });
}

}  // namespace onepath::array::openblas
