#include "job/cut_job.hpp"

#include <fmt/core.h>

#include <set>

#include "job/chunked_job.hpp"
#include "job/pass.hpp"
#include "job/tiled_job.hpp"
#include "values/megabytes.hpp"

namespace onepath::core {
namespace {

void add_with_sources(const Pipeline& pipeline, std::size_t step, std::set<std::size_t>& computes) {
  if (pipeline.steps[step].role() == Role::compute && !computes.insert(step).second) return;
  for (const Source source : pipeline.steps[step].inputs) {
    add_with_sources(pipeline, source.step, computes);
  }
}

}  // namespace

std::vector<std::size_t> computes_of_pieces(const Pipeline& pipeline, const Pass& pass) {
  std::set<std::size_t> computes;
  for (const std::size_t step : pass.computes) add_with_sources(pipeline, step, computes);
  for (const std::size_t step : pass.writers) add_with_sources(pipeline, step, computes);
  return {computes.begin(), computes.end()};
}

void CutJob::require(const JobPlan& plan, std::optional<std::size_t> room) {
  const std::shared_ptr<Handover>& handover = plan.context().job.handover;
  if (handover && handover->stays_on_device) throw Error("its results are to stay on the device");
  const Pass& first = plan.pipeline().passes[0];
  if (Tiler::is_for(plan)) {
    Tiler::require_all_steps(plan);
    if (!room) return;
    for (const Pass& round : rounds_of(plan, first, *room)) {
      if (!Tiler(plan, round.computes, round.writers).cut(*room).empty()) continue;
      throw Error(fmt::format("no tile that fits holds all that the results of {} depend on",
                              plan.pipeline().steps[round.computes.back()].label()));
    }
    return;
  }
  const Table table = Table::of(plan);
  if (room && table.rows_within(plan, first.computes, *room) == 0) {
    throw Error("not even one row fits");
  }
}

std::vector<Pass> CutJob::rounds_of(const JobPlan& plan, const Pass& pass, std::size_t room) {
  if (Tiler::is_for(plan, computes_of_pieces(plan.pipeline(), pass)))
    return Tiler::rounds_of(plan, pass, room);
  return {{computes_of_pieces(plan.pipeline(), pass), pass.writers}};
}

std::unique_ptr<CutJob> CutJob::of(JobPlan& whole, Fleet& fleet, std::size_t room) {
  const double start = steady_ms();
  require(whole);
  std::unique_ptr<CutJob> job;
  if (Tiler::is_for(whole)) {
    job = std::make_unique<TiledJob>(whole, fleet, room);
  } else {
    job = std::make_unique<ChunkedJob>(whole, fleet, room);
  }
  job->note_cutting(start);
  return job;
}

CutJob::CutJob(JobPlan& whole, Fleet& fleet, std::size_t room)
    : whole_(whole), context_(whole.context().for_chunks()), fleet_(fleet), room_(room) {}

void CutJob::note_cutting(double since_ms) const {
  context_.log.edit([&](JobRecord& record) { record.cutting_ms += steady_ms() - since_ms; });
}

// A piece for each stream, if the reach allows, and otherwise one at a time.
std::size_t CutJob::cut_to_fit(Steps computes, Steps writers) {
  const double start = steady_ms();
  for (const std::size_t bytes : {room_ / fleet_.streams_per_device(), room_}) {
    const std::size_t pieces = cut(computes, writers, bytes);
    if (pieces == 0) continue;
    note_cutting(start);
    return pieces;
  }
  throw TooLarge(fmt::format("no chunk that fits {} holds all that the results of {} depend on",
                             megabytes(room_), whole_.pipeline().steps[computes.back()].label()));
}

std::vector<CutJob::Result> CutJob::allocate_results(Steps computes, Steps writers) const {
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

void CutJob::compute(const Pass& pass) {
  for (const Pass& round : rounds_of(whole_, pass, room_)) {
    compute(round.computes, round.writers, !pass.computes.empty());
  }
}

void CutJob::compute(Steps computes, Steps writers, bool has_own_steps) {
  const std::vector<Result> results = allocate_results(computes, writers);
  if (computes.empty() || (!has_own_steps && results.empty())) return;
  const std::size_t pieces = cut_to_fit(computes, writers);

  std::atomic<std::size_t> next{0};
  std::atomic<std::size_t> done{0};
  const auto take_pieces = [&] {
    try {
      for (std::size_t piece = next++; piece < pieces; piece = next++) {
        run_piece(piece, computes, results);
        const double fraction = static_cast<double>(++done) / static_cast<double>(pieces);
        for (const std::size_t step : computes) context_.log.progress(step, fraction);
      }
    } catch (...) {
      next = pieces;
      throw;
    }
  };
  // Beside those on the streams, one piece is being filled and one emptied.
  const std::size_t in_flight =
      std::max<std::size_t>(fleet_.size(), 1) * (fleet_.streams_per_device() + 2);
  std::vector<std::future<void>> takers;
  while (takers.size() < std::min(in_flight, pieces)) {
    takers.push_back(std::async(std::launch::async, take_pieces));
  }
  for (std::future<void>& taker : takers) taker.get();
  context_.log.edit([&](JobRecord& record) { record.chunks += pieces; });
}

void CutJob::run_piece(std::size_t piece, Steps computes, std::span<const Result> results) {
  context_.log.stop_if_cancelled();
  const double filling = steady_ms();
  JobPlan plan = fill(piece, computes);
  note_cutting(filling);

  const auto list_downloads = [&] {
    StorageList downloads;
    for (const auto [step, write] : results) downloads.push_back(plan[step].writes.at(write));
    return downloads;
  };
  {
    const Pass pass{{computes.begin(), computes.end()}};
    Lease lease = fleet_.lease(device_bytes(plan, {&pass, 1}));
    Workspace workspace(context_.log, lease.device());
    const Share share{plan, workspace, uploads_for(plan, computes), list_downloads};
    run_pass(lease, computes, {&share, 1});
  }

  const double emptying = steady_ms();
  join(piece, plan, results);
  note_cutting(emptying);
}

}  // namespace onepath::core
