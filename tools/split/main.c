#include <stdlib.h>

#include "lib/cli/cli.h"
#include "lib/contigs/split.h"
#include "lib/taxa/split_reads.h"
#include "tools/split/cleaning.h"

static int write_candidates(const Call *call, const char *stage1, Error *error) {
    SequenceReader *contigs = sequences_open(cli_input(call, 0), error);
    Output *output = contigs ? output_open(call->run.output, error) : NULL;
    int status = output ? split_candidates(contigs, stage1, output, error) : -1;
    if (status == 0)
        status = output_commit(output, error);
    output_free(output);
    sequences_close(contigs);
    return status;
}

static int write_classes(const Call *call, const char *calls, bool gzip, Error *error) {
    if (strcmp(call->run.output, "-") == 0)
        cli_refuse(call, "--calls needs -o, a folder for the classes' files");
    SequenceReader *contigs = sequences_open(cli_input(call, 0), error);
    Output *files[CLASS_COUNT] = {0};
    int status = contigs ? class_files_open(files, call->run.output, gzip, error) : -1;
    if (status == 0)
        status = split_by_class(contigs, calls, files, error);
    if (status == 0)
        status = output_commit_all(files, CLASS_COUNT, error);
    for (int c = 0; c < CLASS_COUNT; c++)
        output_free(files[c]);
    sequences_close(contigs);
    return status;
}

static int write_reads(const Call *call, ReadSplit *split, Error *error) {
    if (!split->calls || !split->model || split->keep.count + split->remove.count == 0)
        cli_refuse(call, "for reads, give --calls, --model, and --keep or --remove; for contigs, --organism or --bins");
    if (split->outputs[1] && strcmp(split->outputs[1], call->run.output) == 0)
        cli_refuse(call, "-o and --mates-output need different files");
    split->reads[0] = cli_input(call, 0);
    split->reads[1] = call->argument_count > 1 ? call->arguments[1] : NULL;
    split->outputs[0] = call->run.output;
    size_t total = 0, written = 0;
    int status = split_reads(split, &total, &written, error);
    if (status == 0)
        cli_done(call, "wrote %zu of %zu reads or pairs", written, total);
    free(split->keep.items);
    free(split->remove.items);
    return status;
}

int main(int argc, char **argv) {
    const char *calls = NULL;
    const char *candidates = NULL;
    bool gzip = false;
    ReadSplit reads = {0};
    CleanCall clean = {.options.cleaning.confidence = -1};
    CleanOptions *cleaning = &clean.options.cleaning;
    const Option options[] = {
        {"calls", 0, "TSV", "the calls; for contigs, a FASTA file is written for each class", .text = &calls},
        {"candidates", 0, "TSV", "write the contigs that this table of stage 1 sends to stage 2", .text = &candidates},
        {"gzip", 0, NULL, "compress the files in the folder", .flag = &gzip},
        {"organism", 0, "CLASS", "clean: remove the contigs that are foreign to this class", .text = &clean.organism},
        {"removed", 0, "FILE", "clean: the file for those [NAME.removed.fa, beside the output]",
         .text = &clean.removed},
        {"bins", 0, "BINS", "clean: sort these bins into folders by class, and clean each",
         .text = &clean.options.bins},
        {"bin-calls", 0, "TSV", "clean: the bins' calls", .text = &clean.options.bin_calls},
        {"confidence", 0, "P", "clean: how likely a contig must be to be foreign [0.9]", .real = &cleaning->confidence,
         .max = 1},
        {"regions", 0, "BED", "clean: also treat these, from `diadem contigs --regions`", .text = &cleaning->regions},
        {"mask", 0, NULL, "clean: replace foreign regions by N", .flag = &cleaning->masks},
        {"cut", 0, NULL, "clean: break contigs around foreign regions", .flag = &clean.cuts},
        {"keep", 0, "NAME", "a class not to clean away; for reads, the clade to write (may be repeated)",
         .list = &reads.keep},
        {"remove", 0, "NAME", "a class to clean away too; for reads, a clade to leave out (may be repeated)",
         .list = &reads.remove},
        {"model", 0, "MODEL", "reads: the model that made the calls", .text = &reads.model},
        {"mates-output", 'O', "FILE", "reads: the file for second mates [after the first]", .text = &reads.outputs[1]},
        {0},
    };
    const Command command = {
        .name = "diadem split",
        .arguments = "[CONTIGS | R1 [R2]]",
        .about = "Writes sequences by their calls, with headers and bases unchanged. Only mates named x_1 and x_2\n"
                 "become x/1 and x/2 when they go to one file, where they would otherwise be single reads.\n"
                 "The clades of reads include \"unclassified\" and \"host\".\n"
                 "Cleaning removes only confident calls of another class: unknown, short, and a eukaryote's\n"
                 "organelles stay unless --remove names them. Every base ends in exactly one output.",
        .example =
            "diadem split --calls calls.tsv -o classes contigs.fa\n"
            "  diadem split --calls calls.tsv --organism eukarya --regions regions.bed --cut -o clean.fa genome.fa\n"
            "  diadem split --calls calls.tsv --bins bins --bin-calls bins.tsv -o sorted\n"
            "  diadem split --calls s1.tsv --model gut.model --remove host -o c_1.fq.gz -O c_2.fq.gz s1_1.fq.gz s1_2.fq.gz",
        .output_help = "the folder for the classes or bins, or else the file to write",
        .max_arguments = 2,
        .options = options,
    };
    Call call = cli_parse(&command, argc, argv);
    if (!calls == !candidates)
        cli_refuse(&call, "give either --calls or --candidates");
    if (clean.organism || clean.removed || clean.options.bins || clean.options.bin_calls || cleaning->confidence >= 0 ||
        cleaning->regions || cleaning->masks || clean.cuts) {
        if (reads.model || reads.outputs[1])
            cli_refuse(&call, "cleaning is for contigs, and takes no option for reads");
        if (call.argument_count > 1)
            cli_refuse(&call, "cleaning takes one file of contigs, but got %s and %s", call.arguments[0],
                       call.arguments[1]);
        cleaning->calls = calls;
        cleaning->confidence = cleaning->confidence < 0 ? DEFAULT_CLEAN_CONFIDENCE : cleaning->confidence;
        clean.options.gzip = gzip;
        clean.keep = reads.keep;
        clean.remove = reads.remove;
        return cli_finish(&call, run_cleaning(&call, &clean));
    }
    if (reads.model || reads.keep.count || reads.remove.count || reads.outputs[1] || call.argument_count > 1) {
        if (gzip)
            cli_refuse(&call, "--gzip is for contigs; reads are compressed if their file's name ends in .gz");
        reads.calls = calls;
        return cli_finish(&call, write_reads(&call, &reads, &call.error));
    }
    int status =
        calls ? write_classes(&call, calls, gzip, &call.error) : write_candidates(&call, candidates, &call.error);
    return cli_finish(&call, status);
}
