#include "formula/jit/launch.hpp"

#include <onepath/sdk/cuda_status.hpp>

#include "formula/jit/generator.hpp"
#include "formula/jit/library.hpp"

namespace onepath::formula {

void launch(const Run& run, const Program& program) {
  constexpr std::size_t most_argument_bytes = 32764;
  if (program.size() == 0) return;
  auto* stream = cuda_stream(run);
  unsigned* first_failed = nullptr;
  if (!program.checks.empty()) {
    first_failed = run.scratch<unsigned>(1);
    check_cuda(cudaMemsetAsync(first_failed, 0xff, sizeof *first_failed, stream), "set a flag");
  }

  GeneratedKernel generated = generate_kernel(program, first_failed);
  if (std::span(generated.words).size_bytes() > most_argument_bytes) {
    throw Error("the formula has too many constants and inputs for a kernel", ONEPATH_UNAVAILABLE);
  }
  const void* kernel = jit::Library::of_source(run, generated.unit).kernel(GeneratedKernel::entry);
  void* argument = generated.words.data();
  check_cuda(cudaLaunchKernel(kernel, dim3(generated.blocks), dim3(GeneratedKernel::threads),
                              &argument, 0, stream),
             "launch a formula");

  if (first_failed == nullptr) return;
  const unsigned failed = run.read_back(first_failed);
  if (failed < program.checks.size()) throw Error(program.checks[failed].message);
}

}  // namespace onepath::formula
