// What flows between steps: a kind name, named strided buffers, and metadata.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "values/datum.hpp"

namespace onepath::core {

using Memory = std::shared_ptr<void>;  // gives itself back to whoever allocated it

class Backend;

// Device memory that a program gave to a job, or keeps after it.
struct Resident {
  const Backend* backend = nullptr;
  int device = 0;
  Memory memory{};
};

// Bytes that are written once, by one step. They may live on the host, on devices (a Workspace
// knows where), on both or, while a job is being planned, nowhere.
struct Storage {
  explicit Storage(std::size_t size);

  // Equal for storages that are known to hold the same bytes.
  std::string key() const;

  const std::uint64_t identity;
  const std::size_t bytes;
  Memory host;
  Resident resident;
  bool is_shared = false;        // by all jobs of a batch
  std::string name;              // of the buffer that it was made for
  std::string origin;            // the file that it was read from, and how; empty if from none
  bool is_read_only = false;     // a program's array that says so
  bool was_written_out = false;  // a writer's kernel has asked for it
};

using StorageList = std::vector<std::shared_ptr<Storage>>;

std::size_t total_bytes(const StorageList& storages);

struct Buffer {
  // A dense, row-major buffer with storage of its own.
  static Buffer dense(std::string name, onepath_dtype dtype, std::vector<std::int64_t> shape);
  // `layout`'s name, type, shape and strides, for the caller to give storage. No strides: dense.
  static Buffer laid_out(const onepath_buffer& layout);

  // The bytes that its elements cover, as [first, second) relative to the first element.
  std::pair<std::int64_t, std::int64_t> extent() const;

  // Fills `out`, up to its `struct_size`.
  void describe(void* data, onepath_buffer* out) const;

  // Its rows and columns. Throws unless it has them, and is dense.
  std::pair<std::uint64_t, std::uint64_t> grid() const;
  // Gives it new storage, for just that part of its grid.
  void narrow_to(const onepath_region& region);

  std::string name;
  onepath_dtype dtype = 0;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  std::shared_ptr<Storage> storage;
  std::int64_t offset = 0;  // of the first element, in the storage
  Attributes attributes;
  std::optional<onepath_region> window;  // as in onepath_buffer
};

struct Attachment {
  std::shared_ptr<void> object;
  std::size_t bytes;
};

}  // namespace onepath::core

struct onepath_value {
  using Buffer = onepath::core::Buffer;

  const Buffer* find(std::string_view name) const;
  const Buffer& at(std::string_view name) const;
  Buffer& at(std::string_view name);
  // As onepath_host::set_attribute.
  void set_attribute(const char* buffer, const char* name, const onepath_datum* datum);
  void put(Buffer buffer);  // in the place of one of the same name, or else last

  std::string kind;
  std::vector<Buffer> buffers;
  onepath::core::Attributes attributes;
  std::map<std::string, onepath::core::Attachment, std::less<>> attachments;
  std::uint64_t revision = 0;  // rises when a kernel changes any of those
};

namespace onepath::core {
using Value = onepath_value;
using Values = std::vector<std::shared_ptr<Value>>;
}  // namespace onepath::core
