/* What onepath offers to plugins and backends. */
#ifndef ONEPATH_ABI_HOST_H
#define ONEPATH_ABI_HOST_H

#include <onepath/abi/operator.h>

/* Functions that return a status leave their message in `last_error`, so a caller can simply pass
 * the status up. Pointers that they hand out last until the value changes or the call ends. Only
 * `fail`, `last_error`, `progress` and `warn` may be used inside a parallel loop. */
typedef struct onepath_host {
  size_t struct_size;
  uint32_t abi_version;

  /* Errors. The message is the calling thread's own. `fail` returns `status`. */
  onepath_status (*fail)(onepath_status status, const char* message);
  const char* (*last_error)(void);

  /* A validated parameter or its default; NULL if it has neither. */
  const onepath_datum* (*param)(const onepath_call* call, const char* name);

  /* Looking at a value. A NULL `buffer` names the value's own attributes. */
  const char* (*kind)(const onepath_value* value);
  const char* (*buffer_name)(const onepath_value* value, size_t index); /* NULL past the last */
  /* Fills `out`, up to the `struct_size` that the caller set. */
  onepath_status (*get_buffer)(const onepath_call* call, const onepath_value* value,
                               const char* name, onepath_buffer* out);
  const char* (*attribute_name)(const onepath_value* value, const char* buffer, size_t index);
  const onepath_datum* (*attribute)(const onepath_value* value, const char* buffer,
                                    const char* name);
  void* (*attachment)(const onepath_value* value, const char* name);

  /* Describing an output: in a plan, or in the kernel of an operator with dynamic outputs. A buffer
   * replaces one of the same name, attributes included. */
  onepath_status (*inherit)(onepath_call* call, onepath_value* output, const onepath_value* input);
  onepath_status (*add_buffer)(onepath_call* call, onepath_value* output, const char* name,
                               onepath_dtype dtype, int32_t rank, const int64_t* shape);
  /* Shares the storage of `source`'s buffer, from `offset` bytes after its first element. `layout`
   * gives the name, type, shape and strides. A view that replaces its own source keeps that
   * buffer's attributes, which is how a kernel trims an upper bound. */
  onepath_status (*add_view)(onepath_call* call, onepath_value* output,
                             const onepath_buffer* layout, const onepath_value* source,
                             const char* source_buffer, int64_t offset);
  /* Kernels only: takes over `buffer->data`. `release(owner)` is called once, also on failure. */
  onepath_status (*adopt_buffer)(onepath_call* call, onepath_value* output,
                                 const onepath_buffer* buffer, void* owner,
                                 onepath_release* release);
  onepath_status (*remove_buffer)(onepath_call* call, onepath_value* output, const char* name);
  /* A NULL `datum` removes the attribute, if it is there. */
  onepath_status (*set_attribute)(onepath_call* call, onepath_value* output, const char* buffer,
                                  const char* name, const onepath_datum* datum);
  /* An opaque object that holds `bytes` of memory and goes wherever the value is inherited.
   * `release(object)` is called once, also on failure. */
  onepath_status (*attach)(onepath_call* call, onepath_value* output, const char* name,
                           void* object, size_t bytes, onepath_release* release);

  /* Planning. Only the buffers that some step reads are loaded, uploaded or downloaded. */
  onepath_status (*read)(onepath_call* call, const onepath_value* input, const char* buffer);
  onepath_status (*reserve_scratch)(onepath_call* call, size_t bytes);
  /* The expected time on one CPU thread, or on a whole device of another flavour. The flavour
   * "chunks" takes the time of `order_rows` and `reach`, on one CPU thread. */
  onepath_status (*estimate)(onepath_call* call, const char* flavour, double seconds);
  /* A job that rules out "cpu" takes a device whatever the estimates say, and fails without one. */
  onepath_status (*rule_out)(onepath_call* call, const char* flavour, const char* reason);
  onepath_status (*count_items)(onepath_call* call, uint64_t items); /* readers: points, pixels */

  /* Running. Scratch memory is the backend's, is aligned to 256 bytes, and lasts until the
   * kernel's queued work has ended. Asking for more than was reserved costs an allocation. */
  onepath_status (*scratch)(onepath_call* call, size_t bytes, void** memory);
  /* Waits for the kernel's queued work, and copies at most 4 KiB to the host. */
  onepath_status (*read_back)(onepath_call* call, void* to, const void* from, size_t bytes);
  /* Runs `body` for each index below `count`, on the job's threads. It stops early when an item
   * fails or the job is cancelled. A loop inside a loop runs on the calling thread. */
  onepath_status (*parallel_for)(onepath_call* call, size_t count, onepath_loop_body* body,
                                 void* context);
  /* An object for each key and stream, such as a library's handle. It is made on first use, and
   * released before the backend closes. */
  onepath_status (*state)(onepath_call* call, const char* key,
                          onepath_status (*create)(onepath_call* call, void** object),
                          onepath_release* release, void** object);
  onepath_status (*progress)(onepath_call* call, double fraction); /* may be ONEPATH_CANCELLED */
  onepath_status (*warn)(onepath_call* call, const char* message);
  onepath_status (*set_result)(onepath_call* call, const char* name, const onepath_datum* datum);

  /* Derived data, such as a spatial index: the backend's memory, filled from the NULL-terminated
   * `buffers` of one input alone. The steps of a job that reserve one name for the same buffers
   * share it. A kernel that finds `*is_filled` 0 must fill it. */
  onepath_status (*reserve_derived)(onepath_call* call, const char* name,
                                    const onepath_value* input, const char* const* buffers,
                                    size_t bytes);
  onepath_status (*derived)(onepath_call* call, const char* name, void** memory,
                            int32_t* is_filled);

  /* In a plan: the first input is a table of `rows` rows, and each buffer that the step adds has
   * as many. The step may be run on some of the rows, in their order, and gives the same bytes for
   * each row whose reach is among them. With `index` NULL a row reaches only itself. Otherwise
   * that names the derived data by which the operator's `order_rows` and `reach` tell. */
  onepath_status (*allow_chunks)(onepath_call* call, uint64_t rows, const char* index);

  /* In a reader's or a writer's plan: its time on one CPU thread, were the file in another format
   * that keeps as much. The profiler recommends that format to a run that the codec holds back. */
  onepath_status (*estimate_format)(onepath_call* call, const char* extension, double seconds);

  /* In a plan: each buffer that the step reads or adds is a dense grid, and those that it adds are
   * of one size. The step may be planned and run for a `window` of them, with its inputs' windows
   * holding at least what `source_region` asks for, and gives the same bytes there. */
  onepath_status (*allow_tiles)(onepath_call* call);

  /* In a kernel: tells the profiler of an upload that a library makes by itself. */
  onepath_status (*note_upload)(onepath_call* call, uint64_t bytes);

  /* As `param`, for one of the call's stages. */
  const onepath_datum* (*stage_param)(const onepath_call* call, size_t stage, const char* name);
  /* The name that the pipeline gives a stage's input: "id", "id.output", or "" if it has none. NULL
   * past the last. That input is the call's input `*source` or, if that is negative, the result of
   * the stage -1 - `*source`. */
  const char* (*stage_input)(const onepath_call* call, size_t stage, size_t index, int32_t* source);

  /* In a plan: what the first use of a library costs on that flavour, once for a process. */
  onepath_status (*estimate_startup)(onepath_call* call, const char* flavour, const char* library,
                                     double seconds);

  /* In a plan: the kernel reads `buffer` only to fill `result`, which the step has added to
   * `output`. If no later step reads that, it has no data, and `buffer` is not loaded for it. */
  onepath_status (*read_for)(onepath_call* call, const onepath_value* input, const char* buffer,
                             onepath_value* output, const char* result);

  /* Readers: the file that this step reads in each job of the batch, in the jobs' order, before
   * sharding and skipping. NULL past the last. `*is_run` says whether this run has that job. */
  const char* (*batch_file)(const onepath_call* call, size_t index, int32_t* is_run);
  /* As `state`, but one object for each key and batch, which jobs use side by side. Plans may ask
   * for it too. */
  onepath_status (*batch_state)(onepath_call* call, const char* key,
                                onepath_status (*create)(onepath_call* call, void** object),
                                onepath_release* release, void** object);

  /* In the kernel of a writer whose call `has_parts`: the temporary file to fill for the part of
   * that name. It lasts until the call ends. */
  onepath_status (*open_part)(onepath_call* call, const char* name, const char** path);
} onepath_host;

#endif
