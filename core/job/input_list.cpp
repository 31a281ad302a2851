#include "job/input_list.hpp"

#include <algorithm>
#include <cstring>

namespace onepath::core {

void InputList::add(const Input& input) {
  const std::size_t name = input.file.rfind('/') + 1;
  Input folder{input.file.substr(0, name), input.reldir};
  if (folders_.empty() || folders_.back() != folder) folders_.push_back(std::move(folder));
  entries_.push_back({folders_.size() - 1, names_.size()});
  names_.append(input.file, name).push_back('\0');
}

void InputList::sort() {
  std::ranges::sort(entries_, [this](Entry a, Entry b) {
    return a.folder == b.folder ? std::strcmp(&names_[a.name], &names_[b.name]) < 0
                                : input_of(a) < input_of(b);
  });
}

std::optional<std::size_t> InputList::find(const std::string& file) const {
  const auto file_of = [this](Entry entry) { return input_of(entry).file; };
  const auto found = std::ranges::lower_bound(entries_, file, {}, file_of);
  if (found == entries_.end() || file_of(*found) != file) return std::nullopt;
  return found - entries_.begin();
}

Input InputList::input_of(Entry entry) const {
  const Input& folder = folders_[entry.folder];
  return {folder.file + &names_[entry.name], folder.reldir};
}

}  // namespace onepath::core
