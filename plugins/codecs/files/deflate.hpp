// Deflates pieces of a stream apart from each other, so that they can simply be joined.
#pragma once

#include "files/bytes.hpp"

namespace onepath::codec {

// Appends whole bytes of blocks, of which none is marked as the last, and gives the Adler-32 of
// `data`. Level 1 is ISA-L's; 0 and 2 to 9 are zlib's.
std::uint32_t deflate_piece(ByteView data, int level, Bytes& out);

}  // namespace onepath::codec
