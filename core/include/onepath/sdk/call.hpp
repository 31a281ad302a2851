// What an operator's `check`, `plan` and `run` are given.
#pragma once

#include <onepath/sdk/value.hpp>

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

namespace onepath {

using Range = onepath_range;

// One of the steps that a call does.
class Stage {
 public:
  struct Input {
    std::string name;   // "id", "id.output", or empty
    bool is_result;     // of an earlier stage, and not an input of the call
    std::size_t index;  // of that stage or input
  };

  Stage(const onepath_call* call, std::size_t index) : call_(call), index_(index) {}

  const onepath_datum* datum(const char* name) const {
    return host->stage_param(call_, index_, name);
  }

  template <class T>
  std::optional<T> optional_param(const char* name) const {
    return from_datum<T>(datum(name));
  }

  std::vector<Input> inputs() const {
    std::vector<Input> all;
    std::int32_t source = 0;
    while (const char* name = host->stage_input(call_, index_, all.size(), &source)) {
      all.push_back(
          {name, source < 0, static_cast<std::size_t>(source < 0 ? -1 - source : source)});
    }
    return all;
  }

 private:
  const onepath_call* call_;
  std::size_t index_;
};

struct BatchFile {
  std::filesystem::path path;
  bool is_run;  // its job is neither skipped nor another shard's
};

class Call {
 public:
  explicit Call(onepath_call* call) : call_(call) {}

  template <class T>
  std::optional<T> optional_param(const char* name) const {
    return from_datum<T>(host->param(call_, name));
  }

  // A parameter that is required or has a default.
  template <class T>
  T param(const char* name) const {
    if (auto value = optional_param<T>(name)) return *std::move(value);
    throw Error(std::string("the parameter '") + name + "' has no value");
  }

  std::size_t input_count() const { return call_->input_count; }

  Value input(std::size_t index = 0) const {
    if (index >= call_->input_count) throw Error("there is no input " + std::to_string(index));
    return {call_, call_->inputs[index]};
  }

  Output output(std::size_t index = 0) const {
    if (index >= call_->output_count) throw Error("there is no output " + std::to_string(index));
    return {call_, call_->outputs[index]};
  }

  std::filesystem::path path() const { return call_->path; }
  std::string extension() const { return call_->extension; }
  int threads() const { return call_->threads; }
  std::uint64_t seed() const { return call_->seed; }

  // The last is the step itself. Only an operator that `absorbs` has others.
  std::vector<Stage> stages() const {
    std::vector<Stage> all;
    while (all.size() < call_->stage_count) all.emplace_back(call_, all.size());
    return all;
  }

  // Readers: how many points, pixels or elements there are.
  void count_items(std::uint64_t items) const { check(host->count_items(call_, items)); }

  // Readers: what this step reads in each job of the batch, before sharding and skipping.
  std::vector<BatchFile> batch_files() const {
    std::vector<BatchFile> files;
    std::int32_t is_run = 0;
    while (const char* file = host->batch_file(call_, files.size(), &is_run)) {
      files.push_back({file, is_run != 0});
    }
    return files;
  }

  // The batch's one T, made by T(call) on first use. Jobs use it side by side, and the key must
  // imply the type.
  template <class T>
  T& batch_state(const char* key) const {
    return kept<T, Call>(host->batch_state, key);
  }

  bool has_parts() const { return call_->has_parts != 0; }  // a writer's path holds "{part}"

  onepath_call* handle() const { return call_; }

 protected:
  template <class T, class Context>
  T& kept(decltype(onepath_host::state) find, const char* key) const {
    const auto create = [](onepath_call* call, void** object) {
      return guarded([&] { *object = std::make_unique<T>(Context(call)).release(); });
    };
    void* object = nullptr;
    check(find(
        call_, key, create, [](void* made) { delete static_cast<T*>(made); }, &object));
    return *static_cast<T*>(object);
  }

 private:
  onepath_call* call_;
};

class Plan : public Call {
 public:
  using Call::Call;

  void reserve_scratch(std::size_t bytes) const { check(host->reserve_scratch(handle(), bytes)); }

  // The expected time on one thread for "cpu", and on a whole device for "cuda".
  void estimate(const char* flavour, double seconds) const {
    check(host->estimate(handle(), flavour, seconds));
  }

