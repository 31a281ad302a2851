// Reads LAS, LAZ and COPC files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "las/envelope.hpp"
#include "las/error.hpp"
#include "las/file.hpp"
#include "las/stored_points.hpp"

namespace onepath::las {

// Whether a file that starts with these bytes (four are enough) is LAS, LAZ or COPC.
bool looks_like_las(std::span<const std::byte> head);

class Reader {
 public:
  // Checks all that can be checked without decoding a point, and keeps the file open.
  explicit Reader(const std::filesystem::path& path);
  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  // Without the payloads of large EVLRs, so not fit for write().
  const Envelope& envelope() const;
  Envelope load_envelope() const;

  // The memory that the result of load() takes.
  std::uint64_t stored_bytes() const;

  // Fills the targets with all points, and decodes no layer that they do not need.
  LayerCounts decode(std::span<const Target> targets, const ParallelFor& parallel_for) const;

  // The same, and keeps the points for a writer. The layers of x, y and z are decoded even if no
  // target wants them, since the header's bounds and counts may be wrong.
  StoredPoints load(std::span<const Target> targets, const ParallelFor& parallel_for) const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace onepath::las
