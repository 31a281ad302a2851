#include "job/tiled_job.hpp"

#include <fmt/core.h>

#include <cstring>

namespace onepath::core {
namespace {

// `row` and `column` may have gone round the grid's edges, as a window may.
std::byte* address_of(const Buffer& buffer, std::uint64_t row, std::uint64_t column) {
  const auto [rows, columns] = buffer.grid();
  row = buffer.window ? row - buffer.window->rows.begin : row % rows;
  column = buffer.window ? column - buffer.window->columns.begin : column % columns;
  return static_cast<std::byte*>(buffer.storage->host.get()) + buffer.offset +
         static_cast<std::int64_t>(row) * buffer.strides[0] +
         static_cast<std::int64_t>(column) * buffer.strides[1];
}

}  // namespace

std::size_t TiledJob::cut(Steps computes, Steps writers, std::size_t bytes) {
  tiles_ = tiler_.emplace(whole_, computes, writers).cut(bytes);
  return tiles_.size();
}

void TiledJob::copy(const Buffer& from, const Buffer& to, onepath_region region) const {
  constexpr std::uint64_t block = 64;
  const std::uint64_t blocks = (region.rows.end - region.rows.begin + block - 1) / block;
  const std::uint64_t edge = std::min(region.columns.end, from.grid().second);
  context_.runtime.crew().parallel_for(context_.log.rank(), blocks, [&](std::size_t number) {
    const std::uint64_t first = region.rows.begin + number * block;
    for (std::uint64_t row = first; row < std::min(first + block, region.rows.end); ++row) {
      for (const auto [begin, end] :
           {onepath_range{region.columns.begin, edge}, onepath_range{edge, region.columns.end}}) {
        std::memcpy(address_of(to, row, begin), address_of(from, row, begin),
                    (end - begin) * from.strides[1]);
      }
    }
  });
}

JobPlan TiledJob::fill(std::size_t piece, Steps) {
  JobPlan plan = tiler_->plan_for(context_, tiles_[piece]);
  for (const std::size_t reader : context_.pipeline.steps_of(Role::reader)) {
    for (std::size_t output = 0; output < plan[reader].outputs.size(); ++output) {
      for (const Buffer& part : plan[reader].outputs[output]->buffers) {
        const Buffer& grid = whole_[reader].outputs[output]->at(part.name);
        if (!part.window || !grid.storage->host) continue;
        const auto [rows, columns] = *part.window;
        part.storage->host = context_.runtime.host_pool().take(part.storage->bytes);
        part.storage->name = fmt::format("{}, rows {} to {}, columns {} to {}", part.name,
                                         rows.begin, rows.end, columns.begin, columns.end);
        part.storage->origin = grid.storage->origin;
        copy(grid, part, *part.window);
      }
    }
  }
  return plan;
}

void TiledJob::join(std::size_t piece, const JobPlan& plan, std::span<const Result> results) {
  for (const auto [step, write] : results) {
    const Buffer& grid = buffer_with(whole_[step], *whole_[step].writes[write]);
    copy(buffer_with(plan[step], *plan[step].writes[write]), grid, tiles_[piece].core_of(grid));
  }
}

}  // namespace onepath::core
