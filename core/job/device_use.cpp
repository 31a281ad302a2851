#include "job/device_use.hpp"

#include "job/cut_job.hpp"
#include "job/cutter.hpp"
#include "job/tiler.hpp"

namespace onepath::core {
namespace {

TransferTotals copies_of(const StorageList& storages, std::size_t batches) {
  const StorageList own = without_shared(storages);
  return {own.empty() ? 0 : batches, total_bytes(own)};
}

std::size_t count_chunks(const JobPlan& plan, Steps computes, Steps writers, Fleet& fleet) {
  if (Tiler::is_for(plan)) {
    const Tiler tiler(plan, computes, writers);
    const std::size_t tiles = tiler.cut(fleet.room() / fleet.streams_per_device()).size();
    return tiles > 0 ? tiles : tiler.cut(fleet.room()).size();
  }
  const Table table = Table::of(plan);
  std::uint64_t rows = table.rows_within(plan, computes, fleet.room() / fleet.streams_per_device());
  if (rows == 0) rows = table.rows_within(plan, computes, fleet.room());
  return rows == 0 ? table.rows : (table.rows + rows - 1) / rows;
}

}  // namespace

DeviceUse foresee_device_use(const JobPlan& plan, Fleet& fleet) {
  DeviceUse use{.bytes = device_bytes(plan)};
  const bool fits = use.bytes <= fleet.room();
  if (fits) {
    use.uploads = copies_of(all_uploads(plan), 1);
  } else {
    use = {.chunks = 0, .bytes = fleet.room()};
  }
  std::set<std::shared_ptr<Storage>> on_host;
  for (const Pass& pass : plan.pipeline().passes) {
    const Pass whole{computes_of_pieces(plan.pipeline(), pass), pass.writers};
    for (const Pass& round :
         fits ? std::vector{whole} : CutJob::rounds_of(plan, pass, fleet.room())) {
      StorageList downloads = passed_between(plan, round.computes, round.writers);
      std::erase_if(downloads,
                    [&](const auto& storage) { return !on_host.insert(storage).second; });
      if (round.computes.empty() || (pass.computes.empty() && downloads.empty())) continue;
      const std::size_t chunks =
          fits ? 1 : count_chunks(plan, round.computes, round.writers, fleet);
      use.downloads += copies_of(downloads, chunks);
      if (fits) continue;
      use.chunks += chunks;
      use.uploads += copies_of(uploads_for(plan, round.computes), chunks);
    }
  }
  return use;
}

}  // namespace onepath::core
