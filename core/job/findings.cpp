#include "job/findings.hpp"

#include <fmt/core.h>

namespace onepath::core {
namespace {

// All that a reader's result follows from.
std::string origin_of(const std::filesystem::path& file, const Step& step) {
  std::string origin = file.lexically_normal();
  for (const Param& param : step.op->params) {
    if (param.name == "path") continue;
    const std::string value = step.params.text_of(param.name);
    if (value != param.default_json) origin += fmt::format(" {}={}", param.name, value);
  }
  return origin;
}

std::optional<LighterFormat> lighter_format(const Planned& planned) {
  constexpr double worthwhile_share = 0.8;
  const auto own = planned.seconds.find(host_flavour);
  if (own == planned.seconds.end()) return std::nullopt;
  std::optional<LighterFormat> lightest;
  for (const auto& [extension, seconds] : planned.seconds_by_format) {
    const double share = seconds / own->second;
    if (share >= 0 && share < (lightest ? lightest->time_share : worthwhile_share)) {
      lightest = {extension, share};
    }
  }
  return lightest;
}

}  // namespace

void name_origins(const JobContext& context, const Call& reader) {
  const std::string& file = context.job.files[reader.index()];
  if (file.empty()) return;
  const std::string origin = origin_of(file, reader.step());
  const Values& outputs = reader.planned()->outputs;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    const std::string& port = reader.step().op->outputs[output].name;
    for (const Buffer& buffer : outputs[output]->buffers) {
      if (buffer.storage->host == nullptr) continue;
      buffer.storage->origin = output == 0 ? origin : fmt::format("{}: {}", origin, port);
    }
  }
}

void note_host_step(const JobContext& context, const Call& call) {
  const double waiting_ms = call.ms_on_crew().value_or(0) * call.waiting_share();
  context.log.edit([&](JobRecord& record) {
    StepRecord& step = record.steps[call.index()];
    step.ms += call.ms_on_crew().value_or(0);
    step.waiting_ms += waiting_ms;
    step.lighter_format = lighter_format(*call.planned());
  });
}

void charge_to_writer(const JobContext& context, std::size_t step,
                      const std::function<void()>& work) {
  WaitMeter meter;
  const double start = steady_ms();
  {
    const WaitMeter::Stint stint(context.log.timeline().tracker().is_enabled() ? &meter : nullptr);
    work();
  }
  const double ms = steady_ms() - start;
  context.log.timeline().add({Span::Kind::filing, Phase::write,
                              context.pipeline.steps[step].op->name, context.log.number(), start,
                              start + ms});
  const double waiting_ms = ms * meter.waiting_share();
  context.log.edit([&](JobRecord& record) {
    record.steps[step].ms += ms;
    record.steps[step].waiting_ms += waiting_ms;
  });
}

void note_unused_downloads(const JobPlan& plan, std::size_t step) {
  for (const auto& storage : plan[step].writes) {
    if (storage->host == nullptr || storage->was_written_out) continue;
    plan.context().log.edit([&](JobRecord& record) {
      record.steps[step].unused_downloads.push_back(storage->name);
      record.steps[step].unused_bytes += storage->bytes;
    });
  }
}

}  // namespace onepath::core
