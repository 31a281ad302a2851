#include "jpeg/library.hpp"

#include <jerror.h>

#include "files/fail.hpp"

namespace onepath::codec::jpeg {
namespace {

void on_error(j_common_ptr state) {
  if (state->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  char message[JMSG_LENGTH_MAX];
  state->err->format_message(state, message);
  if (!state->is_decompressor) fail("cannot write JPEG: {}", message);
  fail("{} JPEG: {}", state->err->msg_code == JERR_BAD_PRECISION ? "unsupported" : "damaged",
       message);
}

bool is_harmless(j_common_ptr state) {
  switch (state->err->msg_code) {
    case JWRN_ADOBE_XFORM:
    case JWRN_BOGUS_ICC:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL: return true;
    // Between headers that is padding. After a scan, the decoder has lost its place.
    case JWRN_EXTRANEOUS_DATA:
      return reinterpret_cast<j_decompress_ptr>(state)->input_scan_number == 0;
    default: return false;
  }
}

void on_message(j_common_ptr state, int level) {
  if (level < 0 && !is_harmless(state)) on_error(state);
}

}  // namespace

jpeg_error_mgr* throwing(jpeg_error_mgr& errors) {
  jpeg_std_error(&errors);
  errors.error_exit = on_error;
  errors.emit_message = on_message;
  return &errors;
}

}  // namespace onepath::codec::jpeg
