// The `cpu` backend: host memory and OpenMP threads.
#include <onepath/sdk/backend.hpp>

#include "memory.hpp"
#include "processor.hpp"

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

void parallel_for(std::int32_t threads, std::size_t count, void (*body)(void*, std::size_t),
                  void* context) {
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > 1)
  for (std::size_t index = 0; index < count; ++index) body(context, index);
}

const onepath_backend backend{
    .struct_size = sizeof backend,
    .name = "cpu",
    .flavour = "cpu",
    .open = guarded_function<open>,
    .describe = guarded_function<describe>,
    .free_memory = guarded_function<free_memory>,
    .allocate = guarded_function<allocate_memory>,
    .release = [](std::int32_t, void* memory, std::size_t bytes) { release(memory, bytes); },
    .parallel_for = parallel_for,
};

}  // namespace
}  // namespace onepath::cpu

ONEPATH_EXPORT const onepath_module* onepath_entry(const onepath_host* host) {
  return onepath::backend_module(host, onepath::cpu::backend);
}
