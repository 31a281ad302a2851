/* What a plugin tells onepath: declarations, plans and kernels. */
#ifndef ONEPATH_ABI_OPERATOR_H
#define ONEPATH_ABI_OPERATOR_H

#include <onepath/abi/types.h>

/* One step of one job. onepath owns it, and it is valid until the function that got it returns.
 * Jobs run side by side, so any function of a plugin may be called from several threads at once. */
typedef struct onepath_call {
  size_t struct_size;
  size_t input_count;
  const onepath_value* const* inputs;
  size_t output_count;
  onepath_value* const*
      outputs;           /* empty at first; the plan describes them, the kernel fills them */
  const char* path;      /* a reader's file; the temporary file that a writer's kernel must fill */
  const char* extension; /* of that file's final name: lower case, no dot */
  int32_t threads;       /* how many threads `parallel_for` uses */
  int32_t device;        /* kernels only; it is the calling thread's current device */
  void* stream;          /* kernels only: the native stream, such as a cudaStream_t, or NULL */
  /* For random numbers. It follows from the run's seed, the input's relative path and the step's
   * place in the pipeline. */
  uint64_t seed;
  /* How many steps the call does: its own, which is the last stage, and those that it absorbed. */
  size_t stage_count;
  /* A writer's path holds "{part}". Then `path` is empty, and `open_part` gives each file. */
  int32_t has_parts;
  int32_t reserved; /* zero */
} onepath_call;

typedef onepath_status onepath_call_function(onepath_call* call);

enum {
  ONEPATH_PARAM_REQUIRED = 1,
  ONEPATH_PARAM_LIST = 2, /* a single value is taken as a list of one */
  ONEPATH_PARAM_MINIMUM = 4,
  ONEPATH_PARAM_MAXIMUM = 8,
  ONEPATH_PARAM_ABOVE_MINIMUM = 16, /* the minimum itself is not allowed */
  /* A string in which "$name" may stand anywhere. The text stays as it is, and each such value is
   * a parameter of the step, named "$name". */
  ONEPATH_PARAM_FORMULA = 32,
  ONEPATH_PARAM_FILE = 64 /* a path, which the user gives relative to the pipeline's file */
};

typedef struct onepath_param {
  size_t struct_size;
  const char* name;
  const char* doc;
  onepath_datum_type type;
  uint32_t flags;
  const char* default_json; /* NULL: none */
  double minimum;
  double maximum;
  const char* const* choices; /* NULL: any string */
  const char* excludes;       /* a parameter that must not be given along with this one, or NULL */
} onepath_param;

enum {
  ONEPATH_PORT_OPTIONAL = 1, /* trailing inputs only */
  ONEPATH_PORT_REPEATED = 2  /* the last input only */
};

typedef struct onepath_port {
  size_t struct_size;
  const char* name;
  const char* kind; /* NULL: any kind; such an output has the kind of the first input */
  uint32_t flags;
  uint32_t reserved; /* zero */
} onepath_port;

enum {
  ONEPATH_ROLE_COMPUTE = 0, /* runs on the job's path */
  ONEPATH_ROLE_READER = 1,  /* runs on the host, first; has no input */
  ONEPATH_ROLE_WRITER = 2   /* runs on the host, last; has no output, and passes its input on */
};

enum {
  ONEPATH_OPERATOR_DETERMINISTIC = 1, /* the same bytes for every thread count and vector width */
  /* Its kernels only queue work, which follows from parameters, attributes and the buffers' layouts
   * and addresses, so a graph can replay them. On a device they take no scratch memory beyond their
   * plan's, and use no attachment, `state`, `read_back`, `warn` or `set_result`. */
  ONEPATH_OPERATOR_CAPTURE_SAFE = 2,
  ONEPATH_OPERATOR_RUNS_USER_CODE = 4,
  /* Its kernel changes the description of an output (sizes, attributes, attachments), so the next
   * step is planned only when the kernel has returned. Readers may always do so. */
  ONEPATH_OPERATOR_DYNAMIC_OUTPUTS = 8,
  ONEPATH_OPERATOR_WRITES_PARTS = 16, /* a writer whose path may hold "{part}" */
  /* Two operators give `where` to every step on their kind of value. The one that selects has that
   * parameter, and runs before the step. If the step gives the same kind, the one that rejoins runs
   * after it, and takes the step's input, the selection and the step's result. */
  ONEPATH_OPERATOR_SELECTS = 32,
  ONEPATH_OPERATOR_REJOINS = 64,
  ONEPATH_OPERATOR_REFUSES_WHERE = 128 /* it can only work on the whole of a value */
};

