// What a call does for its plugin, behind the host's table.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "errors.hpp"
#include "job/call.hpp"
#include "runtime/transfer.hpp"

namespace onepath::core {
namespace {

// What a request takes of the arena: the next one starts aligned, and at another address.
std::size_t padded(std::size_t bytes) { return (bytes / buffer_alignment + 1) * buffer_alignment; }

}  // namespace

Planned& Call::plan_in_progress() {
  if (workspace_ != nullptr) throw Error("only a plan can do this, not a kernel");
  return *planned_;
}

const Derivation& Call::derivation(std::string_view name) const {
  for (const Derivation& each : planned_->derivations) {
    if (each.name == name) return each;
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
  context().runtime.crew().parallel_for(log.rank(), count, run_item, on_help);
}

void Call::progress(double fraction) const {
  context().log.stop_if_cancelled();
  if (!context().is_chunk) context().log.progress(index_, fraction);
}

void Call::progress_to_end() const {
  if (!context().is_chunk) context().log.progress(index_, 1);
}

}  // namespace onepath::core
