// Builds the bytes of LAS and LAZ files from the specification, sharing no code with the codec.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace onepath::test {

// Offsets of header fields.
namespace at {
constexpr std::size_t version_minor = 25, software = 58, header_size = 94, points = 96,
                      vlr_count = 100, format = 104, record_length = 105, legacy_count = 107,
                      legacy_by_return = 111, scale = 131, offset = 155, bounds = 179,
                      waveform = 227, evlrs = 235, evlr_count = 243, count = 247, by_return = 255;
}  // namespace at

template <class T>
T peek(const std::string& bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, &bytes.at(offset + sizeof value - 1) - (sizeof value - 1), sizeof value);
  return value;
}

template <class T>
void poke(std::string& bytes, std::size_t offset, T value) {
  std::memcpy(&bytes.at(offset + sizeof value - 1) - (sizeof value - 1), &value, sizeof value);
}

struct RecordImage {
  std::string user;
  std::uint16_t id;
  std::string payload;
};

std::string descriptor(const std::string& name, int data_type, int options = 0);
RecordImage extra_bytes_record(const std::vector<std::string>& descriptors);

struct LasImage {
  // Every byte of every record is random.
  LasImage(int minor_version, int point_format, std::size_t count, std::size_t extra_bytes = 0);

  std::size_t count() const { return records.size() / length; }
  std::string column(std::size_t offset, std::size_t size) const;

  // The header's bounds and counts by return are left zero.
  std::string las() const;
  // Chunks of `chunk_rows` points each; with `variable`, the table lists those numbers.
  std::string laz(const std::vector<std::uint32_t>& chunk_rows, bool variable = false) const;

  int minor;
  int format;
  std::size_t length;
  std::string records;
  std::uint16_t global_encoding = 1;
  std::string header_tail;
  std::vector<RecordImage> vlrs;
  std::string padding;
  std::vector<RecordImage> evlrs;  // the header points to the one with id 65535, as waveform data
};

}  // namespace onepath::test
