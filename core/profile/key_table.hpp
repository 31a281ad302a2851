// Remembers, in bounded memory, which data each device has been sent and how often it was used.
#pragma once

#include <onepath/tracker.hpp>
#include <optional>
#include <unordered_map>

namespace onepath::core {

// Most keys are used once, and keep only their hash. A key gets its text and its counts when it
// comes back.
class KeyTable {
 public:
  explicit KeyTable(std::uint64_t hot_threshold) : hot_threshold_(hot_threshold) {}

  // For an upload or a cache hit. True for an upload that its device has had before.
  bool note_use(std::uint64_t hash, const Copy& copy);
  std::vector<HotData> hot_data() const;

 private:
  using Devices = std::uint64_t;  // a bit for each

  struct Repeated {
    HotData data;
    Devices devices;
  };

  void remember(std::uint64_t hash, Devices devices);
  std::optional<Devices> recall(std::uint64_t hash);
  void make_room_for_repeated();

  std::uint64_t hot_threshold_;
  std::unordered_map<std::uint64_t, Devices> recent_;
  std::unordered_map<std::uint64_t, Devices> older_;  // goes when `recent_` is full
  std::unordered_map<std::uint64_t, Repeated> repeated_;
};

}  // namespace onepath::core
