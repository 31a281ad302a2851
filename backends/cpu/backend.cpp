// The `cpu` backend: host memory, OpenMP threads, and streams that do their work at once.
#include <onepath/sdk/backend.hpp>

#include <chrono>

#include "memory.hpp"
#include "processor.hpp"

struct onepath_event {
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

namespace onepath::cpu {
namespace {

void open(std::int32_t* device_count) { *device_count = 1; }

void describe(std::int32_t, onepath_property_sink* sink, void* context) {
  const Properties properties{sink, context};
  properties.add("name", processor_name());
  properties.add("threads", usable_threads());
  properties.add("vector_target", vector_target());
  properties.add("memory_mb", total_memory() >> 20);
}

void free_memory(std::int32_t, std::size_t* bytes) { *bytes = available_memory(); }
void allocate_memory(std::int32_t, std::size_t bytes, void** memory) { *memory = allocate(bytes); }
void create_stream(std::int32_t, onepath_stream** stream) { *stream = nullptr; }
void record_event(onepath_stream*, onepath_event** event) { *event = new onepath_event; }

void elapsed_ms(onepath_event* start, onepath_event* end, double* milliseconds) {
  *milliseconds = std::chrono::duration<double, std::milli>(end->time - start->time).count();
}

void parallel_for(std::int32_t threads, std::size_t count, void (*body)(void*, std::size_t),
                  void* context) {
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > 1)
  for (std::size_t index = 0; index < count; ++index) body(context, index);
}

template <class... Arguments>
onepath_status nothing_to_wait_for(Arguments...) {
  return ONEPATH_OK;
}

const onepath_backend backend{
    .struct_size = sizeof backend,
    .name = "cpu",
    .flavour = "cpu",
    .open = guarded_function<open>,
    .close = [] {},
    .describe = guarded_function<describe>,
    .free_memory = guarded_function<free_memory>,
    .allocate = guarded_function<allocate_memory>,
    .release = [](std::int32_t, void* memory, std::size_t bytes) { release(memory, bytes); },
    .create_stream = guarded_function<create_stream>,
    .destroy_stream = [](onepath_stream*) {},
    .native_stream = [](onepath_stream*) -> void* { return nullptr; },
    .synchronize = nothing_to_wait_for,
    .launch = [](onepath_stream*, const onepath_launch* work) { return work->run(work->context); },
    .record_event = guarded_function<record_event>,
    .destroy_event = [](onepath_event* event) { delete event; },
    .wait_event = nothing_to_wait_for,
    .synchronize_event = nothing_to_wait_for,
    .elapsed_ms = guarded_function<elapsed_ms>,
    .parallel_for = parallel_for,
};

}  // namespace
}  // namespace onepath::cpu

ONEPATH_EXPORT const onepath_module* onepath_entry(const onepath_host* host) {
  return onepath::backend_module(host, onepath::cpu::backend);
}
