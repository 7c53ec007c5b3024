#include "lib/readnet/predictor.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "lib/math/vector.h"
#include "lib/readnet/encoder.h"
#include "lib/readnet/head.h"
#include "lib/readnet/placement.h"

/* Windows go through the network in groups. On a CPU, a small network is fastest while a group stays in the cache; a
 * large one, when each trip to memory for its weights serves many windows. On a GPU, a step must outlast its launch. */
enum {
    SMALL_GROUP = 12,
    LARGE_GROUP = 48,
    GPU_GROUP = 4096,
    GROUP_TOKENS_PER_WINDOW = 160, /* longer windows make smaller groups */
    LARGE_NETWORK = 1 << 21,       /* parameters */
    SMALL_BATCH_BYTES = 1 << 18,
    LARGE_BATCH_BYTES = 72000, /* nearly four groups of FASTQ */
    GPU_BATCH_BYTES_PER_WINDOW = 1280,
    CPU_PROBABILITIES = 1 << 18, /* a worker holds about this many at a time */
    GPU_PROBABILITIES = 1 << 24,
    GPU_LANES = 3, /* one lane's kernels fill the gaps between another's */
};

/* A queue and its memory. A CPU has one for each worker; a GPU's are shared. */
typedef struct {
    const Network *network;
    pthread_mutex_t lock;
    Queue *queue;
    Encoder encoder;
    Head head;
    Reads windows;
    Target *targets, *sent_targets;
    float **attention; /* where each window's weights go, or NULL */
    float *means;      /* the host's copy of Encoder.means */
    float *sums;       /* chunk x classes */
} Lane;

struct Predictor {
    const Device *device;
    Placement placement;
    size_t strands, group, chunk, lane_count;
    Lane *lanes;
    Arena host, memory;
};

static bool is_large(const NetworkShape *shape) {
    return shape_parameters(shape, LAYER_COUNT) >= LARGE_NETWORK;
}

size_t predictor_batch_bytes(const Predictor *predictor) {
    if (predictor->device->own_memory)
        return predictor->group * GPU_BATCH_BYTES_PER_WINDOW;
    return is_large(&predictor->placement.network.shape) ? LARGE_BATCH_BYTES : SMALL_BATCH_BYTES;
}

size_t predictor_chunk(const Predictor *predictor) {
    return predictor->chunk;
}

static void lay_out(Predictor *predictor, const Network *network) {
    const Device *device = predictor->device;
    Arena *host = &predictor->host, *memory = &predictor->memory;
    placement_lay_out(&predictor->placement, device, network, false, memory);
    const NetworkShape *shape = &predictor->placement.network.shape;
    const size_t longest = 2 * token_count(&shape->vocabulary, shape->window) + 1;
    const size_t group = predictor->group, strands = predictor->strands;
    const size_t tokens = max_size(longest, group * GROUP_TOKENS_PER_WINDOW);
    predictor->chunk = device->own_memory ? min_size(group, GPU_PROBABILITIES / shape->classes)
                                          : CPU_PROBABILITIES / shape->classes + 1;
    for (Lane *lane = predictor->lanes; lane < predictor->lanes + predictor->lane_count; lane++) {
        encoder_lay_out(&lane->encoder, device, shape, &(EncoderLimits){group, tokens, longest, strands, false},
                        memory);
        head_lay_out(&lane->head, device, shape, strands * group, false, memory);
        reads_lay_out(&lane->windows, group, tokens, strands, host, memory);
        lane->targets = arena_take(host, group, sizeof(Target));
        lane->sent_targets = arena_take(memory, group, sizeof(Target));
        lane->attention = arena_take(host, group, sizeof(float *));
        lane->means = arena_floats(host, strands * tokens);
        lane->sums = arena_floats(memory, predictor->chunk * shape->classes);
    }
}

static size_t measure(Predictor *predictor, const Network *network) {
    predictor->host = predictor->memory = (Arena){0};
    lay_out(predictor, network);
    return predictor->memory.used;
}

/* A GPU that is short of memory gets smaller groups, which give the same results. */
static int size_groups(Predictor *predictor, const Network *network, Error *error) {
    const Device *device = predictor->device;
    predictor->group = device->own_memory ? GPU_GROUP : is_large(&network->shape) ? LARGE_GROUP : SMALL_GROUP;
    while (measure(predictor, network) > device->room && device->own_memory && predictor->group > LARGE_GROUP)
        predictor->group /= 2;
    return device_check_room(device, predictor->memory.used, "use a larger one, or --device cpu", error);
}

Predictor *predictor_create(Network *network, const Device *device, bool both_strands, Pool *pool, Error *error) {
    Predictor *predictor = allocate(1, sizeof *predictor);
    predictor->device = device;
    predictor->strands = both_strands && network->shape.lstm ? 2 : 1;
    predictor->lane_count = min_size((size_t)pool_size(pool), device->own_memory ? GPU_LANES : SIZE_MAX);
    predictor->lanes = allocate(predictor->lane_count, sizeof(Lane));
    if (size_groups(predictor, network, error) < 0) {
        predictor->lane_count = 0;
        predictor_free(predictor);
        return NULL;
    }
    for (Lane *lane = predictor->lanes; lane < predictor->lanes + predictor->lane_count; lane++) {
        lane->network = &predictor->placement.network;
        lane->queue = device->queue_create(device);
        pthread_mutex_init(&lane->lock, NULL);
    }
    arena_open(&predictor->host);
    device_open_arena(device, &predictor->memory);
    lay_out(predictor, network);
    if (!device->own_memory && device->workload != WORK_EXACT)
        network_quantize(network, pool);
    placement_send(&predictor->placement, predictor->lanes->queue, network, NULL);
    return predictor;
}

