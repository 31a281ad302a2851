// Pipelines in memory.
#include <nlohmann/json.hpp>

#include "bindings.hpp"
#include "engine/memory_pipeline.hpp"

namespace onepath::python {
namespace {

using engine::MemoryPipeline;
using engine::MemoryRun;
using engine::Setup;

// The values are the caller's until it returns, so no other thread frees a Python object.
std::unique_ptr<MemoryRun> run_in_memory(const MemoryPipeline& pipeline,
                                         const std::vector<core::Value*>& given,
                                         nb::handle listener) {
  core::Values inputs;
  for (core::Value* value : given) inputs.emplace_back(core::Memory(), value);
  PythonListener relayed(listener);
  const WithoutGil unlocked;
  return pipeline.run(inputs, false, relayed);
}

std::vector<std::pair<std::string, std::string>> input_ports(const MemoryPipeline& pipeline) {
  std::vector<std::pair<std::string, std::string>> ports;
  for (const core::Step* step : pipeline.inputs())
    ports.emplace_back(step->id, step->op->outputs[0].kind);
  return ports;
}

std::vector<core::Value> take_outputs(MemoryRun& run) {
  std::vector<core::Value> values;
  for (const auto& value : run.take_outputs()) values.push_back(std::move(*value));
  return values;
}

// Of all steps together, as JSON.
std::string findings_of(const MemoryRun& run) {
  core::Json all = core::Json::object();
  for (const core::StepRecord& step : run.record().steps) all.update(step.result.to_json());
  return core::to_line(all);
}

nb::list files_of(const MemoryRun& run) {
  nb::list files;
  for (const std::string& file : run.record().outputs) files.append(to_str(file));
  return files;
}

}  // namespace

void bind_pipelines(nb::module_& module) {
  nb::class_<Setup>(module, "Setup")
      .def(nb::new_([](const std::shared_ptr<engine::Engine>& engine, nb::handle options) {
        return std::make_shared<Setup>(engine, from_strs(options));
      }))
      .def(
          "input_stream",
          [](const Setup& setup, int device) {
            return reinterpret_cast<std::uintptr_t>(setup.input_stream("cuda", device));
          },
          nb::call_guard<WithoutGil>());
  nb::class_<MemoryPipeline>(module, "Pipeline")
      .def(nb::new_([](const std::shared_ptr<Setup>& setup, nb::handle text, nb::handle file) {
        return std::make_shared<MemoryPipeline>(setup, from_str(text), from_str(file));
      }))
      .def("inputs", input_ports)
      .def("run", run_in_memory);
  nb::class_<MemoryRun>(module, "Run")
      .def("take_outputs", take_outputs)
      .def("findings", findings_of)
      .def("files", files_of)
      .def("report", &MemoryRun::report);
}

}  // namespace onepath::python
