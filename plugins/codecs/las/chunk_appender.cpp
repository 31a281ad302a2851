// Hands out offsets under a lock, and writes outside it.
#include "las/chunk_appender.hpp"

#include <utility>

namespace onepath::las {

void ChunkAppender::add(std::size_t index, Bytes chunk) {
  std::vector<Bytes> ready;
  std::uint64_t offset = 0;
  {
    const std::lock_guard lock(mutex_);
    parked_.emplace(index, std::move(chunk));
    offset = end_;
    while (auto next = parked_.extract(sizes_.size())) {
      sizes_.push_back(static_cast<std::uint32_t>(next.mapped().size()));
      end_ += next.mapped().size();
      ready.push_back(std::move(next.mapped()));
    }
  }
  for (const Bytes& bytes : ready) {
    file_.write(offset, bytes);
    offset += bytes.size();
  }
}

}  // namespace onepath::las
