#include "lib/contigs/summary.h"

#include <inttypes.h>

#include "lib/contigs/table.h"
#include "lib/taxa/matrix.h"

void contig_summary_add(ContigSummary *summary, const ContigCall *call, ContigClass class) {
    summary->contigs[class]++;
    summary->bases[class] += call->length;
    summary->mixed[class] += call->mixing == MIXING_FOUND;
}

int contig_summary_read(ContigSummary *summary, const char *path, Error *error) {
    ContigTable calls = {0};
    int status = contig_table_open(&calls, path, TABLE_OF_CALLS, error);
    if (status < 0 && strstr(error->message, "has no column"))
        error_format(error, "%s Read calls need --model", error->message);
    if (status == 0 && calls.length < 0)
        status = error_set(error, "%s: has no column \"length\"; make the table with diadem contigs",
                           table_name(calls.table));
    calls.has_probabilities = false;
    ContigCall call;
    while (status >= 0 && (status = contig_table_next(&calls, &call, error)) > 0)
        contig_summary_add(summary, &call, final_class(&call));
    table_close(calls.table);
    return status;
}

void contig_summary_tsv(const ContigSummary *summary, const char *sample, Buffer *text) {
    double contigs = 0;
    double bases = 0;
    for (ContigClass i = 0; i < CLASS_COUNT; i++) {
        contigs += (double)summary->contigs[i];
        bases += (double)summary->bases[i];
    }
    buffer_format(text, "class\tcontigs\tbases\tpercent_contigs\tpercent_bases%s\tmixed_contigs\n",
                  sample ? "\tsample" : "");
    for (ContigClass i = 0; i < CLASS_COUNT; i++)
        buffer_format(text, "%s\t%" PRIu64 "\t%" PRIu64 "\t%.6f\t%.6f%s%s\t%" PRIu64 "\n", class_name(i),
                      summary->contigs[i], summary->bases[i], percent((double)summary->contigs[i], contigs),
                      percent((double)summary->bases[i], bases), sample ? "\t" : "", sample ? sample : "",
                      summary->mixed[i]);
}

/* The row of `unknown` is always there, so that the file is never empty. */
void contig_summary_krona(const ContigSummary *summary, Buffer *text) {
    for (ContigClass i = 0; i < CLASS_COUNT; i++) {
        if (!summary->bases[i] && i != CLASS_UNKNOWN)
            continue;
        buffer_unsigned(text, summary->bases[i]);
        if (i == CLASS_BACTERIA || i == CLASS_ARCHAEA)
            buffer_format(text, "\t%s", class_name(CLASS_PROKARYA));
        if (i == CLASS_PLASTID || i == CLASS_MITOCHONDRION)
            buffer_format(text, "\t%s", class_name(CLASS_ORGANELLE));
        buffer_format(text, "\t%s\n", class_name(i));
    }
}
