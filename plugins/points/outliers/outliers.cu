// points.outliers, compiled for CUDA.
#include "outliers/outliers.cpp"
