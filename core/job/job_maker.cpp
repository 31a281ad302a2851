#include "job/job_maker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "errors.hpp"

namespace onepath::core {
namespace fs = std::filesystem;

JobMaker::JobMaker(const Registry& registry, const Pipeline& pipeline, fs::path out,
                   std::shared_ptr<const InputList> inputs)
    : registry_(registry),
      pipeline_(pipeline),
      out_(std::move(out)),
      inputs_(std::move(inputs)),
      out_is_file_(inputs_->size() == 1 && names_one_file()) {
  std::error_code unknown;
  if (!out_is_file_ && fs::exists(out_, unknown) && !fs::is_directory(out_, unknown)) {
    throw UsageError(fmt::format("{} is a file, and these outputs need a folder", out_.string()));
  }
}

Job JobMaker::job_for(std::size_t entry) const {
  const Input input = inputs()[entry];
  const FileNames names = names_of(input);
  Job job{.input = input.file, .relative_path = fs::path(input.reldir) / names.name};
  const std::optional<Pipeline> drawn = pipeline_.drawn_for(job.relative_path);
  job.files.reserve(pipeline_.steps.size());
  for (const Step& step : drawn ? drawn->steps : pipeline_.steps) {
    if (!step.op->has_file()) {
      job.files.emplace_back();
    } else if (step.role() == Role::writer) {
      job.files.push_back(output_path(step, names));
    } else {
      job.files.push_back(input_path(step, input, names));
    }
  }
  return job;
}

bool JobMaker::names_one_file() const {
  const std::vector<Step>& steps = pipeline_.steps;
  const auto writers = std::count_if(steps.begin(), steps.end(), [](const Step& step) {
    return step.role() == Role::writer && step.op->has_file();
  });
  const std::string extension = registry_.extension_of(out_);
  const auto& operators = registry_.operators();
  std::error_code unknown;
  return writers == 1 && std::ranges::none_of(steps, &Step::has_parts) &&
         !fs::is_directory(out_, unknown) &&
         std::any_of(operators.begin(), operators.end(),
                     [&](const auto& entry) { return entry.second.handles(extension); });
}

// A job with no input is named after its pipeline.
FileNames JobMaker::names_of(const Input& input) const {
  const fs::path file = input.file.empty() ? pipeline_.file.native() : input.file;
  const std::string name = file.has_filename() ? file.filename().string() : "output";
  const std::size_t ext = registry_.extension_of(name).size();
  return {.name = name,
          .stem = name.substr(0, name.size() - (ext == 0 ? 0 : ext + 1)),
          .ext = name.substr(name.size() - ext),
          .dir = file.has_parent_path() ? file.parent_path().string() : ".",
          .reldir = input.reldir.empty() ? "." : input.reldir};
}

fs::path JobMaker::input_path(const Step& step, const Input& input, const FileNames& names) const {
  if (!step.path) return input.file;
  const fs::path path = expand_path(*step.path, names, pipeline_.values_of(step));
  return step.path->starts_with("{dir}") ? path : pipeline_.file.parent_path() / path;
}

// "{name}" keeps the input's format if the writer has it, or else takes the nearest that it has.
// A refinement such as .copc.laz must be asked for.
std::string JobMaker::own_name(const Operator& writer, const FileNames& names) const {
  const std::string extension = registry_.extension_of(names.name);
  const std::string last = extension.substr(extension.rfind('.') + 1);
  if (last != extension && writer.handles(last)) return names.stem + "." + last;
  return writer.handles(extension) ? names.name : names.stem + "." + writer.extensions.front();
}

fs::path JobMaker::output_path(const Step& step, FileNames names) const {
  names.keeps_part = step.has_parts;
  fs::path path = out_;
  if (!out_is_file_) {
    const std::string name = *step.path == "{name}"
                                 ? own_name(*step.op, names)
                                 : expand_path(*step.path, names, pipeline_.values_of(step));
    const fs::path inside = (fs::path(names.reldir) / name).lexically_normal();
    if (inside.is_absolute() || *inside.begin() == "..") {
      throw UsageError(
          fmt::format("{}: the path {} leads out of the output folder; choose that with -o",
                      step.label(), name));
    }
    path /= inside;
  }
  if (!step.op->handles(registry_.extension_of(path))) {
    throw UsageError(fmt::format("{} cannot write {}; it writes .{}", step.label(), path.string(),
                                 fmt::join(step.op->extensions, ", .")));
  }
  return path;
}

}  // namespace onepath::core
