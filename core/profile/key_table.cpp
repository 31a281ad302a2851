#include "profile/key_table.hpp"

#include <algorithm>
#include <utility>

namespace onepath::core {
namespace {

constexpr std::size_t most_repeated = 4096;

double weight_of(const HotData& data) {
  return static_cast<double>(data.bytes) * static_cast<double>(data.uses());
}

}  // namespace

bool KeyTable::note_use(std::uint64_t hash, const Copy& copy) {
  const bool is_hit = copy.cache == CacheUse::hit;
  const Devices sent_to = is_hit ? 0 : Devices{1} << copy.device % 64;
  auto entry = repeated_.find(hash);
  if (entry == repeated_.end()) {
    const std::optional<Devices> before = recall(hash);
    if (!before && hot_threshold_ > 1) {
      remember(hash, sent_to);
      return false;
    }
    make_room_for_repeated();
    HotData data{std::string(copy.key)};
    if (before) ++(*before == 0 ? data.cache_hits : data.uploads);
    entry = repeated_.emplace(hash, Repeated{std::move(data), before.value_or(0)}).first;
  }
  auto& [data, devices] = entry->second;
  const bool is_redundant = (devices & sent_to) != 0;
  devices |= sent_to;
  data.bytes = copy.bytes;
  ++(is_hit ? data.cache_hits : data.uploads);
  if (is_redundant) data.redundant_bytes += copy.bytes;
  return is_redundant;
}

void KeyTable::remember(std::uint64_t hash, Devices devices) {
  if (recent_.size() == TransferTracker::remembered_keys) older_ = std::exchange(recent_, {});
  recent_.emplace(hash, devices);
}

std::optional<KeyTable::Devices> KeyTable::recall(std::uint64_t hash) {
  for (auto* generation : {&recent_, &older_}) {
    if (const auto node = generation->extract(hash)) return node.mapped();
  }
  return std::nullopt;
}

// The lighter half loses its counts, but is still known to have been sent.
void KeyTable::make_room_for_repeated() {
  if (repeated_.size() < most_repeated) return;
  std::vector<std::pair<double, std::uint64_t>> ranking;
  ranking.reserve(repeated_.size());
  for (const auto& [hash, entry] : repeated_) ranking.emplace_back(weight_of(entry.data), hash);
  std::nth_element(ranking.begin(), ranking.begin() + most_repeated / 2, ranking.end());
  for (const auto& [weight, hash] : std::span(ranking).first(most_repeated / 2)) {
    remember(hash, repeated_.extract(hash).mapped().devices);
  }
}

std::vector<HotData> KeyTable::hot_data() const {
  std::vector<HotData> hot;
  for (const auto& [hash, entry] : repeated_) {
    if (entry.data.uses() >= hot_threshold_) hot.push_back(entry.data);
  }
  std::sort(hot.begin(), hot.end(), [](const HotData& a, const HotData& b) {
    return weight_of(a) != weight_of(b) ? weight_of(a) > weight_of(b) : a.key < b.key;
  });
  hot.resize(std::min(hot.size(), TransferTracker::listed_hot_data));
  return hot;
}

}  // namespace onepath::core
