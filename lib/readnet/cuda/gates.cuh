/* The LSTM, in both directions at once. Going forward, a walk's state is a row of its output state, its next token's
 * embedding and a 1, so that one product makes the gates and no token's input product goes to memory and back. A thread
 * takes one pack of such a row. */
#ifndef DIADEM_READNET_CUDA_GATES_CUH
#define DIADEM_READNET_CUDA_GATES_CUH

#include "lib/readnet/cuda/layers.cuh"

/* Going forward, LstmRun.cell holds these. A cell state is a running mean, which needs more than training's 8 bits. */
typedef std::conditional_t<std::is_same_v<Value, __half>, __half, float> CellValue;

typedef struct {
    LstmRun at[2];
} RunPair;

/* The walk of a thread among rows of that width, and its first column. */
typedef struct {
    size_t walk, column;
} RowPlace;

static __device__ RowPlace place_in_rows(size_t width) {
    const unsigned first = (unsigned)thread_number() * PACK;
    return {first / (unsigned)width, first % (unsigned)width};
}

static __host__ __device__ size_t joined_width(const LstmRun &run) {
    return run.size + run.embedding + PACK;
}

static __device__ Pack embedded_pack(const LstmRun &run, size_t token, size_t column) {
    return load((const Value *)run.embedded + token * run.embedding + column - run.size, USED_ONCE);
}

static __global__ void start_walks(size_t packs, const __grid_constant__ RunPair runs) {
    const LstmRun &run = runs.at[blockIdx.y];
    if (thread_number() >= packs)
        return;
    const auto [w, i] = place_in_rows(joined_width(run));
    Pack state = {{1}};
    if (i < run.size) {
        store((CellValue *)run.cell + w * run.size + i, load(run.initial + i));
        state = load(run.initial + run.size + i);
    } else if (i < run.size + run.embedding) {
        state = embedded_pack(run, walk_token(&run, run.walks[w], 0), i);
    }
    store((Value *)run.state + w * joined_width(run) + i, state);
}

static __global__ void step_forward(size_t packs, const __grid_constant__ RunPair runs, size_t step) {
    const LstmRun &run = runs.at[blockIdx.y];
    if (thread_number() >= packs)
        return;
    const auto [w, i] = place_in_rows(run.size + run.embedding);
    const Walk walk = run.walks[w];
    Value *own_state = (Value *)run.state + w * joined_width(run) + i;
    if (i >= run.size) {
        if (step + 1 < walk.length)
            store(own_state, embedded_pack(run, walk_token(&run, walk, step + 1), i));
        return;
    }
    CellValue *own_cell = (CellValue *)run.cell + w * run.size + i;
    Pack gates[3], cell = load(own_cell), state;
    for (int gate = 0; gate < 3; gate++) {
        gates[gate] = load((const Value *)run.gates + (3 * w + gate) * run.size + i);
        for (float &value : gates[gate].at)
            value = gate == 0 ? tanh_of(value) : sigmoid_of(value);
    }
    const size_t token = walk_token(&run, walk, step);
    if (run.token_cells) {
        store((Value *)run.token_states + token * run.size + i, load(own_state), USED_ONCE);
        store((Value *)run.token_cells + token * run.size + i, cell, USED_ONCE);
        for (int gate = 0; gate < 3; gate++)
            store((Value *)run.token_gates + (3 * token + gate) * run.size + i, gates[gate], USED_ONCE);
    }
    for (int j = 0; j < PACK; j++) {
        cell.at[j] = cell_after(cell.at[j], gates[0].at[j], gates[1].at[j]);
        state.at[j] = gates[2].at[j] * tanh_of(cell.at[j]);
    }
    store(own_cell, cell);
    store(own_state, state);
    store((Value *)run.outputs + walk_output(&run, walk, token) + i, state, USED_ONCE);
}

