#include "support/engine.hpp"

#include <fmt/format.h>

#include "support/tree.hpp"

namespace onepath::test {
namespace {

core::Registry registry_with(std::vector<std::filesystem::path> folders) {
  folders.push_back(test_modules("plugins"));
  return core::Registry(folders);
}

}  // namespace

std::string to_text(const Table& table) {
  std::string text;
  for (const auto& [name, column] : table)
    text += fmt::format("{} {}\n", name, fmt::join(column, " "));
  return text;
}

Table to_table(const std::string& text) {
  Table table;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string word;
    words >> word;
    Column& column = table[word];
    while (words >> word) column.push_back(std::strtod(word.c_str(), nullptr));
  }
  return table;
}

Engine::Engine(const std::string& sim, std::vector<std::filesystem::path> more_plugins)
    : sim_("ONEPATH_SIM", sim), registry(registry_with(std::move(more_plugins))) {}

core::Pipeline Engine::pipeline(const std::string& steps, const std::string& params) const {
  return whole_pipeline(fmt::format(R"("params": {{{}}}, "steps": [{}])", params, steps));
}

core::Pipeline Engine::whole_pipeline(const std::string& document,
                                      const core::Overrides& overrides) const {
  return core::Pipeline::load(folder.write("pipeline.json", fmt::format("{{{}}}", document)),
                              registry, overrides);
}

core::Runtime& Engine::runtime() {
  if (!runtime_ || settings != runtime_settings_) runtime_.emplace(registry, settings);
  runtime_settings_ = settings;
  return *runtime_;
}

std::vector<core::JobRecord> Engine::run_batch(const core::Pipeline& pipeline,
                                               const core::BatchRequest& request) {
  core::Batch batch{runtime(), pipeline, core::make_jobs(registry, pipeline, request)};
  batch.run(*this);
  transfers = batch.timeline.tracker().statistics();
  copies = batch.timeline.tracker().log();
  return batch.records;
}

Outcome Engine::transform(const std::string& steps, const std::string& input) {
  return run(R"({"op": "table.read", "id": "input"}, )" + steps + R"(, {"op": "table.write"})",
             folder.write("input.tab", input));
}

Outcome Engine::run(const std::string& steps, const std::filesystem::path& input) {
  core::BatchRequest request{.out = folder / "out"};
  if (!input.empty()) request.inputs = {input};
  std::filesystem::remove_all(request.out);
  Outcome outcome{run_batch(pipeline(steps), request).at(0)};
  if (!outcome.outputs.empty()) outcome.text = read_file(outcome.outputs[0]);
  return outcome;
}

void Engine::on_warning(const core::Job&, const std::string& message) {
  const std::lock_guard lock(mutex_);
  warnings.push_back(message);
  stops = stops_on_warning;
}

}  // namespace onepath::test
