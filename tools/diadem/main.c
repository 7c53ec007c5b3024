/* diadem: runs its own commands, or the tool diadem-<name>. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/cli/cli.h"
#include "lib/cli/install.h"
#include "tools/diadem/commands.h"

static int run_tool(int argc, char **argv) {
    (void)argc;
    char *name = text_printf("diadem-%s", argv[0]);
    char *path = install_program(name);
    argv[0] = path;
    execv(path, argv);
    fatal("%s: %s", path, strerror(errno));
}

static int run_importer(int argc, char **argv) {
    char *name = text_printf("models/import_%s.py", argv[0]);
    char **words = allocate((size_t)argc + 3, sizeof *words);
    words[0] = "python3";
    words[1] = "-B";
    words[2] = install_data(name);
    memcpy(words + 3, argv + 1, ((size_t)argc - 1) * sizeof *words);
    execvp(words[0], words);
    fatal("importing needs python3: %s", strerror(errno));
}

static int import_main(int argc, char **argv) {
    static const Subcommand importers[] = {
        {"tiara", "Tiara's published networks, from its package or wheel", run_importer},
        {"deepmicrobes", "a DeepMicrobes checkpoint, vocabulary and labels", run_importer},
        {0},
    };
    return cli_dispatch("diadem import", "Converts another program's weights into a Diadem model.", importers, argc,
                        argv);
}

int main(int argc, char **argv) {
    static const Subcommand commands[] = {
        {"contigs", "classify contigs: bacteria, archaea, eukarya, mitochondrion, plastid", contigs_main},
        {"train", "genomes to a read model", train_main},
        {"add", "add genomes to a read model", add_main},
        {"inspect", "list a model's contents, and write its taxdump", run_tool},
        {"reads", "classify reads with a read model", reads_main},
        {"abundance", "read calls to profiles, cohort tables and LEfSe input", run_tool},
        {"evaluate", "score calls or profiles against the truth", run_tool},
        {"import", "convert Tiara's or DeepMicrobes' weights", import_main},
        {"split", "write sequences by class or taxon, or clean an assembly or bins", run_tool},
        {"report", "contig calls to one page of HTML", run_tool},
        {"kmerize", "contigs to a stream of k-mer counts", run_tool},
        {"tfidf", "fit or apply the weights of a stream's k-mers", run_tool},
        {"mlp", "train or run a contig network", run_tool},
        {"merge", "the two stages' probabilities to contig calls", run_tool},
        {"seeds", "build or query a table of spaced seeds", run_tool},
        {"lstmattn", "train or run the read network", run_tool},
        {"tiara", "classify contigs with Tiara's own command line", run_tool},
        {"workflow", "steps that the Nextflow and Snakemake workflows share", run_tool},
        {0},
    };
    return cli_dispatch("diadem", "Says what each sequence in a metagenome is.", commands, argc, argv);
}
