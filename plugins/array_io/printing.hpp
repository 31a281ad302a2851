// Prints elements with the fewest digits that read back as the same value.
#pragma once

#include <onepath/sdk/call.hpp>

#include <functional>

#include "numeric/dtypes.hpp"

namespace onepath::array {

enum class ComplexStyle { two_words, python };  // "1.0 -2.0" and "1.0-2.0j"

// A float always has a point or an exponent, so that it reads back as one. A bool is 0 or 1.
void print_element(std::string& out, const std::byte* element, onepath_dtype dtype,
                   ComplexStyle style);

// Appends the items from `first` up to `end`.
using PrintItems = std::function<void(std::string& out, std::size_t first, std::size_t end)>;

// Writes the step's file: the head, and then `count` items, which the job's threads print.
void write_text(const Run& run, const std::string& head, std::size_t count,
                const PrintItems& print);

}  // namespace onepath::array
