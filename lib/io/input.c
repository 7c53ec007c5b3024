#include "lib/io/input.h"

#include <stdlib.h>

#include "lib/io/block_reader.h"
#include "lib/io/kinds.h"

enum { READ_BYTES = 128 << 10 }; /* stays in the L2 cache while it is parsed */

struct Input {
    BlockReader *blocks;
    InputBlock *block; /* or NULL */
    size_t in_block;   /* how much of it is taken */
    uint64_t taken;    /* of all blocks */
    Buffer window;
    size_t next; /* in window */
    char start[KIND_BYTES];
    size_t start_length;
    bool ended;
};

Input *input_open(const char *path, Error *error) {
    BlockReader *blocks = blocks_open(path, (ByteRange){0}, NULL, error);
    if (blocks && blocks_kind(blocks) == SOURCE_BAM) {
        error_format(error, "%s: is a BAM file, which is not what is expected here", blocks_name(blocks));
        kind_explain("BAM\1", 4, NULL, error);
        blocks_close(blocks);
        return NULL;
    }
    Input *input = blocks ? allocate(1, sizeof *input) : NULL;
    if (input)
        input->blocks = blocks;
    return input;
}

void input_close(Input *input) {
    if (!input)
        return;
    block_release(input->block);
    blocks_close(input->blocks);
    buffer_free(&input->window);
    free(input);
}

const char *input_name(const Input *input) {
    return blocks_name(input->blocks);
}

off_t input_offset(const Input *input) {
    const bool is_plain = blocks_kind(input->blocks) == SOURCE_PLAIN_FILE;
    return is_plain ? (off_t)(input->taken - (input->window.length - input->next)) : -1;
}

int input_explain_kind(const Input *input, const char *fallback, Error *error) {
    return kind_explain(input->start, input->start_length, fallback, error);
}

static int next_block(Input *input, Error *error) {
    block_release(input->block);
    input->block = NULL;
    input->in_block = 0;
    const int got = blocks_next(input->blocks, &input->block, error);
    if (got < 0 || ((input->ended = got == 0) && blocks_check_end(input->blocks, false, error) < 0))
        return error_set(error, "%s: %s", input_name(input), error->message);
    return 0;
}

static ssize_t read_source(Input *input, char *bytes, size_t count, Error *error) {
    size_t done = 0;
    while (done < count && !input->ended) {
        const size_t step = input->block ? min_size(count - done, input->block->length - input->in_block) : 0;
        if (step)
            memcpy(bytes + done, input->block->bytes + input->in_block, step);
        else if (next_block(input, error) < 0)
            return -1;
        input->in_block += step;
        done += step;
    }
    const size_t noted = min_size(done, sizeof input->start - input->start_length);
    memcpy(input->start + input->start_length, bytes, noted);
    input->start_length += noted;
    input->taken += done;
    return (ssize_t)done;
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
            return error_set(error, "%s: a line is longer than %d MB", input_name(input), MAX_LINE_BYTES >> 20);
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
