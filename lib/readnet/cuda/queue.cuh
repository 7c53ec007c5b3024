/* A queue is a CUDA stream. This has its memory operations, and the launching of kernels. */
#ifndef DIADEM_READNET_CUDA_QUEUE_CUH
#define DIADEM_READNET_CUDA_QUEUE_CUH

#include <cublasLt.h>
#include <map>
#include <tuple>
#include <type_traits>

#include "lib/readnet/cuda/values.cuh"
#include "lib/readnet/rules.h"

enum { WARP = 32, BLOCK_THREADS = 256, WORKSPACE_BYTES = 32 << 20 };

/* A product's sizes, strides and options, for which cuBLAS has chosen a kernel. */
typedef std::tuple<size_t, size_t, size_t, size_t, unsigned, bool> ProductKind;

struct GpuQueue : Queue {
    cudaStream_t stream;
    cublasLtHandle_t blas;
    void *workspace; /* for one operation at a time */
    std::map<ProductKind, cublasLtMatmulAlgo_t> algorithms;
};

static void (*fail)(const char *format, ...);

static void check(cudaError_t status) {
    if (status != cudaSuccess)
        fail("the GPU failed: %s", cudaGetErrorString(status));
}

static void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        fail("the GPU failed: cuBLAS: %s", cublasLtGetStatusString(status));
}

static GpuQueue *gpu(Queue *queue) {
    return static_cast<GpuQueue *>(queue);
}

static void *gpu_allocate(size_t bytes) {
    void *memory = NULL;
    check(cudaMalloc(&memory, bytes));
    check(cudaMemset(memory, 0, bytes));
    check(cudaDeviceSynchronize());
    return memory;
}

static void gpu_release(void *memory) {
    check(cudaFree(memory));
}

static Queue *gpu_queue_create(const Device *device) {
    GpuQueue *queue = new GpuQueue();
    queue->device = device;
    queue->workspace = gpu_allocate(WORKSPACE_BYTES);
    check(cudaStreamCreateWithFlags(&queue->stream, cudaStreamNonBlocking));
    check(cublasLtCreate(&queue->blas));
    return queue;
}

static void gpu_queue_free(Queue *queue) {
    if (!queue)
        return;
    check(cudaStreamSynchronize(gpu(queue)->stream));
    check(cublasLtDestroy(gpu(queue)->blas));
    check(cudaStreamDestroy(gpu(queue)->stream));
    gpu_release(gpu(queue)->workspace);
    delete gpu(queue);
}

static void gpu_clear(Queue *queue, void *memory, size_t bytes) {
    check(cudaMemsetAsync(memory, 0, bytes, gpu(queue)->stream));
}

/* The host's memory is never pinned, so the driver has copied it by the time that it returns. */
static void gpu_send(Queue *queue, const void *host, size_t bytes, void *memory) {
    check(cudaMemcpyAsync(memory, host, bytes, cudaMemcpyHostToDevice, gpu(queue)->stream));
}

/* A copy that had to wait for the kernels would hold up the other queues' copies meanwhile. */
static void gpu_fetch(Queue *queue, const void *memory, size_t bytes, void *host) {
    check(cudaStreamSynchronize(gpu(queue)->stream));
    check(cudaMemcpyAsync(host, memory, bytes, cudaMemcpyDeviceToHost, gpu(queue)->stream));
    check(cudaStreamSynchronize(gpu(queue)->stream));
}

/* The arguments are converted to the kernel's types, so that it sees a `void *` as the values that it holds. */
template <typename... Parameters, typename... Arguments>
static void launch_blocks(Queue *queue, dim3 blocks, dim3 threads, void (*kernel)(Parameters...),
                          Arguments... arguments) {
    kernel<<<blocks, threads, 0, gpu(queue)->stream>>>(static_cast<Parameters>(arguments)...);
    check(cudaGetLastError());
}

/* Runs kernel(count, arguments...) on at least count threads. */
template <typename Kernel, typename... Arguments>
static void launch(Queue *queue, size_t count, Kernel kernel, Arguments... arguments) {
    launch_blocks(queue, (unsigned)pieces_of(count, BLOCK_THREADS), BLOCK_THREADS, kernel, count, arguments...);
}

static __device__ size_t thread_number() {
    return (size_t)blockIdx.x * BLOCK_THREADS + threadIdx.x;
}

static __device__ float warp_sum(float value) {
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

static __device__ float warp_largest(float value) {
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value = fmaxf(value, __shfl_xor_sync(~0U, value, distance));
    return value;
}

#endif
