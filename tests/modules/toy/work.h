/* The toy device's one instruction, and its native stream, which takes it. */
#ifndef ONEPATH_TOY_WORK_H
#define ONEPATH_TOY_WORK_H

#include <stddef.h>

struct onepath_toy_addition {
  const double* from;
  double* to;
  size_t count;
  double amount;
};

struct onepath_toy_stream {
  void (*queue)(struct onepath_toy_addition work);
};

#endif
