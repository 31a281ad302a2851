// libtiff's frames own memory, so the callbacks throw nothing: they keep the first error.
#include "tiff/handle.hpp"

#include <cstdio>

#include "files/fail.hpp"

namespace onepath::codec::tiff {

struct Handle::Callbacks {
  static Handle& of(void* handle) { return *static_cast<Handle*>(handle); }

  static tmsize_t failed(Handle& self, const char* cause) {
    if (self.error_.empty()) self.error_ = cause;
    return -1;
  }

  static tmsize_t read(void* handle, void* out, tmsize_t wanted) {
    Handle& self = of(handle);
    if (self.file_ == nullptr) return 0;
    const std::uint64_t left = self.size_ - std::min(self.position_, self.size_);
    const std::size_t count = std::min<std::uint64_t>(wanted, left);
    self.is_truncated_ |= count < static_cast<std::size_t>(wanted);
    try {
      self.file_->read_into(self.position_, {static_cast<std::byte*>(out), count});
    } catch (const std::exception& error) {
      return failed(self, error.what());
    }
    self.position_ += count;
    return static_cast<tmsize_t>(count);
  }

  static tmsize_t write(void* handle, void* bytes, tmsize_t count) {
    Handle& self = of(handle);
    try {
      self.write_(self.position_, ByteView(static_cast<const std::byte*>(bytes), count));
    } catch (const std::exception& error) {
      return failed(self, error.what());
    }
    self.position_ += count;
    self.size_ = std::max(self.size_, self.position_);
    return count;
  }

  static toff_t seek(void* handle, toff_t offset, int whence) {
    Handle& self = of(handle);
    if (whence == SEEK_CUR) offset += self.position_;
    if (whence == SEEK_END) offset += self.size_;
    return self.position_ = offset;
  }

  static toff_t size(void* handle) { return of(handle).size_; }
  static int close(void*) { return 0; }

  static int on_error(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
    char message[256] = {};
    if (std::vsnprintf(message, sizeof message, format, arguments) < 0) return 1;
    const char* verdict = of(handle).file_ != nullptr ? "damaged" : "cannot write";
    failed(of(handle), fmt::format("{} TIFF: {}", verdict, message).c_str());
    return 1;
  }

  // The JPEG and fax decoders only warn where they make up pixels.
  static int on_warning(TIFF* tiff, void* handle, const char* module, const char* format,
                        va_list arguments) {
    const std::string_view origin = module != nullptr ? module : "";
    const bool is_damage = origin == "JPEGLib" || origin.starts_with("Fax");
    return is_damage ? on_error(tiff, handle, module, format, arguments) : 1;
  }
};

// "m": the file is not mapped. "O": the places of strips are read only as they are needed.
Handle::Handle(const InputFile& file) : file_(&file), size_(file.size()) { open("rmO"); }

Handle::Handle(Write write, bool is_big) : write_(std::move(write)) { open(is_big ? "w8" : "w"); }

void Handle::open(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), Callbacks::on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), Callbacks::on_warning, this);
  tiff_.reset(TIFFClientOpenExt("image", mode, this, Callbacks::read, Callbacks::write,
                                Callbacks::seek, Callbacks::close, Callbacks::size, nullptr,
                                nullptr, options.get()));
  if (tiff_) error_.clear();  // about a tag that the pixels do not need
  check(tiff_ != nullptr);
}

void Handle::check(bool succeeded) const {
  if (is_truncated_) fail("truncated: the TIFF refers to data beyond its {} bytes", size_);
  if (!error_.empty()) throw Error(error_);
  if (!succeeded) throw Error(file_ != nullptr ? "damaged TIFF" : "cannot write TIFF");
}

}  // namespace onepath::codec::tiff