  // What the first use of a library costs there, once for a process.
  void estimate_startup(const char* flavour, const char* library, double seconds) const {
    check(host->estimate_startup(handle(), flavour, library, seconds));
  }

  // Readers and writers: the time on one thread with a lighter format that keeps as much.
  void estimate_format(const char* extension, double seconds) const {
    check(host->estimate_format(handle(), extension, seconds));
  }

  void rule_out(const char* flavour, const std::string& reason) const {
    check(host->rule_out(handle(), flavour, reason.c_str()));
  }

  // Memory that is filled from those buffers alone. Steps that name the same ones share it.
  void reserve_derived(const char* name, const Value& input, std::vector<const char*> buffers,
                       std::size_t bytes) const {
    buffers.push_back(nullptr);
    check(host->reserve_derived(handle(), name, input.handle(), buffers.data(), bytes));
  }

  // The step may run on some of its input's `rows` at a time. Without an `index`, each row of the
  // result depends on that row alone. With one, the operator has `order_rows` and `reach`.
  void allow_chunks(std::size_t rows, const char* index = nullptr) const {
    check(host->allow_chunks(handle(), rows, index));
  }

  // The step may run on a window of its grids. Unless the operator has `source_region`, each place
  // of the result depends on that place alone.
  void allow_tiles() const { check(host->allow_tiles(handle())); }
};

struct Derived {
  void* memory;
  bool is_filled;  // by an earlier step; otherwise this one must fill it
};

class Run : public Call {
 public:
  using Call::Call;

  void* stream() const { return handle()->stream; }

  // Uninitialised memory of the backend, which lasts until the kernel's work has ended.
  template <class T>
  T* scratch(std::size_t count) const {
    if (count > SIZE_MAX / sizeof(T)) throw std::bad_alloc();
    void* memory = nullptr;
    check(host->scratch(handle(), count * sizeof(T), &memory));
    return static_cast<T*>(memory);
  }

  Derived derived(const char* name) const {
    void* memory = nullptr;
    std::int32_t is_filled = 0;
    check(host->derived(handle(), name, &memory, &is_filled));
    return {memory, is_filled != 0};
  }

  // Waits for the work queued so far, and fetches one small object from the backend's memory.
  template <class T>
  T read_back(const T* from) const {
    T value;
    check(host->read_back(handle(), &value, from, sizeof(T)));
    return value;
  }

  // Calls body(i) on the job's host threads, and rethrows an error of any item.
  template <class Body>
  void parallel_for(std::size_t count, Body body) const {
    const auto item = [](void* context, std::size_t index) {
      return guarded([&] { (*static_cast<Body*>(context))(index); });
    };
    check(host->parallel_for(handle(), count, item, &body));
  }

  // The same as a function object, for a codec. Its loops are the step's progress.
  auto codec_threads() const {
    return [run = *this](std::size_t count, const auto& body) {
      std::atomic<std::size_t> done{0};
      run.parallel_for(count, [&](std::size_t item) {
        body(item);
        run.progress(static_cast<double>(++done) / static_cast<double>(count));
      });
    };
  }

  // This stream's one T, made by T(run) on first use. The key must imply the type.
  template <class T>
  T& state(const char* key) const {
    return kept<T, Run>(host->state, key);
  }

  // Writers with parts: the file to fill for the part of that name.
  std::filesystem::path open_part(const std::string& name) const {
    const char* file = nullptr;
    check(host->open_part(handle(), name.c_str(), &file));
    return file;
  }

  // Throws if the job was cancelled. Safe inside parallel_for.
  void progress(double fraction) const { check(host->progress(handle(), fraction)); }

  void warn(const std::string& message) const { check(host->warn(handle(), message.c_str())); }

  // Tells the profiler of an upload that a library makes by itself.
  void note_upload(std::size_t bytes) const { check(host->note_upload(handle(), bytes)); }

  // A small finding, for the report.
  template <class T>
  void set_result(const char* name, const T& value) const {
    with_datum(value, [&](const onepath_datum& datum) {
      check(host->set_result(handle(), name, &datum));
    });
  }
};

}  // namespace onepath
