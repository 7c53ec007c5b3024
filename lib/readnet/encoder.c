#include "lib/readnet/encoder.h"

static void lay_out_runs(Encoder *encoder, const Device *device, const Widths *widths, Arena *arena) {
    const EncoderLimits *limits = &encoder->limits;
    const size_t tokens = limits->tokens, walks = limits->strands * limits->reads, bytes = device->value_bytes;
    const size_t size = widths->lstm, joined = size + widths->embedding + device->multiple;
    for (size_t direction = 0; direction < 2; direction++) {
        LstmRun *run = &encoder->runs[direction];
        *run = (LstmRun){size, widths->embedding, direction, .embedded = encoder->embedded};
        run->gates = arena_take(arena, walks * 3 * size, bytes);
        run->cell = arena_floats(arena, walks * size);
        run->state = arena_take(arena, walks * joined, bytes);
        if (limits->training || device->joins_lstm)
            run->scratch = arena_take(arena, joined * 3 * size, bytes);
        if (limits->training) {
            run->token_gates = arena_take(arena, tokens * 3 * size, bytes);
            run->token_cells = arena_take(arena, tokens * size, bytes);
            run->token_states = arena_take(arena, tokens * size, bytes);
        }
    }
    if (!limits->training && !device->joins_lstm)
        encoder->runs[0].token_gates = encoder->runs[1].token_gates = arena_take(arena, tokens * 3 * size, bytes);
}

/* A CPU's attention is fastest on as little as stays in its cache. */
void encoder_lay_out(Encoder *encoder, const Device *device, const NetworkShape *shape, const EncoderLimits *limits,
                     Arena *arena) {
    const Widths widths = shape_widths(shape);
    const size_t tokens = limits->tokens, size = widths.lstm, bytes = device->value_bytes;
    *encoder = (Encoder){.limits = *limits, .slice = device->own_memory ? tokens : limits->longest};
    encoder->embedded = arena_take(arena, tokens * widths.embedding, bytes);
    if (size == 0)
        return;
    lay_out_runs(encoder, device, &widths, arena);
    encoder->outputs = arena_take(arena, limits->strands * tokens * 2 * size, bytes);
    const size_t kept = limits->training ? tokens : encoder->slice;
    encoder->hidden = arena_take(arena, kept * widths.attention, bytes);
    encoder->scores = arena_floats(arena, kept * widths.scores);
    encoder->weights = arena_take(arena, kept * widths.scores, bytes);
    encoder->means = arena_floats(arena, limits->strands * tokens);
    if (!limits->training)
        return;
    encoder->d_outputs = arena_take(arena, tokens * 2 * size, bytes);
    encoder->d_hidden = arena_take(arena, tokens * widths.attention, bytes);
    encoder->d_scores = arena_take(arena, tokens * widths.scores, bytes);
}

/* `row` is where the reads start in Encoder.outputs, and `kept` where in the arrays that training keeps. */
static Attention attention_of(const Encoder *encoder, const Device *device, const NetworkShape *shape, Spans reads,
                              size_t row, size_t kept) {
    const Widths widths = shape_widths(shape);
    return (Attention){.reads = reads,
                       .heads = shape->heads,
                       .columns = widths.scores,
                       .width = 2 * widths.lstm,
                       .padded_tokens = token_count(&shape->vocabulary, shape->padded_length),
                       .outputs = values_at(device, encoder->outputs, row * 2 * widths.lstm),
                       .scores = encoder->scores + kept * widths.scores,
                       .weights = values_at(device, encoder->weights, kept * widths.scores)};
}

/* features (heads x 2 lstm) = softmax(tanh(outputs . ws1) . ws2)' . outputs, for one strand of each read. */
static void attention_forward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads,
                              size_t strand, bool with_means, void *features) {
    const Device *device = queue->device;
    const Widths widths = shape_widths(&network->shape);
    const size_t *starts = reads->host.starts;
    for (size_t first = 0, end = 0; first < reads->count; first = end) {
        while (end < reads->count && starts[end + 1] - starts[first] <= encoder->slice)
            end++;
        const size_t row = strand * reads_tokens(reads) + starts[first], rows = starts[end] - starts[first];
        const size_t kept = encoder->limits.training ? row : 0;
        const Attention attention =
            attention_of(encoder, device, &network->shape, reads_spans(reads, first, end), row, kept);
        void *hidden = values_at(device, encoder->hidden, kept * widths.attention);
        device->layer_forward(queue, &network->layers[LAYER_ATTENTION], attention.outputs, rows, THEN_TANH, hidden);
        device->layer_forward(queue, &network->layers[LAYER_SCORES], hidden, rows, THEN_SCORES, attention.scores);
        device->attend_forward(queue, &attention,
                               values_at(device, features, (strand * reads->count + first) * widths.features),
                               with_means ? encoder->means + row : NULL);
    }
}

/* Sets Encoder.d_outputs. */
static void attention_backward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads,
                               const void *d_features, const Layer *gradients) {
    const Device *device = queue->device;
    const Layer *hidden = &network->layers[LAYER_ATTENTION], *scores = &network->layers[LAYER_SCORES];
    const size_t tokens = reads_tokens(reads);
    const Attention attention =
        attention_of(encoder, device, &network->shape, reads_spans(reads, 0, reads->count), 0, 0);
    device->attend_backward(queue, &attention, d_features, encoder->d_scores, encoder->d_outputs);
    device->layer_accumulate(queue, &gradients[LAYER_SCORES], encoder->hidden, scores->inputs, encoder->d_scores,
                             tokens);
    device->layer_backward(queue, scores, encoder->d_scores, tokens, false, encoder->d_hidden);
    device->activation_backward(queue, THEN_TANH, encoder->hidden, tokens * hidden->outputs, encoder->d_hidden);
    device->layer_accumulate(queue, &gradients[LAYER_ATTENTION], encoder->outputs, hidden->inputs, encoder->d_hidden,
                             tokens);
    device->layer_backward(queue, hidden, encoder->d_hidden, tokens, true, encoder->d_outputs);
}

void encoder_forward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads, bool with_means,
                     void *features) {
    const Device *device = queue->device;
    device->gather(queue, &network->embedding, reads->sent.tokens, reads_tokens(reads), encoder->embedded);
    if (network->shape.lstm == 0) {
        const Spans all = reads_spans(reads, 0, reads->count);
        device->pool_forward(queue, &all, shape_widths(&network->shape).embedding, encoder->embedded, features);
        return;
    }
    lstm_forward(encoder, queue, network, reads);
    for (size_t strand = 0; strand < reads->strands; strand++)
        attention_forward(encoder, queue, network, reads, strand, with_means, features);
}

void encoder_backward(const Encoder *encoder, Queue *queue, const Network *network, const Reads *reads,
                      const void *features, const void *d_features, const Layer *gradients, void *d_embedded) {
    if (network->shape.lstm == 0) {
        const Spans all = reads_spans(reads, 0, reads->count);
        queue->device->pool_backward(queue, &all, shape_widths(&network->shape).embedding, encoder->embedded, features,
                                     d_features, d_embedded);
        return;
    }
    attention_backward(encoder, queue, network, reads, d_features, gradients);
    lstm_backward(encoder, queue, network, reads, gradients, d_embedded);
}
