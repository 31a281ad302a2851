# The static runtime opens the driver on first use, so this library loads where there is none.
onepath_add_backend(cuda backend.cpp link.cpp memory.cpp properties.cpp read_back.cu)
target_link_libraries(cuda_backend PRIVATE CUDA::cudart_static CUDA::nvtx3)
onepath_unify_sources(cuda_backend)
