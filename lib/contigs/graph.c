#include "lib/contigs/graph.h"

#include <stdlib.h>

#include "lib/base/names.h"
#include "lib/io/sequences.h"

enum { LINK_BATCH_BYTES = 1 << 20 };

/* A segment this long keeps a call that it has, and others hear it; from this probability on, they may follow it. The
 * part `development` of bench_regions.py is how these were chosen. */
enum { SPEAKING_BASES = 1000 };
#define SURE 0.95F
/* A segment hears the calls that are up to twice as far as the nearest sure one, and so many links more. In a tangle
 * that genomes share, such as their rRNA, the nearest call is often another genome's. */
enum { FURTHER_LINKS = 10 };

#define UNREACHED INT32_MAX

typedef struct {
    ClassSet heard;
    uint8_t class;
    bool is_listed, is_open, speaks, is_sure, is_overruled;
} GraphSegment;

/* The call of a segment that is not `short`. */
typedef struct {
    int segment;
    ContigCall call;
} SegmentCall;

struct Graph {
    char *name;
    Names names;
    Buffer segments; /* by the number of the name */
    Buffer calls;
    Buffer links; /* pairs of those numbers */
};

Graph *graph_create(const char *name) {
    Graph *graph = allocate(1, sizeof *graph);
    graph->name = text_copy(name);
    return graph;
}

void graph_free(Graph *graph) {
    if (!graph)
        return;
    free(graph->name);
    names_free(&graph->names);
    buffer_free(&graph->segments);
    buffer_free(&graph->calls);
    buffer_free(&graph->links);
    free(graph);
}

static GraphSegment *segment_at(const Graph *graph, int number) {
    return (GraphSegment *)graph->segments.data + number;
}

static int number_of(Graph *graph, const char *name, size_t length) {
    bool is_new = false;
    const int number = names_add_part(&graph->names, name, length, &is_new);
    if (is_new)
        buffer_append(&graph->segments, &(GraphSegment){.class = CLASS_SHORT, .is_open = true}, sizeof(GraphSegment));
    return number;
}

void graph_add_links(Graph *graph, const Buffer *links) {
    for (size_t at = 0; at < links->length; at += strlen(links->data + at) + 1)
        buffer_append(&graph->links, &(int){number_of(graph, links->data + at, strlen(links->data + at))}, sizeof(int));
}

int graph_add_segment(Graph *graph, const ContigCall *call, Error *error) {
    const int number = number_of(graph, call->id, call->id_length);
    if (segment_at(graph, number)->is_listed)
        return error_set(error, "%s: two segments are named \"%s\"", graph->name, graph->names.texts[number]);
    segment_at(graph, number)->is_listed = true;
    if (call->first != CLASS_SHORT)
        buffer_append(&graph->calls, &(SegmentCall){number, *call}, sizeof(SegmentCall));
    return 0;
}

Graph *graph_of_links(const char *path, Error *error) {
    SequenceReader *reader = sequences_open(path, error);
    Graph *graph = reader ? graph_create(sequences_name(reader)) : NULL;
    SequenceBatch batch = {0};
    int got = reader ? 1 : -1;
    while (got > 0 && (got = sequences_read(reader, &batch, LINK_BATCH_BYTES, error)) > 0) {
        graph_add_links(graph, &batch.links);
        got = batch.is_graph ? 1 : error_set(error, "%s: is not a GFA graph", graph->name);
    }
    sequence_batch_free(&batch);
    sequences_close(reader);
    if (got == 0)
        return graph;
    graph_free(graph);
    return NULL;
}

/* A mixed segment neither speaks nor listens, since it is unknown which of its classes is at an end. */
static void take_call(GraphSegment *segment, const ContigCall *call, ContigClass class) {
    const bool is_group = class == CLASS_PROKARYA || class == CLASS_ORGANELLE;
    const bool is_long = call->length >= SPEAKING_BASES;
    segment->class = (uint8_t) class;
    segment->is_open = call->mixing != MIXING_FOUND && (!is_long || is_group || class == CLASS_UNKNOWN);
    segment->speaks = call->mixing != MIXING_FOUND && is_long && class != CLASS_UNKNOWN;
    segment->is_sure = segment->speaks && !is_group && class == final_class(call) && final_probability(call) >= SURE;
}

/* The links by segment, and room for a search through them. */
typedef struct {
    int count;
    size_t *starts; /* in `neighbours`, and their end */
    int *neighbours, *queue;
    int *distances; /* in links, after a search */
} LinkSearch;

static LinkSearch link_search_create(const Graph *graph) {
    const size_t count = graph->names.count, end_count = graph->links.length / sizeof(int);
    const int *ends = (const int *)graph->links.data;
    const LinkSearch search = {(int)count, allocate(count + 1, sizeof(size_t)), allocate(end_count, sizeof(int)),
                               allocate(count, sizeof(int)), allocate(count, sizeof(int))};
    for (size_t i = 0; i < end_count; i++)
        search.starts[ends[i]]++;
    for (size_t i = 0; i < count; i++)
        search.starts[i + 1] += search.starts[i];
    for (size_t i = 0; i < end_count; i++)
        search.neighbours[--search.starts[ends[i]]] = ends[i ^ 1];
    return search;
}

