#include "job/demand.hpp"

#include <algorithm>
#include <set>

namespace onepath::core {
namespace {

std::size_t footprint(const StorageList& storages) {
  std::vector<std::size_t> sizes;
  std::size_t shared_bytes = 0;  // each has a block of its own, so that the cache can drop it
  for (const auto& storage : storages) {
    if (storage->is_shared) {
      shared_bytes += Pool::block_size(storage->bytes);
    } else {
      sizes.push_back(storage->bytes);
    }
  }
  return shared_bytes + Device::footprint(sizes);
}

bool is_derived_from(const Derivation& derivation, const StorageList& storages) {
  const std::vector<std::uint64_t>& sources = derivation.sources;
  return std::any_of(storages.begin(), storages.end(), [&](const auto& storage) {
    return std::find(sources.begin(), sources.end(), storage->identity) != sources.end();
  });
}

std::size_t peak_of_computing(const JobPlan& plan, std::span<const Pass> passes) {
  std::size_t held = 0;
  std::size_t peak = 0;
  std::map<std::string, Derivation> derived;
  for (const Pass& pass : passes) {
    for (const std::size_t step : pass.computes) {
      held += footprint(plan[step].writes);
      for (const Derivation& one : plan[step].derivations) {
        if (derived.emplace(one.key, one).second) held += Pool::block_size(one.bytes);
      }
    }
    const std::size_t scratch = scratch_bytes(plan, pass.computes);
    peak = std::max(peak, held + (scratch == 0 ? 0 : Pool::block_size(scratch)));
    for (const std::size_t step : pass.spent) {
      held -= footprint(plan[step].writes);
      std::erase_if(derived, [&](const auto& entry) {
        const bool goes = is_derived_from(entry.second, plan[step].writes);
        if (goes) held -= Pool::block_size(entry.second.bytes);
        return goes;
      });
    }
  }
  return peak;
}

std::size_t peak_of_downloads(const JobPlan& plan) {
  const StorageList listed = all_downloads(plan);
  const std::set downloads(listed.begin(), listed.end());
  const auto downloaded_from = [&](std::size_t step) {
    StorageList writes = plan[step].writes;
    std::erase_if(writes, [&](const auto& storage) { return !downloads.contains(storage); });
    return footprint(writes);
  };
  std::size_t held = 0;
  std::size_t peak = 0;
  for (const Pass& pass : plan.pipeline().passes) {
    for (const std::size_t step : pass.computes) held += downloaded_from(step);
    peak = std::max(peak, held);
    for (const std::size_t step : pass.spent) held -= downloaded_from(step);
  }
  return peak;
}

// The index, its scratch memory and the order of the rows; and the host's side of the chunks in
// flight, which with their lists of rows and staging blocks is about twice the device's.
std::size_t bytes_for_cutting(const JobPlan& plan, std::size_t room) {
  std::size_t bytes = 0;
  for (const std::size_t step : plan.pipeline().steps_of(Role::compute)) {
    const std::optional<Chunking>& chunking = plan[step].chunking;
    if (!chunking && !plan[step].allows_tiles) return 0;
    if (!chunking || !chunking->index) continue;
    const std::size_t order = chunking->rows * sizeof(std::uint64_t);
    bytes = std::max(bytes, chunking->index->bytes + plan[step].scratch_bytes + order);
  }
  return bytes + 2 * room;
}

}  // namespace

StorageList passed_between(const JobPlan& plan, Steps makers, Steps users) {
  std::set<std::shared_ptr<Storage>> read;
  for (const std::size_t step : users)
    read.insert(plan[step].reads.begin(), plan[step].reads.end());
  StorageList found;
  for (const std::size_t step : makers) {
    for (const auto& storage : plan[step].writes) {
      if (read.contains(storage)) found.push_back(storage);
    }
  }
  return found;
}

StorageList without_shared(StorageList storages) {
  std::erase_if(storages, [](const auto& storage) { return storage->is_shared; });
  return storages;
}

StorageList needed_from_readers(const JobPlan& plan) {
  std::vector<std::size_t> users = plan.pipeline().steps_of(Role::compute);
  for (const std::size_t step : plan.pipeline().steps_of(Role::writer)) users.push_back(step);
  return passed_between(plan, plan.pipeline().steps_of(Role::reader), users);
}

StorageList uploads_for(const JobPlan& plan, Steps computes) {
  return passed_between(plan, plan.pipeline().steps_of(Role::reader), computes);
}

StorageList all_uploads(const JobPlan& plan) {
  return uploads_for(plan, plan.pipeline().steps_of(Role::compute));
}

StorageList all_downloads(const JobPlan& plan) {
  const Pipeline& pipeline = plan.pipeline();
  return passed_between(plan, pipeline.steps_of(Role::compute), pipeline.steps_of(Role::writer));
}

std::size_t scratch_bytes(const JobPlan& plan, Steps computes) {
  std::size_t bytes = 0;
  for (const std::size_t step : computes) bytes = std::max(bytes, plan[step].scratch_bytes);
  return bytes;
}

std::size_t device_bytes(const JobPlan& plan, std::span<const Pass> passes) {
  std::vector<std::size_t> computes;
  for (const Pass& pass : passes) {
    computes.insert(computes.end(), pass.computes.begin(), pass.computes.end());
  }
  return footprint(uploads_for(plan, computes)) + peak_of_computing(plan, passes);
}

std::size_t device_bytes(const JobPlan& plan) { return device_bytes(plan, plan.pipeline().passes); }

std::size_t shared_device_bytes(const JobPlan& plan) {
  StorageList shared = all_uploads(plan);
  std::erase_if(shared, [](const auto& storage) { return !storage->is_shared; });
  return footprint(shared);
}

std::size_t host_bytes(const JobPlan& plan, std::optional<std::size_t> room) {
  const StorageList own = without_shared(needed_from_readers(plan));
  if (!room) return footprint(own) + peak_of_computing(plan, plan.pipeline().passes);
  const std::size_t cutting = device_bytes(plan) > *room ? bytes_for_cutting(plan, *room) : 0;
  return footprint(own) + peak_of_downloads(plan) + cutting;
}

}  // namespace onepath::core
