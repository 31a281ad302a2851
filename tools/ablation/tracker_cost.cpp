// Records a number of uploads, each of new data, which is what takes the tracker most memory.
// Prints the bytes that it then holds, and the nanoseconds that a record took.
#include <malloc.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <onepath/tracker.hpp>

int main(int argc, char** argv) {
  const long events = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (events <= 0) return std::fputs("run it through `tools/bench profiler`\n", stderr), 2;
  const auto heap_bytes = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };

  const std::size_t before = heap_bytes();
  const auto start = std::chrono::steady_clock::now();
  onepath::TransferTracker tracker;
  for (long event = 0; event < events; ++event) {
    tracker.record({.key = "survey/tiles/" + std::to_string(event) + ".laz: x", .bytes = 1});
  }
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  std::printf("%zu %f\n", heap_bytes() - before, time.count() / static_cast<double>(events));
  return 0;
}
