/* The back end for NVIDIA's GPUs. It is compiled once for each workload, whose opener OPENER names. */
#include <stdio.h>

#include "lib/readnet/cuda/attention.cuh"
#include "lib/readnet/cuda/classes.cuh"
#include "lib/readnet/cuda/embedding.cuh"
#include "lib/readnet/cuda/gates.cuh"

enum {
    OLDEST_GENERATION = 8,      /* the first with tensor cores for both 16-bit types */
    RESERVED_BYTES = 512 << 20, /* for the queues' workspaces, and for cuBLAS's kernels as they are loaded */
};

static __global__ void adam_weights(size_t count, float *weights, const float *gradient, float *mean, float *variance,
                                    float step_size) {
    const size_t i = thread_number();
    if (i >= count)
        return;
    float weight = weights[i], own_mean = mean[i], own_variance = variance[i];
    adam_rule(&weight, gradient[i], &own_mean, &own_variance, step_size);
    weights[i] = weight;
    mean[i] = own_mean;
    variance[i] = own_variance;
}

static void gpu_update_weights(Queue *queue, float *weights, const float *gradient, float *mean, float *variance,
                               size_t count, float step_size) {
    launch(queue, count, adam_weights, weights, gradient, mean, variance, step_size);
}

static const Device GPU = {.value_bytes = sizeof(Value),
                           .multiple = PACK,
                           .own_memory = true,
                           .joins_lstm = true,
                           .allocate = gpu_allocate,
                           .release = gpu_release,
                           .queue_create = gpu_queue_create,
                           .queue_free = gpu_queue_free,
                           .clear = gpu_clear,
                           .send = gpu_send,
                           .fetch = gpu_fetch,
                           .round = gpu_round,
                           .layer_forward = gpu_layer_forward,
                           .layer_backward = gpu_layer_backward,
                           .layer_accumulate = gpu_layer_accumulate,
                           .activation_backward = gpu_activation_backward,

                           .gather = gpu_gather,
                           .pool_forward = gpu_pool_forward,
                           .pool_backward = gpu_pool_backward,
                           .lstm_start_forward = gpu_lstm_start_forward,

                           .lstm_step_forward = gpu_lstm_step_forward,
                           .lstm_step_backward = gpu_lstm_step_backward,
                           .lstm_start_backward = gpu_lstm_start_backward,
                           .attend_forward = gpu_attend_forward,
                           .attend_backward = gpu_attend_backward,
                           .softmax = gpu_softmax,
                           .cross_entropy_backward = gpu_cross_entropy_backward,
                           .add_windows = gpu_add_windows,
                           .update_weights = gpu_update_weights,
                           .embedding_scratch = gpu_embedding_scratch,
                           .update_embedding = gpu_update_embedding};

/* Takes the first GPU that CUDA_VISIBLE_DEVICES leaves. Threads that wait for it sleep, so that they cost no CPU. */
extern "C" const char *OPENER(Device *device, void (*on_failure)(const char *format, ...)) {
    cudaDeviceProp properties;
    size_t free_bytes = 0, all_bytes = 0;
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return "this machine has no NVIDIA driver";
    cudaError_t status = cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
    if (status == cudaSuccess)
        status = cudaGetDeviceProperties(&properties, 0);
    if (status == cudaSuccess)
        status = cudaMemGetInfo(&free_bytes, &all_bytes);
    if (status != cudaSuccess)
        return cudaGetErrorString(status);
    if (properties.major < OLDEST_GENERATION)
        return "it needs compute capability 8.0 or more, as of an A100 or an RTX 30";
    fail = on_failure;
    *device = GPU;
    device->room = free_bytes - min_size(free_bytes, RESERVED_BYTES);
    snprintf(device->name, sizeof device->name, "%s", properties.name);
    return NULL;
}
