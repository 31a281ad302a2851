// Names what the calling thread does, while it lasts, for profilers such as Nsight.
#pragma once

#include "modules/registry.hpp"

namespace onepath::core {

class NamedRange {
 public:
  NamedRange(const Registry& registry, const char* name) : registry_(registry) {
    for_each_listener([name](const onepath_backend& table) { table.begin_range(name); });
  }
  NamedRange(const NamedRange&) = delete;
  NamedRange& operator=(const NamedRange&) = delete;
  ~NamedRange() {
    for_each_listener([](const onepath_backend& table) { table.end_range(); });
  }

 private:
  template <class Tell>
  void for_each_listener(Tell tell) const {
    for (const auto& entry : registry_.backends()) {
      const onepath_backend& table = entry.second->table();
      if (table.begin_range != nullptr && table.end_range != nullptr) tell(table);
    }
  }

  const Registry& registry_;
};

}  // namespace onepath::core
