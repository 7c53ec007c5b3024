/* Vector code that is written once, compiled for each instruction set, and chosen when the program runs. */
#ifndef DIADEM_MATH_CPU_H
#define DIADEM_MATH_CPU_H

typedef enum { CPU_PLAIN, CPU_AVX2, CPU_AVX512 } CpuLevel;

/* The best level that the CPU has, lowered by the environment variable DIADEM_CPU (plain, avx2 or avx512). */
CpuLevel cpu_level(void);

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Defines `static void name parameters`, whose body follows the macro:
 *
 *     VECTORISED(scale, (float *x, size_t n, float by), (x, n, by)) {
 *         for (size_t i = 0; i < n; i++)
 *             x[i] *= by;
 *     }
 *
 * What the body calls should be ALWAYS_INLINE. The compiler neither reorders nor fuses float operations, so every
 * level gives the same bits; a sum is vectorised only if it is written in lanes, as in vector_dot. */
#if defined(__x86_64__)
#define VECTORISED(name, parameters, arguments)                                                                        \
    ALWAYS_INLINE void name##_body parameters;                                                                         \
    __attribute__((target("avx2,fma,bmi,bmi2,popcnt,f16c"))) static void name##_avx2 parameters {                      \
        name##_body arguments;                                                                                         \
    }                                                                                                                  \
    __attribute__((                                                                                                    \
        target("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi,bmi2,popcnt,f16c"))) static void name##_avx512 parameters { \
        name##_body arguments;                                                                                         \
    }                                                                                                                  \
    static void name parameters {                                                                                      \
        CpuLevel level = cpu_level();                                                                                  \
        if (level == CPU_AVX512)                                                                                       \
            name##_avx512 arguments;                                                                                   \
        else if (level == CPU_AVX2)                                                                                    \
            name##_avx2 arguments;                                                                                     \
        else                                                                                                           \
            name##_body arguments;                                                                                     \
    }                                                                                                                  \
    ALWAYS_INLINE void name##_body parameters
#else
#define VECTORISED(name, parameters, arguments) static void name parameters
#endif

/* VECTORISED, for a function that other files call. */
#define KERNEL(name, parameters, arguments)                                                                            \
    static void name##_vectorised parameters;                                                                          \
    void name parameters {                                                                                             \
        name##_vectorised arguments;                                                                                   \
    }                                                                                                                  \
    VECTORISED(name##_vectorised, parameters, arguments)

#endif
