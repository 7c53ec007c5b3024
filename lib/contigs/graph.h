/* An assembly graph, in which a segment that is short or in doubt takes the class that its neighbours agree on. */
#ifndef DIADEM_CONTIGS_GRAPH_H
#define DIADEM_CONTIGS_GRAPH_H

#include "lib/contigs/prior.h"

typedef struct Graph Graph;

/* The name is for messages. */
Graph *graph_create(const char *name);
void graph_free(Graph *graph);

/* Links and segments may come in any order. The links are those of a SequenceBatch. */
void graph_add_links(Graph *graph, const Buffer *links);
MUST_CHECK int graph_add_segment(Graph *graph, const ContigCall *call, Error *error);

/* A graph with the links of a GFA file, and no segments yet. */
Graph *graph_of_links(const char *path, Error *error);

/* Once all is added, and the mix is fitted. Fails if a link leads to no segment. */
MUST_CHECK int graph_settle(Graph *graph, const SampleMix *mix, double cutoff, Error *error);

/* Whether the neighbours change a segment's class, and if so, to what. Safe from several threads. */
bool graph_overrules(const Graph *graph, const ContigCall *call, ContigClass *class);

#endif
