/* A plugin with one fault, which a macro picks. Its first operator is always sound. */
#include <onepath/abi.h>

#ifdef NO_ENTRY
#define ENTRY another_entry
#else
#define ENTRY onepath_entry
#endif

static onepath_status nothing(onepath_call* call) {
  (void)call;
  return ONEPATH_OK;
}

ONEPATH_EXPORT const onepath_module* ENTRY(const onepath_host* host) {
  static const onepath_operator sound = {sizeof sound, "broken.sound", .plan = nothing};
  static onepath_operator other = {sizeof other, "broken.other", .plan = nothing};
  static const onepath_operator* const operators[] = {&sound, &other, NULL};
  static const onepath_kernel sound_kernel = {sizeof sound_kernel, "broken.sound", nothing};
  static onepath_kernel other_kernel = {sizeof other_kernel, "broken.other", nothing};
  static const onepath_kernel* const kernels[] = {&sound_kernel, &other_kernel, NULL};
  static onepath_module module = {sizeof module, ONEPATH_ABI_VERSION, "broken",
                                  "1",           operators,           kernels};
  (void)host;
#ifdef REFUSING
  host->fail(ONEPATH_UNAVAILABLE, "its licence has expired");
  return NULL;
#elif defined(NEWER_ABI)
  module.abi_version = ONEPATH_ABI_VERSION + 1;
#elif defined(DUPLICATE)
  other.name = other_kernel.operator_name = "points.read";
#elif defined(BAD_DECLARATION)
  other.role = ONEPATH_ROLE_WRITER;
#endif
  return &module;
}
