#include "lib/cli/contig_commands.h"

#include <inttypes.h>

#include "lib/cli/install.h"

const char *contig_model(const char *given) {
    static const char *built_in;
    if (!given && !built_in)
        built_in = install_data("models/contigs");
    return given ? given : built_in;
}

ResultOptions result_options(const Call *call, const ResultArguments *given) {
    ResultOptions options = {.cutoffs = {DEFAULT_CUTOFF, DEFAULT_CUTOFF},
                             .bins = given->bins,
                             .paths = {[RESULT_WINDOWS] = given->windows,
                                       [RESULT_REGIONS] = given->regions,
                                       [RESULT_COLOURS] = given->bandage,
                                       [RESULT_REPORT] = given->report},
                             .depth = given->depth,
                             .read_model = given->read_model,
                             .split = given->split,
                             .gzip = given->gzip,
                             .prior = PRIOR_OF_MODEL,
                             .run = call->run};
    if (given->prior)
        options.prior = (Prior)cli_choice(call, "prior", given->prior, PRIOR_NAMES);
    if (given->cutoffs && cli_numbers(call, "cutoff", given->cutoffs, MIN_CUTOFF, MAX_CUTOFF, options.cutoffs, 2) == 1)
        options.cutoffs[1] = options.cutoffs[0];
    if (given->bin_calls && !given->bins)
        cli_refuse(call, "--bin-calls needs --bins");
    if (given->depth && !given->report)
        cli_refuse(call, "--depth needs --report");
    options.paths[RESULT_BINS] = given->bin_calls;
    options.paths[given->bins && !given->bin_calls ? RESULT_BINS : RESULT_CONTIGS] = call->run.output;
    return options;
}

ContigClass organism_class(const Call *call, const char *name) {
    return (ContigClass)class_named(ORGANISM_NAMES[cli_choice(call, "organism", name, ORGANISM_NAMES)]);
}

int contigs_finish(Call *call, int status, const ContigSummary *summary) {
    Buffer classes = {0};
    uint64_t contigs = 0, bases = 0, mixed = 0;
    for (ContigClass c = 0; c < CLASS_COUNT; c++) {
        if (summary->contigs[c])
            buffer_format(&classes, "%s %" PRIu64 " %s", contigs ? "," : ":", summary->contigs[c], class_name(c));
        contigs += summary->contigs[c];
        bases += summary->bases[c];
        mixed += summary->mixed[c];
    }
    if (mixed)
        buffer_format(&classes, "; %" PRIu64 " mixed", mixed);
    if (status == 0)
        cli_done(call, "%" PRIu64 " contigs, %.1f Mbp%s", contigs, (double)bases / 1e6, buffer_string(&classes));
    buffer_free(&classes);
    return cli_finish(call, status);
}
