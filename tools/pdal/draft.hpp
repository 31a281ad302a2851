// Our pipeline while it is being made: a graph of steps, which get ids only where they need them.
#pragma once

#include "stage.hpp"

namespace onepath::pdal {

class Draft {
 public:
  // Gives the step's place. Strings in `step` are plain text, with no "$name".
  std::size_t add(Json step, std::vector<std::size_t> inputs);

  Json& operator[](std::size_t place) { return nodes_[place].step; }
  std::size_t size() const { return nodes_.size(); }

  // The steps that read the points which reach `place`.
  std::vector<std::size_t> point_readers_of(std::size_t place) const;

  Json steps() const;

 private:
  struct Node {
    Json step;
    std::vector<std::size_t> inputs;
  };

  bool follows_on(std::size_t place) const;
  std::string id_of(std::size_t place) const;

  std::vector<Node> nodes_;
};

}  // namespace onepath::pdal
