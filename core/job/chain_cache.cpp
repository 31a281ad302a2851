#include "job/chain_cache.hpp"

#include <algorithm>

namespace onepath::core {
namespace {

// Bytes that are equal only for equal things: each list is told apart from the next by its length.
class Key {
 public:
  template <class T>
  void add(std::span<const T> items) {
    add(items.size());
    text_.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
  }

  void add(std::uint64_t number) { text_.append(reinterpret_cast<char*>(&number), sizeof number); }
  void add(const void* address) { add(reinterpret_cast<std::uintptr_t>(address)); }
  void add(std::string_view name) { add(std::span(name)); }

  void add(const onepath_datum& datum) {
    add(datum.type * 2 + datum.is_list);
    if (datum.type < ONEPATH_DATUM_STRING) {
      return add(std::span(static_cast<const char*>(datum.items), datum.count * sizeof(double)));
    }
    add(datum.count);
    for (const char* text : std::span(static_cast<const char* const*>(datum.items), datum.count)) {
      add(std::string_view(text));
    }
  }

  void add(const Attributes& attributes) {
    for (std::size_t i = 0; const char* name = attributes.name_at(i); ++i) {
      add(std::string_view(name));
      add(*attributes.find(name));
    }
    add(UINT64_MAX);
  }

  void add(const Value& value) {
    add(value.attributes);
    add(value.buffers.size());
    for (const Buffer& buffer : value.buffers) {
      add(std::string_view(buffer.name));
      add(buffer.dtype);
      add(buffer.offset);
      add(std::span(buffer.shape));
      add(std::span(buffer.strides));
      add(buffer.attributes);
    }
  }

  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

// What the compute steps see follows from what the readers gave.
std::string key_of(std::span<const Share> shares, std::span<const void* const> arenas) {
  Key key;
  key.add(&shares[0].workspace.device());
  key.add(arenas);
  for (const Share& share : shares) {
    for (std::size_t step = 0; step < share.plan.pipeline().steps.size(); ++step) {
      const Role role = share.plan.pipeline().steps[step].role();
      if (role == Role::writer) continue;
      const Planned& planned = share.plan[step];
      if (role == Role::reader) {
        for (const auto& value : planned.outputs) key.add(*value);
      }
      for (const auto& storage : planned.writes) key.add(share.workspace.memory_of(*storage).get());
    }
  }
  return key.take();
}

}  // namespace

bool ChainCache::can_serve(const JobPlan& plan, const Backend& backend) {
  const Pipeline& pipeline = plan.pipeline();
  const std::vector<std::size_t>& computes = pipeline.passes[0].computes;
  const auto repeats = [&](std::size_t index) {
    const Step& step = pipeline.steps[index];
    return step.op->capture_safe && !step.op->dynamic_outputs && !step.values &&
           plan[index].derivations.empty();
  };
  return plan.context().runtime.settings().optimizations.graphs && backend.has_graphs() &&
         computes.size() > 1 && std::all_of(computes.begin(), computes.end(), repeats);
}

std::shared_ptr<Chain> ChainCache::find(std::span<const Share> shares,
                                        std::span<const void* const> arenas) {
  std::string key = key_of(shares, arenas);
  const std::lock_guard lock(mutex_);
  if (const auto known = by_key_.find(key); known != by_key_.end()) {
    entries_.splice(entries_.end(), entries_, known->second);
    return entries_.back().chain;
  }
  if (entries_.size() == most_chains) {
    by_key_.erase(entries_.front().key);
    entries_.pop_front();
  }
  entries_.push_back({std::move(key), std::make_shared<Chain>()});
  by_key_.emplace(entries_.back().key, std::prev(entries_.end()));
  return entries_.back().chain;
}

}  // namespace onepath::core