typedef onepath_status onepath_range_sink(void* context, const onepath_range* ranges, size_t count);

typedef struct onepath_operator {
  size_t struct_size;
  /* "FAMILY.WORD". A word, like a port's or a parameter's name, is an identifier of C. The families
   * array, image, points and onepath, and names with no family, are kept for onepath's own. */
  const char* name;
  const char* doc; /* one line */
  int32_t role;
  uint32_t flags;
  const onepath_port* const* inputs;
  const onepath_port* const* outputs;
  const onepath_param* const* params;
  double tolerance; /* between backends: |a - b| <= tolerance * max(1, |a|); 0 means equal */

  /* Refuses parameters that no input could make right. Sees no values. May be NULL. */
  onepath_call_function* check;
  /* Describes the outputs and names the buffers that the kernel reads. It touches no data, and may
   * run several times for one job. A reader's plan is its probe: it reads only the header. */
  onepath_call_function* plan;

  const char* const* extensions; /* lower case, no dot; NULL if it has no file */
  const char* default_path;      /* writers; NULL means "{name}" */
  int32_t (*recognizes)(const uint8_t* head, size_t size); /* readers' content test; may be NULL */

  /* For a plan that gives `allow_chunks` an index; NULL otherwise. Both run on the host, like a CPU
   * kernel that sees the whole input and has no output.
   * `order_rows` lists every row once, so that a stretch of the list makes a compact chunk. The
   * list follows from the index alone. `reach` gives the sink places in that list, in any order,
   * which hold at least the rows that the results at the places `wanted` depend on. */
  onepath_status (*order_rows)(onepath_call* call, uint64_t* rows);
  onepath_status (*reach)(onepath_call* call, const onepath_range* wanted, size_t count,
                          onepath_range_sink* sink, void* context);

  /* For a plan that allows tiles: narrows or widens `region`, a part of what the step adds, to the
   * part of an input that it depends on, which may not be empty. It sees what the plan saw. NULL
   * means the same region of each input. */
  onepath_status (*source_region)(onepath_call* call, size_t input, onepath_region* region);

  /* Readers and writers with one port. From the parameters alone, it names a compute operator that
   * does part of the coding on the job's path, or gives NULL. That step is put after the reader or
   * before the writer, and is given its parameters and its `extension`. May be NULL. */
  onepath_status (*companion)(onepath_call* call, const char** name);

  /* Compute operators with one output. From the parameters alone, it says whether the step can do
   * the work of earlier steps of the same operator. Those whose results nothing else uses then
   * become its stages, and their inputs its own. May be NULL. */
  onepath_status (*absorbs)(onepath_call* call, int32_t* answer);

  /* A JSON list of steps that reads no file and ends with this operator. `onepath check-plugin`
   * runs it. May be NULL. */
  const char* example_json;
} onepath_operator;

/* Its flavour is that of its library. Readers and writers have only a CPU kernel. A kernel may
 * return while the work that it queued on `call->stream` is still running. */
typedef struct onepath_kernel {
  size_t struct_size;
  const char* operator_name;
  onepath_call_function* run;
  /* Does what `run` would for each of several small jobs, which have one stream. If it fails, each
   * job is tried again alone. May be NULL. */
  onepath_status (*run_many)(onepath_call* const* calls, size_t count);
  /* Loads the libraries that `run` will need for this planned call, before its job takes a path
   * other than the CPU's. The device may not have started. A failure rules that path out, with its
   * message as the reason. May be NULL. */
  onepath_call_function* prepare;
} onepath_kernel;

#endif
