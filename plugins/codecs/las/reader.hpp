// Reads LAS, LAZ and COPC files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>

#include "las/coded_fields.hpp"
#include "las/envelope.hpp"
#include "las/error.hpp"
#include "las/file.hpp"

namespace onepath::las {

// Whether a file that starts with these bytes (four are enough) is LAS, LAZ or COPC.
bool looks_like_las(std::span<const std::byte> head);

class Reader {
 public:
  using BlockDone = std::function<void(std::uint64_t first_row, std::uint64_t rows)>;

  // Checks all that can be checked without decoding a point, and keeps the file open.
  explicit Reader(const std::filesystem::path& path);
  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  // Without the payloads of large EVLRs, so not fit for write().
  const Envelope& envelope() const;
  Envelope load_envelope() const;

  // Fills `records`, which holds point_count * record_length bytes. Calls `done`, if given, on the
  // worker that has just filled a block, while that block is in its cache.
  CodedFields read(std::byte* records, const ParallelFor& parallel_for,
                   const BlockDone& done = {}) const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace onepath::las
