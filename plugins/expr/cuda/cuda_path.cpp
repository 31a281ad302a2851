#include <fmt/format.h>
#include <onepath/sdk/cuda_status.hpp>

#include <map>
#include <mutex>

#include "expr/cuda/user_code.hpp"
#include "expr/path.hpp"
#include "formula/jit/launch.hpp"
#include "formula/jit/library.hpp"

namespace onepath::expr {
namespace {

// Other steps share an input's memory, and a kernel may cast its pointer to a vector's.
View fit_for_kernel(const Run& run, const View& input, const Parameter& parameter) {
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(input.data()) % sizeof(float4) == 0;
  if (input.is_dense() && is_aligned && !parameter.may_write()) return input;
  View copy = View::dense(run.scratch<std::byte>(input.bytes()), input.dtype, input.shape);
  if (input.is_dense()) {
    check_cuda(cudaMemcpyAsync(copy.data(), input.data(), input.bytes(), cudaMemcpyDeviceToDevice,
                               cuda_stream(run)),
               "copy an input");
  } else {
    formula::Builder builder;
    launch(run, builder.finish(input.shape, {Term::load(builder, {0, input}).sink(copy)}));
  }
  return copy;
}

std::vector<std::uint64_t> argument_bytes(const Run& run, const Launch& launch,
                                          const std::vector<Parameter>& parameters) {
  std::vector<Argument> arguments = launch.arguments();
  const bool is_default = !run.optional_param<std::vector<std::string>>("args");
  if (is_default && arguments.size() == parameters.size() + 1) arguments.pop_back();
  if (arguments.size() != parameters.size()) {
    std::vector<std::string> texts(arguments.size());
    std::ranges::transform(arguments, texts.begin(), &Argument::text);
    throw Error(fmt::format("the kernel has {} parameters, and is given {} arguments ({})",
                            parameters.size(), arguments.size(), fmt::join(texts, ", ")));
  }
  std::vector<std::uint64_t> bytes;
  for (Argument& argument : arguments) {
    const Parameter& parameter = parameters[bytes.size()];
    auto* view = std::get_if<View>(&argument.value);
    if (view != nullptr && !argument.is_output) *view = fit_for_kernel(run, *view, parameter);
    bytes.push_back(parameter.bytes_for(argument));
  }
  return bytes;
}

std::unique_lock<std::mutex> turn_on_device(const Run& run) {
  static std::mutex of_map;
  static std::map<int, std::mutex> turns;
  std::unique_lock lock(of_map);
  std::mutex& turn = turns[run.handle()->device];
  lock.unlock();
  return std::unique_lock(turn);
}

// The waits on both sides tell this kernel's crash from any other failure of the device. Users'
// kernels take turns, since a crash fails all streams, and jobs share a function's attributes.
void run_watched(const Run& run, const void* function, const Launch::Geometry& geometry,
                 std::vector<std::uint64_t> bytes) {
  const std::unique_lock turn = turn_on_device(run);
  const auto& [grid, block, shared_bytes] = geometry;
  const std::string request =
      fmt::format("launch {} blocks of {} threads with {} bytes of shared memory",
                  fmt::join(grid, " x "), fmt::join(block, " x "), shared_bytes);
  if (shared_bytes > 0) {
    jit::check_request(
        cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
        request.c_str());
  }
  std::vector<void*> pointers;
  pointers.reserve(bytes.size());
  for (std::uint64_t& argument : bytes) pointers.push_back(&argument);

  check_cuda(cudaStreamSynchronize(cuda_stream(run)), "finish the work before a kernel");
  jit::check_request(cudaLaunchKernel(function, dim3(grid[0], grid[1], grid[2]),
                                      dim3(block[0], block[1], block[2]), pointers.data(),
                                      shared_bytes, cuda_stream(run)),
                     request.c_str());
  if (const cudaError_t status = cudaStreamSynchronize(cuda_stream(run)); status != cudaSuccess) {
    throw Error(fmt::format("the kernel '{}' crashed: {}; compute-sanitizer can tell where",
                            run.param<std::string>("entry"), cudaGetErrorString(status)),
                ONEPATH_CODE_FAULT);
  }
}

}  // namespace

void require_compiler() { jit::require_compiler(); }

void execute(const Run& run, const formula::Program& program) { launch(run, program); }

void execute(const Run& run, const Launch& launch) {
  const UserKernel kernel = UserKernel::load(run);
  std::vector<std::uint64_t> bytes = argument_bytes(run, launch, kernel.parameters);
  for (const Launch::Result& result : launch.results) {
    const View output = View::of(run.output()[result.buffer]);
    check_cuda(cudaMemsetAsync(output.data(), 0, output.bytes(), cuda_stream(run)),
               "clear an output");
  }
  const Launch::Geometry geometry = launch.geometry();
  if (std::ranges::count(geometry.grid, 0) == 0) {
    run_watched(run, kernel.function, geometry, std::move(bytes));
  }
}

}  // namespace onepath::expr
