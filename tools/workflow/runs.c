#include "tools/workflow/runs.h"

#include <dirent.h>
#include <stdlib.h>

#include "lib/base/names.h"
#include "lib/io/folder.h"
#include "lib/io/sequences.h"
#include "tools/workflow/paths.h"

enum { MAX_ENTRIES_NAMED = 20, UUID_LENGTH = 36 };
enum { READS_TO_JUDGE = 1000, LONGEST_SHORT_READ = 600 }; /* a merged pair of 2 x 300 */

/* Compressions that cannot be read count too, so that such a file is refused rather than left out. */
static bool names_reads(const char *name) {
    static const char *const compressions[] = {".gz", ".bgz", ".bz2", ".xz", ".zst", NULL};
    static const char *const formats[] = {".fastq", ".fq", ".bam", ".ubam", ".cram", NULL};
    char *plain = text_copy(name), *suffix = strrchr(plain, '.');
    if (suffix && word_index(suffix, compressions) >= 0) {
        *suffix = '\0';
        suffix = strrchr(plain, '.');
    }
    const bool has_format = suffix && word_index(suffix, formats) >= 0;
    free(plain);
    return name[0] != '.' && (has_format || sequence_name_length(name));
}

static int is_own_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

int add_read_pieces(json_t *files, const char *folder, const Progress *progress, Error *error) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_own_entry, versionsort);
    if (count < 0)
        return error_system(error, folder);
    Buffer others = {0};
    size_t other_count = 0;
    int status = 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = text_printf("%s/%s", folder, name);
        if (status == 0 && names_reads(name))
            status = add_input_file(files, NULL, path, error);
        else if (++other_count <= MAX_ENTRIES_NAMED)
            buffer_format(&others, "%s%s%s", other_count > 1 ? ", " : "", name, is_folder(path) ? "/" : "");
        free(path);
        free(entries[i]);
    }
    free(entries);
    if (other_count > MAX_ENTRIES_NAMED)
        buffer_format(&others, " and %zu more", other_count - MAX_ENTRIES_NAMED);
    if (status == 0 && json_array_size(files) == 0)
        status = error_set(error, "%s: holds no FASTQ, BAM or FASTA file of its own%s%s", folder,
                           other_count ? ", only " : "", buffer_string(&others));
    if (status == 0 && other_count)
        progress_note(progress, "%s: passed over, as no files of reads: %s", folder, buffer_string(&others));
    buffer_free(&others);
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
        if ((got = sequences_read(reader, &one, 0, error)) > 0)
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
