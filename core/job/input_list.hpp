// The input files of a batch. Neighbours share their folder, so each takes little but its name.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace onepath::core {

struct Input {
  auto operator<=>(const Input&) const = default;

  std::string file;
  std::string reldir;  // its folder, relative to the one that was searched
};

class InputList {
 public:
  void add(const Input& input);
  void sort();

  std::size_t size() const { return entries_.size(); }
  Input operator[](std::size_t number) const { return input_of(entries_[number]); }
  std::optional<std::size_t> find(const std::string& file) const;  // in a sorted list

 private:
  struct Entry {
    std::size_t folder;
    std::size_t name;
  };

  Input input_of(Entry entry) const;

  std::vector<Input> folders_;  // with each `file` up to its last slash
  std::string names_;           // each ends with a zero
  std::vector<Entry> entries_;
};

}  // namespace onepath::core
