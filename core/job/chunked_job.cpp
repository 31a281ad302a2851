#include "job/chunked_job.hpp"

#include <fmt/core.h>

namespace onepath::core {

ChunkedJob::ChunkedJob(JobPlan& whole, Fleet& fleet, std::size_t room)
    : CutJob(whole, fleet, room), table_(Table::of(whole)), cutter_(whole, table_) {}

std::size_t ChunkedJob::cut(Steps computes, Steps, std::size_t bytes) {
  chunks_ = cutter_.cut(computes, table_.rows_within(whole_, computes, bytes));
  rows_.resize(chunks_.size());
  return chunks_.size();
}

JobPlan ChunkedJob::fill(std::size_t piece, Steps computes) {
  rows_[piece] = std::make_unique<ChunkRows>(context_, cutter_, chunks_[piece], table_.rows);
  JobPlan plan = table_.plan_for(context_, whole_, computes, rows_[piece]->count());
  const StorageList uploads = uploads_for(plan, computes);
  const auto [reader, output] = table_.source;
  for (const Buffer& part : plan[reader].outputs[output]->buffers) {
    const Buffer& column = whole_[reader].outputs[output]->at(part.name);
    if (!contains(uploads, part.storage) || !table_.is_cut(column) || !column.storage->host)
      continue;
    part.storage->host = context_.runtime.host_pool().take(part.storage->bytes);
    // Each pass cuts anew, but sends all the same rows again.
    part.storage->name = fmt::format("{}, chunk {}", part.name, piece);
    part.storage->origin = column.storage->origin;
    rows_[piece]->gather(column, part.storage->host.get());
  }
  return plan;
}

void ChunkedJob::join(std::size_t piece, const JobPlan& plan, std::span<const Result> results) {
  const std::unique_ptr<ChunkRows> rows = std::move(rows_[piece]);
  for (const auto [step, write] : results) {
    const Storage& column = *whole_[step].writes[write];
    const Storage& part = *plan[step].writes[write];
    const std::size_t row_bytes = column.bytes / table_.rows;
    if (row_bytes * table_.rows != column.bytes || row_bytes * rows->count() != part.bytes) {
      throw Error(whole_.pipeline().steps[step].label() +
                  " allows chunks, but adds a buffer that has no row for each of its input's");
    }
    rows->scatter(part.host.get(), column.host.get(), row_bytes);
  }
}

}  // namespace onepath::core
