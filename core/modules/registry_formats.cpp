// Which format a file has, by what the loaded readers and writers know.
#include <fmt/format.h>

#include <array>
#include <fstream>
#include <onepath/sdk/text.hpp>

#include "errors.hpp"
#include "modules/registry.hpp"

namespace onepath::core {
namespace fs = std::filesystem;

std::string Registry::extension_of(const fs::path& file) const {
  const std::string name = lower_case(file.filename().native());
  std::string longest = fs::path(name).extension().string().erase(0, 1);
  for (const auto& entry : operators_) {
    for (const std::string& known : entry.second.extensions) {
      if (known.size() > longest.size() && name.ends_with("." + known)) longest = known;
    }
  }
  return longest;
}

const Operator& Registry::reader_for(const fs::path& file) const {
  std::array<std::uint8_t, 4096> bytes{};
  std::ifstream stream(file, std::ios::binary);
  stream.read(reinterpret_cast<char*>(bytes.data()), bytes.size());
  if (!stream && !stream.eof()) throw Error(std::generic_category().message(errno));
  const std::span head(bytes.data(), static_cast<std::size_t>(stream.gcount()));

  const std::string extension = extension_of(file);
  const Operator* by_extension = nullptr;
  std::vector<std::string> known;
  for (const auto& [name, op] : operators_) {
    if (op.role != Role::reader) continue;
    if (op.recognizes(head)) return op;
    if (by_extension == nullptr && op.handles(extension)) by_extension = &op;
    known.insert(known.end(), op.extensions.begin(), op.extensions.end());
  }
  if (by_extension != nullptr) return *by_extension;
  throw Error(
      fmt::format("no reader knows this format; there are readers for {}", fmt::join(known, ", ")));
}

}  // namespace onepath::core
