// minizip reads the directory. The members are read here, since ISA-L inflates and sums several
// times faster than it does, and stored bytes can then go straight to their place.
#include "npz/reader.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <minizip/unzip.h>

#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::codec::npz {
namespace {

constexpr std::uint64_t best_deflate_ratio = 1032;

void check_directory(int status) {
  if (status != UNZ_OK) fail("damaged .npz: its list of members is wrong");
}

Member current_member(unzFile archive) {
  unz_file_info64 entry{};
  check_directory(unzGetCurrentFileInfo64(archive, &entry, nullptr, 0, nullptr, 0, nullptr, 0));
  std::string name(entry.size_filename, '\0');
  check_directory(
      unzGetCurrentFileInfo64(archive, nullptr, name.data(), name.size(), nullptr, 0, nullptr, 0));
  if (name.ends_with(".npy")) name.resize(name.size() - 4);
  if ((entry.flag & 1) != 0) fail("the member {} is encrypted", excerpt(name));
  if (entry.compression_method != 0 && entry.compression_method != Z_DEFLATED) {
    fail("the member {} is neither stored nor deflated; save it with NumPy", excerpt(name));
  }
  check_directory(unzOpenCurrentFile2(archive, nullptr, nullptr, 1));
  const std::uint64_t offset = unzGetCurrentFileZStreamPos64(archive);
  check_directory(unzCloseCurrentFile(archive));
  return {.name = as_utf8(name),
          .is_deflated = entry.compression_method == Z_DEFLATED,
          .offset = offset,
          .stored_size = entry.compressed_size,
          .size = entry.uncompressed_size,
          .checksum = static_cast<std::uint32_t>(entry.crc)};
}

class MemberStream : public Stream {
 public:
  MemberStream(const InputFile& input, Member own)
      : Stream(own.size), file(input), member(std::move(own)) {}

  void finish() override {
    while (left() > 0) read(std::min<std::uint64_t>(left(), Shares::size));
    if (checksum != member.checksum) fail("damaged .npz: the checksum is wrong");
  }

 protected:
  const InputFile& file;
  Member member;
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
      file.read_into(member.offset + position + share * Shares::size, shares[share]);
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
    file.read_into(member.offset + taken_, input_);
    taken_ += input_.size();
    state_.next_in = octets(input_.data());
    state_.avail_in = static_cast<std::uint32_t>(input_.size());
  }

  inflate_state state_{};
  Bytes input_;
  std::uint64_t taken_ = 0;
};

}  // namespace

bool recognizes(ByteView head) {
  return as_text(head).starts_with("PK\3\4") || as_text(head).starts_with("PK\5\6");
}

std::vector<Member> list_members(const std::string& path) {
  const std::unique_ptr<void, int (*)(unzFile)> archive(unzOpen64(path.c_str()), unzClose);
  if (!archive) fail("truncated or damaged .npz: it does not end with a list of members");
  unz_global_info64 whole{};
  check_directory(unzGetGlobalInfo64(archive.get(), &whole));
  std::vector<Member> members;
  for (std::uint64_t number = 0; number < whole.number_entry; ++number) {
    check_directory(number == 0 ? unzGoToFirstFile(archive.get()) : unzGoToNextFile(archive.get()));
    Member member = current_member(archive.get());
    if (member.name.ends_with('/') || member.name.starts_with("__MACOSX/")) continue;
    members.push_back(std::move(member));
  }
  return members;
}

std::unique_ptr<Stream> open(const InputFile& file, const Member& member) {
  file.require(member.offset, member.stored_size);
  if (member.is_deflated ? member.size / best_deflate_ratio > member.stored_size
                         : member.size != member.stored_size) {
    fail("damaged .npz: {} bytes cannot hold {}", member.stored_size, member.size);
  }
  if (member.is_deflated) return std::make_unique<DeflatedStream>(file, member);
  return std::make_unique<StoredStream>(file, member);
}

}  // namespace onepath::codec::npz
