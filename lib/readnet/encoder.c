#include "lib/readnet/encoder.h"

#include <string.h>

static void lay_out_for_training(Encoder *encoder, const NetworkShape *shape, Arena *arena) {
    const size_t tokens = encoder->limits.tokens, size = shape->lstm;
    encoder->token_gates[1] = arena_floats(arena, tokens * 3 * size);
    encoder->token_cells[0] = arena_floats(arena, tokens * size);
    encoder->token_cells[1] = arena_floats(arena, tokens * size);
    encoder->d_outputs = arena_floats(arena, tokens * 2 * size);
    encoder->d_hidden = arena_floats(arena, tokens * shape->attention);
    encoder->d_scores = arena_floats(arena, tokens * shape->heads);
    encoder->transposed_weights = arena_floats(arena, 3 * size * size);
}

void encoder_lay_out(Encoder *encoder, const NetworkShape *shape, const EncoderLimits *limits, Arena *arena) {
    const size_t tokens = limits->tokens, walks = limits->strands * limits->reads, size = shape->lstm;
    *encoder = (Encoder){.limits = *limits};
    encoder->embedded = arena_floats(arena, tokens * shape->embedding);
    encoder->maxima = arena_floats(arena, shape->embedding);
    if (size == 0)
        return;
    encoder->walks = arena_take(arena, walks, sizeof(Walk));
    encoder->int8_scratch =
        arena_take(arena, 1, int8_scratch_bytes(max_size(shape->embedding, 2 * size), max_size(tokens, walks)));
    encoder->token_gates[0] = encoder->token_gates[1] = arena_floats(arena, tokens * 3 * size);
    encoder->gates = arena_floats(arena, walks * 3 * size);
    encoder->cell = arena_floats(arena, walks * size);
    encoder->state = arena_floats(arena, walks * size);
    encoder->outputs = arena_floats(arena, limits->strands * tokens * 2 * size);
    encoder->hidden = arena_floats(arena, (limits->training ? tokens : limits->longest) * shape->attention);
    encoder->scores = arena_floats(arena, limits->longest * shape->heads);
    encoder->weights = arena_floats(arena, limits->strands * tokens * shape->heads);
    if (limits->training)
        lay_out_for_training(encoder, shape, arena);
}

const float *encoder_attention(const Encoder *encoder, const Network *network, const Reads *reads, size_t strand,
                               size_t read) {
    return encoder->weights + (strand * reads_tokens(reads) + reads->starts[read]) * network->shape.heads;
}

/* features (heads x 2 lstm) = softmax(tanh(outputs . ws1) . ws2)' . outputs, for `length` tokens from `first`. */
static void attention_forward(const Encoder *encoder, const Network *network, size_t first, size_t length,
                              float *features) {
    const NetworkShape *shape = &network->shape;
    const size_t width = 2 * shape->lstm, bases = length + shape->vocabulary.span - 1;
    const float *outputs = encoder->outputs + first * width;
    float *hidden = encoder->hidden + (encoder->limits.training ? first * shape->attention : 0);
    float *weights = encoder->weights + first * shape->heads;
    layer_forward(&network->layers[LAYER_ATTENTION], outputs, width, length, hidden, encoder->int8_scratch);
    tanh_forward(hidden, length * shape->attention, encoder->precise);
    layer_forward(&network->layers[LAYER_SCORES], hidden, shape->attention, length, encoder->scores,
                  encoder->int8_scratch);
    position_softmax_forward(encoder->scores, length, shape->heads, max_size(shape->padded_length, bases) - bases,
                             weights);
    small_product(
        &(Product){shape->heads, width, length, plain(weights, length), plain(outputs, width), features, false});
}

/* Sets Encoder.d_outputs. */
static void attention_backward(const Encoder *encoder, const Network *network, const Reads *reads,
                               const float *d_features, const Layer *gradients) {
    const NetworkShape *shape = &network->shape;
    const size_t width = 2 * shape->lstm, heads = shape->heads, tokens = reads_tokens(reads);
    for (size_t read = 0; read < reads->count; read++, d_features += heads * width) {
        const size_t first = reads->starts[read], length = read_tokens(reads, read);
        const float *weights = encoder->weights + first * heads;
        float *d_scores = encoder->d_scores + first * heads;
        small_product(&(Product){length, width, heads, transposed(weights, length), plain(d_features, width),
                                 encoder->d_outputs + first * width, false});
        small_product(&(Product){length, heads, width, plain(encoder->outputs + first * width, width),
                                 transposed(d_features, width), d_scores, false});
        position_softmax_backward(weights, length, heads, d_scores);
    }
    layer_accumulate(&gradients[LAYER_SCORES], encoder->hidden, shape->attention, encoder->d_scores, tokens);
    layer_backward(&network->layers[LAYER_SCORES], encoder->d_scores, tokens, false, encoder->d_hidden);
    tanh_backward(encoder->hidden, encoder->d_hidden, tokens * shape->attention);
    layer_accumulate(&gradients[LAYER_ATTENTION], encoder->outputs, width, encoder->d_hidden, tokens);
    layer_backward(&network->layers[LAYER_ATTENTION], encoder->d_hidden, tokens, true, encoder->d_outputs);
}

void encoder_forward(Encoder *encoder, const Network *network, const Reads *reads, float *features) {
    const size_t width = network->shape.embedding, count = shape_features(&network->shape);
    embedding_gather(&network->embedding, reads->tokens, reads_tokens(reads), encoder->embedded);
    if (network->shape.lstm == 0) {
        for (size_t read = 0; read < reads->count; read++)
            pool_forward(encoder->embedded + reads->starts[read] * width, read_tokens(reads, read), width,
                         features + read * count);
        return;
    }
    lstm_forward(encoder, network, reads);
    for (size_t strand = 0; strand < encoder->limits.strands; strand++)
        for (size_t read = 0; read < reads->count; read++, features += count)
            attention_forward(encoder, network, strand * reads_tokens(reads) + reads->starts[read],
                              read_tokens(reads, read), features);
}

void encoder_backward(Encoder *encoder, const Network *network, const Reads *reads, const float *features,
                      const float *d_features, const Layer *gradients, float *d_embedded) {
    if (network->shape.lstm) {
        attention_backward(encoder, network, reads, d_features, gradients);
        lstm_backward(encoder, network, reads, gradients, d_embedded);
        return;
    }
    const size_t width = network->shape.embedding;
    for (size_t read = 0; read < reads->count; read++) {
        const size_t first = reads->starts[read] * width;
        memcpy(encoder->maxima, features + (2 * read + 1) * width, width * sizeof(float));
        pool_backward(encoder->embedded + first, read_tokens(reads, read), width, encoder->maxima,
                      d_features + 2 * read * width, d_embedded + first);
    }
}
