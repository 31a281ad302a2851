#include "text/lines.hpp"

#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::codec {

TextFile::TextFile(const InputFile& file) : file_(file) {
  const Bytes bytes = file.read(0, std::min<std::uint64_t>(file.size(), 512));
  const std::string_view head = as_text(bytes);
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) {
    recoded_ = to_utf8(as_text(file.read(0, file.size())), "UTF-16");
  } else if (head.starts_with("\xef\xbb\xbf")) {
    mark_size_ = 3;
  } else if (head.starts_with("\x1f\x8b")) {
    fail("the file is compressed with gzip; unpack it first");
  } else if (head.find('\0') != std::string_view::npos) {
    fail("not a text file; text must be UTF-8, or UTF-16 with a byte order mark");
  }
}

void TextFile::read_into(std::uint64_t offset, std::span<char> out) const {
  if (recoded_) {
    recoded_->copy(out.data(), out.size(), offset);
  } else {
    file_.read_into(mark_size_ + offset, std::as_writable_bytes(out));
  }
}

void Stretches::add_row(TextPlace start) {
  constexpr std::uint64_t stretch_bytes = 1 << 20;
  if (all.empty() || start.offset - all.back().start.offset >= stretch_bytes) {
    all.push_back({start, rows, 0});
  }
  ++all.back().rows;
  ++rows;
}

Lines::Lines(const TextFile& text, TextPlace start)
    : file_(text),
      buffer_offset_(start.offset),
      line_(start.line),
      next_line_(start.line),
      longest_(limits::line_bytes.value()) {}

bool Lines::next() {
  begin_ = end_ = next_;
  line_ = next_line_;
  return extend();
}

bool Lines::extend() {
  if (next_ == buffer_.size() && !fetch()) return false;
  end_ = next_;
  // The letter after a CR must be in the buffer too.
  do {
    end_ += std::strcspn(&buffer_[end_], "\n\r");
    while (end_ < buffer_.size() && buffer_[end_] == '\0') {
      end_ += 1 + std::strcspn(&buffer_[end_ + 1], "\n\r");
    }
    if (end_ - begin_ > longest_) fail("line {} has {}", line_, limits::line_bytes.refusal());
  } while (end_ + 1 >= buffer_.size() && fetch());
  const bool is_pair = buffer_[end_] == '\r' && buffer_[end_ + 1] == '\n';
  next_ = std::min(end_ + 1 + is_pair, buffer_.size());
  ++next_line_;
  return true;
}

// Keeps the present line.
bool Lines::fetch() {
  const std::uint64_t fetched = buffer_offset_ + buffer_.size();
  if (fetched >= file_.size()) return false;
  buffer_.erase(0, begin_);
  buffer_offset_ += begin_;
  end_ -= begin_;
  next_ -= begin_;
  begin_ = 0;
  const std::size_t kept = buffer_.size();
  const std::size_t wanted = std::max<std::size_t>(kept, 64 << 10);
  buffer_.resize(kept + std::min(wanted, file_.size() - fetched));
  file_.read_into(fetched, std::span(buffer_).subspan(kept));
  return true;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

}  // namespace onepath::codec
