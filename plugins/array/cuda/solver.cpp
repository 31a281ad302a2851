// Factorizations by cuSOLVER, one matrix at a time, and by cuBLAS for stacks of small ones.
#include <cusolverDn.h>

#include "cuda/toolkit.hpp"

namespace onepath::array {
namespace {

struct Cusolver {
  static Cusolver& of(const Run& run) { return run.state<Cusolver>("array.cusolver"); }

  explicit Cusolver(const Run& run) {
    cusolverDnHandle_t made = nullptr;
    ONEPATH_CALL(Library::solver, cusolverDnCreate, &made);
    handle.reset(made, ONEPATH_LATE(opened(Library::solver), cusolverDnDestroy));
    ONEPATH_CALL(Library::solver, cusolverDnSetStream, made, cuda_stream(run));
    cusolverDnParams_t defaults = nullptr;
    ONEPATH_CALL(Library::solver, cusolverDnCreateParams, &defaults);
    params.reset(defaults, ONEPATH_LATE(opened(Library::solver), cusolverDnDestroyParams));
  }

  Owned<cusolverDnHandle_t> handle;
  Owned<cusolverDnParams_t> params;
  std::vector<std::byte> host_room;  // queued work may still use it
};

// Calls one of cuSOLVER's generic functions for each matrix of a stack. Its last arguments are two
// workspaces and a status, and `with_arguments(i, call)` gives `call` those before them.
template <class Sizes, class Function, class WithArguments>
void for_each_matrix(const Run& run, const char* name, Sizes* sizes, Function* function,
                     std::int64_t count, std::int32_t* statuses, WithArguments with_arguments) {
  Cusolver& solver = Cusolver::of(run);
  std::size_t on_device = 0;
  std::size_t on_host = 0;
  with_arguments(0, [&](auto... arguments) {
    check_status(
        Library::solver, name,
        sizes(solver.handle.get(), solver.params.get(), arguments..., &on_device, &on_host));
  });
  void* room = run.scratch<std::byte>(on_device);
  if (on_host > solver.host_room.size()) {
    check_cuda(cudaStreamSynchronize(cuda_stream(run)), name);
    solver.host_room.resize(on_host);
  }
  for (std::int64_t i = 0; i < count; ++i) {
    run.progress(static_cast<double>(i) / static_cast<double>(count));
    with_arguments(i, [&](auto... arguments) {
      check_status(Library::solver, name,
                   function(solver.handle.get(), solver.params.get(), arguments..., room, on_device,
                            solver.host_room.data(), on_host, statuses + i));
    });
  }
}

#define ONEPATH_GENERIC(name)                                      \
#name, ONEPATH_LATE(opened(Library::solver), name##_bufferSize), \
      ONEPATH_LATE(opened(Library::solver), name)

// A row-major A is a column-major A^T, and that is what both kinds factor.
class LargeFactors : public Factors {
 public:
  LargeFactors(const Run& run, const View& stack)
      : run_(run),
        stack_(stack),
        side_(stack.shape[1]),
        pivots_(run.scratch<std::int64_t>(stack.shape[0] * side_)),
        statuses_(run.scratch<std::int32_t>(stack.shape[0])) {
    const cudaDataType type = data_type(stack.dtype);
    const numeric::LateLibrary& library = opened(Library::solver);
    static auto* const sizes = ONEPATH_LATE(library, cusolverDnXgetrf_bufferSize);
    // Of all these functions, only this one takes an argument that its sizes do not.
    constexpr auto sizes_with_pivots = +[](cusolverDnHandle_t handle, cusolverDnParams_t params,
                                           std::int64_t rows, std::int64_t columns,
                                           cudaDataType stored, void* a, std::int64_t pitch,
                                           std::int64_t*, cudaDataType computed,
                                           std::size_t* on_device, std::size_t* on_host) {
      return sizes(handle, params, rows, columns, stored, a, pitch, computed, on_device, on_host);
    };
    for_each_matrix(
        run, "cusolverDnXgetrf", sizes_with_pivots, ONEPATH_LATE(library, cusolverDnXgetrf),
        stack.shape[0], statuses_, [&](std::int64_t i, auto call) {
          call(side_, side_, type, stack.at(0, i).as<void>(), side_, pivots_ + i * side_, type);
        });
  }

  void solve(const View& rows, bool is_transposed) const override {
    const Cusolver& solver = Cusolver::of(run_);
    const cudaDataType type = data_type(rows.dtype);
    const bool are_few = rows.shape[1] <= 16 && !is_transposed;
    for (std::int64_t i = 0; i < rows.shape[0]; ++i) {
      if (are_few) {
        substitute(run_, stack_.at(0, i), pivots_ + i * side_, rows.at(0, i));
        continue;
      }
      ONEPATH_CALL(Library::solver, cusolverDnXgetrs, solver.handle.get(), solver.params.get(),
                   is_transposed ? CUBLAS_OP_N : CUBLAS_OP_T, side_, rows.shape[1], type,
                   stack_.at(0, i).data(), side_, pivots_ + i * side_, type, rows.at(0, i).data(),
                   side_, statuses_ + i);
    }
  }

