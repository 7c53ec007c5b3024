/* diadem-tiara: Tiara's command line, for programs that call `tiara`. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/cli/contig_commands.h"
#include "lib/cli/install.h"
#include "lib/contigs/tiara_files.h"
#include "lib/io/folder.h"

enum { TIARA_MIN_LENGTH = 3000 };

/* Whether the word is -p, --prob_cutoff, --to_fasta, --tf, or a long one cut short, as argparse allows. */
static bool takes_several_values(const char *word) {
    size_t length = strlen(word);
    return strcmp(word, "-p") == 0 || strcmp(word, "--tf") == 0 ||
           (length >= strlen("--to") && strncmp(word, "--to_fasta", length) == 0) ||
           (length >= strlen("--prob_") && strncmp(word, "--prob_cutoff", length) == 0);
}

/* Rewrites `--tf mit pla` as `--tf mit,pla`. Returns a list of copies that ends in NULL. */
static char **join_values(int *argc, char **argv) {
    char **words = allocate((size_t)*argc + 1, sizeof *words);
    int count = 0;
    for (int i = 0; i < *argc; i++) {
        if (count >= 2 && argv[i][0] != '-' && words[count - 1][0] != '-' && takes_several_values(words[count - 2])) {
            char *joined = text_printf("%s,%s", words[count - 1], argv[i]);
            free(words[count - 1]);
            words[count - 1] = joined;
        } else {
            words[count++] = text_copy(argv[i]);
        }
    }
    *argc = count;
    return words;
}

static void choose_classes(const Call *call, const char *list, bool *chosen) {
    static const char *const codes[] = {"mit", "pla", "bac", "arc", "euk", "unk", "pro", "all", NULL};
    char *copy = text_copy(list);
    for (char *rest = copy; rest;) {
        const char *code = codes[cli_choice(call, "to_fasta", strsep(&rest, ","), codes)];
        for (int c = 0; c < CLASS_COUNT; c++)
            chosen[c] |= strcmp(code, "all") == 0 || strncmp(code, class_name((ContigClass)c), strlen(code)) == 0;
    }
    free(copy);
}

static int finish(TiaraFiles *files, const ContigClassifier *classifier, const ContigOptions *settings,
                  const Call *call, Error *error) {
    Buffer text = {0};
    buffer_text(&text, "\n\n\nModels used (Diadem " DIADEM_VERSION "):\n");
    for (int stage = 1; stage <= 2; stage++)
        buffer_format(&text, "\t%s, prob_cutoff: %g\n", model_path(classifier->stages[stage - 1]->file),
                      settings->cutoffs[stage - 1]);
    int status = tiara_files_finish(files, buffer_string(&text), error);
    text.length = 0;
    tiara_files_statistics(files, &text);
    if (status == 0 && !call->quiet)
        fprintf(stderr, "%s%s", call->run.progress.update ? WIPE_LINE : "", buffer_string(&text));
    buffer_free(&text);
    return status;
}

static int classify(const Call *call, const ContigOptions *settings, const TiaraOptions *options, Error *error) {
    ContigClassifier *classifier = classifier_open(settings, error);
    SequenceReader *reader = classifier ? sequences_open(options->input, error) : NULL;
    TiaraFiles *files = reader ? tiara_files_open(options, error) : NULL;
    int status = files ? classifier_run(classifier, reader, &call->run.progress,
                                        &(ClassifiedSink){files, NULL, tiara_files_write}, error)
                       : -1;
    if (status == 0)
        status = finish(files, classifier, settings, call, error);
    tiara_files_free(files);
    sequences_close(reader);
    classifier_close(classifier);
    return status;
}