static __global__ void step_backward(size_t packs, const __grid_constant__ RunPair runs, size_t step) {
    const LstmRun &run = runs.at[blockIdx.y];
    if (thread_number() >= packs)
        return;
    const auto [w, i] = place_in_rows(run.size);
    const Walk walk = run.walks[w];
    const size_t token = walk_token(&run, walk, step);
    Value *kept_gates = (Value *)run.token_gates + 3 * token * run.size + i;
    const Pack cell = load((const Value *)run.token_cells + token * run.size + i, USED_ONCE);
    const Pack d_output = load((const Value *)run.outputs + walk_output(&run, walk, token) + i, USED_ONCE);
    const Pack d_state = load((const Value *)run.state + w * run.size + i);
    Pack gates[3], d_cell = load(run.cell + w * run.size + i);
    for (int gate = 0; gate < 3; gate++)
        gates[gate] = load(kept_gates + gate * run.size, USED_ONCE);
    for (int j = 0; j < PACK; j++) {
        const float squashed = tanh_of(cell_after(cell.at[j], gates[0].at[j], gates[1].at[j]));
        const CellGradient d = cell_gradient(cell.at[j], gates[0].at[j], gates[1].at[j], gates[2].at[j], squashed,
                                             d_cell.at[j], d_state.at[j] + d_output.at[j]);
        gates[0].at[j] = d.candidate;
        gates[1].at[j] = d.forget;
        gates[2].at[j] = d.output;
        d_cell.at[j] = d.cell;
    }
    store(run.cell + w * run.size + i, d_cell);
    for (int gate = 0; gate < 3; gate++) {
        store((Value *)run.gates + (3 * w + gate) * run.size + i, gates[gate]);
        store(kept_gates + gate * run.size, gates[gate], USED_ONCE);
    }
}

template <typename Kernel, typename... Arguments>
static void launch_runs(Queue *queue, const LstmRun *runs, size_t values, Kernel kernel, Arguments... arguments) {
    launch_blocks(queue, dim3(pieces_of(values / PACK, BLOCK_THREADS), 2), BLOCK_THREADS, kernel, values / PACK,
                  RunPair{{runs[0], runs[1]}}, arguments...);
}

/* LstmRun.scratch gets the recurrent weights, the input weights and the bias; its last rows stay zero. */
static void gpu_lstm_start_forward(Queue *queue, const LstmRun *runs, size_t count) {
    for (const LstmRun *run = runs; run < runs + 2; run++) {
        Value *joined = (Value *)run->scratch;
        for (const Layer *layer : {run->recurrent, run->input}) {
            check(cudaMemcpyAsync(joined, layer->rounded, layer_parameters(layer) * sizeof(Value),
                                  cudaMemcpyDeviceToDevice, gpu(queue)->stream));
            joined += layer_parameters(layer);
        }
    }
    launch_runs(queue, runs, count * joined_width(*runs), start_walks);
}

static void gpu_lstm_start_backward(Queue *queue, const LstmRun *run, size_t count, float *d_initial) {
    sum_rows(queue, run->cell, count, run->size, d_initial);
    sum_rows(queue, (const Value *)run->state, count, run->size, d_initial + run->size);
}

static void gpu_lstm_step_forward(Queue *queue, const LstmRun *runs, size_t count, size_t step) {
    const size_t width = joined_width(*runs);
    multiply(queue, {count,
                     3 * runs->size,
                     width,
                     width,
                     0,
                     runs[0].state,
                     runs[0].scratch,
                     runs[0].gates,
                     NULL,
                     {runs[1].state, runs[1].scratch, runs[1].gates}});
    launch_runs(queue, runs, count * (runs->size + runs->embedding), step_forward, step);
}

static void gpu_lstm_step_backward(Queue *queue, const LstmRun *runs, size_t count, size_t step) {
    const size_t width = 3 * runs->size;
    launch_runs(queue, runs, count * runs->size, step_backward, step);
    multiply(queue, {count,
                     runs->size,
                     width,
                     width,
                     B_TRANSPOSED,
                     runs[0].gates,
                     runs[0].scratch,
                     runs[0].state,
                     NULL,
                     {runs[1].gates, runs[1].scratch, runs[1].state}});
}

#endif
