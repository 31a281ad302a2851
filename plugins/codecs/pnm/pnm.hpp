// The Netpbm formats: PBM, PGM and PPM, as text or binary, PAM, and PFM for floats.
#pragma once

#include "raster/decoder.hpp"
#include "raster/encoding.hpp"

namespace onepath::codec::pnm {

bool recognizes(ByteView head);
std::unique_ptr<Decoder> open(const InputFile& file);

void encode(const Encoding& task, const OutputFile& file);  // PGM, PPM or PFM, as the image needs
void encode_pam(const Encoding& task, const OutputFile& file);
void encode_pbm(const Encoding& task, const OutputFile& file);  // throws at a grey pixel

}  // namespace onepath::codec::pnm
