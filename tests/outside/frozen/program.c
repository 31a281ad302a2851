/* A program in C that sorts three numbers with libonepath. */
#include <onepath/engine.h>

#include <stdio.h>

int main(void) {
  double numbers[] = {3, 1, 2};
  const int64_t size = 3;
  onepath_buffer buffer = {sizeof buffer, "data", ONEPATH_FLOAT64, 1, &size, NULL, numbers};
  onepath_place place = {NULL, 0};
  onepath_engine* engine = NULL;
  onepath_pipeline* pipeline = NULL;
  onepath_value* input = NULL;
  onepath_result* result = NULL;
  if (onepath_engine_make(&engine) ||
      onepath_pipeline_make(engine,
                            "{\"steps\": [{\"op\": \"input\", \"kind\": \"array\"}, "
                            "{\"op\": \"array.sort\"}, {\"op\": \"output\"}]}",
                            NULL, &pipeline) ||
      onepath_value_make("array", &input) ||
      onepath_value_add(input, &buffer, NULL, place, NULL, NULL) ||
      onepath_pipeline_run(pipeline, (const onepath_value* const*)&input, 1, 0, NULL, &result) ||
      onepath_value_get_buffer(onepath_result_output(result, 0), "data", &buffer, &place)) {
    puts(onepath_last_error());
    return 1;
  }
  onepath_engine_free(engine);
  onepath_pipeline_free(pipeline);
  onepath_value_free(input);
  const double* sorted = buffer.data;
  printf("%g %g %g\n", sorted[0], sorted[1], sorted[2]);
  onepath_result_free(result);
  return 0;
}
