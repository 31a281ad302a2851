/* OpenBLAS asks this for OPENBLAS_NUM_THREADS as it loads, and would otherwise start a thread for
 * each processor. onepath has its own. The name is the linker's. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming) */
int __wrap_openblas_num_threads_env(void) { return 1; }
