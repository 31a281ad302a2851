// The files among which a batch's jobs look for neighbours.
#pragma once

#include <onepath/sdk.hpp>

#include <optional>
#include <utility>

namespace onepath::points::reading {

using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;  // the same under every path

std::optional<FileIdentity> identity_of(const std::filesystem::path& file);

struct TileFile {
  std::string path;
  std::optional<FileIdentity> identity;  // none if it is missing
  bool lends = false;                    // it is among the neighbours
  std::optional<std::size_t> job;        // its place in the batch, if this run reads it
};

// The neighbours and the files that this run reads, each once, sorted by their absolute paths.
std::vector<TileFile> list_tile_files(const Call& call);

}  // namespace onepath::points::reading
