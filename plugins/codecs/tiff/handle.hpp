// One of libtiff's open files, with its errors as exceptions. It serves one thread at a time.
#pragma once

#include <tiffio.h>

#include <functional>
#include <memory>

#include "files/file.hpp"

namespace onepath::codec::tiff {

class Handle {
 public:
  using Write = std::function<void(std::uint64_t offset, ByteView bytes)>;

  explicit Handle(const InputFile& file);
  Handle(Write write, bool is_big);
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() = default;

  TIFF* get() const { return tiff_.get(); }

  // Throws also if libtiff has reported an error and gone on.
  void check(bool succeeded) const;

  // T must be the type that libtiff has for the tag.
  template <class T>
  T field(std::uint32_t tag, T otherwise = 0) const {
    TIFFGetFieldDefaulted(get(), tag, &otherwise);
    return otherwise;
  }

  template <class... Values>
  void set(std::uint32_t tag, Values... values) const {
    check(TIFFSetField(get(), tag, values...) == 1);
  }

 private:
  struct Callbacks;

  void open(const char* mode);

  const InputFile* file_ = nullptr;
  Write write_;
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
  bool is_truncated_ = false;
  std::string error_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFCleanup};  // last: it uses the others
};

}  // namespace onepath::codec::tiff
