// A plugin in C++ that knows only the C interface. A macro makes it throw where it must not.
#include <onepath/abi.h>

#include <stdexcept>

namespace {

const onepath_host* host;

void throw_if(bool is_asked) {
  if (is_asked) throw std::runtime_error("a wire is loose");
}

#ifndef THROWS
#define THROWS nowhere
#endif
enum Spot { nowhere, entry, plan, kernel };

onepath_status plan_count(onepath_call* call) {
  throw_if(THROWS == plan);
  const auto* size = static_cast<const int64_t*>(host->param(call, "size")->items);
  return host->add_buffer(call, call->outputs[0], "data", ONEPATH_INT64, 1, size);
}

onepath_status run_count(onepath_call* call) {
  onepath_buffer buffer{sizeof buffer};
  if (const onepath_status status = host->get_buffer(call, call->outputs[0], "data", &buffer))
    return status;
  const auto fill = [](void* data, size_t index) -> onepath_status {
    throw_if(THROWS == kernel);
    static_cast<int64_t*>(data)[index] = static_cast<int64_t>(index);
    return ONEPATH_OK;
  };
  return host->parallel_for(call, static_cast<size_t>(buffer.shape[0]), fill, buffer.data);
}

const onepath_port port{sizeof port, "array", "array"};
const onepath_port* const ports[] = {&port, nullptr};
const onepath_param size{sizeof size, "size", "How many.", ONEPATH_DATUM_INTEGER, 0, "3"};
const onepath_param* const params[] = {&size, nullptr};
const onepath_operator count{.struct_size = sizeof count,
                             .name = "frozen.count",
                             .doc = "Count from 0.",
                             .flags = ONEPATH_OPERATOR_DETERMINISTIC,
                             .outputs = ports,
                             .params = params,
                             .plan = plan_count};
const onepath_operator* const operators[] = {&count, nullptr};
const onepath_kernel count_kernel{sizeof count_kernel, "frozen.count", run_count};
const onepath_kernel* const kernels[] = {&count_kernel, nullptr};

}  // namespace

ONEPATH_EXPORT const onepath_module* onepath_entry(const onepath_host* table) {
  throw_if(THROWS == entry);
  // It ends early, as the table of a version before the others would.
  static const onepath_module module{
      offsetof(onepath_module, backend), ONEPATH_ABI_VERSION, "frozen", "1", operators, kernels};
  host = table;
  return &module;
}
