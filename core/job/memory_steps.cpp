#include "job/memory_steps.hpp"

#include <fmt/core.h>

#include <array>

#include "errors.hpp"

namespace onepath::core {
namespace {

// A job changes its storages, so it shares only their memory with the program.
StorageList detach_storages(Value& value) {
  StorageList copies;
  for (Buffer& buffer : value.buffers) {
    const auto same = std::ranges::find(copies, buffer.storage->identity, &Storage::identity);
    buffer.storage = same != copies.end()
                         ? *same
                         : copies.emplace_back(std::make_shared<Storage>(*buffer.storage));
    buffer.storage->is_shared = false;
  }
  return copies;
}

void plan_input_step(onepath_call* base) {
  Call& call = *static_cast<Call*>(base);
  const Value& given = *call.context().job.handover->values.at(call.index());
  Value& value = *call.outputs[0];
  if (given.kind != value.kind) {
    throw Error(fmt::format("it takes {}, and was given {}", value.kind, given.kind));
  }
  value = given;
  Planned& planned = call.plan_in_progress();
  for (std::shared_ptr<Storage>& storage : detach_storages(value)) {
    if (storage->host) planned.writes.push_back(std::move(storage));
  }
  if (value.buffers.empty()) return;
  planned.items = 1;
  for (const std::int64_t size : value.buffers[0].shape) planned.items *= size;
}

void plan_output_step(onepath_call* base) {
  Planned& planned = static_cast<Call*>(base)->plan_in_progress();
  for (const Buffer& buffer : base->inputs[0]->buffers) planned.reads.push_back(buffer.storage);
}

Operator memory_operator(onepath_operator declared, const std::string& kind) {
  const onepath_port port{sizeof port, "value", kind.c_str()};
  const std::array<const onepath_port*, 2> ports{&port};
  (declared.role == ONEPATH_ROLE_READER ? declared.outputs : declared.inputs) = ports.data();
  declared.flags = ONEPATH_OPERATOR_REFUSES_WHERE;
  const onepath_kernel kernel{sizeof kernel, declared.name,
                              [](onepath_call*) -> onepath_status { return ONEPATH_OK; }};
  const std::array<const onepath_kernel*, 2> kernels{&kernel};
  Operator op(declared, std::make_shared<Plugin>("", onepath_module{.kernels = kernels.data()}));
  op.is_in_memory = true;
  return op;
}

}  // namespace

const Operator& input_operator(const std::string& kind) {
  static std::mutex mutex;
  static std::map<std::string, Operator> by_kind;
  const std::lock_guard lock(mutex);
  if (const auto found = by_kind.find(kind); found != by_kind.end()) return found->second;
  Operator op = memory_operator(
      {.name = input_step, .role = ONEPATH_ROLE_READER, .plan = guarded_function<plan_input_step>},
      kind);
  op.params.push_back({"kind", Type::string, "The kind of value."});
  return by_kind.emplace(kind, std::move(op)).first->second;
}

const Operator& output_operator() {
  static const Operator op = memory_operator({.name = output_step,
                                              .role = ONEPATH_ROLE_WRITER,
                                              .plan = guarded_function<plan_output_step>},
                                             "");
  return op;
}

void keep_on_device(const Planned& output, const Workspace& workspace) {
  if (workspace.device().is_host()) return;
  for (const auto& storage : output.reads) {
    if (Memory memory = workspace.memory_of(*storage)) {
      const Device& device = workspace.device();
      storage->resident = {&device.backend(), device.index(), std::move(memory)};
    }
  }
}

void hand_over(const JobPlan& plan, std::size_t step) {
  Handover& handover = *plan.context().job.handover;
  const auto value = std::make_shared<Value>(*plan.inputs_of(step)[0]);
  for (const Buffer& buffer : value->buffers) buffer.storage->was_written_out = true;
  for (const auto& storage : detach_storages(*value)) {
    if (storage->resident.memory) {
      storage->host.reset();
    } else if (!storage->host) {
      throw Error(fmt::format("no step has filled '{}'", storage->name));
    }
  }
  handover.values.at(step) = value;
}

}  // namespace onepath::core
