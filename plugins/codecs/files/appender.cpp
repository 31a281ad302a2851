#include "files/appender.hpp"

#include <array>
#include <mutex>
#include <optional>
#include <utility>

namespace onepath::codec {

Sink appender(const OutputFile& file) {
  return [&file, end = std::uint64_t{0}](ByteView bytes) mutable {
    file.write(end, bytes);
    end += bytes.size();
  };
}

void write_in_order(std::size_t count, const ParallelFor& parallel_for,
                    const std::function<Bytes(std::size_t)>& make, const Sink& sink) {
  constexpr std::size_t round = 64;
  std::mutex mutex;
  for (std::size_t first = 0; first < count; first += round) {
    std::array<std::optional<Bytes>, round> waiting;
    std::size_t written = 0;
    parallel_for(std::min(round, count - first), [&](std::size_t item) {
      Bytes piece = make(first + item);
      const std::lock_guard lock(mutex);
      waiting[item] = std::move(piece);
      for (; written < round && waiting[written]; ++written) {
        sink(*std::exchange(waiting[written], std::nullopt));
      }
    });
  }
}

}  // namespace onepath::codec
