#include "modules/library.hpp"

#include <fmt/core.h>
#include <link.h>

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include "errors.hpp"
#include "job/host_table.hpp"

namespace onepath::core {

onepath_module load_library(const std::filesystem::path& file) {
  namespace dll = boost::dll;
  dll::shared_library library;
  try {
    const auto mode = dll::load_mode::rtld_now | dll::load_mode::rtld_local |
                      static_cast<dll::load_mode::type>(RTLD_NODELETE);
    library.load(std::filesystem::absolute(file), mode);
  } catch (const std::system_error& error) {
    // Boost wraps the loader's words: "... (dlerror: WORDS): ...".
    const std::string_view text = error.what();
    const std::string_view marker = "dlerror: ";
    const std::size_t start = text.find(marker);
    const std::string_view words =
        start == std::string_view::npos
            ? text
            : text.substr(0, text.rfind(')')).substr(start + marker.size());
    throw Error(fmt::format("it cannot be loaded ({})", words));
  }
  if (!library.has("onepath_entry")) {
    throw Error("it is not a onepath plugin, since it exports no onepath_entry");
  }

  const onepath_host& table = host_table();
  table.fail(ONEPATH_FAILED, "no reason given");
  const onepath_module* theirs = nullptr;
  if (guarded([&] { theirs = library.get<onepath_entry_function>("onepath_entry")(&table); }) !=
      ONEPATH_OK) {
    throw Error(fmt::format("it threw an exception while starting: {}", table.last_error()));
  }
  if (theirs == nullptr) throw Error(fmt::format("it refused to start: {}", table.last_error()));
  const onepath_module module = read_table(theirs);
  if (module.abi_version > ONEPATH_ABI_VERSION) {
    throw Error(fmt::format(
        "it was built for plugin ABI {}, and onepath {} has ABI {}; upgrade onepath, or rebuild "
        "the plugin against this version",
        module.abi_version, ONEPATH_VERSION, ONEPATH_ABI_VERSION));
  }
  if (module.abi_version == 0 || module.name == nullptr) {
    throw Error("its module table lacks a size, an ABI version or a name");
  }
  return module;
}

// The loader knows the main program only by the name that it was started with.
std::filesystem::path core_location() {
  Dl_info place{};
  link_map* library = nullptr;
  dladdr1(reinterpret_cast<void*>(&core_location), &place, reinterpret_cast<void**>(&library),
          RTLD_DL_LINKMAP);
  if (library == nullptr || *library->l_name == '\0') return boost::dll::program_location();
  return std::filesystem::weakly_canonical(library->l_name);
}

}  // namespace onepath::core