 private:
  Run run_;
  View stack_;
  std::int64_t side_;
  std::int64_t* pivots_;
  std::int32_t* statuses_;
};

class SmallFactors : public Factors {
 public:
  SmallFactors(const Run& run, const View& stack)
      : run_(run),
        dtype_(stack.dtype),
        count_(static_cast<int>(stack.shape[0])),
        side_(static_cast<int>(stack.shape[1])),
        matrices_(matrix_pointers(run, stack)),
        pivots_(run.scratch<int>(stack.size() / side_)) {
    call("getrfBatched", side_, matrices_, side_, pivots_, run.scratch<int>(count_), count_);
  }

  void solve(const View& rows, bool is_transposed) const override {
    if (rows.shape[1] > INT32_MAX) throw Error("cuBLAS takes fewer columns", ONEPATH_UNAVAILABLE);
    int bad_argument = 0;  // the status tells of it too
    call("getrsBatched", is_transposed ? CUBLAS_OP_N : CUBLAS_OP_T, side_,
         static_cast<int>(rows.shape[1]), matrices_, side_, pivots_, matrix_pointers(run_, rows),
         side_, &bad_argument, count_);
  }

 private:
  // The four types' functions differ only in what their pointers point to.
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const bool is_double = numeric::part_of(dtype_) == ONEPATH_FLOAT64;
    const char* letters = numeric::holds_complex(dtype_) ? "CZ" : "SD";
    auto* function = opened(Library::blas)
                         .function<cublasStatus_t(cublasHandle_t, Arguments...)>(
                             std::string("cublas") + letters[is_double ? 1 : 0] + name);
    check_status(Library::blas, name, function(cublas_of(run_), arguments...));
  }

  Run run_;
  onepath_dtype dtype_;
  int count_;
  int side_;
  void** matrices_;
  int* pivots_;
};

}  // namespace

std::unique_ptr<Factors> Factors::of(const Run& run, const View& stack) {
  const std::int64_t count = stack.shape[0];
  if (stack.shape[1] <= std::min<std::int64_t>(32 * count, 512) && count <= INT32_MAX) {
    return std::make_unique<SmallFactors>(run, stack);
  }
  return std::make_unique<LargeFactors>(run, stack);
}

void factor_cholesky(const Run& run, const View& stack, std::int32_t* statuses) {
  const cudaDataType type = data_type(stack.dtype);
  const std::int64_t side = stack.shape[1];
  for_each_matrix(run, ONEPATH_GENERIC(cusolverDnXpotrf), stack.shape[0], statuses,
                  [&](std::int64_t i, auto call) {
                    call(CUBLAS_FILL_MODE_UPPER, side, type, stack.at(0, i).data(), side, type);
                  });
}

void find_eigenvalues(const Run& run, const View& stack, const View& values, bool gives_vectors,
                      std::int32_t* statuses) {
  const cudaDataType type = data_type(stack.dtype);
  const std::int64_t side = stack.shape[1];
  const auto mode = gives_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  for_each_matrix(run, ONEPATH_GENERIC(cusolverDnXsyevd), stack.shape[0], statuses,
                  [&](std::int64_t i, auto call) {
                    call(mode, CUBLAS_FILL_MODE_LOWER, side, type, stack.at(0, i).data(), side,
                         data_type(values.dtype), values.at(0, i).data(), type);
                  });
}

void find_singular_values(const Run& run, const View& stack, const View& values,
                          const SingularVectors* vectors, std::int32_t* statuses) {
  const cudaDataType type = data_type(stack.dtype);
  const std::int64_t columns = stack.shape[1];
  const std::int64_t rows = stack.shape[2];
  signed char job = 'N';
  if (vectors != nullptr) job = vectors->u.shape[1] > columns ? 'A' : 'S';
  for_each_matrix(run, ONEPATH_GENERIC(cusolverDnXgesvd), stack.shape[0], statuses,
                  [&](std::int64_t i, auto call) {
                    void* u = vectors == nullptr ? nullptr : vectors->u.at(0, i).data();
                    void* vh = vectors == nullptr ? nullptr : vectors->vh.at(0, i).data();
                    call(job, job, rows, columns, type, stack.at(0, i).data(), rows,
                         data_type(values.dtype), values.at(0, i).data(), type, u, rows, type, vh,
                         columns, type);
                  });
}

}  // namespace onepath::array
