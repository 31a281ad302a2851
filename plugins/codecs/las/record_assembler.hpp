// Builds the records of an output from those of the source and the columns laid over them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "las/envelope.hpp"
#include "las/extra_bytes.hpp"
#include "las/writer.hpp"

namespace onepath::las {

class RecordAssembler {
 public:
  // Plans the layout, as write() describes it. `records` and the columns' data must outlive this.
  RecordAssembler(const Envelope& source, const std::byte* records,
                  std::span<const Column> columns);

  std::uint16_t record_length() const { return static_cast<std::uint16_t>(length_); }
  std::span<const Descriptor> descriptors() const { return descriptors_; }
  bool changes_standard_fields() const { return changes_standard_fields_; }

  // Fills `out` with whole records, from `first_row` on.
  void assemble(std::uint64_t first_row, std::span<std::byte> out) const;

 private:
  // Bytes of a source record that the output keeps.
  struct Run {
    std::size_t from, to, size;
  };
  struct Overlay {
    Field field;
    const std::byte* data;
  };

  void keep(std::size_t from, std::size_t size);
  void append(const Column& column);

  const std::byte* records_;
  std::size_t source_length_;
  std::size_t length_ = 0;
  bool changes_standard_fields_ = false;
  std::vector<Run> runs_;
  std::vector<Overlay> overlays_;
  std::vector<Descriptor> descriptors_;
};

}  // namespace onepath::las
