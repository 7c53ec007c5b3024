/* Which headings are taken for misspellings. */
#include "lib/io/headings.h"

#include <string.h>

#include "tests/unit/check.h"

int main(void) {
    static const char *const alike[][2] = {{"linage", "lineage"},   {"lable", "label"},    {"Lineages", "lineage"},
                                           {"lineaje", "lineage"},  {"fastq2", "fastq_2"}, {"fasq_2", "fastq_2"},
                                           {"fastq_R2", "fastq_2"}, {"bni", "bin"},        {"tax.id", "tax_id"},
                                           {"#smaple", "sample"},   {"ineage", "lineage"}};
    static const char *const apart[][2] = {
        {"fastq_1", "fastq_2"}, {"fastq", "fastq_2"}, {"R1", "R2"},       {"patch", "path"}, {"bio", "bin"},
        {"di", "id"},           {"level", "label"},   {"taxon", "taxid"}, {"", "lineage"},   {"%", "#"}};
    for (size_t i = 0; i < sizeof alike / sizeof *alike; i++)
        CHECK(heading_resembles(alike[i][0], alike[i][1]) == alike[i][1]);
    for (size_t i = 0; i < sizeof apart / sizeof *apart; i++)
        CHECK(!heading_resembles(apart[i][0], apart[i][1]));
    CHECK(strcmp(heading_resembles("taxonmy", "lineage|taxonomy|gtdb"), "taxonomy|gtdb") == 0);
    return 0;
}
