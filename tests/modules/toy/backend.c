/* A device of its own flavour that does all work at once. Unlike `sim`, it must win a job by the
 * estimates, and needs kernels of its own. With TOY_UNPLUGGED set, it does not open, and with
 * TOY_WITHOUT_GRAPHS it captures none. */
#include <onepath/abi.h>

#include <stdlib.h>
#include <string.h>

#include "work.h"

static const onepath_host* host;

struct onepath_graph {
  size_t count;
  struct onepath_toy_addition work[64];
};

static __thread onepath_graph* capturing;

static void queue_work(struct onepath_toy_addition work) {
  if (capturing) {
    capturing->work[capturing->count++] = work;
    return;
  }
  for (size_t i = 0; i < work.count; ++i) work.to[i] = work.from[i] + work.amount;
}

static struct onepath_toy_stream only_stream = {queue_work};

// NOLINTBEGIN(misc-unused-parameters): C99 must name them all
static onepath_status open_device(int32_t* device_count) {
  *device_count = 1;
  return getenv("TOY_UNPLUGGED") ? host->fail(ONEPATH_UNAVAILABLE, "it is unplugged") : ONEPATH_OK;
}

static onepath_status describe(int32_t device, onepath_property_sink* sink, void* context) {
  const char* name = "Toy";
  const onepath_datum datum = {ONEPATH_DATUM_STRING, 0, 1, &name};
  sink(context, "name", &datum);
  return ONEPATH_OK;
}

static onepath_status free_memory(int32_t device, size_t* bytes) {
  *bytes = SIZE_MAX;
  return ONEPATH_OK;
}

static onepath_status allocate(int32_t device, size_t bytes, void** memory) {
  return posix_memalign(memory, 256, bytes) == 0 ? ONEPATH_OK
                                                 : host->fail(ONEPATH_OUT_OF_MEMORY, "full");
}

static void release(int32_t device, void* memory, size_t bytes) { free(memory); }

static onepath_status copy(onepath_stream* stream, const onepath_copy* copies, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.*): glibc has no memcpy_s
    memcpy(copies[i].to, copies[i].from, copies[i].bytes);
  }
  return ONEPATH_OK;
}

static onepath_status read_back(onepath_stream* stream, const onepath_copy* one) {
  return copy(stream, one, 1);
}
static onepath_status launch(onepath_stream* stream, const onepath_launch* work) {
  return work->run(work->context);
}

static onepath_status elapsed_ms(onepath_event* start, onepath_event* end, double* milliseconds) {
  *milliseconds = 0;
  return ONEPATH_OK;
}

static onepath_status pin(int32_t device, void* memory, size_t bytes) { return ONEPATH_OK; }
static void unpin(int32_t device, void* memory) {}
static onepath_status create_stream(int32_t device, onepath_stream** stream) { return ONEPATH_OK; }
static void destroy_stream(onepath_stream* stream) {}
static void* native_stream(onepath_stream* stream) { return &only_stream; }
static onepath_status synchronize(onepath_stream* stream) { return ONEPATH_OK; }
static onepath_status record_event(onepath_stream* stream, onepath_event** event) {
  return ONEPATH_OK;
}
static void destroy_event(onepath_event* event) {}
static onepath_status wait_event(onepath_stream* stream, onepath_event* event) {
  return ONEPATH_OK;
}
static onepath_status synchronize_event(onepath_event* event) { return ONEPATH_OK; }

static onepath_status capture(onepath_stream* stream, onepath_status (*queue)(void*), void* context,
                              onepath_graph** graph) {
  *graph = capturing = calloc(1, sizeof **graph);
  if (!capturing) return host->fail(ONEPATH_OUT_OF_MEMORY, "full");
  onepath_status status = queue(context);
  capturing = NULL;
  if (getenv("TOY_WITHOUT_GRAPHS")) status = host->fail(ONEPATH_DEVICE_FAULT, "not today");
  if (status != ONEPATH_OK) free(*graph);
  return status;
}

static onepath_status replay(onepath_stream* stream, onepath_graph* graph) {
  for (size_t i = 0; i < graph->count; ++i) queue_work(graph->work[i]);
  return ONEPATH_OK;
}

static void destroy_graph(onepath_graph* graph) { free(graph); }
// NOLINTEND(misc-unused-parameters)

static const onepath_transfer transfer = {sizeof transfer, 1e9, copy, copy, read_back, pin, unpin};

static const onepath_backend backend = {.struct_size = sizeof backend,
                                        .name = "toy",
                                        .flavour = "toy",
                                        .startup_seconds = 1,
                                        .transfer = &transfer,
                                        .open = open_device,
                                        .describe = describe,
                                        .free_memory = free_memory,
                                        .allocate = allocate,
                                        .release = release,
                                        .create_stream = create_stream,
                                        .destroy_stream = destroy_stream,
                                        .native_stream = native_stream,
                                        .synchronize = synchronize,
                                        .launch = launch,
                                        .record_event = record_event,
                                        .destroy_event = destroy_event,
                                        .wait_event = wait_event,
                                        .synchronize_event = synchronize_event,
                                        .elapsed_ms = elapsed_ms,
                                        .capture = capture,
                                        .replay = replay,
                                        .destroy_graph = destroy_graph};

ONEPATH_EXPORT const onepath_module* onepath_entry(const onepath_host* table) {
  static const onepath_module module = {sizeof module, ONEPATH_ABI_VERSION, "toy", "1",
                                        .backend = &backend};
  host = table;
  return &module;
}
