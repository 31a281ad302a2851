/* The plain data that crosses a library's edge. Text is UTF-8 and ends with a zero byte. */
#ifndef ONEPATH_ABI_TYPES_H
#define ONEPATH_ABI_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* A function that fails returns `host->fail(status, message)`. Take an unknown status for
 * ONEPATH_FAILED. */
typedef int32_t onepath_status;
enum {
  ONEPATH_OK = 0,
  ONEPATH_FAILED = 1,        /* would fail on any path, so the job is not tried again */
  ONEPATH_OUT_OF_MEMORY = 2, /* on a device, the job is tried again in less memory */
  ONEPATH_DEVICE_FAULT = 3,  /* the device is lost, and gets no more work */
  ONEPATH_UNAVAILABLE = 4,   /* a driver, device or library is missing */
  ONEPATH_CANCELLED = 5,
  ONEPATH_CODE_FAULT = 6 /* the device is lost through this job's code, so it is not tried again */
};

/* An element type: DLPack's type code times 256, plus the size in bits. */
typedef int32_t onepath_dtype;
enum {
  ONEPATH_INT8 = 0x008,
  ONEPATH_INT16 = 0x010,
  ONEPATH_INT32 = 0x020,
  ONEPATH_INT64 = 0x040,
  ONEPATH_UINT8 = 0x108,
  ONEPATH_UINT16 = 0x110,
  ONEPATH_UINT32 = 0x120,
  ONEPATH_UINT64 = 0x140,
  ONEPATH_FLOAT16 = 0x210,
  ONEPATH_FLOAT32 = 0x220,
  ONEPATH_FLOAT64 = 0x240,
  ONEPATH_COMPLEX64 = 0x540,
  ONEPATH_COMPLEX128 = 0x580,
  ONEPATH_BOOL8 = 0x608
};

typedef int32_t onepath_datum_type;
enum {
  ONEPATH_DATUM_BOOLEAN = 1, /* int64_t, 0 or 1 */
  ONEPATH_DATUM_INTEGER = 2, /* int64_t */
  ONEPATH_DATUM_NUMBER = 3,  /* double */
  ONEPATH_DATUM_STRING = 4,  /* const char* */
  ONEPATH_DATUM_JSON = 5     /* const char*: JSON text, for nested things such as a polygon */
};

/* A parameter, an attribute, a result or a device's property. Whoever keeps one copies it. */
typedef struct onepath_datum {
  onepath_datum_type type;
  int32_t is_list;
  size_t count; /* 1 unless it is a list */
  const void* items;
} onepath_datum;

/* The places from `begin` up to, but not including, `end`. */
typedef struct onepath_range {
  uint64_t begin;
  uint64_t end;
} onepath_range;

/* Part of a grid, which is a buffer's first two axes. A range that ends past its axis goes on from
 * that axis's start, and is no longer than the axis. */
typedef struct onepath_region {
  onepath_range rows;
  onepath_range columns;
} onepath_region;

/* One named array of a value. It never changes once the step that made it has ended. */
typedef struct onepath_buffer {
  size_t struct_size;
  const char* name;
  onepath_dtype dtype;
  int32_t rank;
  const int64_t* shape;
  const int64_t* strides; /* in bytes; a new buffer is dense and row-major, as is one given NULL */
  /* In host memory for readers and writers, in the backend's memory for compute steps. NULL while
   * planning, for an input that the plan did not `read`, and for a reader's column that no step
   * needs. A new buffer is aligned to 256 bytes; an input, which may be a view or a program's own
   * array, only to its element. */
  void* data;
  uint64_t identity; /* equal for buffers that share their storage */
  /* NULL unless the job is tiled. Then `shape` is still that of the whole grid, but only this part
   * of it is here: `data` and `strides` are those of a dense array of just that. */
  const onepath_region* window;
} onepath_buffer;

/* A kind name, named buffers, attributes and attachments. Reached through the host's table. */
typedef struct onepath_value onepath_value;

/* One item of a parallel loop. */
typedef onepath_status onepath_loop_body(void* context, size_t index);

typedef void onepath_release(void* object);

#endif