static void link_search_free(const LinkSearch *search) {
    free(search->starts);
    free(search->neighbours);
    free(search->queue);
    free(search->distances);
}

typedef enum { FROM_ALL, FROM_SURE, FROM_ALL_PAST_CALLS } Spreading;

/* Breadth first, from the segments that speak for one of the classes, and through those that are open. */
static void spread(const Graph *graph, const LinkSearch *search, ClassSet classes, Spreading how) {
    int queued = 0;
    for (int i = 0; i < search->count; i++) {
        const GraphSegment *segment = segment_at(graph, i);
        const bool is_source =
            (how == FROM_SURE ? segment->is_sure : segment->speaks) && (classes & class_bit(segment->class));
        search->distances[i] = is_source ? 0 : UNREACHED;
        if (is_source)
            search->queue[queued++] = i;
    }
    for (int next = 0; next < queued; next++) {
        const int from = search->queue[next];
        for (size_t link = search->starts[from]; link < search->starts[from + 1]; link++) {
            const int to = search->neighbours[link];
            if (search->distances[to] != UNREACHED || !(segment_at(graph, to)->is_open || how == FROM_ALL_PAST_CALLS))
                continue;
            search->distances[to] = search->distances[from] + 1;
            search->queue[queued++] = to;
        }
    }
}

static void hear_neighbours(const Graph *graph) {
    const ClassSet all = (ClassSet)(class_bit(CLASS_COUNT) - 1);
    const LinkSearch search = link_search_create(graph);
    /* A virus that is joined to a cell's genome is a part of it, and no guide to what lies beside it. */
    spread(graph, &search, all & (ClassSet)~class_bit(CLASS_VIRUS), FROM_ALL_PAST_CALLS);
    for (int i = 0; i < search.count; i++)
        if (segment_at(graph, i)->class == CLASS_VIRUS && search.distances[i] != UNREACHED)
            segment_at(graph, i)->is_sure = false;
    spread(graph, &search, all, FROM_SURE);
    int *to_sure =
        memcpy(allocate((size_t)search.count, sizeof(int)), search.distances, (size_t)search.count * sizeof(int));
    for (ContigClass c = 0; c < CLASS_COUNT; c++) {
        spread(graph, &search, class_bit(c), FROM_ALL);
        for (int i = 0; i < search.count; i++)
            if (to_sure[i] != UNREACHED && search.distances[i] <= 2 * (int64_t)to_sure[i] + FURTHER_LINKS)
                segment_at(graph, i)->heard |= class_bit(c);
    }
    free(to_sure);
    link_search_free(&search);
}

/* The narrowest class that holds all of these. A group and one of its members make that member. */
static ContigClass agreed_class(ClassSet heard) {
    for (ContigClass group = 0; group < CLASS_COUNT; group++)
        if (heard != class_bit(group) && !(heard & ~class_members(group)))
            heard &= ~class_bit(group);
    for (ContigClass c = 0; c < CLASS_COUNT; c++)
        if (heard == class_bit(c))
            return c;
    for (ContigClass group = 0; group < CLASS_COUNT; group++)
        if (!(heard & ~class_members(group)))
            return group;
    return CLASS_UNKNOWN;
}

int graph_settle(Graph *graph, const SampleMix *mix, double cutoff, Error *error) {
    for (size_t i = 0; i < graph->names.count; i++)
        if (!segment_at(graph, (int)i)->is_listed)
            return error_set(error, "%s: a link leads to \"%s\", which is not among the segments", graph->name,
                             graph->names.texts[i]);
    const SegmentCall *calls = (const SegmentCall *)graph->calls.data;
    for (size_t i = 0; i < graph->calls.length / sizeof *calls; i++)
        take_call(segment_at(graph, calls[i].segment), &calls[i].call, sample_mix_call(mix, &calls[i].call, cutoff));
    hear_neighbours(graph);
    for (size_t i = 0; i < graph->names.count; i++) {
        GraphSegment *segment = segment_at(graph, (int)i);
        const ContigClass agreed = segment->is_open && segment->heard ? agreed_class(segment->heard) : CLASS_UNKNOWN;
        segment->is_overruled = agreed != CLASS_UNKNOWN && !class_within(segment->class, agreed);
        segment->class = (uint8_t)agreed;
    }
    return 0;
}

bool graph_overrules(const Graph *graph, const ContigCall *call, ContigClass *class) {
    const GraphSegment *segment = segment_at(graph, names_find_part(&graph->names, call->id, call->id_length));
    if (segment->is_overruled)
        *class = segment->class;
    return segment->is_overruled;
}
