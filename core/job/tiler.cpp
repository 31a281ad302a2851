#include "job/tiler.hpp"

#include <algorithm>

#include "job/cut_job.hpp"

namespace onepath::core {
namespace {

bool is_idle(const Planned& step) { return step.reads.empty() && step.writes.empty(); }

onepath_range share_of(std::uint64_t size, std::uint64_t part, std::uint64_t parts) {
  return {size * part / parts, size * (part + 1) / parts};
}

onepath_range hull(onepath_range a, onepath_range b, std::uint64_t size) {
  if (a.begin == b.begin && a.end == b.end) return a;
  if (std::max(a.end, b.end) > size) return {0, size};
  return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

// Only a copy from the host can go round an edge: a kernel fills one plain region.
onepath_range checked(onepath_range range, std::uint64_t size, bool may_wrap) {
  if (range.begin >= size || range.end <= range.begin || range.end - range.begin > size) {
    throw Error("an operator's source region is empty, or lies outside its input");
  }
  return range.end > size && !may_wrap ? onepath_range{0, size} : range;
}

void widen(Tile& tile, const Buffer& buffer, onepath_region region, bool may_wrap) {
  const auto [rows, columns] = buffer.grid();
  region = {checked(region.rows, rows, may_wrap), checked(region.columns, columns, may_wrap)};
  onepath_region& window = tile.windows.try_emplace(buffer.storage->identity, region).first->second;
  window = {hull(window.rows, region.rows, rows), hull(window.columns, region.columns, columns)};
}

onepath_range at_least_one(onepath_range range) {
  return {range.begin, std::max(range.end, range.begin + 1)};
}

}  // namespace

const Buffer& buffer_with(const Planned& maker, const Storage& storage) {
  for (const auto& value : maker.outputs) {
    for (const Buffer& buffer : value->buffers) {
      if (buffer.storage.get() == &storage) return buffer;
    }
  }
  throw Error("a step that allows tiles drops the buffer '" + storage.name + "' that it adds");
}

onepath_region Tile::core_of(const Buffer& result) const {
  return {share_of(result.grid().first, row, rows),
          share_of(result.grid().second, column, columns)};
}

bool Tiler::is_for(const JobPlan& plan) {
  return is_for(plan, plan.pipeline().steps_of(Role::compute));
}

bool Tiler::is_for(const JobPlan& plan, Steps computes) {
  return std::any_of(computes.begin(), computes.end(),
                     [&](std::size_t step) { return plan[step].allows_tiles; });
}

void Tiler::require_all_steps(const JobPlan& plan) {
  for (const std::size_t index : plan.pipeline().steps_of(Role::compute)) {
    const Step& step = plan.pipeline().steps[index];
    if (is_idle(plan[index])) continue;
    if (!plan[index].allows_tiles || plan[index].writes.empty() || step.op->dynamic_outputs) {
      throw Error(step.label() + " needs all of its input at once");
    }
  }
}

std::vector<Pass> Tiler::rounds_of(const JobPlan& plan, const Pass& pass, std::size_t bytes) {
  const Pass whole{computes_of_pieces(plan.pipeline(), pass), pass.writers};
  if (pass.writers.size() < 2 || !Tiler(plan, whole.computes, whole.writers).cut(bytes).empty()) {
    return {whole};
  }
  std::vector<Pass> rounds;
  rounds.reserve(pass.writers.size());
  for (const std::size_t writer : pass.writers) {
    rounds.push_back({computes_of_pieces(plan.pipeline(), {.writers = {writer}}), {writer}});
  }
  return rounds;
}

Tiler::Tiler(const JobPlan& whole, Steps computes, Steps writers)
    : whole_(whole),
      computes_(computes.begin(), computes.end()),
      results_(passed_between(whole, computes, writers)) {}

Tile Tiler::trace_back(Tile tile) const {
  const StorageList from_readers = uploads_for(whole_, computes_);
  for (std::size_t place = computes_.size(); place-- > 0;) {
    const std::size_t step = computes_[place];
    const Planned& planned = whole_[step];
    if (is_idle(planned)) continue;

    // All that a step adds has one window. A step that nothing depends on runs all the same.
    const Buffer& first = buffer_with(planned, *planned.writes[0]);
    for (const auto& storage : planned.writes) {
      const auto wanted = tile.windows.find(storage->identity);
      if (wanted != tile.windows.end()) widen(tile, first, wanted->second, false);
      if (wanted != tile.windows.end() && !contains(results_, storage)) continue;
      const onepath_region core = tile.core_of(first);
      widen(tile, first, {at_least_one(core.rows), at_least_one(core.columns)}, false);
    }

    const onepath_region window = tile.windows.at(first.storage->identity);
    const Values inputs = whole_.inputs_of(step);
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      const onepath_region source = whole_.call(step).source_region(input, window);
      for (const Buffer& buffer : inputs[input]->buffers) {
        if (!contains(planned.reads, buffer.storage)) continue;
        widen(tile, buffer, source, contains(from_readers, buffer.storage));
      }
    }
  }
  return tile;
}

JobPlan Tiler::plan_for(const JobContext& context, const Tile& tile) const {
  JobPlan plan(context, whole_);
  for (const std::size_t step : context.pipeline.steps_of(Role::reader)) {
    const auto reader = std::make_shared<Planned>(whole_[step]);
    for (std::shared_ptr<Value>& value : reader->outputs) {
      value = std::make_shared<Value>(*value);
      for (Buffer& buffer : value->buffers) {
        const auto window = tile.windows.find(buffer.storage->identity);
        if (window == tile.windows.end()) continue;
        buffer.narrow_to(window->second);
        reader->writes.push_back(buffer.storage);
      }
    }
    plan.replace(step, reader);
  }
  for (const std::size_t step : computes_) {
    const StorageList& writes = whole_[step].writes;
    if (!writes.empty()) plan.set_window(step, tile.windows.at(writes[0]->identity));
    plan.plan_again(step);
  }
  return plan;
}

std::vector<Tile> Tiler::cut_into(std::uint64_t rows, std::uint64_t columns,
                                  std::size_t bytes) const {
  const Pass pass{computes_};
  std::vector<Tile> tiles;
  for (std::uint64_t number = 0; number < rows * columns; ++number) {
    whole_.context().log.stop_if_cancelled();
    tiles.push_back(trace_back({number / columns, number % columns, rows, columns}));
    if (device_bytes(plan_for(whole_.context(), tiles.back()), {&pass, 1}) > bytes) return {};
  }
  return tiles;
}

// Square tiles borrow the least, also when a step turns them.
std::vector<Tile> Tiler::cut(std::size_t bytes) const {
  std::uint64_t height = 1;
  std::uint64_t width = 1;
  for (const std::size_t step : computes_) {
    if (is_idle(whole_[step])) continue;
    std::tie(height, width) = buffer_with(whole_[step], *whole_[step].writes[0]).grid();
  }
  // With more tiles than this, nearly all the work would be done many times over.
  const Pass pass{computes_};
  const std::uint64_t most = std::min<std::uint64_t>(
      32 * (device_bytes(whole_, {&pass, 1}) / std::max<std::size_t>(bytes, 1) + 1), 1 << 16);
  for (std::uint64_t rows = 1, columns = 1; rows * columns <= most;) {
    if (std::vector<Tile> tiles = cut_into(rows, columns, bytes); !tiles.empty()) return tiles;
    std::uint64_t& parts = height * columns >= width * rows ? rows : columns;
    parts += parts / 4 + 1;
  }
  return {};
}

}  // namespace onepath::core
