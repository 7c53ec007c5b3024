/* A reference, resolved once, so that a training job needs only a table and the genomes' files. */
#ifndef DIADEM_WORKFLOW_STAGED_REFERENCE_H
#define DIADEM_WORKFLOW_STAGED_REFERENCE_H

#include <jansson.h>

#include "lib/taxa/reference.h"

/* Appends each genome's file once to the plan's `reference_files`, and sets `reference_table` to the text of a table
 * that knows the Nth of them as genomeN/NAME, from 1. The genomes' paths become those names. */
MUST_CHECK int stage_reference(json_t *plan, Reference *reference, const Taxonomy *taxonomy, Error *error);

#endif
