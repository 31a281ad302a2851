// Turns the names that other programs give to columns into ours, and back.
#pragma once

#include <map>

#include "point_io/tables/table_source.hpp"

namespace onepath::points {

// Tells equal names apart with _2, _3 and so on.
class UniqueNames {
 public:
  std::string take(const std::string& wanted);

 private:
  std::map<std::string, int> copies_;
};

// Of a coordinate or a field of LAS.
std::optional<onepath_dtype> standard_type(const std::string& name);

// A single word, and nx, ny and nz for the normals, by which viewers know them.
std::string ply_name(std::string name);

bool names_coordinates(const std::vector<std::string>& names);

// Takes the parameter `columns`, in which "" or "-" leaves a column out. False if it is not given.
bool name_as_told(const Call& call, std::size_t places, std::vector<SourceColumn>& columns);

// For a table without names: the first three are x, y and z.
void name_by_place(std::vector<SourceColumn>& columns);

// Makes the source's names ours and unique, and puts x, y and z first. Throws if one is missing.
void settle_names(TableSource& source, const char* remedy);

inline constexpr const char* columns_remedy = "; name the columns, in order, with \"columns\"";

}  // namespace onepath::points
