// A shared library that is opened when a job first needs it, and stays open.
#pragma once

#include <string>
#include <vector>

namespace onepath::numeric {

class LateLibrary {
 public:
  // One of the CUDA toolkit's, such as "libcublas.so.13". ONEPATH_CUDA_LIBRARIES names the only
  // folder to look in. Without it, the loader's own search comes first, and then the toolkit's
  // usual places. `title` is its name in messages.
  static LateLibrary of_cuda(const std::string& title, const std::string& file);

  // The first of those files that the loader finds, unless that environment variable names another.
  static LateLibrary of_system(const std::string& title, const char* variable,
                               const std::vector<std::string>& files);

  // One of onepath's, by its path from the calling plugin's folder.
  static LateLibrary beside_plugin(const std::string& title, const std::string& file);

  // These and the above throw ONEPATH_UNAVAILABLE.
  void* address_of(const std::string& symbol) const;
  template <class Function>
  Function* function(const std::string& symbol) const {
    return reinterpret_cast<Function*>(address_of(symbol));
  }

  const std::string& file() const { return file_; }  // as the loader found it

 private:
  LateLibrary(std::string title, void* handle);

  std::string title_;
  void* handle_;
  std::string file_;
};

}  // namespace onepath::numeric

// The function that a header declares under that name, or under the name that it is a macro for.
#define ONEPATH_LATE(library, name) (library).function<decltype(name)>(ONEPATH_LATE_NAME(name))
#define ONEPATH_LATE_NAME(name) #name
