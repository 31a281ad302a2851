// The functions of engine.h for engines, pipelines and results.
#include "boundary.hpp"
#include "engine/file_batch.hpp"
#include "engine/memory_pipeline.hpp"
#include "frontend/messages.hpp"
#include "modules/library.hpp"

using namespace onepath;
using library::at_boundary;

struct onepath_pipeline {
  std::shared_ptr<const engine::MemoryPipeline> pipeline;
};

struct onepath_result {
  std::unique_ptr<engine::MemoryRun> run;  // null for a batch of files
  core::Values outputs{};
  std::string report{};
  std::once_flag is_reported{};
};

namespace {

class WatcherListener : public engine::Listener {
 public:
  explicit WatcherListener(const onepath_watcher* watcher)
      : watcher_(watcher == nullptr ? onepath_watcher{} : core::read_table(watcher)) {}

  void warn(const std::string& message) override { tell(watcher_.warn, message); }
  void on_job(const std::string& json) override { tell(watcher_.on_job, json); }
  void show(const std::string& profile) override { tell(watcher_.show, profile); }

  void poll() override {
    if (watcher_.wants_to_stop == nullptr || watcher_.wants_to_stop(watcher_.context) == 0) return;
    throw Error("interrupted", ONEPATH_CANCELLED);
  }

 private:
  void tell(void (*hook)(void*, const char*), const std::string& text) const {
    if (hook != nullptr) hook(watcher_.context, text.c_str());
  }

  const onepath_watcher watcher_;
};

engine::Words words_in(const char* const* list) {
  engine::Words words;
  for (; list != nullptr && *list != nullptr; ++list) words.emplace_back(*list);
  return words;
}

// A library that did not load is the likely cause of an operator that is unknown.
template <class Made, class... Arguments>
std::shared_ptr<const Made> make_with_plugins(engine::Engine& owner, Arguments&&... arguments) {
  try {
    return std::make_shared<Made>(std::forward<Arguments>(arguments)...);
  } catch (const core::UsageError& error) {
    std::string message = error.what();
    for (const std::string& warning : owner.take_warnings()) message += "; " + warning;
    throw core::UsageError(message);
  }
}

}  // namespace

const char* onepath_last_error(void) { return core::host_table().last_error(); }
const char* onepath_version(void) { return ONEPATH_VERSION; }

onepath_status onepath_engine_make(onepath_engine** engine) {
  return at_boundary([&] { *engine = new onepath_engine; });
}

void onepath_engine_free(onepath_engine* engine) { delete engine; }

onepath_status onepath_engine_release_memory(onepath_engine* engine) {
  return at_boundary([&] { engine->engine->release_memory(); });
}

onepath_status onepath_engine_run_files(onepath_engine* engine, const char* const* words,
                                        const onepath_watcher* watcher, onepath_result** result) {
  return at_boundary([&] {
    const auto batch = make_with_plugins<engine::FileBatch>(*engine->engine, engine->engine,
                                                            words_in(words), std::nullopt);
    WatcherListener listener(watcher);
    *result = new onepath_result{nullptr, {}, batch->run(listener)};
  });
}

onepath_status onepath_pipeline_make(onepath_engine* engine, const char* json,
                                     const char* const* options, onepath_pipeline** pipeline) {
  return at_boundary([&] {
    const auto setup = std::make_shared<engine::Setup>(engine->engine, words_in(options));
    *pipeline = new onepath_pipeline{
        make_with_plugins<engine::MemoryPipeline>(*engine->engine, setup, json, "")};
  });
}

void onepath_pipeline_free(onepath_pipeline* pipeline) { delete pipeline; }

onepath_status onepath_pipeline_input_stream(onepath_pipeline* pipeline, onepath_place place,
                                             void** stream) {
  return at_boundary([&] {
    const engine::Setup& setup = pipeline->pipeline->setup();
    *stream = place.backend == nullptr ? nullptr : setup.input_stream(place.backend, place.device);
  });
}

onepath_status onepath_pipeline_run(onepath_pipeline* pipeline, const onepath_value* const* inputs,
                                    size_t count, uint32_t flags, const onepath_watcher* watcher,
                                    onepath_result** result) {
  return at_boundary([&] {
    if (flags > ONEPATH_RUN_STAY_ON_DEVICE) throw core::UsageError("a flag of the run is unknown");
    core::Values values;
    for (const onepath_value* input : std::span(inputs, count)) {
      values.push_back(std::make_shared<onepath_value>(*input));
    }
    WatcherListener listener(watcher);
    auto run = pipeline->pipeline->run(values, flags != 0, listener);
    values = run->take_outputs();
    *result = new onepath_result{std::move(run), std::move(values)};
  });
}

void onepath_result_free(onepath_result* result) { delete result; }

const onepath_value* onepath_result_output(const onepath_result* result, size_t index) {
  return index < result->outputs.size() ? result->outputs[index].get() : nullptr;
}

onepath_status onepath_result_report(onepath_result* result, const char** json) {
  return at_boundary([&] {
    if (result->run)
      std::call_once(result->is_reported, [&] { result->report = result->run->report(); });
    *json = result->report.c_str();
  });
}
