/* The programs that a run's jobs will use. */
#ifndef DIADEM_WORKFLOW_PROGRAMS_H
#define DIADEM_WORKFLOW_PROGRAMS_H

#include <jansson.h>
#include <stdbool.h>

#include "lib/base/error.h"

typedef struct {
    bool fastp, lefse, multiqc; /* Krona is always needed */
} NeededPrograms;

/* Names every one that is not on PATH. */
MUST_CHECK int check_programs(NeededPrograms needed, Error *error);

/* Sets the plan's `build` to a checksum of Diadem's programs, and `contig_build` to one that covers the built-in contig
 * model too, if that is used. They follow the files' bytes, not their place or date. */
MUST_CHECK int add_build(json_t *plan, bool with_contig_model, Error *error);

#endif
