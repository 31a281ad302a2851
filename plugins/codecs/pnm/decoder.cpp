#include <charconv>

#include "files/cursor.hpp"
#include "files/fail.hpp"
#include "pnm/pnm.hpp"
#include "raster/samples.hpp"

namespace onepath::codec::pnm {
namespace {

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

// Words between spaces and comments.
class Words {
 public:
  explicit Words(const InputFile& file) : cursor_(file) {}

  std::string next(std::size_t most_letters = 64) {
    while (is_space(cursor_.peek()) || cursor_.peek() == '#') pass_separator();
    std::string word;
    while (word.size() < most_letters && !cursor_.at_end() && !is_space(cursor_.peek()) &&
           cursor_.peek() != '#') {
      word += cursor_.take();
    }
    return word;
  }

  unsigned number(const char* what, unsigned maximum, std::size_t most_letters = 64) {
    const std::string word = next(most_letters);
    unsigned value = 0;
    const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (status != std::errc() || end != word.data() + word.size() || value > maximum) {
      fail("damaged PNM: {} before byte {} is not a whole number from 0 to {}", what,
           cursor_.position(), maximum);
    }
    return value;
  }

  // Passes one space, or a comment and the end of its line, and gives the last letter.
  char pass_separator() {
    char letter = cursor_.take();
    if (letter != '#') return letter;
    while (letter != '\n' && letter != '\r') letter = cursor_.take();
    return letter;
  }

  Cursor& cursor() { return cursor_; }

 private:
  Cursor cursor_;
};

class PnmDecoder : public Decoder {
 public:
  explicit PnmDecoder(const InputFile& file)
      : file_(file), words_(file), variant_(words_.next(2).back()) {
    if (variant_ == '7') {
      read_pam_header();
    } else {
      read_header();
    }
    if (maximum_ == 0) fail("damaged PNM: the maximum value is 0");
    if (maximum_ > 255) header.raster.type = uint16;
    find_data();
  }

  void decode(std::byte* pixels, const ParallelFor& parallel_for) override {
    const Raster& raster = header.raster;
    if (is_text()) read_text(pixels);
    const Strips strips = Strips::of_bytes(raster, 1 << 20);
    parallel_for(strips.count(), [&](std::size_t strip) {
      const std::span rows(pixels + strips.top(strip) * raster.row_bytes(),
                           strips.rows(strip) * raster.row_bytes());
      if (!is_text()) read_rows(strips.top(strip), strips.rows(strip), rows);
      if (is_float()) return;
      stretch(rows.data(), rows.size() / raster.type.size, raster.type.size, maximum_);
      if (!is_bitmap()) return;
      for (std::byte& ink : rows) ink = ~ink;
    });
  }

 private:
  static constexpr unsigned most_a_side = 0x7fffffff;

  bool is_text() const { return variant_ <= '3'; }
  bool is_bitmap() const { return variant_ == '1' || variant_ == '4'; }
  bool is_float() const { return variant_ == 'f' || variant_ == 'F'; }

  void read_header() {
    Raster& raster = header.raster;
    raster.channels = variant_ == '3' || variant_ == '6' || variant_ == 'F' ? 3 : 1;
    raster.width = words_.number("the width", most_a_side);
    raster.height = words_.number("the height", most_a_side);
    if (is_float()) {
      raster.type = float32;
      is_big_endian_ = !words_.next().starts_with('-');
    } else if (!is_bitmap()) {
      maximum_ = words_.number("the maximum value", 0xffff);
    }
  }

  void read_pam_header() {
    Raster& raster = header.raster;
    maximum_ = 0;
    for (std::string word = words_.next(); word != "ENDHDR"; word = words_.next()) {
      if (word == "WIDTH") raster.width = words_.number("the width", most_a_side);
      if (word == "HEIGHT") raster.height = words_.number("the height", most_a_side);
      if (word == "DEPTH") raster.channels = words_.number("the depth", most_a_side);
      if (word == "MAXVAL") maximum_ = words_.number("the maximum value", 0xffff);
      if (word.ends_with("_ALPHA")) raster.alpha = true;
    }
  }

  void find_data() {
    const Raster& raster = header.raster;
    std::size_t least_bytes = raster.bytes();
    if (is_text()) least_bytes /= raster.type.size;
    if (variant_ == '4') least_bytes = (raster.width + 7) / 8 * raster.height;
    Cursor& cursor = words_.cursor();
    const char separator = words_.pass_separator();
    // A header from Windows ends in two letters. Only the size tells that from a first sample
    // of 10.
    if (separator == '\r' && file_.size() == cursor.position() + 1 + least_bytes &&
        cursor.peek() == '\n') {
      cursor.take();
    }
    data_offset_ = cursor.position();
    header.least_file_size = data_offset_ + least_bytes;
  }

  void read_text(std::byte* pixels) {
    const Raster& raster = header.raster;
    const std::size_t bytes = raster.bytes();
    for (std::size_t at = 0; at < bytes; at += raster.type.size) {
      const unsigned sample = words_.number("the sample", maximum_, is_bitmap() ? 1 : 64);
      std::memcpy(pixels + at, &sample, raster.type.size);
    }
  }

  void read_rows(std::size_t top, std::size_t count, std::span<std::byte> out) const {
    const Raster& raster = header.raster;
    const std::size_t length = raster.row_bytes();
    if (is_bitmap()) {
      const std::size_t packed_length = (raster.width + 7) / 8;
      const Bytes packed = file_.read(data_offset_ + top * packed_length, count * packed_length);
      for (std::size_t row = 0; row < count; ++row) {
        unpack_bits(&packed[row * packed_length], 1, raster.width, &out[row * length]);
      }
    } else if (is_float()) {  // from the bottom up
      for (std::size_t row = 0; row < count; ++row) {
        file_.read_into(data_offset_ + (raster.height - 1 - top - row) * length,
                        out.subspan(row * length, length));
      }
    } else {
      file_.read_into(data_offset_ + top * length, out);
    }
    if (is_big_endian_) swap_bytes(out, raster.type.size);
  }

  const InputFile& file_;
  Words words_;
  char variant_;  // the letter after the P
  unsigned maximum_ = 1;
  bool is_big_endian_ = true;
  std::uint64_t data_offset_ = 0;
};

}  // namespace

bool recognizes(ByteView head) {
  const std::string_view text = as_text(head);
  return text.size() >= 3 && text[0] == 'P' && text.find_first_of("1234567fF") == 1 &&
         (is_space(text[2]) || text[2] == '#');
}

std::unique_ptr<Decoder> open(const InputFile& file) { return std::make_unique<PnmDecoder>(file); }

}  // namespace onepath::codec::pnm
