#include "job/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "errors.hpp"
#include "profile/named_range.hpp"
#include "runtime/transfer.hpp"

namespace onepath::core {
namespace {

// What a request takes of the arena: the next one starts aligned, and at another address.
std::size_t padded(std::size_t bytes) { return (bytes / buffer_alignment + 1) * buffer_alignment; }

}  // namespace

bool contains(const StorageList& list, const std::shared_ptr<Storage>& storage) {
  return std::find(list.begin(), list.end(), storage) != list.end();
}

Call::Call(const Step& step)
    : onepath_call{.struct_size = sizeof(onepath_call),
                   .path = "",
                   .extension = "",
                   .threads = 1,
                   .stage_count = std::max<std::size_t>(step.stages.size(), 1)},
      step_(step) {}

void Call::check_parameters(const Step& step) {
  Call call(step);
  if (const auto function = step.op->table().check) call.invoke([&] { return function(&call); });
}

const char* Call::companion_of(const Step& step) {
  Call call(step);
  const char* name = nullptr;
  if (const auto function = step.op->table().companion) {
    call.invoke([&] { return function(&call, &name); });
  }
  return name;
}

bool Call::absorbs_others(const Step& step) {
  Call call(step);
  std::int32_t answer = 0;
  if (const auto function = step.op->table().absorbs) {
    call.invoke([&] { return function(&call, &answer); });
  }
  return answer != 0;
}

Call::Call(const JobContext& context, std::size_t index, Values input_values, const Terms& terms)
    : Call(context.pipeline.steps[index]) {
  context_ = &context;
  index_ = index;
  window_ = terms.window;
  inputs_ = std::move(input_values);
  handles_.reserve(inputs_.size() + step_.op->outputs.size());
  for (const auto& value : inputs_) {
    handles_.push_back(value.get());
    revisions_.push_back(value->revision);
  }
  for (const Port& port : step_.op->outputs) {
    handles_.push_back(planned_->outputs.emplace_back(std::make_shared<Value>()).get());
    handles_.back()->kind = port.kind.empty() ? inputs_[0]->kind : port.kind;
  }
  input_count = inputs_.size();
  inputs = handles_.data();
  output_count = planned_->outputs.size();
  outputs = handles_.data() + input_count;

  has_parts = step_.has_parts ? 1 : 0;
  if (!step_.has_parts) path_ = context.job.files[index];
  if (const std::string& file = context.job.files[step_.partner.value_or(index)]; !file.empty()) {
    extension_ = context.runtime.registry().extension_of(file);
  }
  path = path_.c_str();
  extension = extension_.c_str();
  threads = context.runtime.settings().threads;
  seed = context.pipeline.seed_of(step_, context.job.relative_path);
  invoke([this] { return step_.op->table().plan(this); });
  drop_replaced();
  if (terms.needed) settle_fillings(*terms.needed);
}

bool Call::is_fresh_for(std::size_t input, const Value& value) const {
  return inputs_[input].get() == &value && revisions_[input] == value.revision;
}

void Call::drop_replaced() {
  std::set<const Storage*> kept;
  for (const auto& output : planned_->outputs) {
    for (const Buffer& buffer : output->buffers) kept.insert(buffer.storage.get());
  }
  std::erase_if(planned_->writes, [&](const auto& storage) {
    if (kept.contains(storage.get())) return false;
    storage->host.reset();
    return true;
  });
  for (Filling& filling : planned_->fillings) {
    const Buffer* now = planned_->outputs[filling.key.first]->find(filling.key.second);
    filling.result = now == nullptr ? nullptr : now->storage;
  }
}

void Call::settle_fillings(const std::set<Filling::Key>& needed) {
  for (const Filling& filling : planned_->fillings) {
    if (needed.contains(filling.key)) {
      planned_->reads.push_back(filling.source);
    } else {
      std::erase(planned_->writes, filling.result);
    }
  }
}

void Call::invoke(const std::function<onepath_status()>& function) const {
  host->fail(ONEPATH_FAILED, "it failed and gave no reason");
  onepath_status status = ONEPATH_FAILED;
  guarded([&] { status = function(); });  // in case a plugin lets an exception out
  if (status == ONEPATH_OK) return;
  // The job's own input is named by whoever reports the job.
  const std::string file = context_ == nullptr ? "" : context_->job.files[index_];
  const bool other_file = !file.empty() && file != context_->job.input;
  throw Error(
      fmt::format("{}: {}{}", step_.label(), other_file ? file + ": " : "", host->last_error()),
      status);
}

void Call::prepare(const std::string& flavour) {
  const auto function = step_.op->kernel(flavour).prepare;
  if (function != nullptr && flavour != host_flavour) invoke([&] { return function(this); });
}

onepath_region Call::source_region(std::size_t input, onepath_region region) {
  if (const auto function = step_.op->table().source_region) {
    invoke([&] { return function(this, input, &region); });
  }
  return region;
}

void Call::bind(Workspace& workspace, Stream& queue, std::span<std::byte> arena,
                const std::filesystem::path& file) {
  for (const Derivation& derived : planned_->derivations) workspace.reserve(derived);
  workspace_ = &workspace;
  queue_ = &queue;
  arena_ = arena;
  device = queue.device();
  stream = queue.native();
  if (!file.empty()) path_ = file;
  path = path_.c_str();
}

bool Call::can_run_many() const {
  return step_.op->kernel(queue().backend().flavour()).run_many != nullptr;
}

void Call::add_accesses(std::vector<onepath_access>& accesses) const {
  for (const auto& storage : planned_->reads) {
    const void* memory = workspace_->memory_of(*storage).get();
    if (memory == nullptr)
      throw Error(step_.label() + " reads a buffer that its first plan did not");
    accesses.push_back({memory, 0});
  }
  for (const auto& storage : planned_->writes) {
    if (const void* memory = workspace_->memory_of(*storage).get()) accesses.push_back({memory, 1});
  }
  if (!arena_.empty()) accesses.push_back({arena_.data(), 1});
}

void Call::launch(std::span<Call* const> calls) {
  std::vector<onepath_access> accesses;
  for (const Call* call : calls) call->add_accesses(accesses);
  calls[0]->company_.assign(calls.begin(), calls.end());
  const auto run = [](void* call) {
    return guarded([call] { static_cast<Call*>(call)->run_kernel(); });
  };
  const NamedRange range(calls[0]->context().runtime.registry(), calls[0]->step_.op->name.c_str());
  calls[0]->queue().launch(run, calls[0], accesses);
}

void Call::run_kernel() {
  const std::string flavour = queue().backend().flavour();
  const onepath_kernel& kernel = step_.op->kernel(flavour);
  const auto run = [&] {
    if (const onepath_status status = guarded([this] { progress(0); })) return status;
    return company_.size() == 1 ? kernel.run(this)
                                : kernel.run_many(company_.data(), company_.size());
  };
  if (flavour != host_flavour) return invoke(run);
  run_on_crew(run, workspace().device().is_host() ? Span::Kind::work : Span::Kind::help);
}

void Call::run_on_crew(const std::function<onepath_status()>& function, Span::Kind kind) {
  context().runtime.crew().run(context().log.number(), [&] {
    const WaitMeter::Stint stint(wait_meter());
    const double start = steady_ms();
    invoke(function);
    const double end = steady_ms();
    ms_on_crew_ = end - start;
    tell_of(kind, start, end);
  });
}

WaitMeter* Call::wait_meter() const {
  const bool is_tracked = context().log.timeline().tracker().is_enabled();
  return is_tracked && step_.op->has_file() ? &wait_meter_ : nullptr;
}

void Call::tell_of(Span::Kind kind, double start_ms, double end_ms) const {
  const JobLog& log = context().log;
  log.timeline().add(
      {kind, phase_of(step_.role()), step_.op->name, log.number(), start_ms, end_ms});
}

Planned& Call::plan_in_progress() {
  if (workspace_ != nullptr) throw Error("only a plan can do this, not a kernel");
  return *planned_;
}

const Derivation& Call::derivation(std::string_view name) const {
  for (const Derivation& reserved : planned_->derivations) {
    if (reserved.name == name) return reserved;
  }
  throw Error(fmt::format("the plan has not reserved the derived data '{}'", name));
}

// A buffer that the plan did not name has no data on any path, so the omission shows on the CPU.
void* Call::data_of(const Buffer& buffer) const {
  if (workspace_ == nullptr) return nullptr;
  if (!contains(planned_->reads, buffer.storage) && !contains(planned_->writes, buffer.storage))
    return nullptr;
  if (step_.role() == Role::writer && !buffer.storage->is_shared)
    buffer.storage->was_written_out = true;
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
  if (workspace_ != nullptr) ++output->revision;
  return *output;
}

void Call::add_buffer(Value& output, Buffer buffer) {
  if (window_) buffer.narrow_to(*window_);
  buffer.storage->is_shared = step_.is_shared;
  buffer.storage->name = buffer.name;
  if (workspace_ != nullptr) {
    const Buffer* planned = output.find(buffer.name);
    const bool is_unneeded =
        step_.role() == Role::reader && planned != nullptr && planned->storage->host == nullptr;
    if (!is_unneeded) workspace_->allocate(*buffer.storage);
  }
  planned_->writes.push_back(buffer.storage);
  output.put(std::move(buffer));
}

void Call::read_for(const Buffer& source, onepath_value* output, const std::string& result) {
  const std::shared_ptr<Storage>& storage = editable(output).at(result).storage;
  if (!contains(planned_->writes, storage)) throw Error("the step has not added '" + result + "'");
  const auto number = std::find(outputs, outputs + output_count, output) - outputs;
  plan_in_progress().fillings.push_back({{number, result}, storage, source.storage});
}

const char* Call::open_part(const std::string& name) const {
  if (parts_ == nullptr) throw Error("only the kernel of a writer whose path has {part} has parts");
  return parts_->open(name);
}

void Call::adopt_buffer(Value& output, Buffer buffer, void* data,
                        const std::shared_ptr<void>& owner) {
  const auto [first, last] = buffer.extent();
  buffer.storage = std::make_shared<Storage>(last - first);
  buffer.storage->is_shared = step_.is_shared;
  buffer.storage->name = buffer.name;
  buffer.offset = -first;
  if (first == last) {
    workspace().allocate(*buffer.storage);  // an empty container may have no address to adopt
  } else if (data == nullptr) {
    throw Error("'" + buffer.name + "' has no data to adopt");
  } else {
    workspace().place(*buffer.storage, Memory(owner, static_cast<std::byte*>(data) + first));
  }
  planned_->writes.push_back(buffer.storage);
  output.put(std::move(buffer));
}

void Call::reserve_scratch(std::size_t bytes) {
  std::size_t& total = plan_in_progress().scratch_bytes;
  if (bytes > PTRDIFF_MAX || total + padded(bytes) > PTRDIFF_MAX) {
    throw Error("the size of its scratch memory overflows");
  }
  total += padded(bytes);
}

void* Call::scratch(std::size_t bytes) {
  if (arena_.empty() || bytes > arena_.size()) {
    refuse_if_replayable("take more scratch memory than its plan reserved");
    return workspace().scratch(bytes);
  }
  std::byte* memory = arena_.data();
  arena_ = arena_.subspan(std::min(arena_.size(), padded(bytes)));
  return memory;
}

void Call::read_back(const onepath_copy& copy) {
  refuse_if_replayable("read back");
  if (workspace().device().is_host()) return void(std::memcpy(copy.to, copy.from, copy.bytes));
  // A simulated device calls the kernel from its stream, which thus never waits for the host.
  std::optional<Event> paused;
  if (queue().backend().flavour() != host_flavour) paused = queue().record();
  core::read_back(context().log.timeline(), queue(), copy);
  if (paused) pauses_.emplace_back(*paused, queue().record());
  context().log.edit([](JobRecord& record) { ++record.read_backs; });
}

void Call::note_upload(std::uint64_t bytes) const {
  if (workspace().device().is_host()) return;
  const std::string& file = context().job.files[step_.partner.value_or(index_)];
  context().log.timeline().tracker().record({.key = file,
                                             .bytes = bytes,
                                             .is_pinned = true,
                                             .device = static_cast<std::uint16_t>(device),
                                             .stream = queue().number()});
  context().log.edit([&](JobRecord& record) { record.uploads += {1, bytes, 0}; });
}

// On the first run already, so that a replay never differs from it unnoticed.
void Call::refuse_if_replayable(const char* action) const {
  if (!step_.op->capture_safe || workspace_ == nullptr ||
      queue().backend().flavour() == host_flavour)
    return;
  throw Error(fmt::format("it is declared capture-safe, so its kernel must not {}", action));
}

Stream& Call::queue() const {
  if (queue_ == nullptr) throw Error("only a kernel can do this, not a plan");
  return *queue_;
}

Workspace& Call::workspace() const {
  if (workspace_ == nullptr) throw Error("only a kernel can do this, not a plan");
  return *workspace_;
}

const JobContext& Call::context() const {
  if (context_ == nullptr) throw Error("a parameter check can only look at parameters");
  return *context_;
}

void Call::parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) const {
  const JobLog& log = context().log;
  WaitMeter* const meter = wait_meter();
  const auto run_item = [&](std::size_t item) {
    log.stop_if_cancelled();
    const WaitMeter::Stint stint(meter);
    body(item);
  };
  Crew::OnHelp on_help;
  if (log.timeline().has_listener()) {
    on_help = [this](double since_ms) { tell_of(Span::Kind::help, since_ms, steady_ms()); };
  }
  std::optional<WaitMeter::Pause> pause;  // at a loop's end, this thread waits for the others
  if (count > 1) pause.emplace();
  context().runtime.crew().parallel_for(log.number(), count, run_item, on_help);
}

void Call::progress(double fraction) const {
  context().log.stop_if_cancelled();
  if (!context().is_chunk) context().log.progress(index_, fraction);
}

void Call::progress_to_end() const {
  if (!context().is_chunk) context().log.progress(index_, 1);
}

}  // namespace onepath::core
