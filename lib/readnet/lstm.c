#include "lib/readnet/encoder.h"

static void set_runs(const Encoder *encoder, const Network *network, const Reads *reads, void *outputs, LstmRun *runs) {
    for (size_t direction = 0; direction < 2; direction++) {
        LstmRun *run = &runs[direction];
        *run = encoder->runs[direction];
        run->input = &network->layers[LAYER_INPUT + direction];
        run->recurrent = &network->layers[LAYER_RECURRENT + direction];
        run->initial = network->layers[LAYER_INITIAL + direction].weights;
        run->tokens = reads_tokens(reads);
        run->walks = reads->sent.walks;
        run->outputs = outputs;
    }
}

void lstm_forward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads) {
    const Device *device = queue->device;
    const Walk *walks = reads->host.walks;
    LstmRun runs[2];
    set_runs(encoder, network, reads, encoder->outputs, runs);
    for (const LstmRun *run = runs; run < runs + 2; run += device->joins_lstm ? 2 : 1) {
        size_t walking = reads->strands * reads->count;
        device->lstm_start_forward(queue, run, walking);
        for (size_t step = 0; step < walks[0].length; step++) {
            while (walks[walking - 1].length <= step)
                walking--;
            device->lstm_step_forward(queue, run, walking, step);
        }
    }
}

/* Leaves the gates' gradient in token_gates, and that of each walk's first states in cell and state. */
static void walk_back(Queue *queue, const LstmRun *runs, const Reads *reads) {
    const Device *device = queue->device;
    const Walk *walks = reads->host.walks;
    for (const LstmRun *run = runs; run < runs + 2; run++) {
        device->clear(queue, run->cell, reads->count * run->size * sizeof *run->cell);
        device->clear(queue, run->state, reads->count * run->size * device->value_bytes);
    }
    for (const LstmRun *run = runs; run < runs + 2; run += device->joins_lstm ? 2 : 1) {
        size_t walking = 0;
        for (size_t step = walks[0].length; step-- > 0;) {
            while (walking < reads->count && walks[walking].length > step)
                walking++;
            device->lstm_step_backward(queue, run, walking, step);
        }
    }
}

void lstm_backward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads,
                   const Layer *gradients, void *d_embedded) {
    const Device *device = queue->device;
    LstmRun runs[2];
    set_runs(encoder, network, reads, encoder->d_outputs, runs);
    walk_back(queue, runs, reads);
    for (const LstmRun *run = runs; run < runs + 2; run++) {
        const Layer *d_layers = gradients + run->direction;
        device->lstm_start_backward(queue, run, reads->count, d_layers[LAYER_INITIAL].weights);
        device->layer_accumulate(queue, &d_layers[LAYER_RECURRENT], run->token_states, run->size, run->token_gates,
                                 run->tokens);
        device->layer_accumulate(queue, &d_layers[LAYER_INPUT], run->embedded, run->embedding, run->token_gates,
                                 run->tokens);
        device->layer_backward(queue, run->input, run->token_gates, run->tokens, run->direction > 0, d_embedded);
    }
}
