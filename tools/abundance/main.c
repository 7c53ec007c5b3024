#include <inttypes.h>
#include <stdlib.h>

#include "lib/cli/read_commands.h"
#include "lib/taxa/abundance.h"
#include "lib/taxa/cohort.h"
#include "lib/taxa/lefse.h"

static const char *const FORMATS[FORMAT_COUNT + 1] = {"tsv", "kraken", "krona", "cami"};

static int run_profile(Call *call, ProfileOptions *profile) {
    ProfileSummary summary;
    int status = profile->model ? seeds_list_genomes(profile->model, &profile->genomes, &call->error) : 0;
    if (status == 0)
        status = abundance_profile(profile, &summary, &call->error);
    if (status == 0 && profile->model)
        cli_done(call, "%" PRIu64 " %s reads or pairs; %zu known species explain %.1f%%, and %zu unknown ones %.1f%%",
                 summary.reads, LIBRARY_NAMES[summary.library], summary.species, summary.explained.known,
                 summary.unknown_species, summary.explained.unknown);
    free(profile->genomes.labels);
    free(profile->genomes.lengths);
    return cli_finish(call, status);
}

static int profile_main(int argc, char **argv) {
    ProfileOptions profile = {0};
    const char *format_name = FORMATS[FORMAT_TSV];
    const Option options[] = {
        {"model", 0, "MODEL", "the model that made the read calls; none for contig calls", .text = &profile.model},
        {"format", 0, "FORMAT", "tsv (default), kraken, krona or cami", .text = &format_name},
        {"threshold", 0, "P", "move each call up to where its confidence exceeds P (default: as called)",
         .real = &profile.threshold, .max = 1},
        {"no-presence-test", 0, NULL, "give every called species a share, as RNA and capture data need",
         .flag = &profile.no_presence_test},
        {"sample", 0, "NAME", "the sample's name in tables and CAMI profiles (default: from the file's)",
         .text = &profile.sample},
        {"kraken", 0, "FILE", "also write a Kraken-style report", .text = &profile.paths[FORMAT_KRAKEN]},
        {"kraken-reads", 0, "FILE", "also write each read's taxon, in Kraken2's per-read format",
         .text = &profile.kraken_reads},
        {"krona", 0, "FILE", "also write text for ktImportText", .text = &profile.paths[FORMAT_KRONA]},
        {"cami", 0, "FILE", "also write a CAMI profile", .text = &profile.paths[FORMAT_CAMI]},
        {0},
    };
    const Command command = {
        .name = "diadem abundance profile",
        .arguments = "[CALLS.tsv...]",
        .about =
            "Finds the species in one sample's read calls, and those that the model lacks, with shares of reads and of\n"
            "genome copies at every rank. "
            "Several files are chunks of that one sample.\n"
            "Without --model, sums the contigs and bases of each class in contig calls.",
        .example = "diadem abundance profile --model gut.model --kraken s1.kreport -o s1.profile.tsv s1.calls.tsv",
        .max_arguments = -1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    int format = cli_choice(&call, "format", format_name, FORMATS);
    if (profile.paths[format])
        cli_refuse(&call, "--format %s and --%s ask for the same thing twice", FORMATS[format], FORMATS[format]);
    profile.paths[format] = call.run.output;
    if (profile.sample && check_cell_name(profile.sample, &call.error) < 0)
        cli_refuse(&call, "--sample: %s", call.error.message);
    if (!profile.model &&
        (profile.paths[FORMAT_KRAKEN] || profile.kraken_reads || profile.paths[FORMAT_CAMI] || profile.threshold > 0))
        cli_refuse(&call, "--threshold and the kraken and cami formats are for read calls, which need --model");
    char *only = (char *)cli_input(&call, 0);
    profile.calls = call.argument_count ? call.arguments : &only;
    profile.call_count = call.argument_count ? call.argument_count : 1;
    for (int i = 0; profile.kraken_reads && i < profile.call_count; i++)
        if (output_is_stream(profile.calls[i]))
            cli_refuse(&call, "--kraken-reads reads the calls twice, so they must be a file, not a pipe");
    if (profile.kraken_reads && strcmp(profile.kraken_reads, call.run.output) == 0)
        cli_refuse(&call, "--kraken-reads and the profile need different files; name the profile's with -o");
    profile.run = call.run;
    return run_profile(&call, &profile);
}

static int table_main(int argc, char **argv) {
    static const char *const values[] = {
        "percent_classified", "percent_genomes", "percent_all", "reads",   "called_reads",
        "percent_bases",      "percent_contigs", "bases",       "contigs", NULL};
    const char *rank = RANK_NAMES[RANK_SPECIES];
    const char *value = NULL;
    bool by_lineage = false;
    const Option options[] = {
        {"rank", 0, "RANK", "domain, phylum, class, order, family, genus, species (default), strain or all",
         .text = &rank},
        {"value", 0, "COLUMN", "the profiles' column to take (default percent_classified)", .text = &value},
        {"lineage", 0, NULL, "name each taxon by its lineage, as MetaPhlAn does; --rank all always does",
         .flag = &by_lineage},
        {0},
    };
    const Command command = {
        .name = "diadem abundance table",
        .arguments = "PROFILE...",
        .about = "Joins profiles into one table, with a row for each taxon of one rank and a column for each sample.\n"
                 "A sample is named by profile's --sample, or else by its file: s1.profile.tsv is s1.\n"
                 "--value is percent_classified, percent_genomes, percent_all, reads or called_reads;\n"
                 "for contig summaries, percent_bases (default), percent_contigs, bases or contigs.",
        .example = "diadem abundance table --rank genus -o genera.tsv *.profile.tsv",
        .min_arguments = 1,
        .max_arguments = -1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    CohortOptions cohort = {.profiles = call.arguments,
                            .profile_count = call.argument_count,
                            .column = {table_rank(&call, rank),
                                       value ? values[cli_choice(&call, "value", value, values)] : NULL, by_lineage},
                            .run = call.run};
    return cli_finish(&call, cohort_table(&cohort, &call.error));
}

static int lefse_main(int argc, char **argv) {
    LefseOptions lefse = {0};
    const Option options[] = {
        {"metadata", 0, "SAMPLES.tsv", "a sheet with a row for each sample", .text = &lefse.metadata, .required = true},
        {"class", 0, "COLUMN", "the sheet's column of the groups to compare", .text = &lefse.class, .required = true},
        {"subclass", 0, "COLUMN", "its column of the groups within those", .text = &lefse.subclass},
        {"subject", 0, "COLUMN", "its column of subjects (default: each sample is one)", .text = &lefse.subject},
        {"map", 0, "FILE", "where to list the original names (default with -o OUT: OUT.names.tsv)", .text = &lefse.map},
        {0},
    };
    const Command command = {
        .name = "diadem abundance lefse",
        .arguments = "[TABLE.tsv]",
        .about =
            "Writes LEfSe's input from a table of taxa by samples: rows for class, subclass if given, and subject,\n"
            "then the taxa, under names that LEfSe cannot confuse. Unclassified and host rows are left out.\n"
            "Go on with: lefse_format_input.py OUT lefse.in -c 1 -u 2 -o 1000000 (with a subclass: -c 1 -s 2 -u 3).",
        .example = "diadem abundance lefse --metadata samples.tsv --class diagnosis -o lefse.tsv species.tsv",
        .max_arguments = 1,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    lefse.table = cli_input(&call, 0);
    lefse.run = call.run;
    return cli_finish(&call, lefse_export(&lefse, &call.error));
}

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"profile", "one sample's calls to counts and shares at every rank", profile_main},
        {"table", "many profiles to one table of taxa by samples", table_main},
        {"lefse", "a table and the samples' classes to LEfSe's input", lefse_main},
        {0},
    };
    return cli_dispatch("diadem abundance", "Turns calls into the tables that the field's programs read.", commands,
                        argc, argv);
}
