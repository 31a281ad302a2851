#include "cluster.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "errors.hpp"

namespace onepath::cli {
namespace {

// It is a constant: the user's words reach it as arguments.
constexpr const char* cluster_program = R"(import sys
try:
    from onepath._cluster_command import main
except ImportError as error:
    print(f"onepath: error: --scheduler needs the Python package onepath[dask] in "
          f"{sys.executable} ({error}); install it, or set ONEPATH_PYTHON", file=sys.stderr)
    sys.exit(2)
sys.exit(main(sys.argv[1:]))
)";

}  // namespace

bool wants_cluster(const Arguments& arguments) {
  if (arguments.has("retries") && !arguments.has("scheduler")) {
    throw core::UsageError("--retries needs --scheduler");
  }
  return arguments.has("scheduler");
}

void hand_to_cluster(const Arguments& arguments) {
  const char* named = std::getenv("ONEPATH_PYTHON");
  const char* python = named == nullptr || *named == '\0' ? "python3" : named;
  // -P keeps the working folder's files from being imported.
  std::vector<const char*> words{python, "-P", "-c", cluster_program, arguments.command().name};
  for (const std::string& word : arguments.words()) words.push_back(word.c_str());
  words.push_back(nullptr);
  execvp(python, const_cast<char* const*>(words.data()));
  throw core::UsageError(
      fmt::format("--scheduler needs Python, and {} does not start: {}; set ONEPATH_PYTHON", python,
                  std::generic_category().message(errno)));
}

}  // namespace onepath::cli
