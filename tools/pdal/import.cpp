#include "import.hpp"

#include <fmt/core.h>

#include "converters.hpp"
#include "document.hpp"
#include "errors.hpp"
#include "file_names.hpp"
#include "pipeline/pipeline.hpp"

namespace onepath::pdal {
namespace {

using Views = std::vector<View>;

// Each of a stage's clouds gets steps of its own, so branches that meet again multiply them.
constexpr std::size_t most_views = 256;

bool writes_points(const Stage& stage) {
  const Converter* converter = converter_of(stage.type());
  return converter != nullptr && converter->kind == Converter::Kind::point_writer;
}

class Importer {
 public:
  Importer(const Request& request, const core::Registry& registry)
      : registry_(registry),
        stages_(read_stages(request.document, request.settings, result_.findings)),
        consumers_(stages_.size()) {
    for (std::size_t index = 0; index < stages_.size(); ++index) {
      for (const std::size_t input : stages_[index].inputs()) consumers_[input].push_back(index);
    }
    surroundings_.writers = std::ranges::count_if(stages_, &Stage::is_writer);
    surroundings_.pipeline_folder = request.folder;
    surroundings_.streams = std::ranges::all_of(stages_, can_stream, &Stage::type);
    find_file_names();
  }

  Import run() && {
    for (std::size_t index = 0; index < stages_.size(); ++index) outputs_.push_back(convert(index));
    deliver_ends();
    for (const Stage& stage : stages_) {
      for (Finding& finding : stage.findings()) result_.findings.push_back(std::move(finding));
    }
    result_.steps = draft_.steps();
    core::Pipeline::parse({{"steps", result_.steps}}, registry_);  // with the added writers
    return std::move(result_);
  }

 private:
  void find_file_names() {
    if (stages_[0].is_reader()) result_.input = stages_[0].file();
    std::vector<std::string> outputs;
    for (const Stage& stage : stages_) {
      const bool is_written = stage.is_writer() && converter_of(stage.type()) != nullptr;
      if (is_written && !stage.file().empty() && is_plain_file(stage.file()))
        outputs.push_back(stage.file());
    }
    surroundings_.out_folder = common_folder(outputs);
    if (!outputs.empty())
      result_.out = surroundings_.out_folder.empty() ? "." : surroundings_.out_folder.string();
  }

  // A stage that fails leaves no trace in the draft, and passes its input on.
  Views convert(std::size_t index) {
    Stage& stage = stages_[index];
    Views inputs = inputs_of(stage);
    surroundings_.has_own_readers = std::ranges::all_of(stage.inputs(), [&](std::size_t input) {
      return stages_[input].is_reader() && consumers_[input].size() == 1;
    });
    surroundings_.feeds_only_point_writers = feeds_only_point_writers(index);
    const Draft before = draft_;
    try {
      Views outputs = add_steps(stage, inputs);
      validate();
      return outputs;
    } catch (const Unconvertible& error) {
      draft_ = before;
      stage.leave_out(error.what());
    }
    if (!stage.is_reader()) return inputs;
    if (index > 0) return {};
    result_.input.clear();
    return {read_job_input()};
  }

  Views inputs_of(Stage& stage) {
    if (stage.is_reader()) return {View()};
    if (stage.inputs().empty()) {
      stage.note("", "no reader comes before it, so it gets the job's input");
      return {read_job_input()};
    }
    Views views;
    for (const std::size_t input : stage.inputs())
      views.insert(views.end(), outputs_[input].begin(), outputs_[input].end());
    if (views.size() > most_views)
      throw core::UsageError(fmt::format("{} gets over {} clouds", stage.type(), most_views));
    return views;
  }

  static bool remembers_points(const std::string& type) {
    return type == "filters.decimation" || type == "filters.head" ||
           type == "filters.voxeldownsize";
  }

  View read_job_input() { return {draft_.add({{"op", "points.read"}}, {})}; }

