/* The C interface between onepath and its plugins and backends.
 *
 * Three rules keep a compiled library working with every later onepath:
 *  - A struct that starts with `struct_size` grows only at its end. Fields that lie beyond the
 *    size that its author filled in read as zero, and zero always means "as before".
 *  - Lists of such structs are NULL-terminated arrays of pointers, never arrays of structs.
 *  - Constants keep their values, and no exception or C++ type crosses.
 * Other structs never change. Flags that have no name here must be zero.
 */
#ifndef ONEPATH_ABI_H
#define ONEPATH_ABI_H

#include <onepath/abi/backend.h>
#include <onepath/abi/host.h>
#include <onepath/abi/operator.h>

/* Rises with each release that adds a field or a constant. onepath loads libraries of its own
 * version and of all before. */
#define ONEPATH_ABI_VERSION 1

/* What a library offers. It and all that it points to must live until the process ends.
 *
 * NAME.cpu.so declares a plugin's operators and holds their CPU kernels. NAME.FLAVOUR.so beside it
 * holds their kernels of another flavour, and is loaded when a job first needs one.
 * NAME.backend.so is a backend. */
typedef struct onepath_module {
  size_t struct_size;
  uint32_t abi_version; /* ONEPATH_ABI_VERSION */
  const char* name;
  const char* version;
  const onepath_operator* const* operators; /* may be NULL */
  const onepath_kernel* const* kernels;     /* may be NULL */
  const onepath_backend* backend;           /* may be NULL */

  /* Called as a kernel would be, before the first of them on each device, to load their code. If it
   * fails, they run all the same. May be NULL. */
  onepath_status (*load_code)(void);
} onepath_module;

#ifdef __cplusplus
#define ONEPATH_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define ONEPATH_EXPORT __attribute__((visibility("default")))
#endif

/* A library exports one function of this type, named `onepath_entry`. It may be called more than
 * once. It returns NULL, after `host->fail`, if the library cannot be used. */
typedef const onepath_module* onepath_entry_function(const onepath_host* host);

#endif
