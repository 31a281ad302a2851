// libjpeg's objects, with its errors as exceptions.
#pragma once

// jpeglib.h expects FILE and size_t.
#include <cstdio>
// It must come second.
#include <jpeglib.h>

namespace onepath::codec::jpeg {

// `State` is jpeg_compress_struct or jpeg_decompress_struct. Exceptions pass through libjpeg's
// frames, which own nothing: all of its memory goes with this object.
template <class State>
struct Library : State {
  Library() : State{} {}
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }

  jpeg_error_mgr errors{};
};

// Makes errors throw, and also the warnings after which libjpeg would make up pixels.
jpeg_error_mgr* throwing(jpeg_error_mgr& errors);

}  // namespace onepath::codec::jpeg
