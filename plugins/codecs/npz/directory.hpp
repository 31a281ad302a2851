// The records of a ZIP archive, which is what an .npz file is. They are coded here because the
// minizip of common distributions misreads ZIP64, which NumPy writes from 2 GiB on.
#pragma once

#include "files/file.hpp"

namespace onepath::codec::npz {

struct Member {
  std::string name;  // without ".npy"
  std::uint16_t method = 0;
  bool is_encrypted = false;
  std::uint64_t offset = 0;  // of its local header
  std::uint64_t stored_size = 0;
  std::uint64_t size = 0;
  std::uint32_t checksum = 0;
};

inline constexpr std::uint16_t stored_method = 0;
inline constexpr std::uint16_t deflate_method = 8;

bool recognizes(ByteView head);

// Without folders, and without the files that macOS adds to an archive.
std::vector<Member> list_members(const InputFile& file);
std::uint64_t data_offset(const InputFile& file, const Member& member);

// Its length depends on the name alone, so it can be written after the data.
Bytes local_header(const Member& member);

// What ends the archive, from `offset` on.
Bytes directory(std::span<const Member> members, std::uint64_t offset);

}  // namespace onepath::codec::npz
