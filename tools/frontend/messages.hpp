// Lines for the user.
#pragma once

#include <string_view>

#include "report/totals.hpp"

namespace onepath::frontend {

// Text from files and their names, without the control characters that would steer a terminal.
std::string printable(std::string_view text);

// "onepath: LEVEL: TEXT" on stderr.
void print_message(std::string_view level, std::string_view text);

// `text`, after the name of the job's input.
std::string about(const core::Job& job, std::string_view text);

// "6 done, 0 skipped, 0 failed in 290 ms: 405,937 items, 1.4 M items/s; 6 on cpu"
std::string outcome_in_words(const core::Totals& totals, double wall_ms);

}  // namespace onepath::frontend
