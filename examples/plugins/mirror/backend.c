/* The least that a backend needs: one device, with memory of its own, that runs the CPU's kernels.
 * All work has ended when its functions return, so it has no streams and no events. */
#include <onepath/abi.h>

#include <stdlib.h>
#include <string.h>

static const onepath_host* host;

static onepath_status open_devices(int32_t* count) {
  *count = 1;
  return ONEPATH_OK;
}

static onepath_status describe(int32_t device, onepath_property_sink* sink, void* context) {
  const char* name = "Mirror";
  const onepath_datum datum = {ONEPATH_DATUM_STRING, 0, 1, &name};
  (void)device;
  sink(context, "name", &datum);
  return ONEPATH_OK;
}

static onepath_status free_memory(int32_t device, size_t* bytes) {
  (void)device;
  *bytes = (size_t)4 << 30;
  return ONEPATH_OK;
}

static onepath_status allocate(int32_t device, size_t bytes, void** memory) {
  (void)device;
  if (posix_memalign(memory, 256, bytes) == 0) return ONEPATH_OK;
  return host->fail(ONEPATH_OUT_OF_MEMORY, "the mirror is full");
}

static void release(int32_t device, void* memory, size_t bytes) {
  (void)device;
  (void)bytes;
  free(memory);
}

static onepath_status copy(onepath_stream* stream, const onepath_copy* copies, size_t count) {
  (void)stream;
  for (size_t i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.*): glibc has no memcpy_s
    memcpy(copies[i].to, copies[i].from, copies[i].bytes);
  }
  return ONEPATH_OK;
}

static onepath_status read_back(onepath_stream* stream, const onepath_copy* one) {
  return copy(stream, one, 1);
}

static const onepath_transfer transfer = {.struct_size = sizeof transfer,
                                          .bytes_per_second = 5e9,
                                          .upload = copy,
                                          .download = copy,
                                          .read_back = read_back};

static const onepath_backend backend = {.struct_size = sizeof backend,
                                        .name = "mirror",
                                        .flavour = "cpu",
                                        .flags = ONEPATH_BACKEND_ON_REQUEST,
                                        .transfer = &transfer,
                                        .open = open_devices,
                                        .describe = describe,
                                        .free_memory = free_memory,
                                        .allocate = allocate,
                                        .release = release};

ONEPATH_EXPORT const onepath_module* onepath_entry(const onepath_host* table) {
  static const onepath_module module = {.struct_size = sizeof module,
                                        .abi_version = ONEPATH_ABI_VERSION,
                                        .name = "mirror",
                                        .version = ONEPATH_BACKEND_VERSION,
                                        .backend = &backend};
  host = table;
  return &module;
}
