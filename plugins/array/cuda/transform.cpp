// Fourier transforms by cuFFT. A stream keeps its latest plans, whose work areas are scratch
// memory.
#include <cufft.h>
#include <cufftXt.h>

#include <list>

#include "cuda/toolkit.hpp"

namespace onepath::array {
namespace {

struct Problem {
  bool operator==(const Problem&) const = default;

  std::vector<long long> sides;
  long long count;
  cudaDataType from;
  cudaDataType to;
  cudaDataType computed;
};

struct FourierPlan {
  FourierPlan(const Run& run, Problem wanted) : problem(std::move(wanted)) {
    auto* const destroy = ONEPATH_LATE(opened(Library::fft), cufftDestroy);
    ONEPATH_CALL(Library::fft, cufftCreate, &handle);
    owner = {nullptr, [destroy, made = handle](void*) { destroy(made); }};
    ONEPATH_CALL(Library::fft, cufftSetAutoAllocation, handle, 0);
    ONEPATH_CALL(Library::fft, cufftXtMakePlanMany, handle, static_cast<int>(problem.sides.size()),
                 problem.sides.data(), nullptr, 1, 0, problem.from, nullptr, 1, 0, problem.to,
                 problem.count, &work_bytes, problem.computed);
    ONEPATH_CALL(Library::fft, cufftSetStream, handle, cuda_stream(run));
  }

  Problem problem;
  cufftHandle handle = 0;
  std::size_t work_bytes = 0;
  std::shared_ptr<void> owner;
};

class FourierPlans {
 public:
  explicit FourierPlans(const Run& /*run*/) {}

  const FourierPlan& find(const Run& run, const Problem& problem) {
    constexpr std::size_t most = 16;
    const auto found = std::ranges::find(latest_first_, problem, &FourierPlan::problem);
    if (found != latest_first_.end()) {
      latest_first_.splice(latest_first_.begin(), latest_first_, found);
      return latest_first_.front();
    }
    if (latest_first_.size() == most) {
      check_cuda(cudaStreamSynchronize(cuda_stream(run)), "finish a transform");
      latest_first_.pop_back();
    }
    return latest_first_.emplace_front(run, problem);
  }

 private:
  std::list<FourierPlan> latest_first_;
};

}  // namespace

void transform(const Run& run, const View& from, Transform how, const View& to) {
  const View& whole = numeric::holds_complex(from.dtype) ? to : from;
  const onepath_dtype complex = numeric::complex_of(from.dtype);
  Problem problem{{whole.shape.end() - static_cast<std::ptrdiff_t>(how.axes), whole.shape.end()},
                  static_cast<long long>(whole.size()),
                  data_type(from.dtype),
                  data_type(to.dtype),
                  data_type(complex)};
  for (const long long side : problem.sides) problem.count /= side;
  const FourierPlan& plan = run.state<FourierPlans>("array.cufft").find(run, problem);

  if (!numeric::holds_complex(to.dtype)) symmetrize(run, from, how.axes, to.shape.back());
  // Even real numbers must be aligned as complex ones are.
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(from.data()) % size_of(complex) == 0;
  const View in = is_aligned ? from : dense_copy(run, from, from.dtype);
  if (plan.work_bytes > 0) {
    ONEPATH_CALL(Library::fft, cufftSetWorkArea, plan.handle,
                 run.scratch<std::byte>(plan.work_bytes));
  }
  ONEPATH_CALL(Library::fft, cufftXtExec, plan.handle, in.data(), to.data(),
               how.is_inverse ? CUFFT_INVERSE : CUFFT_FORWARD);
  multiply_by(run, to, how.factor);
}

}  // namespace onepath::array
