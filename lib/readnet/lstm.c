#include "lib/readnet/encoder.h"

#include <stdlib.h>
#include <string.h>

static int longest_first(const void *left, const void *right) {
    const Walk *a = left, *b = right;
    if (a->length != b->length)
        return a->length > b->length ? -1 : 1;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->strand_offset > b->strand_offset) - (a->strand_offset < b->strand_offset);
}

/* The other strand has the same tokens backwards. So it needs no input products of its own: each direction's weights
 * just walk the same rows the other way. Returns the number of walks. */
static size_t plan_walks(const Encoder *encoder, const Reads *reads, size_t direction) {
    size_t count = 0;
    for (size_t read = 0; read < reads->count; read++)
        for (size_t strand = 0; strand < encoder->limits.strands; strand++) {
            const bool backwards = strand != direction;
            encoder->walks[count++] =
                (Walk){.first = (ptrdiff_t)(backwards ? reads->starts[read + 1] - 1 : reads->starts[read]),
                       .step = backwards ? -1 : 1,
                       .length = read_tokens(reads, read),
                       .strand_offset = strand * reads_tokens(reads)};
        }
    qsort(encoder->walks, count, sizeof *encoder->walks, longest_first);
    return count;
}

static LstmRun run_of(const Encoder *encoder, const Network *network, size_t direction, float *outputs) {
    return (LstmRun){.size = network->shape.lstm,
                     .walks = encoder->walks,
                     .precise = encoder->precise,
                     .gates = encoder->gates,
                     .cell = encoder->cell,
                     .state = encoder->state,
                     .token_gates = encoder->token_gates[direction],
                     .token_cells = encoder->token_cells[direction],
                     .outputs = outputs + direction * network->shape.lstm,
                     .initial_cell = network->layers[LAYER_INITIAL + direction].weights};
}

void lstm_forward(Encoder *encoder, const Network *network, const Reads *reads) {
    for (size_t direction = 0; direction < 2; direction++) {
        const Layer *layers = network->layers + direction;
        const LstmRun run = run_of(encoder, network, direction, encoder->outputs);
        size_t walking = plan_walks(encoder, reads, direction);
        layer_forward(&layers[LAYER_INPUT], encoder->embedded, network->shape.embedding, reads_tokens(reads),
                      run.token_gates, encoder->int8_scratch);
        rows_fill(layers[LAYER_INITIAL].weights, walking, run.size, run.cell);
        rows_fill(layers[LAYER_INITIAL].weights + run.size, walking, run.size, run.state);
        for (size_t step = 0; step < run.walks[0].length; step++) {
            while (run.walks[walking - 1].length <= step)
                walking--;
            layer_forward(&layers[LAYER_RECURRENT], run.state, run.size, walking, run.gates, encoder->int8_scratch);
            lstm_step_forward(&run, walking, step);
        }
    }
}

/* Leaves the gates' gradient in run->token_gates, and that of each walk's first states in run->cell and run->state. */
static void walk_back(const Encoder *encoder, const LstmRun *run, size_t walks, const Layer *recurrent) {
    const Layer mirror = {
        .inputs = recurrent->outputs, .outputs = recurrent->inputs, .weights = encoder->transposed_weights};
    rows_transpose(recurrent->weights, recurrent->inputs, recurrent->outputs, mirror.weights);
    memset(run->cell, 0, walks * run->size * sizeof(float));
    memset(run->state, 0, walks * run->size * sizeof(float));
    size_t walking = 0;
    for (size_t step = run->walks[0].length; step-- > 0;) {
        while (walking < walks && run->walks[walking].length > step)
            walking++;
        lstm_step_backward(run, walking, step);
        layer_forward(&mirror, run->gates, mirror.inputs, walking, run->state, NULL);
    }
}

/* Each token's gates saw the output of its neighbour, and the first token's saw the learned first state. */
static void accumulate_recurrent(const Encoder *encoder, const Network *network, const Reads *reads, size_t direction,
                                 const Layer *gradient) {
    const size_t size = network->shape.lstm;
    const float *first_state = network->layers[LAYER_INITIAL + direction].weights + size;
    const float *outputs = encoder->outputs + direction * size, *d_gates = encoder->token_gates[direction];
    for (size_t read = 0; read < reads->count; read++) {
        const size_t start = reads->starts[read], others = read_tokens(reads, read) - 1;
        layer_accumulate(gradient, first_state, size, d_gates + (start + direction * others) * 3 * size, 1);
        layer_accumulate(gradient, outputs + (start + direction) * 2 * size, 2 * size,
                         d_gates + (start + 1 - direction) * 3 * size, others);
    }
}

void lstm_backward(Encoder *encoder, const Network *network, const Reads *reads, const Layer *gradients,
                   float *d_embedded) {
    for (size_t direction = 0; direction < 2; direction++) {
        const Layer *layers = network->layers + direction, *d_layers = gradients + direction;
        const LstmRun run = run_of(encoder, network, direction, encoder->d_outputs);
        const size_t walks = plan_walks(encoder, reads, direction), tokens = reads_tokens(reads);
        walk_back(encoder, &run, walks, &layers[LAYER_RECURRENT]);
        rows_sum(run.cell, walks, run.size, d_layers[LAYER_INITIAL].weights);
        rows_sum(run.state, walks, run.size, d_layers[LAYER_INITIAL].weights + run.size);
        accumulate_recurrent(encoder, network, reads, direction, &d_layers[LAYER_RECURRENT]);
        layer_accumulate(&d_layers[LAYER_INPUT], encoder->embedded, network->shape.embedding, run.token_gates, tokens);
        layer_backward(&layers[LAYER_INPUT], run.token_gates, tokens, direction > 0, d_embedded);
    }
}
