// The control groups that limit this process.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace onepath::cpu {

// The folders of its groups for one controller, and of all their parents, in versions 1 and 2.
inline std::vector<std::filesystem::path> control_groups(const std::string& controller) {
  std::vector<std::filesystem::path> groups;
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {  // "id:controllers:/path"
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    const std::string controllers = line.substr(first, second - first);
    const bool has_it = (',' + controllers + ',').find(',' + controller + ',') != std::string::npos;
    if (!controllers.empty() && !has_it) continue;
    groups.emplace_back("/sys/fs/cgroup/" + controllers);
    for (const auto& part : std::filesystem::path(line.substr(second + 1)).relative_path()) {
      groups.push_back(groups.back() / part);
    }
  }
  return groups;
}

}  // namespace onepath::cpu
