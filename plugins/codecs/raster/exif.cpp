// An EXIF block is a small TIFF. Its first directory describes the image, and its second the
// thumbnail.
#include "raster/exif.hpp"

namespace onepath::codec {
namespace {

constexpr std::uint32_t orientation_tag = 0x112;
constexpr std::uint32_t thumbnail_offset_tag = 0x201;
constexpr std::uint32_t thumbnail_length_tag = 0x202;
constexpr std::uint32_t short_type = 3;
constexpr std::size_t entry_size = 12;

// A number in the block. It is empty, and reads as 0, where it would lie outside.
using Field = std::span<std::byte>;

class Block {
 public:
  explicit Block(Bytes& bytes) : bytes_(bytes), is_big_endian_(as_text(bytes).starts_with("MM")) {}

  Field field(std::size_t offset, std::size_t size) const {
    return offset + size <= bytes_.size() ? bytes_.subspan(offset, size) : Field();
  }

  std::uint32_t get(Field number) const {
    if (is_big_endian_ || number.empty()) return big_endian(number);
    return number.size() == 2 ? load<std::uint16_t>(number.data())
                              : load<std::uint32_t>(number.data());
  }

  void set(Field number, std::uint32_t value) const {
    store_big_endian(number, value);
    if (!is_big_endian_) std::reverse(number.begin(), number.end());
  }

  Field find(std::size_t directory, std::uint32_t tag) const {
    const std::size_t end = end_of_entries(directory);
    for (std::size_t entry = directory + 2; entry < end; entry += entry_size) {
      if (get(field(entry, 2)) != tag) continue;
      return field(entry + 8, get(field(entry + 2, 2)) == short_type ? 2 : 4);
    }
    return {};
  }

  std::size_t end_of_entries(std::size_t directory) const {
    return directory + 2 + get(field(directory, 2)) * entry_size;
  }

 private:
  std::span<std::byte> bytes_;
  bool is_big_endian_;
};

void erase_thumbnail(Bytes& bytes, std::size_t first_directory) {
  const Block block(bytes);
  const Field link = block.field(block.end_of_entries(first_directory), 4);
  const std::size_t directory = block.get(link);
  if (directory == 0) return;
  block.set(link, 0);
  const std::size_t start = block.get(block.find(directory, thumbnail_offset_tag));
  const std::size_t length = block.get(block.find(directory, thumbnail_length_tag));
  if (start <= first_directory || start >= bytes.size()) return;
  if (start + length >= bytes.size()) {
    bytes.resize(start);
  } else {
    std::memset(&bytes[start], 0, length);
  }
}

}  // namespace

void adopt_exif(ImageHeader& header, ByteView block) {
  if (as_text(block).starts_with(exif_prefix)) block = block.subspan(exif_prefix.size());
  if (!as_text(block).starts_with("II") && !as_text(block).starts_with("MM")) return;
  Bytes& bytes = header.metadata.exif;
  bytes.assign(block.begin(), block.end());
  const Block kept(bytes);
  const std::size_t directory = kept.get(kept.field(4, 4));
  const Field orientation = kept.find(directory, orientation_tag);
  if (const std::uint32_t code = kept.get(orientation); code >= 1 && code <= 8) {
    header.orientation = static_cast<int>(code);
  }
  kept.set(orientation, 1);
  erase_thumbnail(bytes, directory);
}

}  // namespace onepath::codec
