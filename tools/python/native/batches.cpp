// Batches of files, here or on a cluster.
#include "bindings.hpp"
#include "engine/cluster_report.hpp"
#include "frontend/process_limits.hpp"

namespace onepath::python {
namespace {

using engine::ClusterReport;
using engine::FileBatch;

std::shared_ptr<FileBatch> make_batch(const std::shared_ptr<engine::Engine>& engine,
                                      nb::handle words, nb::handle pipeline, nb::handle inputs) {
  std::optional<engine::PipelineText> given;
  if (!pipeline.is_none()) given = {from_str(pipeline[0]), from_str(pipeline[1])};
  const engine::Words all = from_strs(words);
  auto found = std::make_shared<core::InputList>();
  for (const nb::handle input : inputs) found->add({from_str(input[0]), from_str(input[1])});
  if (found->size() == 0) found = nullptr;
  const WithoutGil unlocked;
  return std::make_shared<FileBatch>(engine, all, given, std::move(found));
}

std::string run_batch(const FileBatch& batch, nb::handle listener) {
  PythonListener relayed(listener);
  const WithoutGil unlocked;
  return batch.run(relayed);
}

std::string run_some(const FileBatch& batch, nb::handle inputs, bool may_replace,
                     nb::handle listener) {
  PythonListener relayed(listener);
  const engine::Words names = from_strs(inputs);
  const WithoutGil unlocked;
  return batch.run_some(names, may_replace, relayed);
}

nb::list inputs_to_run(const FileBatch& batch) {
  nb::list inputs;
  for (std::size_t job = 0; job < batch.jobs().size(); ++job) {
    if (!batch.jobs().skips(job)) inputs.append(to_str(batch.absolute_input(job)));
  }
  return inputs;
}

nb::tuple batch_elsewhere(const FileBatch& batch) {
  nb::list words;
  for (const std::string& word : batch.words_elsewhere()) words.append(to_str(word));
  const engine::PipelineText pipeline = batch.pipeline_elsewhere();
  nb::list inputs;
  const core::InputList all = batch.inputs_elsewhere();
  for (std::size_t entry = 0; entry < all.size(); ++entry) {
    const core::Input input = all[entry];
    inputs.append(nb::make_tuple(to_str(input.file), to_str(input.reldir)));
  }
  return nb::make_tuple(
      words, nb::make_tuple(to_str(pipeline.text), to_str(pipeline.file.native())), inputs);
}

}  // namespace

void bind_batches(nb::module_& module) {
  module.def("keep_freed_memory", frontend::keep_freed_memory);
  nb::class_<FileBatch>(module, "Batch")
      .def(nb::new_(&make_batch), nb::arg("engine"), nb::arg("words"), nb::arg("pipeline").none(),
           nb::arg("inputs") = nb::tuple())
      .def("run", run_batch)
      .def("run_some", run_some)
      .def("inputs_to_run", inputs_to_run)
      .def("elsewhere", batch_elsewhere)
      .def("may_replace",
           [](const FileBatch& batch) { return batch.jobs().roster().may_replace_outputs; })
      .def("is_quiet", [](const FileBatch& batch) { return batch.order().quiet; })
      .def("scheduler", [](const FileBatch& batch) { return batch.arguments().text("scheduler"); })
      .def("retries", [](const FileBatch& batch) {
        return batch.arguments().integer("retries", 0, 1000).value_or(2);
      });
  nb::class_<ClusterReport>(module, "ClusterReport")
      .def(nb::init<std::shared_ptr<FileBatch>>())
      .def("add", &ClusterReport::add)
      .def("add_failure",
           [](ClusterReport& report, nb::handle input, nb::handle error) {
             return report.add_failure(from_str(input), from_str(error));
           })
      .def("finish", [](ClusterReport& report, bool is_interrupted, nb::handle listener) {
        PythonListener relayed(listener);
        return report.finish(is_interrupted, relayed);
      });
}

}  // namespace onepath::python
