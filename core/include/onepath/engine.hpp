// Runs pipelines from a C++ program: header-only, over the C interface of engine.h. See
// docs/embedding.md. Failures are thrown as onepath::Error.
#pragma once

#include <exception>
#include <functional>
#include <onepath/engine/data.hpp>
#include <onepath/engine/steps.hpp>

namespace onepath {

using Options = std::vector<std::string>;  // as on the command line: {"--backend=cpu"}

// These are called on the thread that started the run. An exception stops it, and comes out of it.
struct Watcher {
  std::function<void(const std::string& message)> warn{};
  std::function<void(const std::string& json)> on_job{};
  std::function<void(const std::string& profile)> show{};
  std::function<bool()> wants_to_stop{};
};

class Result {
 public:
  explicit Result(std::shared_ptr<onepath_result> result) : result_(std::move(result)) {
    while (const onepath_value* value = onepath_result_output(result_.get(), outputs_.size())) {
      outputs_.emplace_back(value);
    }
  }

  const std::vector<Data>& outputs() const { return outputs_; }
  const Data& output(std::size_t index = 0) const { return outputs_.at(index); }

  // As JSON.
  std::string report() const {
    const char* json = nullptr;
    detail::require(onepath_result_report(result_.get(), &json));
    return json;
  }

 private:
  std::shared_ptr<onepath_result> result_;
  std::vector<Data> outputs_;
};

namespace detail {

inline std::vector<const char*> word_list(const Options& words) {
  std::vector<const char*> list(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) list[i] = words[i].c_str();
  return list;
}

// Keeps a watcher's exception from crossing the library.
class Watch {
 public:
  template <class Run, class... Arguments>
  static Result over(const Watcher& watcher, Run run, Arguments... arguments) {
    Watch watch(watcher);
    const onepath_watcher table{sizeof table,         &watch,
                                tell<&Watcher::warn>, tell<&Watcher::on_job>,
                                tell<&Watcher::show>, ask};
    onepath_result* result = nullptr;
    const onepath_status status = run(arguments..., &table, &result);
    std::shared_ptr<onepath_result> owned(result, onepath_result_free);
    if (watch.thrown_) std::rethrow_exception(watch.thrown_);
    require(status);
    return Result(std::move(owned));
  }

 private:
  explicit Watch(const Watcher& watcher) : watcher_(watcher) {}

  template <auto hook>
  static void tell(void* context, const char* text) noexcept {
    Watch& self = *static_cast<Watch*>(context);
    try {
      if (self.watcher_.*hook && !self.thrown_) (self.watcher_.*hook)(text);
    } catch (...) {
      self.thrown_ = std::current_exception();
    }
  }

  static std::int32_t ask(void* context) noexcept {
    Watch& self = *static_cast<Watch*>(context);
    try {
      return self.thrown_ || (self.watcher_.wants_to_stop && self.watcher_.wants_to_stop());
    } catch (...) {
      self.thrown_ = std::current_exception();
      return 1;
    }
  }

  const Watcher& watcher_;
  std::exception_ptr thrown_;
};

}  // namespace detail

// Several threads may run one at once.
class Pipeline {
 public:
  explicit Pipeline(std::shared_ptr<onepath_pipeline> pipeline) : pipeline_(std::move(pipeline)) {}

  // One input for each input step. The outputs lie where the inputs do.
  Result run(const std::vector<Data>& inputs = {}, const Watcher& watcher = {}) const {
    return run(inputs, watcher, 0);
  }

  // The outputs stay on the job's device, wherever the inputs lie.
  Result run_and_stay(const std::vector<Data>& inputs = {}, const Watcher& watcher = {}) const {
    return run(inputs, watcher, ONEPATH_RUN_STAY_ON_DEVICE);
  }

  // The native stream that must be made to wait for work that still fills an input there.
  void* input_stream(const Place& place) const {
    void* stream = nullptr;
    detail::require(onepath_pipeline_input_stream(pipeline_.get(), place.handle(), &stream));
    return stream;
  }

 private:
  Result run(const std::vector<Data>& inputs, const Watcher& watcher, std::uint32_t flags) const {
    std::vector<const onepath_value*> values(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) values[i] = inputs[i].handle();
    return detail::Watch::over(watcher, onepath_pipeline_run, pipeline_.get(), values.data(),
                               values.size(), flags);
  }

  std::shared_ptr<onepath_pipeline> pipeline_;
};

// Keeps plugins, threads, memory and devices from one run to the next. Thread-safe.
class Engine {
 public:
  Pipeline pipeline(const std::string& json, const Options& options = {}) const {
    return Pipeline(detail::made(onepath_pipeline_free, onepath_pipeline_make, engine_.get(),
                                 json.c_str(), detail::word_list(options).data()));
  }

  Pipeline pipeline(const Steps& steps, const Options& options = {}) const {
    return pipeline(steps.json(), options);
  }

  // As `onepath WORDS...`, for run and apply. A job that fails is told in the report.
  Result run_files(const Options& words, const Watcher& watcher = {}) const {
    return detail::Watch::over(watcher, onepath_engine_run_files, engine_.get(),
                               detail::word_list(words).data());
  }

  Place device(std::string backend, int index = 0) const {
    return {std::move(backend), index, engine_};
  }

  // Gives back what the pools keep for later runs.
  void release_memory() const { detail::require(onepath_engine_release_memory(engine_.get())); }

 private:
  std::shared_ptr<onepath_engine> engine_ = detail::made(onepath_engine_free, onepath_engine_make);
};

}  // namespace onepath
