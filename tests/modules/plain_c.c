/* A reader, a compute step and a writer in C99, which need nothing but abi.h. */
#include <onepath/abi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRY(expression)                          \
  do {                                           \
    const onepath_status status_ = (expression); \
    if (status_ != ONEPATH_OK) return status_;   \
  } while (0)

static const onepath_host* host;
static int64_t blocks_on_loan; /* adopted by the host and not yet given back */

static onepath_status data_of(onepath_call* call, const onepath_value* value, onepath_buffer* out) {
  out->struct_size = sizeof *out;
  return host->get_buffer(call, value, "data", out);
}

static onepath_status plan_read(onepath_call* call) {
  FILE* file = fopen(call->path, "rb");
  if (file == NULL) return host->fail(ONEPATH_FAILED, "cannot open the file");
  const int64_t size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  fclose(file);
  TRY(host->add_buffer(call, call->outputs[0], "data", ONEPATH_UINT8, 1, &size));
  return host->count_items(call, (uint64_t)size);
}

static void give_back(void* block) {
  free(block);
  --blocks_on_loan;
}

static onepath_status run_read(onepath_call* call) {
  const onepath_datum earlier = {ONEPATH_DATUM_INTEGER, 0, 1, &blocks_on_loan};
  TRY(host->set_result(call, "blocks_on_loan", &earlier));

  onepath_buffer buffer;
  TRY(data_of(call, call->outputs[0], &buffer));
  const size_t size = (size_t)buffer.shape[0];
  buffer.strides = NULL;
  buffer.data = size == 0 ? NULL : malloc(size);
  if (size > 0 && buffer.data == NULL) return host->fail(ONEPATH_OUT_OF_MEMORY, "out of memory");
  ++blocks_on_loan;
  TRY(host->adopt_buffer(call, call->outputs[0], &buffer, buffer.data, give_back));
  if (size == 0) return ONEPATH_OK;

  FILE* file = fopen(call->path, "rb");
  if (file == NULL) return host->fail(ONEPATH_FAILED, "cannot open the file");
  const size_t got = fread(buffer.data, 1, size, file);
  fclose(file);
  return got == size ? ONEPATH_OK : host->fail(ONEPATH_FAILED, "the file has shrunk");
}

static int32_t recognizes(const uint8_t* head, size_t size) {
  return size >= 5 && memcmp(head, "BYTES", 5) == 0;
}

static onepath_status plan_add(onepath_call* call) {
  onepath_buffer input;
  TRY(data_of(call, call->inputs[0], &input));
  TRY(host->read(call, call->inputs[0], "data"));
  return host->add_buffer(call, call->outputs[0], "data", ONEPATH_UINT8, 1, input.shape);
}

struct Addition {
  const uint8_t* from;
  uint8_t* to;
  int64_t amount;
};

static onepath_status add_one(void* context, size_t index) {
  const struct Addition* addition = context;
  const int64_t sum = addition->from[index] + addition->amount;
  if (sum > UINT8_MAX) return host->fail(ONEPATH_FAILED, "a byte overflows");
  addition->to[index] = (uint8_t)sum;
  return ONEPATH_OK;
}

static onepath_status run_add(onepath_call* call) {
  onepath_buffer input;
  onepath_buffer output;
  TRY(data_of(call, call->inputs[0], &input));
  TRY(data_of(call, call->outputs[0], &output));
  const int64_t* amount = host->param(call, "amount")->items;
  struct Addition addition = {input.data, output.data, *amount};
  return host->parallel_for(call, (size_t)input.shape[0], add_one, &addition);
}

static onepath_status plan_write(onepath_call* call) {
  return host->read(call, call->inputs[0], "data");
}

static onepath_status run_write(onepath_call* call) {
  /* It asks with a struct that ends before `identity`, which must then be left alone. */
  onepath_buffer input = {.struct_size = offsetof(onepath_buffer, identity), .identity = 0};
  TRY(host->get_buffer(call, call->inputs[0], "data", &input));
  if (input.identity != 0) return host->fail(ONEPATH_FAILED, "the host wrote past struct_size");

  FILE* file = fopen(call->path, "wb");
  if (file == NULL) return host->fail(ONEPATH_FAILED, "cannot open the file");
  const size_t size = (size_t)input.shape[0];
  const int whole = fwrite(input.data, 1, size, file) == size;
  return fclose(file) == 0 && whole ? ONEPATH_OK : host->fail(ONEPATH_FAILED, "cannot write");
}

static const onepath_port port = {sizeof port, "bytes", "bytes"};
static const onepath_port* const ports[] = {&port, NULL};
static const char* const extensions[] = {"bin", "raw.bin", NULL};
static const char* const plain_extension[] = {"bin", NULL};

/* These two tables end early, as an older plugin's would. What lies beyond must never be read. */
static const onepath_param amount = {.struct_size = offsetof(onepath_param, choices),
                                     .name = "amount",
                                     .doc = "What to add.",
                                     .type = ONEPATH_DATUM_INTEGER,
                                     .flags = ONEPATH_PARAM_MINIMUM | ONEPATH_PARAM_MAXIMUM,
                                     .default_json = "1",
                                     .maximum = UINT8_MAX,
                                     .choices = extensions};
static const onepath_param* const add_params[] = {&amount, NULL};
static const onepath_operator adder = {.struct_size = offsetof(onepath_operator, extensions),
                                       .name = "bytes.add",
                                       .doc = "Add to each byte.",
                                       .inputs = ports,
                                       .outputs = ports,
                                       .params = add_params,
                                       .plan = plan_add,
                                       .extensions = extensions};

static const onepath_operator reader = {.struct_size = sizeof reader,
                                        .name = "bytes.read",
                                        .doc = "Read a file's bytes.",
                                        .role = ONEPATH_ROLE_READER,
                                        .outputs = ports,
                                        .plan = plan_read,
                                        .extensions = extensions,
                                        .recognizes = recognizes};

static const onepath_operator writer = {.struct_size = sizeof writer,
                                        .name = "bytes.write",
                                        .doc = "Write bytes to a file.",
                                        .role = ONEPATH_ROLE_WRITER,
                                        .inputs = ports,
                                        .plan = plan_write,
                                        .extensions = plain_extension};

static const onepath_kernel read_kernel = {sizeof read_kernel, "bytes.read", run_read};
static const onepath_kernel add_kernel = {sizeof add_kernel, "bytes.add", run_add};
static const onepath_kernel write_kernel = {sizeof write_kernel, "bytes.write", run_write};

ONEPATH_EXPORT const onepath_module* onepath_entry(const onepath_host* table) {
  static const onepath_operator* const operators[] = {&reader, &adder, &writer, NULL};
  static const onepath_kernel* const kernels[] = {&read_kernel, &add_kernel, &write_kernel, NULL};
  static const onepath_module module = {sizeof module, ONEPATH_ABI_VERSION, "plain_c",
                                        "1",           operators,           kernels};
  host = table;
  return &module;
}
