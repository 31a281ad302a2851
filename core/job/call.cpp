#include "job/call.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "errors.hpp"

namespace onepath::core {
namespace {

bool contains(const StorageList& list, const std::shared_ptr<Storage>& storage) {
  return std::find(list.begin(), list.end(), storage) != list.end();
}

// What a request takes of the arena: the next one starts aligned, and at another address.
std::size_t padded(std::size_t bytes) {
  constexpr std::size_t alignment = 256;
  return (bytes / alignment + 1) * alignment;
}

}  // namespace

Call::Call(const Step& step)
    : onepath_call{.struct_size = sizeof(onepath_call), .path = "", .extension = "", .threads = 1},
      step_(step) {}

void Call::check_parameters(const Step& step) {
  if (step.op->table().check != nullptr) Call(step).invoke(step.op->table().check);
}

Call::Call(const JobContext& context, std::size_t index, Values input_values)
    : Call(context.pipeline.steps[index]) {
  context_ = &context;
  index_ = index;
  inputs_ = std::move(input_values);
  for (const Port& port : step_.op->outputs) {
    outputs_.push_back(std::make_shared<Value>());
    outputs_.back()->kind = port.kind.empty() ? inputs_[0]->kind : port.kind;
  }
  for (const auto& value : inputs_) handles_.push_back(value.get());
  for (const auto& value : outputs_) handles_.push_back(value.get());
  input_count = inputs_.size();
  inputs = handles_.data();
  output_count = outputs_.size();
  outputs = handles_.data() + input_count;

  path_ = context.job.files[index];
  extension_ = context.registry.extension_of(path_);
  path = path_.c_str();
  extension = extension_.c_str();
  threads = context.settings.threads;
  invoke(step_.op->table().plan);
}

void Call::invoke(onepath_call_function* function) {
  host->fail(ONEPATH_FAILED, "it failed and gave no reason");
  onepath_status status = ONEPATH_FAILED;
  guarded([&] { status = function(this); });  // in case a plugin lets an exception out
  if (status == ONEPATH_OK) return;
  // The job's own input is named by whoever reports the job.
  const std::filesystem::path file = context_ == nullptr ? "" : context_->job.files[index_];
  const bool other_file = !file.empty() && file != context_->job.input;
  throw Error(fmt::format("{}: {}{}", step_.label(), other_file ? file.string() + ": " : "",
                          host->last_error()),
              status);
}

void Call::launch(Workspace& workspace, std::span<std::byte> arena,
                  const std::filesystem::path& file) {
  Stream& queue = workspace.stream();
  kernel_ = step_.op->kernel(queue.backend().flavour());
  workspace_ = &workspace;
  arena_ = arena;
  device = queue.device();
  stream = queue.native();
  if (!file.empty()) path_ = file;
  path = path_.c_str();

  std::vector<onepath_access> accesses;
  for (const auto& storage : needs_.reads) {
    const void* memory = workspace.memory_of(*storage).get();
    if (memory == nullptr)
      throw Error(step_.label() + " reads a buffer that its first plan did not");
    accesses.push_back({memory, 0});
  }
  for (const auto& storage : needs_.writes) {
    if (const void* memory = workspace.memory_of(*storage).get()) accesses.push_back({memory, 1});
  }
  if (!arena.empty()) accesses.push_back({arena.data(), 1});
  const auto run = [](void* call) {
    return guarded([call] { static_cast<Call*>(call)->run_kernel(); });
  };
  queue.launch(run, this, accesses);
}

void Call::run_kernel() {
  progress(0);
  invoke(kernel_);
}

Needs& Call::planned_needs() {
  if (workspace_ != nullptr) throw Error("only a plan can do this, not a kernel");
  return needs_;
}

// A buffer that the plan did not name has no data on any path, so the omission shows on the CPU.
void* Call::data_of(const Buffer& buffer) const {
  if (workspace_ == nullptr) return nullptr;
  if (!contains(needs_.reads, buffer.storage) && !contains(needs_.writes, buffer.storage))
    return nullptr;
  auto* memory = static_cast<std::byte*>(workspace_->memory_of(*buffer.storage).get());
  return memory == nullptr ? nullptr : memory + buffer.offset;
}

Value& Call::editable(onepath_value* output) {
  if (std::find(outputs, outputs + output_count, output) == outputs + output_count) {
    throw Error("only a step's own outputs can be changed");
  }
  if (workspace_ != nullptr && step_.role() == Role::compute && !step_.op->dynamic_outputs) {
    throw Error("a kernel that changes an output's description must declare dynamic outputs");
  }
  return *output;
}

void Call::add_buffer(Value& output, Buffer buffer) {
  if (workspace_ != nullptr) workspace_->allocate(buffer.storage);
  needs_.writes.push_back(buffer.storage);
  output.put(std::move(buffer));
}

void Call::adopt_buffer(Value& output, Buffer buffer, void* data,
                        const std::shared_ptr<void>& owner) {
  const auto [first, last] = buffer.extent();
  buffer.storage = std::make_shared<Storage>(last - first);
  buffer.offset = -first;
  if (first == last) {
    workspace().allocate(buffer.storage);  // an empty container may have no address to adopt
  } else if (data == nullptr) {
    throw Error("'" + buffer.name + "' has no data to adopt");
  } else {
    workspace().adopt(buffer.storage, Memory(owner, static_cast<std::byte*>(data) + first));
  }
  needs_.writes.push_back(buffer.storage);
  output.put(std::move(buffer));
}

void Call::reserve_scratch(std::size_t bytes) {
  std::size_t& total = planned_needs().scratch_bytes;
  if (bytes > PTRDIFF_MAX || total + padded(bytes) > PTRDIFF_MAX) {
    throw Error("the size of its scratch memory overflows");
  }
  total += padded(bytes);
}

void* Call::scratch(std::size_t bytes) {
  if (arena_.empty() || bytes > arena_.size()) return workspace().scratch(bytes);
  std::byte* memory = arena_.data();
  arena_ = arena_.subspan(std::min(arena_.size(), padded(bytes)));
  return memory;
}

Workspace& Call::workspace() const {
  if (workspace_ == nullptr) throw Error("only a kernel can do this, not a plan");
  return *workspace_;
}

const JobContext& Call::context() const {
  if (context_ == nullptr) throw Error("a parameter check can only look at parameters");
  return *context_;
}

void Call::stop_if_cancelled() const {
  if (context().observer.wants_to_stop()) throw Error("interrupted", ONEPATH_CANCELLED);
}

void Call::parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) const {
  context().registry.host_backend().parallel_for(threads, count, [&](std::size_t item) {
    stop_if_cancelled();
    body(item);
  });
}

void Call::progress(double fraction) const {
  stop_if_cancelled();
  context().observer.on_progress(context().job, step_, fraction);
}

void Call::warn(const std::string& message) {
  static_cast<void>(workspace());  // a plan may run several times
  const std::lock_guard lock(record_mutex_);
  record_.warnings.push_back(message);
  context().observer.on_warning(context().job, step_.label() + ": " + message);
}

}  // namespace onepath::core
