// The commands of `onepath`. Each returns the exit status.
#pragma once

#include <span>

#include "frontend/arguments.hpp"

namespace onepath::cli {

using namespace frontend;

enum ExitStatus { success = 0, job_failed = 1, bad_usage = 2, backend_unavailable = 3 };

int run(Arguments& arguments);
int apply(Arguments& arguments);
int sample(Arguments& arguments);
int plan(Arguments& arguments);
int validate(Arguments& arguments);
int import_pdal(Arguments& arguments);
int report(Arguments& arguments);
int show_dashboard(Arguments& arguments);
int ops(Arguments& arguments);
int schema(Arguments& arguments);
int devices(Arguments& arguments);
int info(Arguments& arguments);
int plugins(Arguments& arguments);
int new_plugin(Arguments& arguments);
int check_plugin(Arguments& arguments);
int manual(Arguments& arguments);
int complete(Arguments& arguments);

std::span<const Command> all_commands();
std::vector<Option> options_of(const Command& command);

}  // namespace onepath::cli
