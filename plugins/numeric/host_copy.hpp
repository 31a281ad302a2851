// Copies strided arrays in the host's memory, and converts their elements on the way.
#pragma once

#include <onepath/sdk/call.hpp>

#include "numeric/conversion.hpp"
#include "numeric/view.hpp"

namespace onepath::numeric {

// On the job's threads. The views have one shape, and do not overlap.
void copy_on_host(const Run& run, const View& from, const View& to);

// Fetches stretches of a view's elements, as counted in row-major order, on the calling thread.
class Gatherer {
 public:
  Gatherer(View view, onepath_dtype dtype);

  void gather(std::size_t first, std::size_t count, void* out) const;

 private:
  View view_;
  std::int64_t item_size_;
  Converter convert_;
};

}  // namespace onepath::numeric
