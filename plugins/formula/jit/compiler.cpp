#include "formula/jit/compiler.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <nvrtc.h>
#include <onepath/sdk/status.hpp>

#include <algorithm>
#include <memory>
#include <sstream>

#include "formula/jit/disk_cache.hpp"
#include "numeric/late_library.hpp"

namespace onepath::jit {
namespace {

using numeric::LateLibrary;

class Nvrtc {
 public:
  static const Nvrtc& instance() {
    static const Nvrtc nvrtc;
    return nvrtc;
  }

  void check(nvrtcResult status, const char* action) const {
    if (status == NVRTC_SUCCESS) return;
    throw Error(fmt::format("NVRTC failed to {}: {}", action,
                            ONEPATH_LATE(library, nvrtcGetErrorString)(status)));
  }

  // NVRTC opens this by its bare name, which works only if the loader has it already.
  void open_builtins() const {
    const std::filesystem::path beside = file.parent_path() / ("libnvrtc-builtins.so." + version);
    if (exists(beside)) LateLibrary::of_cuda("NVRTC", beside);
  }

  const LateLibrary library =
      LateLibrary::of_cuda("NVRTC", fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000));
  const std::filesystem::path file = std::filesystem::canonical(library.file());
  const std::string version = ask_version();
  // Its version does not tell updates apart.
  const std::string identity =
      fmt::format("{} {} {}", version, file.filename().string(), file_size(file));

 private:
  std::string ask_version() const {
    int major = 0;
    int minor = 0;
    check(ONEPATH_LATE(library, nvrtcVersion)(&major, &minor), "tell its version");
    return fmt::format("{}.{}", major, minor);
  }
};

#define ONEPATH_NVRTC(function) ONEPATH_LATE(Nvrtc::instance().library, function)

void check_nvrtc(nvrtcResult status, const char* action) {
  Nvrtc::instance().check(status, action);
}

// The driver can compile PTX for a GPU that is newer than NVRTC.
int nearest_architecture(int wanted) {
  int count = 0;
  check_nvrtc(ONEPATH_NVRTC(nvrtcGetNumSupportedArchs)(&count), "count its architectures");
  std::vector<int> known(count);
  check_nvrtc(ONEPATH_NVRTC(nvrtcGetSupportedArchs)(known.data()), "list its architectures");
  std::erase_if(known, [wanted](int architecture) { return architecture > wanted; });
  if (!known.empty()) return std::ranges::max(known);
  throw Error(fmt::format("NVRTC {} does not compile for sm_{}", Nvrtc::instance().version, wanted),
              ONEPATH_UNAVAILABLE);
}

template <class GetSize, class Get>
std::string bytes_of(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check_nvrtc(get_size(program, &size), "measure its output");
  if (size == 0) throw Error("NVRTC made no code that can be loaded; check the options");
  std::string bytes(size, '\0');
  check_nvrtc(get(program, bytes.data()), "hand over its output");
  return bytes;
}

std::string first_errors(const std::string& log) {
  constexpr std::size_t most = 3;
  std::vector<std::string> errors;
  std::istringstream lines(log.substr(0, log.find('\0')));
  for (std::string line; errors.size() < most && std::getline(lines, line);) {
    const bool is_error = line.find("error:") != std::string::npos ||
                          line.find("error ") != std::string::npos ||
                          line.find("fatal ") != std::string::npos;
    if (is_error && !line.starts_with(' ') && line.find(':') != std::string::npos) {
      errors.push_back(fmt::format("{:.400}", line));
    }
  }
  return errors.empty() ? fmt::format("{:.400}", log) : fmt::to_string(fmt::join(errors, "; "));
}

using OwnedProgram = std::unique_ptr<_nvrtcProgram, void (*)(nvrtcProgram)>;

OwnedProgram program_of(const Unit& unit) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const Header& header : unit.headers) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  check_nvrtc(
      ONEPATH_NVRTC(nvrtcCreateProgram)(&program, unit.source.c_str(), unit.file.c_str(),
                                        static_cast<int>(names.size()), texts.data(), names.data()),
      "take the source");
  // Only a null program fails to be destroyed.
  return {program, [](nvrtcProgram owned) { ONEPATH_NVRTC(nvrtcDestroyProgram)(&owned); }};
}

