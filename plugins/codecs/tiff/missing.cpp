// Stands in for the TIFF codec in a build without libtiff.
#include "files/error.hpp"
#include "tiff/tiff.hpp"

namespace onepath::codec::tiff {

constexpr const char* missing = "this build has no TIFF; install libtiff 4.5 or later, and rebuild";

std::unique_ptr<Decoder> open(const InputFile&) { throw Error(missing); }
void encode(const Encoding&, const OutputFile&) { throw Error(missing); }

}  // namespace onepath::codec::tiff
