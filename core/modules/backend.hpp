// A backend as the core knows it: devices, raw memory, streams and events, owned by RAII.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "values/value.hpp"

namespace onepath::core {

class Backend;

class Event {
 public:
  Event(const onepath_backend& table, onepath_stream* stream);

  void synchronize() const;
  double ms_since(const Event& start) const;  // both must have passed
  onepath_event* handle() const { return handle_.get(); }

 private:
  const onepath_backend* table_;
  std::shared_ptr<onepath_event> handle_;
};

using Graph = std::shared_ptr<onepath_graph>;

class Stream {
 public:
  // `purpose` names it in a trace, and must outlast it.
  Stream(Backend& backend, int device, const char* purpose = "kernels");
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  Backend& backend() const { return backend_; }
  int device() const { return device_; }
  std::uint16_t number() const { return number_; }  // among its backend's streams
  const char* purpose() const { return purpose_; }
  onepath_stream* handle() const { return handle_; }
  void* native() const;

  void launch(onepath_status (*run)(void*), void* context,
              std::span<const onepath_access> accesses) const;
  Graph capture(const std::function<void()>& queue) const;
  void replay(const Graph& graph) const;
  Event record() const;
  void wait(const Event& event) const;
  void synchronize() const;

  // A plugin's object for this stream; null until it is assigned. Only kernels may ask.
  std::shared_ptr<void>& state(const std::string& key) { return states_[key]; }

 private:
  Backend& backend_;
  int device_;
  std::uint16_t number_;
  const char* purpose_;
  onepath_stream* handle_ = nullptr;
  std::map<std::string, std::shared_ptr<void>> states_;
};

// Thread-safe. It starts on first use, and all that it handed out must be gone before it is.
class Backend {
 public:
  // A library has one state, so all who use it share one Backend. Throws if the table is
  // incomplete.
  static std::shared_ptr<Backend> of(const onepath_backend* table);

  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  ~Backend();

  const onepath_backend& table() const { return table_; }
  std::string name() const { return table_.name; }
  std::string flavour() const { return table_.flavour; }
  bool on_request() const { return (table_.flags & ONEPATH_BACKEND_ON_REQUEST) != 0; }
  bool preferred() const { return (table_.flags & ONEPATH_BACKEND_PREFERRED) != 0; }
  bool has_own_memory() const { return table_.transfer != nullptr; }
  bool has_graphs() const { return table_.capture != nullptr; }
  const onepath_transfer& transfer() const { return transfer_; }

  // These throw, with the reason, if the backend or that device cannot be used.
  int device_count();
  void require_device(int device);
  Attributes describe(int device);
  std::size_t free_memory(int device);
  Memory allocate(int device, std::size_t bytes);

 private:
  friend class Stream;
  explicit Backend(const onepath_backend& table);

  onepath_backend table_;
  onepath_transfer transfer_{};
  std::mutex mutex_;
  std::optional<int> device_count_;
  std::optional<std::string> problem_;
  std::atomic<std::uint16_t> streams_made_{0};
};

}  // namespace onepath::core