Binary compile_anew(const Unit& unit, int architecture) {
  Nvrtc::instance().open_builtins();
  const OwnedProgram owner = program_of(unit);
  nvrtcProgram program = owner.get();
  for (const std::string& kernel : unit.kernels) {
    check_nvrtc(ONEPATH_NVRTC(nvrtcAddNameExpression)(program, kernel.c_str()), "take a name");
  }
  const int nearest = nearest_architecture(architecture);
  const bool is_native = nearest == architecture;
  const std::string target = fmt::format("-arch={}_{}", is_native ? "sm" : "compute", nearest);
  std::vector<const char*> options{target.c_str()};
  for (const std::string& option : unit.options) options.push_back(option.c_str());

  const nvrtcResult status =
      ONEPATH_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(options.size()), options.data());
  if (status != NVRTC_SUCCESS) {
    const std::string log =
        bytes_of(program, ONEPATH_NVRTC(nvrtcGetProgramLogSize), ONEPATH_NVRTC(nvrtcGetProgramLog));
    const bool is_broken = status == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
    throw Error(first_errors(log), is_broken ? ONEPATH_UNAVAILABLE : ONEPATH_FAILED);
  }

  Binary binary;
  binary.image =
      is_native ? bytes_of(program, ONEPATH_NVRTC(nvrtcGetCUBINSize), ONEPATH_NVRTC(nvrtcGetCUBIN))
                : bytes_of(program, ONEPATH_NVRTC(nvrtcGetPTXSize), ONEPATH_NVRTC(nvrtcGetPTX));
  for (const std::string& kernel : unit.kernels) {
    const char* symbol = nullptr;
    check_nvrtc(ONEPATH_NVRTC(nvrtcGetLoweredName)(program, kernel.c_str(), &symbol),
                "find a kernel's symbol");
    binary.symbols.emplace_back(symbol);
  }
  return binary;
}

// Each part follows its length, so no two units have one key.
std::string cache_key(const Unit& unit, int architecture) {
  std::string key;
  const auto add = [&key](const char* what, std::string_view text) {
    key += fmt::format("{} {}\n{}\n", what, text.size(), text);
  };
  add("compiler", Nvrtc::instance().identity);
  add("architecture", std::to_string(architecture));
  add("file", unit.file);
  add("source", unit.source);
  for (const std::string& option : unit.options) add("option", option);
  for (const std::string& kernel : unit.kernels) add("kernel", kernel);
  for (const Header& header : unit.headers) add(header.name, header.text);
  return key;
}

// A line for each symbol, and then the image.
std::string packed(const Binary& binary) {
  std::string content;
  for (const std::string& symbol : binary.symbols) content += symbol + '\n';
  return content + binary.image;
}

Binary unpacked(std::string_view content, std::size_t symbols) {
  Binary binary{.is_from_cache = true};
  while (binary.symbols.size() < symbols) {
    const std::size_t end = content.find('\n');
    binary.symbols.emplace_back(content.substr(0, end));
    content.remove_prefix(end + 1);
  }
  binary.image = content;
  return binary;
}

}  // namespace

void require_compiler() { Nvrtc::instance(); }

std::filesystem::path toolkit_headers() {
  return Nvrtc::instance().file.parent_path().parent_path() / "include";
}

Binary compile(const Unit& unit, int architecture) {
  if (unit.reads_other_files) return compile_anew(unit, architecture);
  const DiskCache cache = DiskCache::of_user();
  const std::string key = cache_key(unit, architecture);
  if (const auto content = cache.find(key)) return unpacked(*content, unit.kernels.size());
  Binary binary = compile_anew(unit, architecture);
  cache.store(key, packed(binary));
  return binary;
}

}  // namespace onepath::jit
