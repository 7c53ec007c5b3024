#include "lib/math/gemm.h"

#include <cblas.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <oneapi/dnnl/dnnl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/limits.h"
#include "lib/base/memory.h"
#include "lib/math/cpu.h"
#include "lib/math/vector.h"

/* Of the OpenMP runtime that both libraries use. It holds for the calling thread. */
void omp_set_num_threads(int threads);

/* OpenBLAS maps a buffer for each thread of its own as it loads, and one for each concurrent caller. If that fails, as
 * under ulimit -v, it tries again for ever. So only a float product loads it, and it is told to use one thread. */
enum { BUFFER_BYTES = 128 << 20, WATCH_MICROSECONDS = 100000 };

static __typeof__(cblas_sgemm) *sgemm;
static sem_t turns;
static _Thread_local volatile sig_atomic_t inside_openblas;

/* Before main, because setenv is not safe beside other threads. The second is for OpenMP builds of OpenBLAS. */
__attribute__((constructor)) static void ask_for_one_thread(void) {
    if (setenv("OPENBLAS_NUM_THREADS", "1", 1) != 0 || setenv("OMP_NUM_THREADS", "1", 1) != 0)
        fatal("out of memory");
}

static bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* Runs on whichever thread is using the CPU. Checking for room beforehand is not enough: another thread may take it. */
static void stop_if_retrying(int number) {
    (void)number;
    if (inside_openblas && errno == ENOMEM)
        fatal("out of memory");
}

static void load_openblas(void) {
    bool limited = is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
    if (limited) {
        if (memory_available() < BUFFER_BYTES)
            fatal("out of memory");
        struct timeval period = {.tv_usec = WATCH_MICROSECONDS};
        sigaction(SIGPROF, &(struct sigaction){.sa_handler = stop_if_retrying, .sa_flags = SA_RESTART}, NULL);
        setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
    }
    void *library = dlopen("libopenblas.so.0", RTLD_LAZY);
    if (!library)
        fatal("cannot load OpenBLAS: %s", dlerror());
    sgemm = dlsym(library, "cblas_sgemm");
    int (*threading)(void) = dlsym(library, "openblas_get_parallel");
    if (!sgemm || !threading)
        fatal("cannot load OpenBLAS: it lacks the CBLAS interface");
    /* Under a limit, half of the room is left for data. */
    size_t callers = limited ? max_size(memory_available() / 2 / BUFFER_BYTES, 1) : SEM_VALUE_MAX;
    /* A build without threads has no locks either, and computes garbage when two threads call it. */
    sem_init(&turns, 0, threading() == OPENBLAS_SEQUENTIAL ? 1 : (unsigned)callers);
}

void gemm(size_t m, size_t n, size_t k, Operand a, Operand b, float keep, float *c, size_t c_stride) {
    static pthread_once_t loaded = PTHREAD_ONCE_INIT;
    if (m == 0 || n == 0)
        return;
    /* OpenBLAS would clear c one float at a time. */
    for (size_t row = 0; row < m && keep == 0; row++)
        memset(c + row * c_stride, 0, n * sizeof *c);
    keep = keep == 0 ? 1 : keep;
    omp_set_num_threads(1);
    errno = 0;
    inside_openblas = true;
    pthread_once(&loaded, load_openblas);
    TEMP_FAILURE_RETRY(sem_wait(&turns));
    errno = 0;
    sgemm(CblasRowMajor, a.transposed ? CblasTrans : CblasNoTrans, b.transposed ? CblasTrans : CblasNoTrans, (blasint)m,
          (blasint)n, (blasint)k, 1, a.values, (blasint)a.stride, b.values, (blasint)b.stride, keep, c,
          (blasint)c_stride);
    sem_post(&turns);
    inside_openblas = false;
}

VECTORISED(round_weights, (const float *weights, size_t count, float factor, int8_t *restrict rounded),
           (weights, count, factor, rounded)) {
    for (size_t i = 0; i < count; i++)
        rounded[i] = (int8_t)(weights[i] * factor + copysignf(0.5F, weights[i]));
}

float int8_quantize(const float *weights, size_t count, int8_t *rounded) {
    float largest = vector_largest_magnitude(weights, count);
    float scale = largest > 1e-30F ? largest / INT8_MAX : 1; /* weights this small round to zero */
    round_weights(weights, count, 1 / scale, rounded);
    return scale;
}

static void limit_onednn_to_cpu_level(void) {
#if defined(__x86_64__)
    if (cpu_level() != CPU_AVX512 && __builtin_cpu_supports("avx2"))
        if (cpu_level() == CPU_PLAIN || __builtin_cpu_supports("avx512bw"))
            dnnl_set_max_cpu_isa(cpu_level() == CPU_AVX2 ? dnnl_cpu_isa_avx2 : dnnl_cpu_isa_sse41);
#endif
}

void int8_product(size_t rows, size_t outputs, size_t width, const uint8_t *inputs, size_t input_stride,
                  const int8_t *weights, int32_t *sums) {
    static pthread_once_t limited = PTHREAD_ONCE_INIT;
    if (rows == 0 || outputs == 0)
        return;
    pthread_once(&limited, limit_onednn_to_cpu_level);
    omp_set_num_threads(1);
    const int32_t no_offset = 0;
    dnnl_status_t status = dnnl_gemm_u8s8s32('N', 'T', 'F', (dnnl_dim_t)rows, (dnnl_dim_t)outputs, (dnnl_dim_t)width, 1,
                                             inputs, (dnnl_dim_t)input_stride, 0, weights, (dnnl_dim_t)width, 0, 0,
                                             sums, (dnnl_dim_t)outputs, &no_offset);
    if (status != dnnl_success)
        fatal(status == dnnl_out_of_memory ? "out of memory" : "oneDNN failed to multiply");
}
