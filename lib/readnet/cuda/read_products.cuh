/* A small product for each read, on tensor cores. cuBLAS batches only products of one size, and reads have many. */
#ifndef DIADEM_READNET_CUDA_READ_PRODUCTS_CUH
#define DIADEM_READNET_CUDA_READ_PRODUCTS_CUH

#include <cuda_pipeline_primitives.h>
#include <mma.h>

#include "lib/readnet/cuda/queue.cuh"

enum { FRAGMENT = 16, WARP_TILE = 32, TILE_DEPTH = 32, TILE_WARPS = 4, TILE_THREADS = TILE_WARPS * WARP };

enum { RESIDENT_TILES = 7 }; /* on one multiprocessor, so that some load while others multiply */

/* A matrix for each read, end to end. Rows of 0 stands for a row for each of the read's tokens. */
typedef struct {
    const void *values;
    size_t rows, columns;
} ReadMatrices;

template <typename Stored> struct ReadMatrix {
    Stored *values;
    unsigned rows, columns;
};

template <typename Stored>
static __device__ ReadMatrix<Stored> matrix_of(const ReadMatrices &all, const Spans &reads, size_t read) {
    const size_t first = all.rows ? read * all.rows : reads.starts[read] - reads.starts[0];
    const size_t rows = all.rows ? all.rows : reads.starts[read + 1] - reads.starts[read];
    return {(Stored *)all.values + first * all.columns, (unsigned)rows, (unsigned)all.columns};
}

/* A piece of a matrix, with zeros beyond its edges. Each row has a spare pack, to spread them over the banks. */
template <int ROWS, int COLUMNS> struct alignas(32) SharedTile {
    static const int STRIDE = COLUMNS + PACK;
    Value at[ROWS][STRIDE];

    /* Starts the copies, all at once. */
    __device__ void fill(const ReadMatrix<Value> &from, unsigned first_row, unsigned first_column) {
#pragma unroll
        for (unsigned done = 0; done < ROWS * COLUMNS; done += TILE_THREADS * PACK) {
            const unsigned i = done + threadIdx.x * PACK, row = first_row + i / COLUMNS;
            const unsigned column = first_column + i % COLUMNS;
            Value *to = &at[i / COLUMNS][i % COLUMNS];
            if (row < from.rows && column < from.columns)
                __pipeline_memcpy_async(to, from.values + row * from.columns + column, sizeof(uint4));
            else
                *(uint4 *)to = uint4{};
        }
    }
};

