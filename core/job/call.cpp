// A call's plan, and the other questions that its operator is asked.
#include "job/call.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "errors.hpp"

namespace onepath::core {

bool contains(const StorageList& list, const std::shared_ptr<Storage>& storage) {
  return std::find(list.begin(), list.end(), storage) != list.end();
}

Call::Call(const Step& step)
    : onepath_call{.struct_size = sizeof(onepath_call),
                   .path = "",
                   .extension = "",
                   .threads = 1,
                   .stage_count = std::max<std::size_t>(step.stages.size(), 1)},
      step_(step) {}

void Call::check_parameters(const Step& step) {
  Call call(step);
  if (const auto function = step.op->table().check) call.invoke([&] { return function(&call); });
}

const char* Call::companion_of(const Step& step) {
  Call call(step);
  const char* name = nullptr;
  if (const auto function = step.op->table().companion) {
    call.invoke([&] { return function(&call, &name); });
  }
  return name;
}

bool Call::absorbs_others(const Step& step) {
  Call call(step);
  std::int32_t answer = 0;
  if (const auto function = step.op->table().absorbs) {
    call.invoke([&] { return function(&call, &answer); });
  }
  return answer != 0;
}

Call::Call(const JobContext& context, std::size_t index, Values input_values, const Terms& terms)
    : Call(context.pipeline.steps[index]) {
  context_ = &context;
  index_ = index;
  window_ = terms.window;
  inputs_ = std::move(input_values);
  handles_.reserve(inputs_.size() + step_.op->outputs.size());
  for (const auto& value : inputs_) {
    handles_.push_back(value.get());
    revisions_.push_back(value->revision);
  }
  for (const Port& port : step_.op->outputs) {
    handles_.push_back(planned_->outputs.emplace_back(std::make_shared<Value>()).get());
    handles_.back()->kind = port.kind.empty() ? inputs_[0]->kind : port.kind;
  }
  input_count = inputs_.size();
  inputs = handles_.data();
  output_count = planned_->outputs.size();
  outputs = handles_.data() + input_count;

  has_parts = step_.has_parts ? 1 : 0;
  if (!step_.has_parts) path_ = context.job.files[index];
  if (const std::string& file = context.job.files[step_.partner.value_or(index)]; !file.empty()) {
    extension_ = context.runtime.registry().extension_of(file);
  }
  path = path_.c_str();
  extension = extension_.c_str();
  threads = context.runtime.settings().threads;
  seed = context.pipeline.seed_of(step_, context.job.relative_path);
  invoke([this] { return step_.op->table().plan(this); });
  drop_replaced();
  if (terms.needed) settle_fillings(*terms.needed);
}

bool Call::is_fresh_for(std::size_t input, const Value& value) const {
  return inputs_[input].get() == &value && revisions_[input] == value.revision;
}

void Call::drop_replaced() {
  std::set<const Storage*> kept;
  for (const auto& output : planned_->outputs) {
    for (const Buffer& buffer : output->buffers) kept.insert(buffer.storage.get());
  }
  std::erase_if(planned_->writes, [&](const auto& storage) {
    if (kept.contains(storage.get())) return false;
    storage->host.reset();
    return true;
  });
  for (Filling& filling : planned_->fillings) {
    const Buffer* now = planned_->outputs[filling.key.first]->find(filling.key.second);
    filling.result = now == nullptr ? nullptr : now->storage;
  }
}

void Call::settle_fillings(const std::set<Filling::Key>& needed) {
  for (const Filling& filling : planned_->fillings) {
    if (needed.contains(filling.key)) {
      planned_->reads.push_back(filling.source);
    } else {
      std::erase(planned_->writes, filling.result);
    }
  }
}

void Call::invoke(const std::function<onepath_status()>& function) const {
  host->fail(ONEPATH_FAILED, "it failed and gave no reason");
  onepath_status status = ONEPATH_FAILED;
  guarded([&] { status = function(); });  // in case a plugin lets an exception out
  if (status == ONEPATH_OK) return;
  // The job's own input is named by whoever reports the job.
  const std::string file = context_ == nullptr ? "" : context_->job.files[index_];
  const bool other_file = !file.empty() && file != context_->job.input;
  throw Error(
      fmt::format("{}: {}{}", step_.label(), other_file ? file + ": " : "", host->last_error()),
      status);
}

void Call::prepare(const std::string& flavour) {
  const auto function = step_.op->kernel(flavour).prepare;
  if (function != nullptr && flavour != host_flavour) invoke([&] { return function(this); });
}

onepath_region Call::source_region(std::size_t input, onepath_region region) {
  if (const auto function = step_.op->table().source_region) {
    invoke([&] { return function(this, input, &region); });
  }
  return region;
}

}  // namespace onepath::core
