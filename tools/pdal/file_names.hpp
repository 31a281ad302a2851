// PDAL's file names, which are relative to the working folder, as our paths.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace onepath::pdal {

// In lower case, with no dot. "copc.laz" is one extension.
std::string extension_of(const std::string& file);

// False for a URL, one of GDAL's virtual files, a standard stream, and PDAL's JSON form of a name.
bool is_plain_file(const std::string& file);

// The deepest folder that holds all of `files`; empty for the working folder.
std::filesystem::path common_folder(const std::vector<std::string>& files);

// The `path` that leads from `folder` to `file`. No brace in it starts a placeholder.
std::string path_from(const std::filesystem::path& folder, const std::string& file);

}  // namespace onepath::pdal
