// Reads one member of an .npz file.
#pragma once

#include <memory>

#include "files/stream.hpp"
#include "npz/directory.hpp"

namespace onepath::codec::npz {

// The stream's `finish` compares the checksum.
std::unique_ptr<Stream> open(const InputFile& file, const Member& member);

}  // namespace onepath::codec::npz
