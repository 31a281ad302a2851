#include "npz/writer.hpp"

#include <isa-l/crc.h>

#include "files/deflate.hpp"

namespace onepath::codec::npz {

void Writer::add(const std::string& name, const std::function<void(const Sink&)>& fill) {
  Member member{.name = name, .method = compress_ ? deflate_method : stored_method, .offset = end_};
  end_ += local_header(member).size();
  const std::uint64_t start = end_;
  fill([&](ByteView bytes) {
    member.size += bytes.size();
    member.checksum = crc32_gzip_refl(member.checksum, octets(bytes.data()), bytes.size());
    compress_ ? append_deflated(bytes) : append_to_file(bytes);
  });
  constexpr std::byte last_empty_block[] = {std::byte{3}, std::byte{0}};
  if (compress_) append_to_file(last_empty_block);
  member.stored_size = end_ - start;
  file_.write(member.offset, local_header(member));
  members_.push_back(std::move(member));
}

void Writer::close() {
  append_to_file(directory(members_, end_));
  file_.close();
}

void Writer::append_to_file(ByteView bytes) {
  file_.write(end_, bytes);
  end_ += bytes.size();
}

void Writer::append_deflated(ByteView bytes) {
  constexpr std::size_t piece_size = 256 << 10;
  const auto deflate = [&](std::size_t number) {
    const ByteView rest = bytes.subspan(number * piece_size);
    Bytes piece;
    deflate_piece(rest.first(std::min(piece_size, rest.size())), 1, piece);
    return piece;
  };
  write_in_order((bytes.size() + piece_size - 1) / piece_size, parallel_for_, deflate,
                 [this](ByteView piece) { append_to_file(piece); });
}

}  // namespace onepath::codec::npz
