// Declares an operator on clouds, and reads its parameters.
#pragma once

#include <onepath/sdk.hpp>

#include "kernels/grid.hpp"

namespace onepath::selection {

// From one cloud to another.
Declaration cloud_operator(std::string name, std::string doc, std::vector<Param> params);

// Throws unless the list has one of those sizes.
std::optional<std::vector<double>> numbers_of(const Call& call, const char* name,
                                              std::initializer_list<std::size_t> sizes);

// The first input's columns that a parameter names, each once. None if it is not given.
std::vector<std::string> columns_of(const Call& call, const char* name);

template <class Names>
bool is_among(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

inline bool is_axis(const std::string& name) { return is_among(axis_names, name); }

// A grid's `origin`: that many numbers, or nothing for "first_point".
std::optional<Vector> origin_of(const Call& call, std::size_t axes);

// Of the time for each point on one CPU thread, a GPU is taken to need a hundredth.
void estimate(const Plan& plan, std::size_t count, double cpu_nanoseconds);

}  // namespace onepath::selection
