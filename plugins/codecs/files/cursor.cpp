#include "files/cursor.hpp"

#include "files/fail.hpp"

namespace onepath::codec {

ByteView Cursor::take_some(std::size_t at_most) {
  if (ready_.empty()) fetch();
  const ByteView front = ready_.first(std::min(at_most, ready_.size()));
  ready_ = ready_.subspan(front.size());
  return front;
}

void Cursor::take(std::span<std::byte> out) {
  while (!out.empty()) {
    const ByteView some = take_some(out.size());
    std::memcpy(out.data(), some.data(), some.size());
    out = out.subspan(some.size());
  }
}

// The reads start small, since many callers want only a header.
void Cursor::fetch() {
  if (fetched_ == size_) fail("truncated: the file ends early, after {} bytes", size_);
  const std::uint64_t wanted = std::clamp<std::uint64_t>(fetched_ * 4, 4 << 10, 256 << 10);
  buffer_.resize(std::min(wanted, size_ - fetched_));
  file_->read_into(fetched_, buffer_);
  fetched_ += buffer_.size();
  ready_ = buffer_;
}

}  // namespace onepath::codec
