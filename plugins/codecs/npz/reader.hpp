// Reads the members of a ZIP archive, which is what an .npz file is.
#pragma once

#include <memory>

#include "files/stream.hpp"

namespace onepath::codec::npz {

struct Member {
  std::string name;  // without ".npy"
  bool is_deflated = false;
  std::uint64_t offset = 0;  // of its bytes in the archive
  std::uint64_t stored_size = 0;
  std::uint64_t size = 0;
  std::uint32_t checksum = 0;
};

bool recognizes(ByteView head);

// Without folders, and without the files that macOS adds to an archive.
std::vector<Member> list_members(const std::string& path);

// The stream's `finish` compares the checksum.
std::unique_ptr<Stream> open(const InputFile& file, const Member& member);

}  // namespace onepath::codec::npz
