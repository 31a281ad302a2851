#include "job/host_table.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "errors.hpp"
#include "job/call.hpp"

namespace onepath::core {
namespace {

// Fixed in size, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> last_message{};

onepath_status fail(onepath_status status, const char* message) {
  const std::size_t length = message == nullptr ? 0 : strnlen(message, last_message.size() - 1);
  if (length > 0) std::memmove(last_message.data(), message, length);
  last_message[length] = '\0';
  return status;
}

Call& own(onepath_call* call) { return *static_cast<Call*>(call); }
const Call& own(const onepath_call* call) { return *static_cast<const Call*>(call); }

std::shared_ptr<void> owning(void* object, onepath_release* release) {
  return {object, [release](void* owned) {
            if (release != nullptr) release(owned);
          }};
}

const onepath_datum* param(const onepath_call* call, const char* name) {
  return own(call).step().params.find(name);
}

const onepath_datum* stage_param(const onepath_call* call, std::size_t stage, const char* name) {
  if (stage >= call->stage_count) return nullptr;
  const Step& step = own(call).step();
  return (step.stages.empty() ? step.params : step.stages[stage].params).find(name);
}

const char* stage_input(const onepath_call* call, std::size_t stage, std::size_t index,
                        std::int32_t* source) {
  if (stage >= call->stage_count) return nullptr;
  const Step& step = own(call).step();
  const bool is_alone = step.stages.empty();
  const auto& names = is_alone ? step.input_names : step.stages[stage].input_names;
  if (index >= names.size()) return nullptr;
  *source = is_alone ? static_cast<std::int32_t>(index) : step.stages[stage].sources[index];
  return names[index].c_str();
}

const char* buffer_name(const Value* value, std::size_t index) {
  return index < value->buffers.size() ? value->buffers[index].name.c_str() : nullptr;
}

void get_buffer(const onepath_call* call, const Value* value, const char* name,
                onepath_buffer* out) {
  const Buffer& buffer = value->at(name);
  buffer.describe(own(call).data_of(buffer), out);
}

const Attributes& attributes_of(const Value* value, const char* buffer) {
  static const Attributes none;
  if (buffer == nullptr) return value->attributes;
  const Buffer* found = value->find(buffer);
  return found == nullptr ? none : found->attributes;
}

const char* attribute_name(const Value* value, const char* buffer, std::size_t index) {
  return attributes_of(value, buffer).name_at(index);
}

const onepath_datum* attribute(const Value* value, const char* buffer, const char* name) {
  return attributes_of(value, buffer).find(name);
}

void* attachment(const Value* value, const char* name) {
  const auto found = value->attachments.find(name);
  return found == value->attachments.end() ? nullptr : found->second.object.get();
}

void inherit(onepath_call* call, Value* output, const Value* input) {
  std::string kind = own(call).editable(output).kind;
  const std::uint64_t revision = output->revision;
  *output = *input;
  output->kind = std::move(kind);
  output->revision = revision;
}

void add_buffer(onepath_call* call, Value* output, const char* name, onepath_dtype dtype,
                std::int32_t rank, const std::int64_t* shape) {
  own(call).add_buffer(own(call).editable(output),
                       Buffer::dense(name, dtype, {shape, shape + rank}));
}

void add_view(onepath_call* call, Value* output, const onepath_buffer* layout, const Value* source,
              const char* source_buffer, std::int64_t offset) {
  const Buffer& whole = source->at(source_buffer);
  if (whole.window) throw Error("a step that allows tiles cannot make a view");
  Buffer view = Buffer::laid_out(*layout);
  view.storage = whole.storage;
  if (source == output && view.name == whole.name) view.attributes = whole.attributes;
  const auto [first, last] = view.extent();
  const auto size = static_cast<std::int64_t>(whole.storage->bytes);
  if (__builtin_add_overflow(whole.offset, offset, &view.offset) || view.offset < 0 ||
      first < -view.offset || last > size - view.offset) {
    throw Error("the view '" + view.name + "' reaches outside '" + whole.name + "'");
  }
  own(call).editable(output).put(std::move(view));
}

void adopt_buffer(onepath_call* call, Value* output, const onepath_buffer* buffer, void* owner,
                  onepath_release* release) {
  const std::shared_ptr<void> owned = owning(owner, release);
  own(call).adopt_buffer(own(call).editable(output), Buffer::laid_out(*buffer), buffer->data,
                         owned);
}

void remove_buffer(onepath_call* call, Value* output, const char* name) {
  std::vector<Buffer>& buffers = own(call).editable(output).buffers;
  buffers.erase(buffers.begin() + (&output->at(name) - buffers.data()));
}

void set_attribute(onepath_call* call, Value* output, const char* buffer, const char* name,
                   const onepath_datum* datum) {
  own(call).editable(output).set_attribute(buffer, name, datum);
}

void attach(onepath_call* call, Value* output, const char* name, void* object, std::size_t bytes,
            onepath_release* release) {
  Attachment owned{owning(object, release), bytes};
  own(call).editable(output).attachments[name] = std::move(owned);
}

void read(onepath_call* call, const Value* input, const char* buffer) {
  own(call).plan_in_progress().reads.push_back(input->at(buffer).storage);
}

void reserve_scratch(onepath_call* call, std::size_t bytes) { own(call).reserve_scratch(bytes); }

void estimate(onepath_call* call, const char* flavour, double seconds) {
  own(call).plan_in_progress().seconds[flavour] = seconds;
}

void estimate_startup(onepath_call* call, const char* flavour, const char* library,
                      double seconds) {
  own(call).plan_in_progress().startup_seconds[flavour][library] = seconds;
}

void estimate_format(onepath_call* call, const char* extension, double seconds) {
  if (!own(call).step().op->handles(extension)) {
    throw Error(fmt::format("it gives an estimate for .{}, which it does not declare", extension));
  }
  own(call).plan_in_progress().seconds_by_format[extension] = seconds;
}

void rule_out(onepath_call* call, const char* flavour, const char* reason) {
  own(call).plan_in_progress().ruled_out[flavour] = reason;
}

void count_items(onepath_call* call, std::uint64_t items) { own(call).planned()->items = items; }

void scratch(onepath_call* call, std::size_t bytes, void** memory) {
  *memory = own(call).scratch(bytes);
}

void read_back(onepath_call* call, void* to, const void* from, std::size_t bytes) {
  if (bytes > 4096) throw Error("a read-back is limited to 4 KiB; make larger data an output");
  own(call).read_back({to, from, bytes});
}

void parallel_for(onepath_call* call, std::size_t count, onepath_loop_body* body, void* context) {
  own(call).parallel_for(count, [=](std::size_t index) { check(body(context, index)); });
}

void state(onepath_call* call, const char* key, onepath_status (*create)(onepath_call*, void**),
           onepath_release* release, void** object) {
  own(call).refuse_if_replayable("keep state");
  std::shared_ptr<void>& kept = own(call).queue().state(key);
  if (kept.use_count() == 0) {
    check(create(call, object));
    kept = owning(*object, release);
  }
  *object = kept.get();
}

void progress(onepath_call* call, double fraction) { own(call).progress(fraction); }

void warn(onepath_call* call, const char* message) {
  static_cast<void>(own(call).workspace());  // a plan may run several times
  own(call).refuse_if_replayable("warn");
  own(call).context().log.warn(own(call).index(), message);
}

void set_result(onepath_call* call, const char* name, const onepath_datum* datum) {
  own(call).refuse_if_replayable("set a result");
  const std::size_t step = own(call).index();
  own(call).context().log.edit(
      [&](JobRecord& record) { record.steps[step].result.set(name, *datum); });
}

void reserve_derived(onepath_call* call, const char* name, const Value* input,
                     const char* const* buffers, std::size_t bytes) {
  Derivation derivation{name, {}, fmt::format("{} {}", name, bytes), bytes};
  for (; *buffers != nullptr; ++buffers) {
    const Buffer& buffer = input->at(*buffers);
    derivation.sources.push_back(buffer.storage->identity);
    derivation.key +=
        fmt::format("/{}+{} {} {} {}", buffer.storage->identity, buffer.offset, buffer.dtype,
                    fmt::join(buffer.shape, "x"), fmt::join(buffer.strides, ","));
  }
  if (derivation.sources.empty()) throw Error("derived data must name the buffers that it is from");
  own(call).plan_in_progress().derivations.push_back(std::move(derivation));
}

void derived(onepath_call* call, const char* name, void** memory, std::int32_t* is_filled) {
  std::tie(*memory, *is_filled) = own(call).workspace().use(own(call).derivation(name));
}

void allow_chunks(onepath_call* call, std::uint64_t rows, const char* index) {
  Chunking chunking{rows};
  if (index != nullptr) {
    if (own(call).step().op->table().reach == nullptr) {
      throw Error("chunks with an index need the operator's order_rows and reach");
    }
    chunking.index = own(call).derivation(index);
  }
  own(call).plan_in_progress().chunking = std::move(chunking);
}

void allow_tiles(onepath_call* call) { own(call).plan_in_progress().allows_tiles = true; }

void note_upload(onepath_call* call, std::uint64_t bytes) { own(call).note_upload(bytes); }

void read_for(onepath_call* call, const Value* input, const char* buffer, Value* output,
              const char* result) {
  own(call).read_for(input->at(buffer), output, result);
}

const char* batch_file(const onepath_call* call, std::size_t index, std::int32_t* is_run) {
  const char* file = nullptr;
  guarded([&] {
    Roster& roster = *own(call).context().job.roster;
    if (own(call).step().role() != Role::reader || index >= roster.is_run.size()) return;
    *is_run = roster.is_run[index] ? 1 : 0;
    file = roster.file_of(index, own(call).index());
  });
  return file;
}

void batch_state(onepath_call* call, const char* key,
                 onepath_status (*create)(onepath_call*, void**), onepath_release* release,
                 void** object) {
  own(call).refuse_if_replayable("keep state");
  *object = own(call).context().job.roster->state(key, [&] {
    check(create(call, object));
    return owning(*object, release);
  });
}

void open_part(onepath_call* call, const char* name, const char** path) {
  *path = own(call).open_part(name);
}

const onepath_host table{
    .struct_size = sizeof table,
    .abi_version = ONEPATH_ABI_VERSION,
    .fail = fail,
    .last_error = []() -> const char* { return last_message.data(); },
    .param = param,
    .kind = [](const Value* value) { return value->kind.c_str(); },
    .buffer_name = buffer_name,
    .get_buffer = guarded_function<get_buffer>,
    .attribute_name = attribute_name,
    .attribute = attribute,
    .attachment = attachment,
    .inherit = guarded_function<inherit>,
    .add_buffer = guarded_function<add_buffer>,
    .add_view = guarded_function<add_view>,
    .adopt_buffer = guarded_function<adopt_buffer>,
    .remove_buffer = guarded_function<remove_buffer>,
    .set_attribute = guarded_function<set_attribute>,
    .attach = guarded_function<attach>,
    .read = guarded_function<read>,
    .reserve_scratch = guarded_function<reserve_scratch>,
    .estimate = guarded_function<estimate>,
    .rule_out = guarded_function<rule_out>,
    .count_items = guarded_function<count_items>,
    .scratch = guarded_function<scratch>,
    .read_back = guarded_function<read_back>,
    .parallel_for = guarded_function<parallel_for>,
    .state = guarded_function<state>,
    .progress = guarded_function<progress>,
    .warn = guarded_function<warn>,
    .set_result = guarded_function<set_result>,
    .reserve_derived = guarded_function<reserve_derived>,
    .derived = guarded_function<derived>,
    .allow_chunks = guarded_function<allow_chunks>,
    .estimate_format = guarded_function<estimate_format>,
    .allow_tiles = guarded_function<allow_tiles>,
    .note_upload = guarded_function<note_upload>,
    .stage_param = stage_param,
    .stage_input = stage_input,
    .estimate_startup = guarded_function<estimate_startup>,
    .read_for = guarded_function<read_for>,
    .batch_file = batch_file,
    .batch_state = guarded_function<batch_state>,
    .open_part = guarded_function<open_part>,
};

}  // namespace

const onepath_host& host_table() {
  static const onepath_host* const installed = host = &table;  // `check` and `guarded` need it too
  return *installed;
}

}  // namespace onepath::core
