// The `sim` backend: a discrete device for tests where there is no GPU. Its streams are threads
// that run the CPU kernels. Ordering is checked with vector clocks when work is queued, so a
// missing wait is caught every time, not only when the race is lost.
#include <onepath/sdk/backend.hpp>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <future>
#include <map>
#include <optional>
#include <span>
#include <thread>

#include "memory.hpp"
#include "queue.hpp"
#include "settings.hpp"

using Time = std::chrono::steady_clock::time_point;

struct onepath_stream {
  int device;
  int number;
  onepath::sim::Clock clock{};
  onepath::sim::Queue queue{};
};

struct onepath_event {
  int device;
  onepath::sim::Clock clock;
  std::shared_future<Time> passed;
};

namespace onepath::sim {
namespace {

struct Machine {
  Settings settings;
  Memory memory{settings.devices, settings.memory};
  Clock host_clock{};  // what the host has waited for
  std::vector<bool> is_lost = std::vector<bool>(settings.devices);
  int streams = 0;
  int calls_of_faulty_kind = 0;
  std::map<const void*, std::size_t> pinned{};  // the sizes of the host's pinned blocks

  bool is_pinned(const void* on_host) const {
    const auto after = pinned.upper_bound(on_host);
    if (after == pinned.begin()) return false;
    const auto& [start, bytes] = *std::prev(after);
    return std::less<>()(static_cast<const std::byte*>(on_host),
                         static_cast<const std::byte*>(start) + bytes);
  }

  double copy_ms(const void* on_host, std::size_t bytes) const {
    if (settings.link_gbps == 0) return 0;
    return static_cast<double>(bytes) / settings.link_gbps / 1e6 * (is_pinned(on_host) ? 1 : 4);
  }

  bool fails_now(std::string_view kind) {
    if (kind != settings.fault) return false;
    const int call = ++calls_of_faulty_kind;
    return call >= settings.first_fault && call <= settings.last_fault;
  }

