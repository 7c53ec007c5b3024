/* The type of a value, which the workload decides, and reading and writing eight at a time. */
#ifndef DIADEM_READNET_CUDA_VALUES_CUH
#define DIADEM_READNET_CUDA_VALUES_CUH

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <library_types.h>

/* Prediction takes the 16-bit type with more digits. Training takes that with a float's range, because gradients
 * would fall below the other's. */
#if defined(WORKLOAD_exact)
#define VALUE_NUMBER float
#define BLAS_TYPE CUDA_R_32F
#elif defined(WORKLOAD_prediction)
#define VALUE_NUMBER __half
#define BLAS_TYPE CUDA_R_16F
#else
#define VALUE_NUMBER __nv_bfloat16
#define BLAS_TYPE CUDA_R_16BF
#endif
typedef VALUE_NUMBER Value;

enum { PACK = 8 }; /* 16 bytes of 16-bit values: the widest load, and the alignment that tensor cores want */

typedef struct {
    float at[PACK];
} Pack;

/* What is used once is kept from pushing the LSTM's states out of the cache. */
typedef enum { REUSED, USED_ONCE } Reuse;

template <typename Stored> static __device__ Pack load(const Stored *from, Reuse reuse = REUSED) {
    uint4 words[sizeof(Stored) / 2];
    for (size_t i = 0; i < sizeof(Stored) / 2; i++)
        words[i] = reuse == REUSED ? ((const uint4 *)from)[i] : __ldcs((const uint4 *)from + i);
    Stored values[PACK];
    memcpy((void *)values, words, sizeof values);
    Pack pack;
    for (int i = 0; i < PACK; i++)
        pack.at[i] = (float)values[i];
    return pack;
}

template <typename Stored> static __device__ void store(Stored *to, const Pack &pack, Reuse reuse = REUSED) {
    Stored values[PACK];
    for (int i = 0; i < PACK; i++)
        values[i] = (Stored)pack.at[i];
    uint4 words[sizeof(Stored) / 2];
    memcpy(words, values, sizeof values);
    for (size_t i = 0; i < sizeof(Stored) / 2; i++)
        if (reuse == REUSED)
            ((uint4 *)to)[i] = words[i];
        else
            __stcs((uint4 *)to + i, words[i]);
}

/* The GPU's own tanh is one instruction, and as good as a 16-bit value. */
static __device__ float tanh_of(float x) {
    if (sizeof(Value) == sizeof(float))
        return tanhf(x);
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
}

static __device__ float sigmoid_of(float x) {
    return 0.5F + 0.5F * tanh_of(0.5F * x);
}

#endif
