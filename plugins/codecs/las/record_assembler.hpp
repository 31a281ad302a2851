// Builds the records of an output from those of the source and the columns laid over them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "las/cloud.hpp"
#include "las/extra_bytes.hpp"
#include "las/row_run.hpp"
#include "las/strided.hpp"

namespace onepath::las {

class RecordAssembler {
 public:
  // A field of the output, and where its values come from. With neither, they are zero.
  struct Feed {
    Field field;
    std::optional<Field> source;
    const Column* column = nullptr;
  };

  // Plans the layout, as Cloud describes it. The columns must outlive this.
  RecordAssembler(const Envelope& source, int point_format, const Cloud& cloud);

  std::uint16_t record_length() const { return static_cast<std::uint16_t>(length_); }
  std::span<const Descriptor> descriptors() const { return descriptors_; }
  const std::vector<std::string>& dropped() const { return dropped_; }

  // If the point format stays, only the fields that do not keep the source's values.
  std::span<const Feed> standard_feeds() const { return standard_; }
  std::span<const Feed> extra_feeds() const { return extra_; }

  // `source` holds the source's records for just these rows. It is null if there are none.
  void assemble(RowRun rows, const std::byte* source, Strided records) const;
  void fill(const Feed& feed, RowRun rows, const std::byte* source, Strided records) const;

 private:
  class Unplaced;

  void default_to_last_returns();
  void plan_standard(const Envelope& source, int point_format, Unplaced& columns);
  void append(const Column& column);

  std::size_t source_length_;
  std::size_t kept_length_;  // of the standard fields, if they are copied as one
  std::size_t length_;
  std::vector<Feed> standard_;
  std::vector<Feed> extra_;
  std::vector<Descriptor> descriptors_;
  std::vector<std::string> dropped_;
};

}  // namespace onepath::las