  const Clock& advance(onepath_stream& stream) const {
    stream.clock.learn(host_clock);
    stream.clock.tick(stream.number);
    return stream.clock;
  }
};

std::mutex mutex;  // guards the machine and the streams' clocks
std::optional<Machine> machine;

// For mistakes that no status can report.
[[noreturn]] void stop(const char* message) {
  std::fprintf(stderr, "onepath: %s\n", message);
  std::abort();
}

// As on a GPU, a fault in a copy or a kernel ends all work on the device.
void throw_if_lost(int device) {
  const std::lock_guard lock(mutex);
  if (!machine->is_lost[device]) return;
  throw Error("injected " + machine->settings.fault + " fault", ONEPATH_DEVICE_FAULT);
}

void inject_fault(onepath_stream* stream, const std::string& kind) {
  const bool strikes = machine->fails_now(kind);
  stream->queue.push_work([strikes, device = stream->device] {
    if (strikes) {
      const std::lock_guard lock(mutex);
      machine->is_lost[device] = true;
    }
    throw_if_lost(device);
  });
}

void open(std::int32_t* device_count) {
  const char* text = std::getenv("ONEPATH_SIM");
  const std::lock_guard lock(mutex);
  if (machine) throw Error("sim is already open in this process", ONEPATH_UNAVAILABLE);
  machine = Machine{Settings::parse(text == nullptr ? "" : text)};
  *device_count = machine->settings.devices;
}

void close() {
  const std::lock_guard lock(mutex);
  if (!machine->memory.is_empty()) stop("sim: device memory was leaked");
  machine.reset();
}

void describe(std::int32_t, onepath_property_sink* sink, void* context) {
  const Properties properties{sink, context};
  properties.add("name", std::string("Simulated device"));
  properties.add("memory_mb", machine->settings.memory >> 20);
  if (const double gbps = machine->settings.link_gbps; gbps > 0) properties.add("link_gbps", gbps);
}

void free_memory(std::int32_t device, std::size_t* bytes) {
  const std::lock_guard lock(mutex);
  *bytes = machine->memory.free_bytes(device);
}

void allocate(std::int32_t device, std::size_t bytes, void** memory) {
  const std::lock_guard lock(mutex);
  if (machine->fails_now("alloc")) throw Error("injected alloc fault", ONEPATH_OUT_OF_MEMORY);
  *memory = machine->memory.allocate(device, bytes);
}

void release(std::int32_t device, void* memory, std::size_t) {
  const std::lock_guard lock(mutex);
  if (guarded([&] { machine->memory.release(device, memory, machine->host_clock); }) !=
      ONEPATH_OK) {
    stop(host->last_error());
  }
}

void create_stream(std::int32_t device, onepath_stream** stream) {
  const std::lock_guard lock(mutex);
  *stream = new onepath_stream{device, machine->streams++};
}

void synchronize(onepath_stream* stream) {
  std::unique_lock lock(mutex);
  const Clock queued = stream->clock;
  lock.unlock();
  const onepath_status status = guarded([stream] { stream->queue.drain(); });
  lock.lock();
  machine->host_clock.learn(queued);
  lock.unlock();
  check(status);
  throw_if_lost(stream->device);
}

void launch(onepath_stream* stream, const onepath_launch* work) {
  const std::lock_guard lock(mutex);
  const Clock& now = machine->advance(*stream);
  for (const onepath_access& access : std::span(work->accesses, work->access_count)) {
    machine->memory.use(stream->device, access.memory, 0, access.writes != 0, now);
  }
  inject_fault(stream, "kernel");
  stream->queue.push_work([run = work->run, context = work->context] { check(run(context)); });
}

void record_event(onepath_stream* stream, onepath_event** event) {
  const auto passed = std::make_shared<std::promise<Time>>();
  const std::lock_guard lock(mutex);
  *event = new onepath_event{stream->device, machine->advance(*stream), passed->get_future()};
  stream->queue.push_marker([passed] { passed->set_value(std::chrono::steady_clock::now()); });
}

void wait_event(onepath_stream* stream, onepath_event* event) {
  const std::lock_guard lock(mutex);
  stream->clock.learn(event->clock);
  stream->queue.push_marker([passed = event->passed] { passed.wait(); });
}

void synchronize_event(onepath_event* event) {
  event->passed.wait();
  std::unique_lock lock(mutex);
  machine->host_clock.learn(event->clock);
  lock.unlock();
  throw_if_lost(event->device);
}

void elapsed_ms(onepath_event* start, onepath_event* end, double* milliseconds) {
  const std::lock_guard lock(mutex);
  if (!machine->host_clock.covers(start->clock) || !machine->host_clock.covers(end->clock)) {
    throw Error("sim: an event's time was read without waiting for it");
  }
  const auto elapsed = end->passed.get() - start->passed.get();
  *milliseconds = std::chrono::duration<double, std::milli>(elapsed).count();
}

template <bool to_device>
void copy(onepath_stream* stream, const onepath_copy* copies, std::size_t count) {
  const std::lock_guard lock(mutex);
  const Clock& now = machine->advance(*stream);
  inject_fault(stream, "copy");
  std::chrono::duration<double, std::milli> delay(machine->settings.latency_ms);
  for (const onepath_copy& one : std::span(copies, count)) {
    const void* on_host = to_device ? one.from : one.to;
    machine->memory.expect_host(on_host);
    delay += decltype(delay)(machine->copy_ms(on_host, one.bytes));
    machine->memory.use(stream->device, to_device ? one.to : one.from, one.bytes, to_device, now);
    stream->queue.push_work([one] { std::memcpy(one.to, one.from, one.bytes); });
  }
  if (delay.count() > 0) stream->queue.push_work([delay] { std::this_thread::sleep_for(delay); });
}

// The calling kernel runs on the stream's own thread, so all that it queued has been done.
void read_back(onepath_stream* stream, const onepath_copy* one) {
  const std::lock_guard lock(mutex);
  machine->memory.expect_device(stream->device, one->from, one->bytes);
  std::memcpy(one->to, one->from, one->bytes);
}

void pin(std::int32_t, void* memory, std::size_t bytes) {
  const std::lock_guard lock(mutex);
  machine->memory.expect_host(memory);
  machine->pinned[memory] = bytes;
}

void unpin(std::int32_t, void* memory) {
  const std::lock_guard lock(mutex);
  machine->pinned.erase(memory);
}

const onepath_transfer transfer{
    .struct_size = sizeof transfer,
    .bytes_per_second = 5e9,
    .upload = guarded_function<copy<true>>,
    .download = guarded_function<copy<false>>,
    .read_back = guarded_function<read_back>,
    .pin = guarded_function<pin>,
    .unpin = unpin,
};

onepath_backend backend{
    .struct_size = sizeof backend,
    .name = "sim",
    .flavour = "cpu",
    .transfer = &transfer,
    .open = guarded_function<open>,
    .close = close,
    .describe = guarded_function<describe>,
    .free_memory = guarded_function<free_memory>,
    .allocate = guarded_function<allocate>,
    .release = release,
    .create_stream = guarded_function<create_stream>,
    .destroy_stream = [](onepath_stream* stream) { delete stream; },
    .native_stream = [](onepath_stream*) -> void* { return nullptr; },
    .synchronize = guarded_function<synchronize>,
    .launch = guarded_function<launch>,
    .record_event = guarded_function<record_event>,
    .destroy_event = [](onepath_event* event) { delete event; },
    .wait_event = guarded_function<wait_event>,
    .synchronize_event = guarded_function<synchronize_event>,
    .elapsed_ms = guarded_function<elapsed_ms>,
};

}  // namespace
}  // namespace onepath::sim

ONEPATH_EXPORT const onepath_module* onepath_entry(const onepath_host* host) {
  const char* setting = std::getenv("ONEPATH_SIM");
  const bool requested = setting != nullptr && *setting != '\0';
  onepath::sim::backend.flags = requested ? ONEPATH_BACKEND_PREFERRED : ONEPATH_BACKEND_ON_REQUEST;
  return onepath::backend_module(host, onepath::sim::backend);
}
