#include "modules/backend.hpp"

#include <fmt/core.h>

#include <condition_variable>

#include "errors.hpp"
#include "modules/library.hpp"
#include "modules/prompt_streams.hpp"

namespace onepath::core {
namespace {

template <class... Pointers>
bool all_set(Pointers... pointers) {
  return ((pointers != nullptr) && ...);
}

}  // namespace

Event::Event(const onepath_backend& table, onepath_stream* stream) : table_(&table) {
  onepath_event* event = nullptr;
  check(table.record_event(stream, &event));
  handle_.reset(event, table.destroy_event);
}

void Event::synchronize() const { check(table_->synchronize_event(handle())); }

double Event::ms_since(const Event& start) const {
  double milliseconds = 0;
  check(table_->elapsed_ms(start.handle(), handle(), &milliseconds));
  return milliseconds;
}

Stream::Stream(Backend& backend, int device, const char* purpose)
    : backend_(backend), device_(device), number_(backend.streams_made_++), purpose_(purpose) {
  backend.require_device(device);
  check(backend.table().create_stream(device, &handle_));
}

Stream::~Stream() {
  static_cast<void>(backend_.table().synchronize(handle_));  // nobody is left to tell of a failure
  states_.clear();
  backend_.table().destroy_stream(handle_);
}

void* Stream::native() const { return backend_.table().native_stream(handle_); }
Event Stream::record() const { return {backend_.table(), handle_}; }
void Stream::synchronize() const { check(backend_.table().synchronize(handle_)); }

void Stream::wait(const Event& event) const {
  check(backend_.table().wait_event(handle_, event.handle()));
}

void Stream::launch(onepath_status (*run)(void*), void* context,
                    std::span<const onepath_access> accesses) const {
  const onepath_launch work{sizeof work, run, context, accesses.data(), accesses.size()};
  check(backend_.table().launch(handle_, &work));
}

Graph Stream::capture(const std::function<void()>& queue) const {
  auto work = std::cref(queue);
  const auto call = [](void* context) { return guarded(*static_cast<decltype(work)*>(context)); };
  onepath_graph* graph = nullptr;
  check(backend_.table().capture(handle_, call, &work, &graph));
  return {graph, backend_.table().destroy_graph};
}

void Stream::replay(const Graph& graph) const {
  check(backend_.table().replay(handle_, graph.get()));
}

Backend::Backend(const onepath_backend& table) : table_(table) {
  const onepath_backend& t = table_;
  if (t.create_stream == nullptr && t.launch == nullptr) lend_prompt_streams(table_);
  if (t.transfer != nullptr) transfer_ = read_table(t.transfer);
  const onepath_transfer& x = transfer_;
  if (!all_set(t.name, t.flavour, t.open, t.describe, t.free_memory, t.allocate, t.release,
               t.create_stream, t.destroy_stream, t.native_stream, t.synchronize, t.launch,
               t.record_event, t.destroy_event, t.wait_event, t.synchronize_event, t.elapsed_ms) ||
      (has_own_memory() && !all_set(x.upload, x.download, x.read_back)) ||
      (x.pin != nullptr && x.unpin == nullptr) ||
      (has_graphs() && !all_set(t.replay, t.destroy_graph))) {
    throw Error("its backend table is incomplete");
  }
  if (t.flags >= 2 * ONEPATH_BACKEND_PREFERRED) {
    throw Error("its backend has a flag that its ABI version lacks");
  }
}

std::shared_ptr<Backend> Backend::of(const onepath_backend* table) {
  struct Living {
    std::mutex mutex;
    std::condition_variable closed;
    std::map<const onepath_backend*, std::weak_ptr<Backend>> backends;
  };
  static Living& living = *new Living;  // a program's engine may outlast static objects
  std::unique_lock lock(living.mutex);
  while (living.backends.contains(table)) {
    if (auto backend = living.backends[table].lock()) return backend;
    living.closed.wait(lock);
  }
  const auto close = [table](Backend* backend) {
    delete backend;
    const std::lock_guard closing(living.mutex);
    living.backends.erase(table);
    living.closed.notify_all();
  };
  std::shared_ptr<Backend> backend(new Backend(read_table(table)), close);
  living.backends[table] = backend;
  return backend;
}

Backend::~Backend() {
  if (device_count_ && table_.close != nullptr) table_.close();
}

int Backend::device_count() {
  const std::lock_guard lock(mutex_);
  if (!device_count_ && !problem_) {
    std::int32_t count = 0;
    if (table_.open(&count) == ONEPATH_OK) {
      device_count_ = count;
    } else {
      problem_ = host->last_error();
    }
  }
  if (problem_) throw Error(*problem_, ONEPATH_UNAVAILABLE);
  return *device_count_;
}

void Backend::require_device(int device) {
  const int count = device_count();
  if (device < 0 || device >= count) {
    throw Error(fmt::format("there is no device {}; it has {}, counted from 0", device, count),
                ONEPATH_UNAVAILABLE);
  }
}

Attributes Backend::describe(int device) {
  require_device(device);
  Attributes properties;
  const auto sink = [](void* context, const char* name, const onepath_datum* datum) {
    guarded([&] { static_cast<Attributes*>(context)->set(name, *datum); });  // omits a bad one
  };
  check(table_.describe(device, sink, &properties));
  return properties;
}

std::size_t Backend::free_memory(int device) {
  require_device(device);
  std::size_t bytes = 0;
  check(table_.free_memory(device, &bytes));
  return bytes;
}

Memory Backend::allocate(int device, std::size_t bytes) {
  require_device(device);
  if (bytes > PTRDIFF_MAX) throw Error("an allocation's size overflows");
  bytes = std::max<std::size_t>(bytes, 1);  // an empty buffer still has an address
  void* memory = nullptr;
  check(table_.allocate(device, bytes, &memory));
  return {memory, [release = table_.release, device, bytes](void* block) {
            release(device, block, bytes);
          }};
}

}  // namespace onepath::core
