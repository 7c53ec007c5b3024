#include "tools/split/cleaning.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/cli/contig_commands.h"
#include "lib/io/folder.h"
#include "lib/io/output.h"

static ClassSet classes_named(const Call *call, const char *option, TextList names) {
    ClassSet classes = 0;
    for (size_t i = 0; i < names.count; i++)
        classes |= class_members((ContigClass)cli_choice(call, option, names.items[i], CLASS_NAMES));
    return classes;
}

/* clean.fa.gz gives clean.removed.fa.gz. */
static char *removed_beside(const Call *call) {
    const char *path = call->run.output, *name = basename(path);
    if (output_is_stream(path) || strncmp(path, "/dev/", strlen("/dev/")) == 0)
        cli_refuse(call,
                   "give -o a file, beside which the removed contigs are written, or name their file with --removed");
    size_t length = sequence_name_length(name);
    if (length == 0)
        length = strlen(name) - (ending_index(name, WORDS(".gz")) < 0 ? 0 : strlen(".gz"));
    return text_printf("%.*s.removed%s", (int)(name + length - path), path, name + length);
}

static int clean_organism(Call *call, const CleanCall *given, CleanCounts *counts) {
    const ContigClass organism = organism_class(call, given->organism);
    if (given->options.gzip)
        cli_refuse(call, "--gzip is for folders; a cleaned assembly is compressed if its name ends in .gz");
    if (given->options.cleaning.remove & class_bit(organism))
        cli_refuse(call, "--remove names the organism's own class");
    char *removed = given->removed ? text_copy(given->removed) : removed_beside(call);
    if (strcmp(removed, call->run.output) == 0)
        cli_refuse(call, "-o and --removed need different files");
    const int status = clean_assembly(&given->options.cleaning, organism,
                                      (const char *const[]){call->run.output, removed}, counts, &call->error);
    free(removed);
    return status;
}

static void tell_counts(const Call *call, const CleanCounts *counts) {
    if (counts->mixed_whole)
        progress_note(&call->run.progress,
                      "mixed contigs were kept or removed whole (%" PRIu64
                      "); --regions with --mask or --cut parts them",
                      counts->mixed_whole);
    if (counts->removed_bases > counts->bases / 2)
        progress_note(&call->run.progress, "most of the bases were removed; is the organism's class right?");
    cli_done(call,
             "removed %" PRIu64 " of %" PRIu64 " contigs and %" PRIu64 " stretches of others: %" PRIu64
             " bases, or %.2f%%",
             counts->removed_contigs, counts->contigs, counts->removed_stretches, counts->removed_bases,
             100.0 * (double)counts->removed_bases / (double)max_size(counts->bases, 1));
}

int run_cleaning(Call *call, CleanCall *given) {
    BinSortOptions *sorting = &given->options;
    CleanOptions *options = &sorting->cleaning;
    if (!options->calls || !sorting->bins != !sorting->bin_calls || !sorting->bins == !given->organism)
        cli_refuse(call, "to clean contigs, give --calls, and either --organism or both --bins and --bin-calls");
    if ((options->regions != NULL) != options->masks + given->cuts)
        cli_refuse(call, "--regions goes with either --mask or --cut");
    if (sorting->bins && (strcmp(call->run.output, "-") == 0 || given->removed))
        cli_refuse(call, "--bins needs -o, a new folder, which also takes what is removed");
    options->keep = classes_named(call, "keep", given->keep);
    options->remove = classes_named(call, "remove", given->remove);
    if (options->keep & options->remove)
        cli_refuse(call, "a class is named by both --keep and --remove");
    const bool bins_are_input = call->argument_count == 0 && sorting->bins && is_folder(sorting->bins);
    options->contigs = bins_are_input ? NULL : cli_input(call, 0);
    sorting->run = call->run;
    CleanCounts counts;
    const int status = sorting->bins ? sort_bins(sorting, &counts, &call->error) : clean_organism(call, given, &counts);
    if (status == 0)
        tell_counts(call, &counts);
    free(given->keep.items);
    free(given->remove.items);
    return status;
}
