// The kernel of custom-kernel.json. It is launched with at least one thread for each element.
__global__ void leaky_relu(const float* x, float* out, float slope, size_t count) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) out[i] = x[i] > 0 ? x[i] : x[i] * slope;
}