  Views add_steps(Stage& stage, const Views& inputs) {
    const Converter* converter = converter_of(stage.type());
    if (converter == nullptr) throw Unconvertible(why_no_converter(stage.type()));
    if (inputs.empty()) throw Unconvertible("all of its inputs are missing");
    if (converter->kind != Converter::Kind::point_writer &&
        std::ranges::any_of(inputs, &View::has_parts)) {
      throw Unconvertible("only a writer of points can follow a split; move this before it");
    }
    stage.waive({"log", "user_data"}, "it does not touch the points");
    surroundings_.joins_clouds = converter->kind != Converter::Kind::filter && inputs.size() > 1;

    if (inputs.size() > 1 && remembers_points(stage.type())) {
      stage.note(
          "",
          "each of its clouds is thinned on its own, where PDAL may carry on from one to the "
          "next; put filters.merge before it for one result");
    }

    Views outputs;
    for (const View& view : surroundings_.joins_clouds ? Views{merged(inputs)} : inputs) {
      Flow flow{draft_, surroundings_, view};
      converter->convert(stage, flow);
      if (flow.branches.empty()) flow.branches = {flow.view};
      outputs.insert(outputs.end(), flow.branches.begin(), flow.branches.end());
    }
    if (!stage.is_writer() || !surroundings_.joins_clouds) return outputs;
    outputs = inputs;  // a writer passes them on apart
    for (View& view : outputs) view.is_delivered = true;
    return outputs;
  }

  View merged(const Views& views) {
    View all{
        .crs = views[0].crs, .awaits_crs = views[0].awaits_crs, .source_crs = views[0].source_crs};
    std::vector<std::size_t> steps;
    for (const View& view : views) {
      const bool is_alike = view.crs == all.crs && view.source_crs == all.source_crs;
      if (view.awaits_crs != all.awaits_crs || (all.awaits_crs && !is_alike))
        throw Unconvertible("its inputs are reprojected apart; do that right after each reader");
      if (view.has_parts) throw Unconvertible("it joins the parts of several clouds");
      steps.push_back(view.step);
      all.made.insert(view.made.begin(), view.made.end());
    }
    all.step = draft_.add({{"op", "points.merge"}}, steps);
    return all;
  }

  // A writer's `where` would meet the coordinates before they are reprojected.
  bool feeds_only_point_writers(std::size_t index) const {
    return std::ranges::all_of(consumers_[index], [&](std::size_t next) {
      return writes_points(stages_[next]) && !stages_[next].has("where") &&
             feeds_only_point_writers(next);
    });
  }

  void validate() const {
    try {
      core::Pipeline::parse({{"steps", draft_.steps()}}, registry_);
    } catch (const core::UsageError& error) {
      // "/steps/2/k: ..." is a place in a file that the user has not seen.
      const std::string message = error.what();
      const std::size_t place_end = message.find(": ");
      const std::size_t key = message.rfind('/', place_end) + 1;
      const bool has_key = std::isdigit(static_cast<unsigned char>(message[key])) == 0;
      throw Unconvertible(
          fmt::format("its step is refused: {}", message.substr(has_key ? key : place_end + 2)));
    }
  }

  void deliver_ends() {
    const bool has_one_end = std::ranges::count_if(consumers_, std::ranges::empty) == 1;
    for (std::size_t index = 0; index < stages_.size(); ++index) {
      if (!consumers_[index].empty()) continue;
      if (!has_one_end) stages_[index].note("", "it ends one of several branches, which all run");
      const bool is_alone =
          has_one_end && outputs_[index].size() == 1 && surroundings_.writers == 0;
      for (const View& view : outputs_[index]) {
        if (view.is_delivered) continue;
        add_writer(view, is_alone);
        stages_[index].note("", "nothing writes its points, so a points.write step is added");
      }
    }
  }

  void add_writer(const View& view, bool is_alone) {
    Json writer{{"op", "points.write"}};
    if (!is_alone || view.has_parts) {
      writer["path"] =
          fmt::format("{{stem}}_{}{}.laz", draft_.size(), view.has_parts ? "_{part}" : "");
    }
    view.reproject_in(writer);
    draft_.add(writer, {view.step});
  }

  const core::Registry& registry_;
  Import result_;
  std::vector<Stage> stages_;
  std::vector<std::vector<std::size_t>> consumers_;
  std::vector<Views> outputs_;
  Surroundings surroundings_;
  Draft draft_;
};

}  // namespace

Import import_pipeline(const Request& request, const core::Registry& registry) {
  return Importer(request, registry).run();
}

}  // namespace onepath::pdal