void predictor_free(Predictor *predictor) {
    if (!predictor)
        return;
    for (Lane *lane = predictor->lanes; lane < predictor->lanes + predictor->lane_count; lane++) {
        predictor->device->queue_free(lane->queue);
        pthread_mutex_destroy(&lane->lock);
    }
    predictor->device->release(predictor->memory.block);
    free(predictor->host.block);
    free(predictor->lanes);
    free(predictor);
}

static void add_attention(const Lane *lane) {
    const Reads *windows = &lane->windows;
    const size_t tokens = reads_tokens(windows), strands = windows->strands;
    lane->queue->device->fetch(lane->queue, lane->encoder.means, strands * tokens * sizeof(float), lane->means);
    for (size_t window = 0; window < windows->count; window++)
        for (size_t strand = 0; strand < strands; strand++)
            vector_add_scaled(lane->attention[window], lane->means + strand * tokens + windows->host.starts[window],
                              lane->targets[window].weight / (float)strands, read_tokens(windows, window));
}

/* Results are added window by window, so the order of a pair's sum is the same wherever the groups end. */
static void run_group(Lane *lane) {
    Queue *queue = lane->queue;
    const Reads *windows = &lane->windows;
    if (windows->count == 0)
        return;
    const bool with_attention = lane->attention[0] != NULL;
    reads_send(windows, queue);
    queue->device->send(queue, lane->targets, windows->count * sizeof(Target), lane->sent_targets);
    encoder_forward(&lane->encoder, queue, lane->network, windows, with_attention, lane->head.inputs[0]);
    head_forward(&lane->head, queue, lane->network, windows->strands * windows->count);
    queue->device->add_windows(queue, lane->head.probabilities, lane->sent_targets, windows->count, windows->strands,
                               lane->network->shape.classes, lane->sums);
    if (with_attention)
        add_attention(lane);
    lane->windows.count = 0;
}

static void add_window(Lane *lane, const char *bases, size_t tokens, Target target, float *attention) {
    const Vocabulary *vocabulary = &lane->network->shape.vocabulary;
    Reads *windows = &lane->windows;
    if (windows->count == lane->encoder.limits.reads || reads_tokens(windows) + tokens > lane->encoder.limits.tokens)
        run_group(lane);
    const size_t start = reads_tokens(windows);
    if (tokenize(vocabulary, bases, tokens + vocabulary->span - 1, windows->host.tokens + start) == 0)
        return;
    lane->targets[windows->count] = target;
    lane->attention[windows->count++] = attention;
    windows->host.starts[windows->count] = start + tokens;
}

/* Cuts the read into equal windows, as near to the model's length as can be. Rounding their starts down and their ends
 * up makes them the same from either strand. */
static void add_read(Lane *lane, const char *bases, size_t tokens, uint32_t row, float *attention) {
    const NetworkShape *shape = &lane->network->shape;
    const size_t usual = shape->window - shape->vocabulary.span + 1;
    const size_t count = max_size(1, (tokens + usual / 2) / usual);
    for (size_t i = 0; i < count; i++) {
        const size_t start = i * tokens / count, end = ((i + 1) * tokens + count - 1) / count;
        add_window(lane, bases + start, end - start, (Target){row, 1 / (float)count},
                   attention ? attention + start : NULL);
    }
}

static void sum_pairs(Lane *lane, const ReadPair *pairs, size_t count, float *sums, float *attention) {
    const NetworkShape *shape = &lane->network->shape;
    const Device *device = lane->queue->device;
    device->clear(lane->queue, lane->sums, count * shape->classes * sizeof *sums);
    for (uint32_t pair = 0; pair < count; pair++)
        for (const Sequence *mate = pairs[pair].mates; mate < pairs[pair].mates + pairs[pair].mate_count; mate++) {
            const size_t tokens = token_count(&shape->vocabulary, mate->length);
            if (tokens == 0)
                continue;
            if (attention)
                memset(attention, 0, tokens * sizeof *attention);
            add_read(lane, mate->bases, tokens, pair, attention);
            attention = attention ? attention + tokens : NULL;
        }
    run_group(lane);
    device->fetch(lane->queue, lane->sums, count * shape->classes * sizeof *sums, sums);
}

static void normalize(float *values, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    for (size_t i = 0; sum > 0 && i < count; i++)
        values[i] /= sum;
}

void predictor_run(Predictor *predictor, int worker, const ReadPair *pairs, size_t count, float *probabilities,
                   float *attention) {
    const size_t classes = predictor->placement.network.shape.classes;
    Lane *lane = &predictor->lanes[(size_t)worker % predictor->lane_count];
    pthread_mutex_lock(&lane->lock);
    sum_pairs(lane, pairs, count, probabilities, attention);
    pthread_mutex_unlock(&lane->lock);
    for (size_t pair = 0; pair < count; pair++)
        normalize(probabilities + pair * classes, classes);
}
