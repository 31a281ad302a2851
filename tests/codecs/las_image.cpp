// Lays out the header, the records and the LAZ chunks by hand.
#include "las_image.hpp"

#include <array>
#include <lazperf/lazperf.hpp>
#include <random>

namespace onepath::test {
namespace {

constexpr std::size_t format_sizes[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};

template <class Length>
std::string pack(const RecordImage& record) {
  std::string bytes(52 + sizeof(Length), '\0');
  poke<std::uint16_t>(bytes, 0, 0xaabb);
  record.user.copy(&bytes[2], 16);
  poke(bytes, 18, record.id);
  poke(bytes, 20, static_cast<Length>(record.payload.size()));
  std::string("a description that fills it all.").copy(&bytes[20 + sizeof(Length)], 32);
  return bytes + record.payload;
}

std::string pack_file(const LasImage& image, const std::string& point_data) {
  constexpr std::size_t header_sizes[] = {227, 227, 227, 235, 375};
  std::string file(header_sizes[image.minor], '\0');
  std::string("LASF\x07\x01..0123456789abcdef\x01.a scanner").copy(file.data(), 35);
  poke(file, 6, image.global_encoding);
  poke<std::uint8_t>(file, at::version_minor, image.minor);
  std::string("some other software").copy(&file[at::software], 32);
  poke(file, 90, std::array<std::uint16_t, 2>{123, 2019});
  poke<std::uint8_t>(file, at::format, image.format);
  poke<std::uint16_t>(file, at::record_length, image.length);
  if (image.format < 6) poke<std::uint32_t>(file, at::legacy_count, image.count());
  if (image.minor == 4) poke<std::uint64_t>(file, at::count, image.count());
  poke(file, at::scale, std::array{0.01, 0.5, 0.001});
  poke(file, at::offset, std::array{7e5, 6e6, -3.0});

  file += image.header_tail;
  poke<std::uint16_t>(file, at::header_size, file.size());
  poke<std::uint32_t>(file, at::vlr_count, image.vlrs.size());
  for (const RecordImage& vlr : image.vlrs) file += pack<std::uint16_t>(vlr);
  file += image.padding;
  poke<std::uint32_t>(file, at::points, file.size());
  file += point_data;

  if (image.minor == 4 && !image.evlrs.empty()) {
    poke<std::uint64_t>(file, at::evlrs, file.size());
    poke<std::uint32_t>(file, at::evlr_count, image.evlrs.size());
  }
  for (const RecordImage& evlr : image.evlrs) {
    if (evlr.id == 65535) poke<std::uint64_t>(file, at::waveform, file.size());
    file += pack<std::uint64_t>(evlr);
  }
  return file;
}

RecordImage laz_record(const LasImage& image, std::uint32_t chunk_size) {
  using Item = std::array<std::uint16_t, 3>;  // type, size, version
  const Item point{6, 20, 2};
  const Item time{7, 8, 2};
  const Item rgb{8, 6, 2};
  const Item wave{9, 29, 1};
  const Item point14{10, 30, 3};
  const std::vector<Item> by_format[] = {{point},
                                         {point, time},
                                         {point, rgb},
                                         {point, time, rgb},
                                         {point, time, wave},
                                         {point, time, rgb, wave},
                                         {point14},
                                         {point14, {11, 6, 3}},
                                         {point14, {12, 8, 3}}};
  std::vector<Item> items = by_format[image.format];
  const auto extra = static_cast<std::uint16_t>(image.length - format_sizes[image.format]);
  if (extra > 0) items.push_back(image.format < 6 ? Item{0, extra, 2} : Item{14, extra, 3});

  std::string payload(34 + 6 * items.size(), '\0');
  poke<std::uint16_t>(payload, 0, image.format < 6 ? 2 : 3);
  poke(payload, 12, chunk_size);
  poke<std::uint16_t>(payload, 32, items.size());
  for (std::size_t i = 0; i < items.size(); ++i) poke(payload, 34 + 6 * i, items[i]);
  return {"laszip encoded", 22204, payload};
}

}  // namespace

std::string descriptor(const std::string& name, int data_type, int options) {
  std::string bytes(192, '\0');
  poke<std::uint8_t>(bytes, 2, data_type);
  poke<std::uint8_t>(bytes, 3, options);
  name.copy(&bytes[4], 32);
  if (data_type != 0 && options != 0) {
    poke(bytes, 112, 0.25);  // scale
    poke(bytes, 136, 10.0);  // offset
  }
  return bytes;
}

RecordImage extra_bytes_record(const std::vector<std::string>& descriptors) {
  RecordImage record{"LASF_Spec", 4};
  for (const std::string& one : descriptors) record.payload += one;
  return record;
}

LasImage::LasImage(int minor_version, int point_format, std::size_t count, std::size_t extra_bytes)
    : minor(minor_version),
      format(point_format),
      length(format_sizes[format] + extra_bytes),
      records(count * length, '\0') {
  std::mt19937 random(records.size());
  for (char& byte : records) byte = static_cast<char>(random());
}

std::string LasImage::column(std::size_t offset, std::size_t size) const {
  std::string bytes;
  for (std::size_t row = 0; row < count(); ++row)
    bytes.append(records, row * length + offset, size);
  return bytes;
}

std::string LasImage::las() const { return pack_file(*this, records); }

std::string LasImage::laz(const std::vector<std::uint32_t>& chunk_rows, bool variable) const {
  std::string data(8, '\0');
  const auto append = [&](const unsigned char* bytes, std::size_t size) {
    data.append(reinterpret_cast<const char*>(bytes), size);
  };
  std::vector<lazperf::chunk> chunks;
  const char* next = records.data();
  for (const std::uint32_t rows : chunk_rows) {
    const std::size_t start = data.size();
    const auto coder = lazperf::build_las_compressor(append, format, length - format_sizes[format]);
    for (std::uint32_t row = 0; row < rows; ++row, next += length) coder->compress(next);
    coder->done();
    chunks.push_back({rows, data.size() - start});
  }
  const std::size_t table = data.size();
  data.resize(table + 8);
  poke<std::uint32_t>(data, table + 4, chunks.size());
  lazperf::compress_chunk_table(append, chunks, variable);

  LasImage with_record = *this;
  with_record.vlrs.push_back(laz_record(*this, variable ? 0xffffffff : chunk_rows.at(0)));
  std::string file = pack_file(with_record, data);
  const auto start = peek<std::uint32_t>(file, at::points);
  poke<std::uint64_t>(file, start, start + table);
  poke<std::uint8_t>(file, at::format, format | 0x80);
  return file;
}

}  // namespace onepath::test
