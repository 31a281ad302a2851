/* What a backend tells onepath: devices, raw memory, streams, events and copies. */
#ifndef ONEPATH_ABI_BACKEND_H
#define ONEPATH_ABI_BACKEND_H

#include <onepath/abi/types.h>

/* Each backend defines these for itself. */
typedef struct onepath_stream onepath_stream;
typedef struct onepath_event onepath_event;
typedef struct onepath_graph onepath_graph;

typedef struct onepath_copy {
  void* to;
  const void* from;
  size_t bytes;
} onepath_copy;

/* Copies between the host and a device. The list may be freed when the function returns; the memory
 * that it names must last until the stream has passed the copies. */
typedef struct onepath_transfer {
  size_t struct_size;
  double bytes_per_second; /* what the planner may expect, pinning included */
  onepath_status (*upload)(onepath_stream* stream, const onepath_copy* copies, size_t count);
  onepath_status (*download)(onepath_stream* stream, const onepath_copy* copies, size_t count);
  /* Called from inside a kernel: waits for the work that it has queued, then copies. */
  onepath_status (*read_back)(onepath_stream* stream, const onepath_copy* copy);
  /* For all devices of the backend. The memory has at least 2 MiB, and pages of its own. Both may
   * be NULL. */
  onepath_status (*pin)(int32_t device, void* memory, size_t bytes);
  void (*unpin)(int32_t device, void* memory);
} onepath_transfer;

/* Device memory that a kernel will touch, so that a backend can check its ordering. */
typedef struct onepath_access {
  const void* memory;
  int32_t writes;
} onepath_access;

typedef struct onepath_launch {
  size_t struct_size;
  onepath_status (*run)(void* context); /* calls the kernel */
  void* context;                        /* lasts until the stream has passed the launch */
  const onepath_access* accesses;
  size_t access_count;
} onepath_launch;

typedef void onepath_property_sink(void* context, const char* name, const onepath_datum* datum);

enum {
  ONEPATH_BACKEND_ON_REQUEST = 1, /* used and listed only when it is named */
  ONEPATH_BACKEND_PREFERRED = 2   /* `auto` takes it whatever the estimates say */
};

/* Any function may be called from any thread, and all but `open` and the ranges only after `open`
 * succeeded. */
typedef struct onepath_backend {
  size_t struct_size;
  const char* name;
  const char* flavour; /* of the kernels that it runs: "cpu", "cuda" */
  uint32_t flags;
  double startup_seconds;           /* what the planner may expect of `open` and a first stream */
  double exit_seconds;              /* and how much longer the process then takes to end */
  const onepath_transfer* transfer; /* NULL when its memory is the host's */

  onepath_status (*open)(int32_t* device_count);
  /* After everything was released, and before static destructors. `open` may follow. May be NULL.
   */
  void (*close)(void);
  /* Gives at least "name", a string. "link_gbps", a number, is the most that a copy from or to the
   * host could move, in 10^9 bytes a second. */
  onepath_status (*describe)(int32_t device, onepath_property_sink* sink, void* context);

  /* What onepath may allocate, leaving the driver and kernels what they need besides. */
  onepath_status (*free_memory)(int32_t device, size_t* bytes);
  onepath_status (*allocate)(int32_t device, size_t bytes, void** memory); /* aligned to 256 */
  void (*release)(int32_t device, void* memory, size_t bytes); /* no queued work may still use it */

  /* Work on one stream runs in order. A failure of queued work is reported, once, by the next
   * synchronization, and the work queued in between may be skipped. A copy fails only with its
   * whole device: every later synchronization there, of a stream or an event, reports that.
   *
   * A backend whose copies and kernels have ended when they return leaves these five, and those
   * for events, NULL. Its streams are then NULL too. */
  onepath_status (*create_stream)(int32_t device, onepath_stream** stream);
  void (*destroy_stream)(onepath_stream* stream);
  void* (*native_stream)(onepath_stream* stream);
  onepath_status (*synchronize)(onepath_stream* stream);
  onepath_status (*launch)(onepath_stream* stream, const onepath_launch* launch);

  /* An event marks the end of the work queued on its stream when it was made. */
  onepath_status (*record_event)(onepath_stream* stream, onepath_event** event);
  void (*destroy_event)(onepath_event* event);
  onepath_status (*wait_event)(onepath_stream* stream, onepath_event* event);
  onepath_status (*synchronize_event)(onepath_event* event);
  onepath_status (*elapsed_ms)(onepath_event* start, onepath_event* end, double* milliseconds);

  /* Only the backend named "cpu" needs this. `body` does not fail: it is the host's own, and may
   * keep its thread for a whole run. */
  void (*parallel_for)(int32_t threads, size_t count, void (*body)(void* context, size_t index),
                       void* context);

  /* Name what the calling thread does, for the vendor's profilers. Ranges nest, and are given to
   * every backend, whichever path a job takes. Both may be NULL. */
  void (*begin_range)(const char* name);
  void (*end_range)(void);

  /* `capture` calls `queue`, and makes a graph of the work that this launches on the stream, none
   * of which runs. `replay` queues that work on any stream of the device. All three may be NULL. */
  onepath_status (*capture)(onepath_stream* stream, onepath_status (*queue)(void* context),
                            void* context, onepath_graph** graph);
  onepath_status (*replay)(onepath_stream* stream, onepath_graph* graph);
  void (*destroy_graph)(onepath_graph* graph); /* no queued work may still use it */

  /* Waits for all that the process has queued on the device, on other libraries' streams too. May
   * be NULL where there are none. */
  onepath_status (*synchronize_device)(int32_t device);
} onepath_backend;

#endif
