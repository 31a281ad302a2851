#include "npz/reader.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include "files/fail.hpp"

namespace onepath::codec::npz {
namespace {

constexpr std::uint64_t best_deflate_ratio = 1032;

class MemberStream : public Stream {
 public:
  MemberStream(const InputFile& input, Member own)
      : Stream(own.size), file(input), member(std::move(own)), start(data_offset(file, member)) {
    file.require(start, member.stored_size);
  }

  void finish() override {
    while (left() > 0) read(std::min<std::uint64_t>(left(), Shares::size));
    if (checksum != member.checksum) fail("damaged .npz: the checksum is wrong");
  }

 protected:
  const InputFile& file;
  Member member;
  std::uint64_t start;
  std::uint32_t checksum = 0;
};

class StoredStream : public MemberStream {
 public:
  using MemberStream::MemberStream;

 private:
  void fetch(std::uint64_t position, std::span<std::byte> out,
             const ParallelFor& parallel_for) override {
    const Shares shares{out};
    std::vector<std::uint32_t> sums(shares.count());
    parallel_for(shares.count(), [&](std::size_t share) {
      file.read_into(start + position + share * Shares::size, shares[share]);
      sums[share] = crc32_gzip_refl(0, octets(shares[share].data()), shares[share].size());
    });
    for (std::size_t share = 0; share < sums.size(); ++share) {
      checksum = static_cast<std::uint32_t>(
          crc32_combine(checksum, sums[share], std::ssize(shares[share])));
    }
  }
};

class DeflatedStream : public MemberStream {
 public:
  DeflatedStream(const InputFile& input, Member own) : MemberStream(input, std::move(own)) {
    isal_inflate_init(&state_);
  }

 private:
  void fetch(std::uint64_t, std::span<std::byte> out, const ParallelFor&) override {
    const Shares shares{out};
    for (std::size_t share = 0; share < shares.count(); ++share) {
      inflate_into(shares[share]);
      checksum = crc32_gzip_refl(checksum, octets(shares[share].data()), shares[share].size());
    }
  }

  void inflate_into(std::span<std::byte> out) {
    state_.next_out = octets(out.data());
    state_.avail_out = static_cast<std::uint32_t>(out.size());
    while (state_.avail_out > 0) {
      if (state_.avail_in == 0) refill();
      const std::pair before(state_.avail_in, state_.avail_out);
      if (isal_inflate(&state_) != ISAL_DECOMP_OK ||
          before == std::pair(state_.avail_in, state_.avail_out)) {
        fail("damaged .npz: the compressed data are wrong");
      }
    }
  }

  // The reads start small, since a plan wants only the header.
  void refill() {
    const std::uint64_t wanted = std::clamp<std::uint64_t>(4 * taken_, 4 << 10, 256 << 10);
    input_.resize(std::min(wanted, member.stored_size - taken_));
    file.read_into(start + taken_, input_);
    taken_ += input_.size();
    state_.next_in = octets(input_.data());
    state_.avail_in = static_cast<std::uint32_t>(input_.size());
  }

  inflate_state state_{};
  Bytes input_;
  std::uint64_t taken_ = 0;
};

}  // namespace

std::unique_ptr<Stream> open(const InputFile& file, const Member& member) {
  if (member.is_encrypted) fail("it is encrypted");
  const bool is_deflated = member.method == deflate_method;
  if (!is_deflated && member.method != stored_method) {
    fail("it is neither stored nor deflated; save it with NumPy");
  }
  if (is_deflated ? member.size / best_deflate_ratio > member.stored_size
                  : member.size != member.stored_size) {
    fail("damaged .npz: {} bytes cannot hold {}", member.stored_size, member.size);
  }
  if (is_deflated) return std::make_unique<DeflatedStream>(file, member);
  return std::make_unique<StoredStream>(file, member);
}

}  // namespace onepath::codec::npz
