#include "job/chunked_job.hpp"

#include <fmt/core.h>

#include "job/chunk_rows.hpp"
#include "job/pass.hpp"
#include "values/megabytes.hpp"

namespace onepath::core {

ChunkedJob::ChunkedJob(JobPlan& whole, Fleet& fleet, std::size_t room)
    : whole_(whole),
      fleet_(fleet),
      room_(room),
      context_(whole.context().for_chunks()),
      table_(Table::of(whole)),
      cutter_(whole, table_) {
  note_cutting(made_ms_);
}

void ChunkedJob::note_cutting(double since_ms) const {
  context_.log.edit([&](JobRecord& record) { record.cutting_ms += steady_ms() - since_ms; });
}

// A chunk for each stream, if the reach allows, and otherwise one at a time.
std::vector<Chunk> ChunkedJob::cut(Steps computes) {
  const double start = steady_ms();
  for (const std::size_t bytes : {room_ / fleet_.streams_per_device(), room_}) {
    std::vector<Chunk> chunks = cutter_.cut(computes, table_.rows_within(whole_, computes, bytes));
    if (chunks.empty()) continue;
    note_cutting(start);
    return chunks;
  }
  throw TooLarge(fmt::format("no chunk that fits {} holds all that the results of {} depend on",
                             megabytes(room_), whole_.pipeline().steps[computes.back()].label()));
}

std::vector<ChunkedJob::Result> ChunkedJob::allocate_results(Steps computes, Steps writers) const {
  const StorageList wanted = passed_between(whole_, computes, writers);
  std::vector<Result> results;
  for (const std::size_t step : computes) {
    for (std::size_t write = 0; write < whole_[step].writes.size(); ++write) {
      const std::shared_ptr<Storage>& storage = whole_[step].writes[write];
      if (storage->host || !contains(wanted, storage)) continue;
      storage->host = context_.runtime.host_pool().take(storage->bytes);
      results.push_back({step, write});
    }
  }
  return results;
}

void ChunkedJob::compute(const Pass& pass) {
  const std::vector<std::size_t> computes = computes_of_chunks(whole_.pipeline(), pass);
  const std::vector<Result> results = allocate_results(computes, pass.writers);
  if (pass.computes.empty() && results.empty()) return;
  const std::vector<Chunk> chunks = cut(computes);

  std::atomic<std::size_t> next{0};
  std::atomic<std::size_t> done{0};
  const auto take_chunks = [&] {
    try {
      for (std::size_t i = next++; i < chunks.size(); i = next++) {
        run_chunk(chunks[i], i, computes, results);
        const double fraction = static_cast<double>(++done) / static_cast<double>(chunks.size());
        for (const std::size_t step : computes) context_.log.progress(step, fraction);
      }
    } catch (...) {
      next = chunks.size();
      throw;
    }
  };
  // Beside those on the streams, one chunk is being filled and one emptied.
  const std::size_t in_flight =
      std::max<std::size_t>(fleet_.size(), 1) * (fleet_.streams_per_device() + 2);
  std::vector<std::future<void>> takers;
  while (takers.size() < std::min(in_flight, chunks.size())) {
    takers.push_back(std::async(std::launch::async, take_chunks));
  }
  for (std::future<void>& taker : takers) taker.get();
  context_.log.edit([&](JobRecord& record) { record.chunks += chunks.size(); });
}

void ChunkedJob::run_chunk(const Chunk& chunk, std::size_t number, Steps computes,
                           std::span<const Result> results) const {
  context_.log.stop_if_cancelled();
  const double filling = steady_ms();
  const ChunkRows rows(context_, cutter_, chunk, table_.rows);
  JobPlan plan = table_.plan_for(context_, whole_, computes, rows.count());
  const StorageList uploads = uploads_for(plan, computes);
  const auto [reader, output] = table_.source;
  for (const Buffer& piece : plan[reader].outputs[output]->buffers) {
    const Buffer& column = whole_[reader].outputs[output]->at(piece.name);
    if (!contains(uploads, piece.storage) || !table_.is_cut(column) || !column.storage->host)
      continue;
    piece.storage->host = context_.runtime.host_pool().take(piece.storage->bytes);
    // Each pass cuts anew, but sends all the same rows again.
    piece.storage->name = fmt::format("{}, chunk {}", piece.name, number);
    piece.storage->origin = column.storage->origin;
    rows.gather(column, piece.storage->host.get());
  }
  note_cutting(filling);

  StorageList downloads;
  const auto list_downloads = [&] {
    for (const auto [step, write] : results) downloads.push_back(plan[step].writes.at(write));
    return downloads;
  };
  {
    const Pass pass{{computes.begin(), computes.end()}};
    Lease lease = fleet_.lease(device_bytes(plan, {&pass, 1}));
    Workspace workspace(context_.log, lease.device());
    const Share share{plan, workspace, uploads, list_downloads};
    run_pass(lease, computes, {&share, 1});
  }

  const double emptying = steady_ms();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Storage& column = *whole_[results[i].step].writes[results[i].write];
    const std::size_t row_bytes = column.bytes / table_.rows;
    if (row_bytes * table_.rows != column.bytes ||
        row_bytes * rows.count() != downloads[i]->bytes) {
      throw Error(whole_.pipeline().steps[results[i].step].label() +
                  " allows chunks, but adds a buffer that has no row for each of its input's");
    }
    rows.scatter(downloads[i]->host.get(), column.host.get(), row_bytes);
  }
  note_cutting(emptying);
}

}  // namespace onepath::core
