// Finds things from the test program's own place, so that a copied bundle tests itself.
#pragma once

#include <filesystem>

namespace onepath::test {

// The build folder or the bundle. Both are laid out as an installation is.
inline std::filesystem::path tree() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

// A folder of the libraries of tests/modules: "plugins", "toy" or "broken".
inline std::filesystem::path test_modules(const char* folder) {
  return tree() / "lib/onepath/tests" / folder;
}

}  // namespace onepath::test
