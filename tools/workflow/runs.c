#include "tools/workflow/runs.h"

#include <stdlib.h>

#include "lib/base/names.h"
#include "lib/io/folder.h"
#include "lib/io/sequences.h"
#include "tools/workflow/paths.h"

enum { UUID_LENGTH = 36 };
enum { READS_TO_JUDGE = 1000, LONGEST_SHORT_READ = 600 }; /* a merged pair of 2 x 300 */

/* Compressions that cannot be read count too, so that such a file is refused rather than left out. */
static size_t reads_name_length(const char *name) {
    return file_name_length(name, WORDS(".fastq", ".fq", ".bam", ".ubam", ".cram")) + sequence_name_length(name);
}

int add_read_pieces(json_t *files, const char *folder, const Progress *progress, Error *error) {
    FileList pieces = {0};
    int status = folder_list(folder, (FileChoice){reads_name_length, "files of reads", true}, progress, &pieces, error);
    for (size_t i = 0; status == 0 && i < pieces.count; i++)
        status = add_input_file(files, NULL, pieces.paths[i], error);
    file_list_free(&pieces);
    return status;
}

/* Nanopore's amplicons may be short, but its reads are named by UUIDs. */
static ReadKind kind_of_read(const Sequence *read) {
    const bool has_uuid = strspn(read->header, "0123456789abcdef-") == UUID_LENGTH && read->header[8] == '-';
    if (read->length > LONGEST_SHORT_READ || has_uuid)
        return READS_LONG;
    return read->quality ? READS_TRIMMABLE : READS_WITHOUT_QUALITIES;
}

static int judge_file(const char *path, size_t *judged, ReadKind *kind, Error *error) {
    SequenceReader *reader = sequences_open(path, error);
    SequenceBatch one = {0};
    int got = reader ? 1 : -1;
    for (; got > 0 && *kind == READS_TRIMMABLE && *judged < READS_TO_JUDGE; ++*judged)
        if ((got = sequences_read(reader, &one, 0, error)) > 0 && one.count)
            *kind = kind_of_read(one.records);
    sequence_batch_free(&one);
    sequences_close(reader);
    return got < 0 ? -1 : 0;
}

/* Either sign is enough: a wrong platform must not cost a run its reads. */
int find_read_kind(const char *platform, const json_t *files, ReadKind *kind, Error *error) {
    const bool is_long =
        strcasestr(platform, "nanopore") || strcasestr(platform, "pacbio") || strcasecmp(platform, "ONT") == 0;
    *kind = is_long ? READS_LONG : READS_TRIMMABLE;
    size_t judged = 0;
    for (size_t i = 0; i < json_array_size(files) && *kind == READS_TRIMMABLE && judged < READS_TO_JUDGE; i++)
        if (judge_file(json_string_value(json_array_get(files, i)), &judged, kind, error) < 0)
            return -1;
    return 0;
}
