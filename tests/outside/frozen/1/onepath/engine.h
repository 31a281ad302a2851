/* The C interface of libonepath, for programs that run pipelines. It grows by the rules of abi.h.
 * engine.hpp wraps it for C++, and docs/embedding.md explains it.
 *
 * Any thread may call these. Options are the command line's, as a NULL-terminated list of words;
 * NULL is an empty list. Each object keeps what it needs, so they may be freed in any order. */
#ifndef ONEPATH_ENGINE_H
#define ONEPATH_ENGINE_H

#include <onepath/abi.h>

typedef struct onepath_engine onepath_engine;
typedef struct onepath_pipeline onepath_pipeline;
typedef struct onepath_result onepath_result;

/* The status of a bad pipeline, option or argument, which is found before any work. */
enum { ONEPATH_BAD_USAGE = 64 };

/* Where memory lies. A NULL `backend` is the host. */
typedef struct onepath_place {
  const char* backend;
  int32_t device;
} onepath_place;

/* Its functions are called on the thread that started the run. Any of them may be NULL. */
typedef struct onepath_watcher {
  size_t struct_size;
  void* context;
  void (*warn)(void* context, const char* message);
  void (*on_job)(void* context, const char* json); /* of a batch, as its report has that job */
  void (*show)(void* context, const char* profile);
  int32_t (*wants_to_stop)(void* context); /* asked several times a second */
} onepath_watcher;

enum { ONEPATH_RUN_STAY_ON_DEVICE = 1 }; /* even if no input lies on one */

/* Of the calling thread's last failure. */
ONEPATH_EXPORT const char* onepath_last_error(void);
ONEPATH_EXPORT const char* onepath_version(void);

/* An engine keeps plugins, threads, memory and devices from one run to the next. */
ONEPATH_EXPORT onepath_status onepath_engine_make(onepath_engine** engine);
ONEPATH_EXPORT void onepath_engine_free(onepath_engine* engine);
ONEPATH_EXPORT onepath_status onepath_engine_release_memory(onepath_engine* engine);
/* Does what `onepath WORDS...` would for run and apply. A job that fails is told in the report. */
ONEPATH_EXPORT onepath_status onepath_engine_run_files(onepath_engine* engine,
                                                       const char* const* words,
                                                       const onepath_watcher* watcher,
                                                       onepath_result** result);

ONEPATH_EXPORT onepath_status onepath_pipeline_make(onepath_engine* engine, const char* json,
                                                    const char* const* options,
                                                    onepath_pipeline** pipeline);
ONEPATH_EXPORT void onepath_pipeline_free(onepath_pipeline* pipeline);
/* The native stream that must be made to wait for work that still fills an input on that device. */
ONEPATH_EXPORT onepath_status onepath_pipeline_input_stream(onepath_pipeline* pipeline,
                                                            onepath_place place, void** stream);
/* One input for each input step. It returns when all work has ended, and changes no input. */
ONEPATH_EXPORT onepath_status onepath_pipeline_run(onepath_pipeline* pipeline,
                                                   const onepath_value* const* inputs, size_t count,
                                                   uint32_t flags, const onepath_watcher* watcher,
                                                   onepath_result** result);

ONEPATH_EXPORT void onepath_result_free(onepath_result* result);
/* One for each output step, and NULL past the last. These and the report last as long as the
 * result. */
ONEPATH_EXPORT const onepath_value* onepath_result_output(const onepath_result* result,
                                                          size_t index);
ONEPATH_EXPORT onepath_status onepath_result_report(onepath_result* result, const char** json);

/* A new value, which is empty or shares all that another has. */
ONEPATH_EXPORT onepath_status onepath_value_make(const char* kind, onepath_value** value);
ONEPATH_EXPORT onepath_status onepath_value_copy(const onepath_value* other, onepath_value** value);
ONEPATH_EXPORT void onepath_value_free(onepath_value* value);
/* Makes no copy. `release(owner)` is called once, also on failure, when no value has that memory
 * any more; it may be NULL. A buffer replaces one of the same name. A place on a device needs
 * `engine`. */
ONEPATH_EXPORT onepath_status onepath_value_add(onepath_value* value, const onepath_buffer* buffer,
                                                onepath_engine* engine, onepath_place place,
                                                void* owner, onepath_release* release);
/* The rest are as the functions of onepath_host. */
ONEPATH_EXPORT const char* onepath_value_kind(const onepath_value* value);
ONEPATH_EXPORT const char* onepath_value_buffer_name(const onepath_value* value, size_t index);
ONEPATH_EXPORT onepath_status onepath_value_get_buffer(const onepath_value* value, const char* name,
                                                       onepath_buffer* buffer,
                                                       onepath_place* place);
ONEPATH_EXPORT const char* onepath_value_attribute_name(const onepath_value* value,
                                                        const char* buffer, size_t index);
ONEPATH_EXPORT const onepath_datum* onepath_value_attribute(const onepath_value* value,
                                                            const char* buffer, const char* name);
ONEPATH_EXPORT onepath_status onepath_value_set_attribute(onepath_value* value, const char* buffer,
                                                          const char* name,
                                                          const onepath_datum* datum);

#endif
