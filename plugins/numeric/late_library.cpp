#include "numeric/late_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <onepath/sdk/status.hpp>
#include <vector>

namespace onepath::numeric {
namespace {

using Path = std::filesystem::path;

Path path_in(const char* variable) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return value == nullptr || *value == '\0' ? Path() : std::filesystem::absolute(value);
}

std::vector<Path> places_of(const std::string& file) {
  if (const Path only = path_in("ONEPATH_CUDA_LIBRARIES"); !only.empty()) return {only / file};
  std::vector<Path> places{file};
  for (const Path& kit : {path_in("CUDA_HOME"), path_in("CUDA_PATH"), Path("/usr/local/cuda")}) {
    if (!kit.empty()) places.push_back(kit / "lib64" / file);
  }
  return places;
}

void* open_first(const std::string& title, const std::vector<Path>& places) {
  std::string reason;
  for (const Path& place : places) {
    if (void* handle = dlopen(place.c_str(), RTLD_LAZY | RTLD_LOCAL)) return handle;
    const char* error = dlerror();  // NOLINT(concurrency-mt-unsafe): it is kept for each thread
    std::error_code ignored;
    if (reason.empty() || (place.is_absolute() && exists(place, ignored))) reason = error;
  }
  throw Error(title + " is not available: " + reason, ONEPATH_UNAVAILABLE);
}

}  // namespace

LateLibrary::LateLibrary(std::string title, void* handle)
    : title_(std::move(title)), handle_(handle) {
  const link_map* map = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0) file_ = map->l_name;
}

LateLibrary LateLibrary::of_cuda(const std::string& title, const std::string& file) {
  return {title, open_first(title, places_of(file))};
}

LateLibrary LateLibrary::of_system(const std::string& title, const char* variable,
                                   const std::vector<std::string>& files) {
  const Path named = path_in(variable);
  return {title, open_first(title, named.empty() ? std::vector<Path>(files.begin(), files.end())
                                                 : std::vector{named})};
}

LateLibrary LateLibrary::beside_plugin(const std::string& title, const std::string& file) {
  Dl_info plugin{};
  if (dladdr(reinterpret_cast<void*>(&open_first), &plugin) == 0) {
    throw Error(title + " is not available: the plugin's folder is unknown", ONEPATH_UNAVAILABLE);
  }
  return {title, open_first(title, {Path(plugin.dli_fname).parent_path() / file})};
}

void* LateLibrary::address_of(const std::string& symbol) const {
  if (void* address = dlsym(handle_, symbol.c_str())) return address;
  throw Error(title_ + " is too old: " + file_ + " lacks " + symbol, ONEPATH_UNAVAILABLE);
}

}  // namespace onepath::numeric
