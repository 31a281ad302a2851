// The `cuda` backend. Plugins link CUDA runtimes of their own; all of them meet in the device's
// primary context, which `launch` makes current before a kernel runs.
#include <nvtx3/nvToolsExt.h>

#include <future>
#include <memory>
#include <onepath/sdk/backend.hpp>
#include <span>

#include "memory.hpp"
#include "properties.hpp"
#include "read_back.hpp"
#include "status.hpp"

struct onepath_stream {
  int device;
  cudaStream_t handle;
  onepath::cuda::Mailbox mailbox;
};

namespace onepath::cuda {
namespace {

using cuda::select;

cudaStream_t select(const onepath_stream* stream) {
  select(stream->device);
  return stream->handle;
}

cudaEvent_t handle_of(onepath_event* event) { return reinterpret_cast<cudaEvent_t>(event); }

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

void open(std::int32_t* device_count) {
  const cudaError_t status = cudaGetDeviceCount(device_count);
  if (status == cudaSuccess) return;
  std::string reason = cudaGetErrorString(status);
  if (status == cudaErrorInsufficientDriver) {
    int driver = 0;
    ignore(cudaDriverGetVersion(&driver));
    reason = driver == 0 ? "no NVIDIA driver is installed"
                         : "the NVIDIA driver supports CUDA " + version_text(driver) +
                               ", and this build needs " + version_text(CUDART_VERSION);
  }
  throw Error(reason, ONEPATH_UNAVAILABLE);
}

void create_stream(std::int32_t device, onepath_stream** stream) {
  select(device);
  auto made = std::make_unique<onepath_stream>();
  made->device = device;
  check_cuda(cudaStreamCreateWithFlags(&made->handle, cudaStreamNonBlocking), "create a stream");
  *stream = made.release();
}

void destroy_stream(onepath_stream* stream) {
  ignore(cudaStreamDestroy(stream->handle));
  delete stream;
}

void synchronize(onepath_stream* stream) {
  check_cuda(cudaStreamSynchronize(select(stream)), "finish its queued work");
}

void synchronize_device(std::int32_t device) {
  select(device);
  check_cuda(cudaDeviceSynchronize(), "finish its queued work");
}

void launch(onepath_stream* stream, const onepath_launch* work) {
  select(stream);
  check(work->run(work->context));
}

void record_event(onepath_stream* stream, onepath_event** event) {
  select(stream);
  cudaEvent_t made = nullptr;
  check_cuda(cudaEventCreate(&made), "create an event");
  const cudaError_t status = cudaEventRecord(made, stream->handle);
  if (status != cudaSuccess) ignore(cudaEventDestroy(made));
  check_cuda(status, "record an event");
  *event = reinterpret_cast<onepath_event*>(made);
}

void wait_event(onepath_stream* stream, onepath_event* event) {
  check_cuda(cudaStreamWaitEvent(select(stream), handle_of(event)), "order two streams");
}

void synchronize_event(onepath_event* event) {
  check_cuda(cudaEventSynchronize(handle_of(event)), "finish its queued work");
}

void elapsed_ms(onepath_event* start, onepath_event* end, double* milliseconds) {
  float elapsed = 0;
  check_cuda(cudaEventElapsedTime(&elapsed, handle_of(start), handle_of(end)), "read a time");
  *milliseconds = elapsed;
}

cudaGraphExec_t handle_of(onepath_graph* graph) { return reinterpret_cast<cudaGraphExec_t>(graph); }

// Relaxed, because other threads go on allocating and pinning meanwhile.
void capture(onepath_stream* stream, onepath_status (*queue)(void*), void* context,
             onepath_graph** graph) {
  check_cuda(cudaStreamBeginCapture(select(stream), cudaStreamCaptureModeRelaxed), "start a graph");
  const onepath_status queued = queue(context);
  cudaGraph_t captured = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream->handle, &captured);
  const std::unique_ptr<CUgraph_st, cudaError_t (*)(cudaGraph_t)> owner(captured, cudaGraphDestroy);
  check_cuda(ended, "end a graph");
  check(queued);
  cudaGraphExec_t made = nullptr;
  check_cuda(cudaGraphInstantiate(&made, captured), "prepare a graph");
  *graph = reinterpret_cast<onepath_graph*>(made);
}

void replay(onepath_stream* stream, onepath_graph* graph) {
  check_cuda(cudaGraphLaunch(handle_of(graph), select(stream)), "launch a graph");
}

template <cudaMemcpyKind direction>
void copy(onepath_stream* stream, const onepath_copy* copies, std::size_t count) {
  select(stream);
  for (const onepath_copy& one : std::span(copies, count)) {
    check_cuda(cudaMemcpyAsync(one.to, one.from, one.bytes, direction, stream->handle), "copy");
  }
}

void read_back(onepath_stream* stream, const onepath_copy* one) {
  stream->mailbox.fetch(select(stream), *one);
}

void pin(std::int32_t device, void* memory, std::size_t bytes) {
  select(device);
  check_cuda(cudaHostRegister(memory, bytes, cudaHostRegisterPortable), "pin host memory");
}

// A program's thread can get here by way of the host's pool, and must keep its current device.
void unpin(std::int32_t device, void* memory) {
  guarded([=] {
    std::async(std::launch::async | std::launch::deferred, [=] {
      guarded([=] { select(device); });
      ignore(cudaHostUnregister(memory));
    }).get();
  });
}

const onepath_transfer transfer{
    .struct_size = sizeof transfer,
    .bytes_per_second = 12e9,
    .upload = guarded_function<copy<cudaMemcpyHostToDevice>>,
    .download = guarded_function<copy<cudaMemcpyDeviceToHost>>,
    .read_back = guarded_function<read_back>,
    .pin = guarded_function<pin>,
    .unpin = unpin,
};

const onepath_backend backend{
    .struct_size = sizeof backend,
    .name = "cuda",
    .flavour = "cuda",
    .startup_seconds = 0.3,
    .exit_seconds = 0.13,
    .transfer = &transfer,
    .open = guarded_function<open>,
    // Every stream, event and block is gone by now. The primary context is left alone, because a
    // program that embeds onepath shares it.
    .close = close_pools,
    .describe = guarded_function<describe>,
    .free_memory = guarded_function<free_memory>,
    .allocate = guarded_function<allocate>,
    .release = release,
    .create_stream = guarded_function<create_stream>,
    .destroy_stream = destroy_stream,
    .native_stream = [](onepath_stream* stream) -> void* { return stream->handle; },
    .synchronize = guarded_function<synchronize>,
    .launch = guarded_function<launch>,
    .record_event = guarded_function<record_event>,
    .destroy_event = [](onepath_event* event) { ignore(cudaEventDestroy(handle_of(event))); },
    .wait_event = guarded_function<wait_event>,
    .synchronize_event = guarded_function<synchronize_event>,
    .elapsed_ms = guarded_function<elapsed_ms>,
    .begin_range = [](const char* name) { nvtxRangePushA(name); },
    .end_range = [] { nvtxRangePop(); },
    .capture = guarded_function<capture>,
    .replay = guarded_function<replay>,
    .destroy_graph = [](onepath_graph* graph) { ignore(cudaGraphExecDestroy(handle_of(graph))); },
    .synchronize_device = guarded_function<synchronize_device>,
};

}  // namespace
}  // namespace onepath::cuda

ONEPATH_EXPORT const onepath_module* onepath_entry(const onepath_host* host) {
  return onepath::backend_module(host, onepath::cuda::backend);
}
