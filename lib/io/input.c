#include "lib/io/input.h"

#include <htslib/hfile.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/io/guard.h"
#include "lib/io/gunzip.h"
#include "lib/io/kinds.h"
#include "lib/io/relay.h"

enum { READ_BYTES = 128 << 10 }; /* stays in the L2 cache while it is parsed */

struct Input {
    char *name;
    hFILE *file;
    htsFile *bam; /* owns `file` */
    Gunzip *gunzip;
    off_t size; /* 0 for a pipe */
    off_t end;  /* of its range, or 0 */
    Buffer window;
    size_t next; /* in window */
    char start[KIND_BYTES];
    size_t start_length;
    bool ended, defers_end_check;
};

/* By magic number, since htslib knows some of these only in some builds. */
static const char *unpacker_for(const char *start) {
    static const struct {
        const char *magic, *command;
    } formats[] = {{"\xfd"
                    "7zXZ",
                    "xz -dc"},
                   {"\x28\xb5\x2f\xfd", "zstd -dc"},
                   {"PK\x03\x04", "unzip -p"},
                   {"CRAM\x02", "samtools fastq"},
                   {"CRAM\x03", "samtools fastq"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strncmp(start, formats[i].magic, strlen(formats[i].magic)) == 0)
            return formats[i].command;
    return strncmp(start, "BZh", 3) == 0 && start[3] >= '1' && start[3] <= '9' ? "bzip2 -dc" : NULL;
}

static int detect_format(Input *input, Error *error) {
    char start[8] = "";
    if (hpeek(input->file, start, sizeof start - 1) < 0)
        return error_system(error, input->name);
    const char *unpacker = unpacker_for(start);
    if (unpacker)
        return error_set(error, "%s: only gzip is unpacked here; pipe this file in with `%s FILE |` and name it -",
                         input->name, unpacker);
    if (strncmp(start, "\x1f\x8b", 2) != 0)
        return 0;
    htsFormat format;
    if (hts_detect_format(input->file, &format) < 0)
        return error_set(error, "%s: the gzip data is damaged", input->name);
    if (format.format != bam)
        input->gunzip = gunzip_create(input->file, format.compression == bgzf);
    else if (!(input->bam = hts_hopen(input->file, "-", "r")))
        return error_set(error, "%s: the BAM data is damaged", input->name);
    return 0;
}

/* Takes the descriptor over. */
static Input *input_of_descriptor(int descriptor, const char *path, off_t size, Error *error) {
    Input *input = allocate(1, sizeof *input);
    input->name = text_copy(input_display_name(path));
    input->size = size;
    input->file = allocated(hdopen(descriptor, "r"));
    if (detect_format(input, error) < 0) {
        input_close(input);
        return NULL;
    }
    return input;
}

Input *input_open(const char *path, Error *error) {
    struct stat status;
    int descriptor = guard_open(path, &status, error);
    if (descriptor < 0)
        return NULL;
    return input_of_descriptor(descriptor, path, S_ISREG(status.st_mode) ? status.st_size : 0, error);
}

int input_open_both(const char *const paths[2], Input *inputs[2], Error *error) {
    inputs[0] = inputs[1] = NULL;
    int relayed[2];
    if (!relay_is_needed(paths)) {
        if ((inputs[0] = input_open(paths[0], error)))
            inputs[1] = input_open(paths[1], error);
    } else if (relay_open(paths, relayed, error) == 0) {
        if ((inputs[0] = input_of_descriptor(relayed[0], paths[0], 0, error)))
            inputs[1] = input_of_descriptor(relayed[1], paths[1], 0, error);
        else
            close(relayed[1]);
    }
    if (inputs[1])
        return 0;
    input_close(inputs[0]);
    inputs[0] = NULL;
    return -1;
}

void input_close(Input *input) {
    if (!input)
        return;
    if (input->bam)
        hts_close(input->bam);
    else
        hclose_abruptly(input->file);
    gunzip_free(input->gunzip);
    buffer_free(&input->window);
    free(input->name);
    free(input);
}

const char *input_name(const Input *input) {
    return input->name;
}

double input_fraction(const Input *input) {
    return input->size ? (double)htell(input->file) / (double)input->size : -1;
}

off_t input_offset(const Input *input) {
    const bool is_plain = input->size && !input->gunzip && !input->bam;
    return is_plain ? htell(input->file) - (off_t)(input->window.length - input->next) : -1;
}

int input_restrict(Input *input, ByteRange range, Error *error) {
    if (!range.end)
        return 0;
    if (input_offset(input) < 0 || range.start >= range.end || range.end > (uint64_t)input->size)
        return error_set(error, "%s: has no bytes %" PRIu64 " to %" PRIu64 "; was it changed or compressed?",
                         input->name, range.start, range.end);
    input->end = (off_t)range.end;
    return hseek(input->file, (off_t)range.start, SEEK_SET) < 0 ? error_system(error, input->name) : 0;
}

htsFile *input_bam(const Input *input) {
    return input->bam;
}

void input_defer_end_check(Input *input) {
    input->defers_end_check = true;
}

int input_check_end(const Input *input, bool records_are_whole, Error *error) {
    GunzipEnding ending = input->gunzip ? gunzip_ending(input->gunzip) : GUNZIP_WHOLE;
    if (ending == GUNZIP_WHOLE || (ending == GUNZIP_NO_END_BLOCK && records_are_whole))
        return 0;
    return error_set(error, "%s: the BGZF data is cut short: its end block is missing", input->name);
}

int input_explain_kind(const Input *input, const char *fallback, Error *error) {
    const char *advice = input->bam ? kind_advice("BAM\1", 4) : kind_advice(input->start, input->start_length);
    return advice || fallback ? error_set(error, "%s; %s", error->message, advice ? advice : fallback) : -1;
}

static ssize_t read_source(Input *input, void *bytes, size_t count, Error *error) {
    if (input->bam) {
        error_format(error, "%s: is a BAM file, which is not what is expected here", input->name);
        return input_explain_kind(input, NULL, error);
    }
    if (input->ended)
        return 0;
    const size_t allowed = input->end ? min_size(count, (size_t)(input->end - htell(input->file))) : count;
    ssize_t got = input->gunzip ? gunzip_read(input->gunzip, bytes, count, error) : hread(input->file, bytes, allowed);
    if (got < 0)
        return input->gunzip ? error_set(error, "%s: %s", input->name, error->message)
                             : error_system(error, input->name);
    size_t noted = min_size((size_t)got, sizeof input->start - input->start_length);
    memcpy(input->start + input->start_length, bytes, noted);
    input->start_length += noted;
    input->ended = (size_t)got < count;
    if (input->ended && !input->defers_end_check && input_check_end(input, false, error) < 0)
        return -1;
    return got;
}

/* Moves the unread bytes to the front of the window and adds more. */
static int refill(Input *input, Error *error) {
    Buffer *window = &input->window;
    if (input->next) {
        window->length -= input->next;
        memmove(window->data, window->data + input->next, window->length);
        input->next = 0;
    }
    ssize_t got = read_source(input, buffer_reserve(window, READ_BYTES), READ_BYTES, error);
    if (got < 0)
        return -1;
    window->length += (size_t)got;
    return 0;
}

ssize_t input_peek(Input *input, size_t wanted, const char **bytes, Error *error) {
    if (input->window.length - input->next < wanted && refill(input, error) < 0)
        return -1;
    *bytes = input->window.data + input->next;
    return (ssize_t)(input->window.length - input->next);
}

void input_skip(Input *input, size_t count) {
    input->next += count;
}

ssize_t input_read(Input *input, void *bytes, size_t count, Error *error) {
    size_t held = min_size(count, input->window.length - input->next);
    if (held)
        memcpy(bytes, input->window.data + input->next, held);
    input->next += held;
    ssize_t got = held < count ? read_source(input, (char *)bytes + held, count - held, error) : 0;
    return got < 0 ? -1 : got + (ssize_t)held;
}

int input_line(Input *input, char **line, size_t *length, Error *error) {
    char *end = NULL;
    for (size_t searched = 0;;) {
        size_t held = input->window.length - input->next;
        if (held > searched && (end = memchr(input->window.data + input->next + searched, '\n', held - searched)))
            break;
        if (input->ended) {
            if (held == 0)
                return 0;
            buffer_char(&input->window, '\n');
        } else if (held > MAX_LINE_BYTES) {
            return error_set(error, "%s: a line is longer than %d MB", input->name, MAX_LINE_BYTES >> 20);
        } else if (refill(input, error) < 0) {
            return -1;
        }
        searched = held;
    }
    char *start = input->window.data + input->next;
    input->next += (size_t)(end - start) + 1;
    while (end > start && end[-1] == '\r')
        end--;
    *end = '\0';
    if (start[0] == BYTE_ORDER_MARK[0] && strncmp(start, BYTE_ORDER_MARK, 3) == 0)
        start += 3;
    *line = start;
    *length = (size_t)(end - start);
    return 1;
}
