// What the functions of engine.h share.
#pragma once

#include <onepath/engine.h>

#include "engine/engine.hpp"
#include "errors.hpp"
#include "job/host_table.hpp"

struct onepath_engine {
  std::shared_ptr<onepath::engine::Engine> engine = std::make_shared<onepath::engine::Engine>();
};

namespace onepath::library {

// As `guarded`, but it tells bad usage apart.
template <class Body>
onepath_status at_boundary(Body body) noexcept {
  core::host_table();
  return guarded([&] {
    try {
      body();
    } catch (const core::UsageError& error) {
      throw Error(error.what(), ONEPATH_BAD_USAGE);
    }
  });
}

}  // namespace onepath::library
