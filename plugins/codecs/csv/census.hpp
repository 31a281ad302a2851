// What all the cells of a file together say about its decimal mark and its type.
#pragma once

#include <string>

#include "files/number_type.hpp"
#include "text/numeral.hpp"

namespace onepath::codec::csv {

struct CellPlace {
  std::string text(std::string_view cell) const;  // "line 2, column 1: 'x'"

  std::size_t line;
  std::size_t column;  // from 0
};

class Census {
 public:
  // What the cells are under one decimal mark.
  struct Reading {
    void count(const Numeral& value, std::string_view cell, CellPlace place);
    NumberType type() const;

    char decimal;
    std::string misfit{};  // the first cell that rules this mark out
    Numeral::Kind kind = Numeral::boolean;
    bool has_cells = false;
    bool has_negative = false;
    bool exceeds_int64 = false;
    std::string long_integer{};  // the first that a float64 would round
  };

  explicit Census(std::optional<char> decimal);

  // False if the cell is no number under any mark. Throws if the file's mark cannot read it.
  bool count(std::string_view cell, CellPlace place);

  // Whether the user or a cell has ruled out one of the marks.
  bool is_settled() const { return !readings_[0].misfit.empty() || !readings_[1].misfit.empty(); }

  // Throws if both marks read all cells, differently, and the delimiter does not decide.
  const Reading& verdict(char delimiter) const;

 private:
  Reading readings_[2] = {{'.'}, {','}};
  std::string with_point_;  // the first cell that has one, while both marks are possible
  std::string with_comma_;
};

}  // namespace onepath::codec::csv
