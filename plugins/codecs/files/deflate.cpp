#include "files/deflate.hpp"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <memory>

#include "files/fail.hpp"

namespace onepath::codec {
namespace {

constexpr std::size_t most_at_once = 1 << 20;  // both libraries count in 32 bits

// The functions below give the number of bytes that they wrote.
std::size_t as_stored_block(ByteView data, std::span<std::byte> out) {
  out[0] = std::byte{0};
  store(&out[1], static_cast<std::uint16_t>(data.size()));
  store(&out[3], static_cast<std::uint16_t>(~data.size()));
  std::memcpy(&out[5], data.data(), data.size());
  return 5 + data.size();
}

// Starting with no history, ISA-L (to 2.32 at least) hashes the address of its own state in place
// of the third byte, which now and then changes its output. So the first bytes are stored as they
// are, and are its history.
std::size_t with_isal(ByteView data, std::span<std::byte> out) {
  constexpr std::size_t history = 16;
  if (data.size() <= history) return as_stored_block(data, out);
  const std::size_t stored = as_stored_block(data.first(history), out);
  struct State {
    isal_zstream stream;
    std::uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
  };
  const auto state = std::make_unique_for_overwrite<State>();
  isal_zstream& stream = state->stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = state->tables;
  stream.level_buf_size = sizeof state->tables;
  stream.flush = SYNC_FLUSH;
  auto* input = const_cast<std::uint8_t*>(octets(data.data()));
  stream.next_in = input + history;
  stream.avail_in = static_cast<std::uint32_t>(data.size() - history);
  stream.next_out = octets(&out[stored]);
  stream.avail_out = static_cast<std::uint32_t>(out.size() - stored);
  if (isal_deflate_set_dict(&stream, input, history) != COMP_OK ||
      isal_deflate(&stream) != COMP_OK || stream.avail_in != 0 || stream.avail_out == 0) {
    fail("ISA-L failed to deflate");
  }
  return out.size() - stream.avail_out;
}

std::size_t with_zlib(ByteView data, int level, std::span<std::byte> out) {
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, Z_FILTERED) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
  stream.next_in = const_cast<std::uint8_t*>(octets(data.data()));
  stream.avail_in = static_cast<uInt>(data.size());
  stream.next_out = octets(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  const int status = deflate(&stream, Z_SYNC_FLUSH);
  if (status != Z_OK || stream.avail_out == 0) fail("zlib failed to deflate");
  return out.size() - stream.avail_out;
}

}  // namespace

std::uint32_t deflate_piece(ByteView data, int level, Bytes& out) {
  const std::size_t room = std::min(data.size(), most_at_once) * 9 / 8 + 1024;
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(room);
  const std::span space(buffer.get(), room);
  for (std::size_t at = 0; at < data.size(); at += most_at_once) {
    const ByteView part = data.subspan(at, std::min(most_at_once, data.size() - at));
    const std::size_t size = level == 1 ? with_isal(part, space) : with_zlib(part, level, space);
    out.reserve(out.size() + size + 16);  // the caller's checksums then cost no copy
    append(out, space.first(size));
  }
  return isal_adler32(1, octets(data.data()), data.size());
}

}  // namespace onepath::codec
