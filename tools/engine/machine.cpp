#include "engine/machine.hpp"

#include "errors.hpp"

namespace onepath::engine {
namespace {

// While a stream is being captured, a wait for its whole device fails, the program's own too.
core::Settings without_graphs(core::Settings settings) {
  settings.optimizations.graphs = false;
  return settings;
}

}  // namespace

// Releasing memory sets the current device, and any thread may let go of the last result.
std::shared_ptr<Machine> Machine::make(std::shared_ptr<const core::Registry> registry,
                                       const core::Settings& settings) {
  return {
      new Machine(std::move(registry), settings), [](Machine* machine) {
        std::async(std::launch::async | std::launch::deferred, [machine] { delete machine; }).get();
      }};
}

Machine::Machine(std::shared_ptr<const core::Registry> registry, const core::Settings& settings)
    : registry_(std::move(registry)), runtime_(*registry_, without_graphs(settings)) {}

Machine::~Machine() { reclaim(0); }

// Memory from no pool is the program's own, or a plugin's, or has been lent before.
void Machine::lend(core::Storage& storage) {
  core::Memory& memory = storage.host ? storage.host : storage.resident.memory;
  const core::Pool::Block* block = core::Pool::block_of(memory);
  if (block == nullptr) return;
  core::Resident kept = storage.resident;
  kept.memory = memory;
  memory = {memory.get(), [self = shared_from_this(), kept, bytes = block->bytes](void*) mutable {
              const std::lock_guard lock(self->mutex_);
              if (kept.backend == nullptr) return kept.memory.reset();
              self->returned_.push_back(std::move(kept));
              self->returned_bytes_ += std::max<std::size_t>(bytes, 1 << 16);
            }};
}

void* Machine::input_stream() {
  {
    const std::lock_guard lock(mutex_);
    if (input_stream_) return *input_stream_;
  }
  core::Fleet& fleet = runtime_.fleet(registry_->backend_named(runtime_.settings().backend));
  std::async(std::launch::async, [&] { fleet.room(); }).get();  // starts the device
  const std::lock_guard lock(mutex_);
  return input_stream_.emplace(fleet.devices().at(0)->copies(Direction::upload).stream.native());
}

// That waits for a whole device, so a little memory is not worth it.
void Machine::make_room() {
  constexpr std::size_t worthwhile_bytes = std::size_t{32} << 20;
  reclaim(std::min(worthwhile_bytes, runtime_.settings().device_memory.value_or(SIZE_MAX) / 16));
}

void Machine::reclaim(std::size_t least_bytes) {
  std::unique_lock lock(mutex_);
  if (returned_bytes_ < least_bytes) return;
  const std::vector<core::Resident> returned = std::exchange(returned_, {});
  returned_bytes_ = 0;
  lock.unlock();
  std::set<std::pair<const core::Backend*, int>> devices;
  for (const core::Resident& one : returned) devices.emplace(one.backend, one.device);
  for (const auto& [backend, device] : devices) {
    // A device that fails here runs nothing any more, and the next job says so.
    if (const auto wait = backend->table().synchronize_device) static_cast<void>(wait(device));
  }
}

// A shared input is read anew for each batch, so the devices' caches hold nothing of use.
template <class Visit>
void Machine::for_each_pool(Visit visit) {
  visit(runtime_.host_pool());
  for (const auto& entry : registry_->backends()) {
    if (!entry.second->has_own_memory()) continue;
    for (core::Device* device : runtime_.fleet(*entry.second).devices()) {
      while (device->cache().evict()) continue;
      visit(device->pool());
    }
  }
}

void Machine::trim() { for_each_pool(std::mem_fn(&core::Pool::trim)); }

void Machine::release_memory() {
  reclaim(0);
  for_each_pool(std::mem_fn(&core::Pool::release_cache));
}

}  // namespace onepath::engine
