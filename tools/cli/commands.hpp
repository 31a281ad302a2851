// The commands of `onepath`. Each returns the exit status.
#pragma once

#include "arguments.hpp"

namespace onepath::cli {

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

}  // namespace onepath::cli
