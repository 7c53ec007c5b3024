#include "lib/readnet/predictor.h"

#include <stdlib.h>
#include <string.h>

#include "lib/math/vector.h"
#include "lib/readnet/encoder.h"
#include "lib/readnet/head.h"

/* Windows go through the network in groups. A small network is fastest while a group stays in the cache; a large one,
 * when each trip to memory for its weights serves many windows. */
enum {
    SMALL_GROUP = 12,
    LARGE_GROUP = 48,
    GROUP_TOKENS_PER_WINDOW = 160, /* longer windows make smaller groups */
    LARGE_NETWORK = 1 << 21,       /* parameters */
    SMALL_BATCH_BYTES = 1 << 18,
    LARGE_BATCH_BYTES = 72000, /* nearly four groups of FASTQ */
};

/* Where a window's results go. */
typedef struct {
    float *probabilities, *attention;
    float weight;
} Target;

struct Predictor {
    const Network *network;
    Arena arena;
    Encoder encoder;
    Head head;
    Reads windows;
    Target *targets;
    void *int8_scratch;
};

static bool is_large(const NetworkShape *shape) {
    return shape_parameters(shape, LAYER_COUNT) >= LARGE_NETWORK;
}

size_t predictor_batch_bytes(const Network *network) {
    return is_large(&network->shape) ? LARGE_BATCH_BYTES : SMALL_BATCH_BYTES;
}

static void lay_out(Predictor *predictor, size_t strands) {
    const NetworkShape *shape = &predictor->network->shape;
    const size_t longest = 2 * token_count(&shape->vocabulary, shape->window) + 1;
    const size_t group = is_large(shape) ? LARGE_GROUP : SMALL_GROUP, rows = strands * group;
    const size_t tokens = max_size(longest, group * GROUP_TOKENS_PER_WINDOW);
    Arena *arena = &predictor->arena;
    encoder_lay_out(&predictor->encoder, shape, &(EncoderLimits){group, tokens, longest, strands, false}, arena);
    head_lay_out(&predictor->head, shape, rows, false, arena);
    predictor->windows.starts = arena_take(arena, group + 1, sizeof(size_t));
    predictor->windows.tokens = arena_take(arena, tokens, sizeof(uint32_t));
    predictor->targets = arena_take(arena, group, sizeof(Target));
    predictor->int8_scratch =
        arena_take(arena, 1, int8_scratch_bytes(max_size(shape_features(shape), shape->dense), rows));
}

Predictor *predictor_create(const Network *network, bool both_strands) {
    const size_t strands = both_strands && network->shape.lstm ? 2 : 1;
    Predictor *predictor = allocate(1, sizeof *predictor);
    predictor->network = network;
    lay_out(predictor, strands);
    arena_open(&predictor->arena);
    lay_out(predictor, strands);
    predictor->encoder.precise = network->layers[LAYER_RECURRENT].int8 == NULL;
    return predictor;
}

void predictor_free(Predictor *predictor) {
    if (predictor)
        free(predictor->arena.block);
    free(predictor);
}

static void add_attention(const Predictor *predictor, size_t strand, size_t window, float weight) {
    const size_t heads = predictor->network->shape.heads, length = read_tokens(&predictor->windows, window);
    const float *weights =
        encoder_attention(&predictor->encoder, predictor->network, &predictor->windows, strand, window);
    for (size_t head = 0; head < heads; head++)
        vector_add_scaled(predictor->targets[window].attention, weights + head * length, weight / (float)heads, length);
}

/* Results are added window by window, so the order of a pair's sum is the same wherever the groups end. */
static void run_group(Predictor *predictor) {
    const Network *network = predictor->network;
    const Head *head = &predictor->head;
    const size_t count = predictor->windows.count, strands = predictor->encoder.limits.strands;
    const size_t classes = network->shape.classes;
    if (count == 0)
        return;
    encoder_forward(&predictor->encoder, network, &predictor->windows, head->values[0]);
    head_forward(head, network, strands * count, predictor->int8_scratch);
    for (size_t window = 0; window < count; window++)
        for (size_t strand = 0; strand < strands; strand++) {
            const Target *target = &predictor->targets[window];
            vector_add_scaled(target->probabilities, head->values[head->layers] + (strand * count + window) * classes,
                              target->weight, classes);
            if (target->attention)
                add_attention(predictor, strand, window, target->weight / (float)strands);
        }
    predictor->windows.count = 0;
}

static void add_window(Predictor *predictor, const char *bases, size_t tokens, Target target) {
    const Vocabulary *vocabulary = &predictor->network->shape.vocabulary;
    Reads *windows = &predictor->windows;
    if (windows->count == predictor->encoder.limits.reads ||
        reads_tokens(windows) + tokens > predictor->encoder.limits.tokens)
        run_group(predictor);
    const size_t start = reads_tokens(windows);
    if (tokenize(vocabulary, bases, tokens + vocabulary->span - 1, windows->tokens + start) == 0)
        return;
    predictor->targets[windows->count++] = target;
    windows->starts[windows->count] = start + tokens;
}

/* Cuts the read into equal windows, as near to the model's length as can be. Rounding their starts down and their ends
 * up makes them the same from either strand. */
static void add_read(Predictor *predictor, const char *bases, size_t tokens, float *probabilities, float *attention) {
    const NetworkShape *shape = &predictor->network->shape;
    const size_t usual = shape->window - shape->vocabulary.span + 1;
    const size_t count = max_size(1, (tokens + usual / 2) / usual);
    for (size_t i = 0; i < count; i++) {
        const size_t start = i * tokens / count, end = ((i + 1) * tokens + count - 1) / count;
        add_window(predictor, bases + start, end - start,
                   (Target){probabilities, attention ? attention + start : NULL, 1 / (float)count});
    }
}

static void normalize(float *values, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    for (size_t i = 0; sum > 0 && i < count; i++)
        values[i] /= sum;
}

void predictor_run(Predictor *predictor, const ReadPair *pairs, size_t count, float *probabilities, float *attention) {
    const NetworkShape *shape = &predictor->network->shape;
    for (size_t pair = 0; pair < count; pair++) {
        float *row = memset(probabilities + pair * shape->classes, 0, shape->classes * sizeof *row);
        for (const Sequence *mate = pairs[pair].mates; mate < pairs[pair].mates + pairs[pair].mate_count; mate++) {
            const size_t tokens = token_count(&shape->vocabulary, mate->length);
            if (tokens == 0)
                continue;
            if (attention)
                memset(attention, 0, tokens * sizeof *attention);
            add_read(predictor, mate->bases, tokens, row, attention);
            attention = attention ? attention + tokens : NULL;
        }
    }
    run_group(predictor);
    for (size_t pair = 0; pair < count; pair++)
        normalize(probabilities + pair * shape->classes, shape->classes);
}
