// Compiles CUDA source with NVRTC, which is opened on first use and needs no GPU.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace onepath::jit {

struct Header {
  const char* name;
  const char* text;
};

struct Unit {
  std::string file;  // its name in messages
  std::string source;
  std::vector<std::string> options{};
  std::vector<std::string> kernels{};  // C++ expressions whose symbols are wanted
  std::vector<Header> headers{};
  bool reads_other_files = false;  // which may change, so the disk cache is not for it
};

struct Binary {
  std::string image;                 // a cubin, or PTX
  std::vector<std::string> symbols;  // of the unit's kernels
  bool is_from_cache = false;
};

// All of these throw ONEPATH_UNAVAILABLE without NVRTC.
void require_compiler();

// The folder of the toolkit's headers, such as cuda_fp16.h. It may not exist.
std::filesystem::path toolkit_headers();

// From the disk cache, or else compiled and put there. `architecture` is such as 90. Throws the
// compiler's first errors, in one line.
Binary compile(const Unit& unit, int architecture);

}  // namespace onepath::jit