static int classify_with_published_weights(const Call *call, ContigOptions settings, const TiaraOptions *options,
                                           Error *error) {
    const char *chosen = getenv("DIADEM_TIARA_MODEL");
    char *folder = chosen && *chosen ? text_copy(chosen) : install_data("models/tiara");
    settings.model = folder;
    int status =
        is_folder(folder)
            ? classify(call, &settings, options, error)
            : error_set(error,
                        "Tiara's weights have not been imported: run `make tiara-models` in Diadem's source, or "
                        "`diadem import tiara WHEEL -o %s` (DIADEM_TIARA_MODEL names another folder)",
                        folder);
    free(folder);
    return status;
}

int main(int argc, char **argv) {
    ContigOptions settings = {.min_length = TIARA_MIN_LENGTH,
                              .cutoffs = {DEFAULT_CUTOFF, DEFAULT_CUTOFF},
                              .without_virus = true,
                              .takes_any_sequences = true};
    TiaraOptions files = {0};
    const char *cutoffs = NULL;
    const char *classes = NULL;
    bool verbose = false;
    const Option options[] = {
        {"input", 'i', "FASTA", "the contigs [standard input]", .text = &files.input},
        {"min_len", 'm', "N", "leave out shorter contigs [3000]", .integer = &settings.min_length, .max = UINT32_MAX},
        {"first_stage_kmer", 0, "K", "4, 5 or 6 [6]", .integer = &settings.k[0], .min = 1, .max = MAX_K},
        {"k1", 0, "K", "the same", .integer = &settings.k[0], .min = 1, .max = MAX_K},
        {"second_stage_kmer", 0, "K", "4, 5, 6 or 7 [7]", .integer = &settings.k[1], .min = 1, .max = MAX_K},
        {"k2", 0, "K", "the same", .integer = &settings.k[1], .min = 1, .max = MAX_K},
        {"prob_cutoff", 'p', "P [P]", "the probability that a call must exceed, in both stages or in each [0.65]",
         .text = &cutoffs},
        {"to_fasta", 0, "CLASS...", "write FASTA files of mit, pla, bac, arc, euk, unk, pro, or all", .text = &classes},
        {"tf", 0, "CLASS...", "the same", .text = &classes},
        {"probabilities", 0, NULL, "add the probabilities to the table", .flag = &files.probabilities},
        {"pr", 0, NULL, "the same", .flag = &files.probabilities},
        {"gzip", 0, NULL, "compress every file, and add .gz to its name", .flag = &files.gzip},
        {"gz", 0, NULL, "the same", .flag = &files.gzip},
        {"verbose", 'v', NULL, "also print the time and the memory used", .flag = &verbose},
        {"model", 0, "DIR", "another contig model [Tiara's published weights]", .text = &settings.model},
        EXACT_OPTION(&settings.exact),
        {0},
    };
    const Command command = {
        .name = "diadem-tiara",
        .arguments = "-i FASTA",
        .about = "Classifies contigs with Tiara's weights, flags, file names, columns and row order.\n"
                 "Link it as `tiara` for the programs that call Tiara.",
        .example = "diadem-tiara -i contigs.fa -o out/calls.txt --tf mit pla --pr",
        .output_help = "the table; the log and the class files go beside it",
        .options = options,
    };
    char **words = join_values(&argc, argv);
    Call call = cli_parse(&command, argc, words);
    if (cutoffs && cli_numbers(&call, "prob_cutoff", cutoffs, 0, 1, settings.cutoffs, 2) == 1)
        settings.cutoffs[1] = settings.cutoffs[0];
    if (classes)
        choose_classes(&call, classes, files.to_fasta);
    memcpy(settings.guarded_cutoffs, settings.cutoffs, sizeof settings.cutoffs);
    settings.pool = call.run.pool;
    files.input = files.input ? files.input : cli_input(&call, 0);
    files.output = call.run.output;

    int status = settings.model ? classify(&call, &settings, &files, &call.error)
                                : classify_with_published_weights(&call, settings, &files, &call.error);
    if (status == 0 && verbose)
        cli_done(&call, "done");
    for (int i = 0; i < argc; i++)
        free(words[i]);
    free(words);
    return cli_finish(&call, status);
}
