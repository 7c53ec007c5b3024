/* Matrix products, by cuBLAS. */
#ifndef DIADEM_READNET_CUDA_PRODUCTS_CUH
#define DIADEM_READNET_CUDA_PRODUCTS_CUH

#include "lib/readnet/cuda/queue.cuh"

enum { A_TRANSPOSED = 1, B_TRANSPOSED = 2, ADD = 4, TO_FLOATS = 8, WITH_BIAS = 16 };

/* c (m x n) = a (m x k) . b (k x n). The rows of b and c are contiguous, and the bias is of c's type. */
typedef struct {
    size_t m, n, k, a_stride;
    unsigned options;
    const void *a, *b;
    void *c;
    const void *bias;
    struct {
        const void *a, *b, *c;
    } twin; /* a second product of the same kind, later in the same arena; or NULLs */
} GpuProduct;

/* cuBLAS is column-major, so it is asked for c' = b' . a'. */
typedef struct {
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t a, b, c;
} BlasDescription;

static void add_twin(cublasLtMatrixLayout_t layout, const void *first, const void *second) {
    const int32_t count = 2;
    const int64_t offset = (const Value *)second - (const Value *)first;
    check(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count));
    check(
        cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &offset, sizeof offset));
}

static void describe(const GpuProduct &p, BlasDescription *to) {
    const bool a_transposed = p.options & A_TRANSPOSED, b_transposed = p.options & B_TRANSPOSED;
    const cublasOperation_t first = b_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t second = a_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    check(cublasLtMatmulDescInit(&to->product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    check(cublasLtMatmulDescSetAttribute(&to->product, CUBLASLT_MATMUL_DESC_TRANSA, &first, sizeof first));
    check(cublasLtMatmulDescSetAttribute(&to->product, CUBLASLT_MATMUL_DESC_TRANSB, &second, sizeof second));
    if (p.options & WITH_BIAS) {
        const cublasLtEpilogue_t then = CUBLASLT_EPILOGUE_BIAS;
        check(cublasLtMatmulDescSetAttribute(&to->product, CUBLASLT_MATMUL_DESC_EPILOGUE, &then, sizeof then));
        check(cublasLtMatmulDescSetAttribute(&to->product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &p.bias, sizeof p.bias));
    }
    const size_t b_stride = b_transposed ? p.k : p.n;
    check(cublasLtMatrixLayoutInit(&to->a, BLAS_TYPE, a_transposed ? p.m : p.k, a_transposed ? p.k : p.m, p.a_stride));
    check(cublasLtMatrixLayoutInit(&to->b, BLAS_TYPE, b_stride, b_transposed ? p.n : p.k, b_stride));
    check(cublasLtMatrixLayoutInit(&to->c, p.options & TO_FLOATS ? CUDA_R_32F : BLAS_TYPE, p.n, p.m, p.n));
    if (p.twin.c) {
        add_twin(&to->a, p.a, p.twin.a);
        add_twin(&to->b, p.b, p.twin.b);
        add_twin(&to->c, p.c, p.twin.c);
    }
}

static cublasStatus_t start_product(GpuQueue *queue, const GpuProduct &p, const cublasLtMatmulAlgo_t &algorithm) {
    BlasDescription d;
    describe(p, &d);
    const float one = 1, keep = p.options & ADD ? 1 : 0;
    return cublasLtMatmul(queue->blas, &d.product, &one, p.b, &d.b, p.a, &d.a, &keep, p.c, &d.c, p.c, &d.c, &algorithm,
                          queue->workspace, WORKSPACE_BYTES, queue->stream);
}

/* Only a weight's gradient, which sums over the whole batch, may be summed in pieces. Any other row is then summed in
 * one order, so that a read's result does not depend on how many others there are. */
static cublasLtMatmulAlgo_t choose_algorithm(GpuQueue *queue, const GpuProduct &p) {
    const uint64_t workspace = WORKSPACE_BYTES;
    const uint32_t alignment = 16;
    const uint32_t sums =
        p.options & A_TRANSPOSED ? CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE : CUBLASLT_REDUCTION_SCHEME_NONE;
    cublasLtMatmulPreferenceOpaque_t wish;
    check(cublasLtMatmulPreferenceInit(&wish));
    check(cublasLtMatmulPreferenceSetAttribute(&wish, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace,
                                               sizeof workspace));
    check(cublasLtMatmulPreferenceSetAttribute(&wish, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, &sums, sizeof sums));
    for (auto matrix : {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
                        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES})
        check(cublasLtMatmulPreferenceSetAttribute(&wish, matrix, &alignment, sizeof alignment));
    BlasDescription d;
    describe(p, &d);
    cublasLtMatmulHeuristicResult_t best;
    int found = 0;
    check(cublasLtMatmulAlgoGetHeuristic(queue->blas, &d.product, &d.b, &d.a, &d.c, &d.c, &wish, 1, &best, &found));
    if (!found)
        fail("the GPU failed: cuBLAS has no kernel for a product of %zu x %zu x %zu", p.m, p.n, p.k);
    return best.algo;
}

/* The number of rows changes from call to call, and choosing a kernel takes longer than a step of the LSTM. So one is
 * chosen for each power of two, and serves the sizes below it, except for a few that cuBLAS refuses it for. */
static void multiply(Queue *queue, const GpuProduct &p) {
    const size_t fewest_rows = 128;
    GpuProduct typical = p;
    size_t *rows = p.options & A_TRANSPOSED ? &typical.k : &typical.m, power = fewest_rows;
    while (power < *rows)
        power *= 2;
    *rows = power;
    const auto [entry, is_new] =
        gpu(queue)->algorithms.try_emplace({typical.m, p.n, typical.k, p.a_stride, p.options, p.twin.c != NULL});
    if (is_new)
        entry->second = choose_algorithm(gpu(queue), typical);
    cublasStatus_t status = start_product(gpu(queue), p, entry->second);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED)
        status = start_product(gpu(queue), p, choose_algorithm(gpu(queue), p));
    check(status);
}

#endif