#ifdef WORKLOAD_exact
/* Tensor cores take no floats. */
template <bool A_TRANSPOSED, bool B_TRANSPOSED, int ROWS, int COLUMNS>
static __device__ void multiply_tile(const ReadMatrix<Value> &a, const ReadMatrix<Value> &b, unsigned first_row,
                                     unsigned first_column, float (*sums)[COLUMNS + PACK]) {
    const unsigned depth = min(A_TRANSPOSED ? a.rows : a.columns, B_TRANSPOSED ? b.columns : b.rows);
    const unsigned rows = A_TRANSPOSED ? a.columns : a.rows, columns = B_TRANSPOSED ? b.rows : b.columns;
    for (unsigned i = threadIdx.x; i < ROWS * COLUMNS; i += TILE_THREADS) {
        const unsigned row = first_row + i / COLUMNS, column = first_column + i % COLUMNS;
        float sum = 0;
        for (unsigned k = 0; row < rows && column < columns && k < depth; k++)
            sum += a.values[A_TRANSPOSED ? k * a.columns + row : row * a.columns + k] *
                   b.values[B_TRANSPOSED ? column * b.columns + k : k * b.columns + column];
        sums[i / COLUMNS][i % COLUMNS] = sum;
    }
}
#else
/* Each warp makes a square of two by two fragments. */
template <bool A_TRANSPOSED, bool B_TRANSPOSED, int ROWS, int COLUMNS>
static __device__ void multiply_tile(const ReadMatrix<Value> &a, const ReadMatrix<Value> &b, unsigned first_row,
                                     unsigned first_column, float (*sums)[COLUMNS + PACK]) {
    using namespace nvcuda::wmma;
    __shared__ SharedTile<A_TRANSPOSED ? TILE_DEPTH : ROWS, A_TRANSPOSED ? ROWS : TILE_DEPTH> a_tile;
    __shared__ SharedTile<B_TRANSPOSED ? COLUMNS : TILE_DEPTH, B_TRANSPOSED ? TILE_DEPTH : COLUMNS> b_tile;
    fragment<matrix_a, FRAGMENT, FRAGMENT, FRAGMENT, Value, std::conditional_t<A_TRANSPOSED, col_major, row_major>>
        x[2];
    fragment<matrix_b, FRAGMENT, FRAGMENT, FRAGMENT, Value, std::conditional_t<B_TRANSPOSED, col_major, row_major>>
        y[2];
    fragment<accumulator, FRAGMENT, FRAGMENT, FRAGMENT, float> square[2][2];
    const int warp = threadIdx.x / WARP, across = COLUMNS / WARP_TILE;
    const int top = warp / across * WARP_TILE, left = warp % across * WARP_TILE;
    for (int i = 0; i < 4; i++)
        fill_fragment(square[i / 2][i % 2], 0);
    for (unsigned done = 0; done < (A_TRANSPOSED ? a.rows : a.columns); done += TILE_DEPTH) {
        a_tile.fill(a, A_TRANSPOSED ? done : first_row, A_TRANSPOSED ? first_row : done);
        b_tile.fill(b, B_TRANSPOSED ? first_column : done, B_TRANSPOSED ? done : first_column);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE_DEPTH; k += FRAGMENT) {
#pragma unroll
            for (int i = 0; i < 2; i++) {
                const int row = top + i * FRAGMENT, column = left + i * FRAGMENT;
                load_matrix_sync(x[i], A_TRANSPOSED ? &a_tile.at[k][row] : &a_tile.at[row][k], a_tile.STRIDE);
                load_matrix_sync(y[i], B_TRANSPOSED ? &b_tile.at[column][k] : &b_tile.at[k][column], b_tile.STRIDE);
            }
#pragma unroll
            for (int i = 0; i < 4; i++)
                mma_sync(square[i / 2][i % 2], x[i / 2], y[i % 2], square[i / 2][i % 2]);
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        store_matrix_sync(&sums[top + i / 2 * FRAGMENT][left + i % 2 * FRAGMENT], square[i / 2][i % 2], COLUMNS + PACK,
                          mem_row_major);
}
#endif

/* A block makes one tile of one read's c. The tiles of a row of them are neighbours in the grid. */
template <bool A_TRANSPOSED, bool B_TRANSPOSED, int ROWS, int COLUMNS, typename Stored>
static __global__ void __launch_bounds__(TILE_THREADS, RESIDENT_TILES)
    multiply_read(Spans reads, ReadMatrices a, ReadMatrices b, ReadMatrices all_c, unsigned across) {
    __shared__ __align__(32) float sums[ROWS][COLUMNS + PACK];
    const unsigned read = blockIdx.x / across, first_row = blockIdx.y * ROWS;
    const unsigned first_column = blockIdx.x % across * COLUMNS;
    const ReadMatrix<Stored> c = matrix_of<Stored>(all_c, reads, read);
    if (first_row >= c.rows)
        return;
    multiply_tile<A_TRANSPOSED, B_TRANSPOSED, ROWS, COLUMNS>(
        matrix_of<Value>(a, reads, read), matrix_of<Value>(b, reads, read), first_row, first_column, sums);
    __syncthreads();
    for (unsigned i = threadIdx.x * PACK; i < ROWS * COLUMNS; i += TILE_THREADS * PACK) {
        const unsigned row = first_row + i / COLUMNS, column = first_column + i % COLUMNS;
        if (row < c.rows && column < c.columns)
            store(c.values + row * c.columns + column, load(&sums[i / COLUMNS][i % COLUMNS]));
    }
}

/* Sets each read's c to a . b, where the shorter of their common sides counts as padded with zeros. */
template <bool A_TRANSPOSED, bool B_TRANSPOSED, typename Stored, bool NARROW = false>
static void multiply_reads(Queue *queue, const Spans &reads, ReadMatrices a, ReadMatrices b, ReadMatrices c) {
    const int rows = NARROW ? TILE_WARPS * WARP_TILE : WARP_TILE, columns = TILE_WARPS * WARP_TILE * WARP_TILE / rows;
    const size_t across = pieces_of(c.columns, columns), down = pieces_of(c.rows ? c.rows : reads.longest, rows);
    launch_blocks(queue, dim3(reads.count * across, down), TILE_THREADS,
                  multiply_read<A_TRANSPOSED, B_TRANSPOSED, rows, columns, Stored>, reads, a, b, c, across);
}

#endif
