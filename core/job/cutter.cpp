#include "job/cutter.hpp"

#include <onepath/sdk/datum.hpp>

#include <set>

#include "errors.hpp"

namespace onepath::core {
namespace {

bool is_made_by(const Planned& maker, std::uint64_t identity) {
  return std::any_of(maker.writes.begin(), maker.writes.end(),
                     [identity](const auto& storage) { return storage->identity == identity; });
}

bool feeds(const Planned& maker, const Planned& user) {
  return std::any_of(user.reads.begin(), user.reads.end(),
                     [&](const auto& storage) { return is_made_by(maker, storage->identity); });
}

Source first_source(const Pipeline& pipeline, std::size_t step) {
  const Source source = pipeline.steps[step].inputs[0];
  const bool is_read = pipeline.steps[source.step].role() == Role::reader;
  return is_read ? source : first_source(pipeline, source.step);
}

// Whether the step works along `table`, with any other input whole and straight from a reader.
bool works_along(const JobPlan& plan, std::size_t index, const Table& table) {
  const Pipeline& pipeline = plan.pipeline();
  const std::vector<Source>& inputs = pipeline.steps[index].inputs;
  const Source first = first_source(pipeline, index);
  return first.step == table.source.step && first.output == table.source.output &&
         plan[index].chunking->rows == table.rows &&
         std::all_of(inputs.begin() + 1, inputs.end(), [&](Source other) {
           return other.step != first.step && pipeline.steps[other.step].role() == Role::reader;
         });
}

}  // namespace

Table Table::of(const JobPlan& plan) {
  std::optional<Table> table;
  std::set<std::string> indices;
  for (const std::size_t index : plan.pipeline().steps_of(Role::compute)) {
    const Step& step = plan.pipeline().steps[index];
    const std::optional<Chunking>& chunking = plan[index].chunking;
    if (!chunking || step.inputs.empty() || step.op->dynamic_outputs) {
      throw Error(step.label() + " needs all of its input at once");
    }
    if (!table) table = {first_source(plan.pipeline(), index), chunking->rows};
    if (!works_along(plan, index, *table)) throw Error(step.label() + " works on another input");
    if (!chunking->index) continue;
    const std::vector<std::uint64_t>& sources = chunking->index->sources;
    const auto was_read = [&](std::uint64_t one) {
      return is_made_by(plan[table->source.step], one);
    };
    indices.insert(chunking->index->key);
    if (indices.size() > 1 || !std::all_of(sources.begin(), sources.end(), was_read)) {
      throw Error(step.label() + " finds neighbours by other columns than those that were read");
    }
  }
  if (!table) throw Error("no step computes");
  return *table;
}

bool Table::is_cut(const Buffer& buffer) const {
  return !buffer.shape.empty() && static_cast<std::uint64_t>(buffer.shape[0]) == rows;
}

JobPlan Table::plan_for(const JobContext& context, const JobPlan& whole, Steps computes,
                        std::uint64_t chunk_rows) const {
  const auto reader = std::make_shared<Planned>(whole[source.step]);
  std::shared_ptr<Value>& value = reader->outputs[source.output];
  value = std::make_shared<Value>(*value);
  with_datum(true, [&](const onepath_datum& yes) { value->attributes.set("chunk", yes); });
  for (Buffer& buffer : value->buffers) {
    if (!is_cut(buffer)) continue;
    std::vector<std::int64_t> shape = buffer.shape;
    shape[0] = static_cast<std::int64_t>(chunk_rows);
    Buffer piece = Buffer::dense(buffer.name, buffer.dtype, shape);
    piece.attributes = buffer.attributes;
    reader->writes.push_back(piece.storage);
    buffer = std::move(piece);
  }
  JobPlan plan(context, whole);
  plan.replace(source.step, reader);
  for (const std::size_t step : computes) plan.plan_again(step);
  return plan;
}

std::uint64_t Table::rows_within(const JobPlan& whole, Steps computes, std::size_t bytes) const {
  const Pass pass{{computes.begin(), computes.end()}};
  std::uint64_t fitting = 0;
  for (std::uint64_t beyond = rows + 1; beyond - fitting > 1 + fitting / 1024;) {
    const std::uint64_t middle = (fitting + beyond) / 2;
    const JobPlan plan = plan_for(whole.context(), whole, computes, middle);
    (device_bytes(plan, {&pass, 1}) <= bytes ? fitting : beyond) = middle;
  }
  return fitting;
}

Cutter::Cutter(const JobPlan& whole, const Table& table)
    : whole_(whole),
      rows_(table.rows),
      context_(whole.context().for_chunks()),
      lease_(context_.runtime.host_fleet().lease(0)),
      workspace_(context_.log, lease_.device()) {
  for (const std::size_t step : whole.pipeline().steps_of(Role::compute)) {
    if (order_ != nullptr || !whole[step].chunking->index) continue;
    order_memory_ = lease_.device().allocate(rows_ * sizeof *order_);
    order_ = static_cast<std::uint64_t*>(order_memory_.get());
    Call& call = call_for(step);
    call.run_on_crew([&] { return call.step().op->table().order_rows(&call, order_); });
    workspace_.release_scratch();
  }
}

Call& Cutter::call_for(std::size_t step) {
  Call& call = calls_.try_emplace(step, context_, step, whole_.inputs_of(step)).first->second;
  call.bind(workspace_, lease_.stream(), {});
  return call;
}

// From the last step back: what a step reaches, the steps that feed it must get right.
Ranges Cutter::reach_of(Steps computes, onepath_range core) {
  std::vector<Ranges> wanted(computes.size(), Ranges(core));
  Ranges all(core);
  for (std::size_t i = computes.size(); i-- > 0;) {
    Ranges reached = wanted[i];
    if (whole_[computes[i]].chunking->index) {
      const auto sink = [](void* ranges, const onepath_range* more, std::size_t count) {
        return guarded([=] { static_cast<Ranges*>(ranges)->add({more, count}); });
      };
      const std::span asked = wanted[i].all();
      Call& call = call_for(computes[i]);
      call.run_on_crew([&] {
        return call.step().op->table().reach(&call, asked.data(), asked.size(), sink, &reached);
      });
      workspace_.release_scratch();
      if (reached.all().back().end > rows_)
        throw Error(call.step().label() + " reaches past its input");
    }
    for (std::size_t before = 0; before < i; ++before) {
      if (feeds(whole_[computes[before]], whole_[computes[i]])) wanted[before].add(reached.all());
    }
    all.add(reached.all());
  }
  return all;
}

std::vector<Chunk> Cutter::cut(Steps computes, std::uint64_t chunk_rows) {
  if (chunk_rows == 0) return {};
  // With cores smaller than this, nearly all the work would be done many times over.
  const std::uint64_t smallest = chunk_rows / 32 + 1;
  std::vector<Chunk> chunks;
  std::uint64_t size = order_ == nullptr ? chunk_rows : chunk_rows - chunk_rows / 8;
  for (std::uint64_t begin = 0; begin < rows_;) {
    context_.log.stop_if_cancelled();
    size = std::min(size, rows_ - begin);
    Chunk chunk{{begin, begin + size}, reach_of(computes, {begin, begin + size})};
    const std::uint64_t count = chunk.places.count();
    const std::uint64_t margin = (count - size) + (count - size) / 4;
    const std::uint64_t likely = std::max(chunk_rows - std::min(chunk_rows, margin), smallest);
    if (count > chunk_rows) {
      if (size <= smallest) return {};
      size = std::max(std::min(likely, size - 1), size / 2);
      continue;
    }
    // More rows change no result, and chunks of one size can use the same blocks.
    if (count >= chunk_rows / 2) chunk.places.fill(chunk_rows - count, begin, rows_);
    chunks.push_back(std::move(chunk));
    begin += std::exchange(size, likely);
  }
  return chunks;
}

}  // namespace onepath::core
