// The functions and constants that a formula can name. Operators are among the functions.
#pragma once

#include <string_view>

#include "formula/term.hpp"

namespace onepath::formula {

std::string_view without_module(std::string_view name);  // "np.sin" is "sin"

std::optional<Number> constant_named(std::string_view name);

// Why no function of that name takes that many arguments, if none does.
std::optional<std::string> objection_to_call(const std::string& name, std::size_t arguments);

// These are about shapes, and are not for `call_function`.
bool is_about_grid(std::string_view name);

// Throws if the function does not take those types.
Term call_function(std::string_view name, std::span<const Term> arguments);

}  // namespace onepath::formula
