#include "lib/io/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/base/threads.h"
#include "lib/io/guard.h"
#include "lib/io/spool.h"

/* A pipe that is merely the slower of two is not silent this long, so the faster one is not copied to disk. */
enum { SILENCE_MS = 100, CHUNK_BYTES = 128 << 10 };

/* Bytes go from source to chunk to sink, and through the backlog if they must be taken while the chunk is in use. */
typedef struct {
    int source, sink, backlog; /* -1 once closed, or before it is needed */
    off_t backlog_start, backlog_end;
    size_t chunk_start, chunk_end;
    char chunk[CHUNK_BYTES];
} RelayLane;

typedef struct {
    RelayLane lanes[2];
    char overflow[CHUNK_BYTES];
} Relay;

static void close_once(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void close_lane(RelayLane *lane) {
    close_once(&lane->source);
    close_once(&lane->sink);
    close_once(&lane->backlog);
    lane->chunk_start = lane->chunk_end = 0;
    lane->backlog_start = lane->backlog_end = 0;
}

static bool holds_bytes(const RelayLane *lane) {
    return lane->chunk_start < lane->chunk_end;
}

static bool awaits_source(const RelayLane *lane) {
    return lane->source >= 0 && !holds_bytes(lane);
}

static _Noreturn void backlog_failed(void) {
    Error error;
    temporary_describe(NULL, &error);
    fatal("%s", error.message);
}

static size_t read_source(RelayLane *lane, char *bytes) {
    ssize_t got = read(lane->source, bytes, CHUNK_BYTES);
    if (got < 0 && errno != EAGAIN && errno != EINTR)
        fatal("cannot read a pipe: %s", strerror(errno));
    if (got == 0)
        close_once(&lane->source);
    return got < 0 ? 0 : (size_t)got;
}

static void take(RelayLane *lane, char *overflow) {
    if (!holds_bytes(lane)) {
        lane->chunk_start = 0;
        lane->chunk_end = read_source(lane, lane->chunk);
        return;
    }
    Error error;
    if (lane->backlog < 0 && (lane->backlog = temporary_open(NULL, &error)) < 0)
        fatal("%s", error.message);
    for (size_t count = read_source(lane, overflow), done = 0; done < count;) {
        ssize_t written = pwrite(lane->backlog, overflow + done, count - done, lane->backlog_end);
        if (written < 0)
            backlog_failed();
        done += (size_t)written;
        lane->backlog_end += written;
    }
}

static void pass_on(RelayLane *lane) {
    ssize_t sent = send(lane->sink, lane->chunk + lane->chunk_start, lane->chunk_end - lane->chunk_start,
                        MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN && errno != EINTR && errno != EPIPE && errno != ECONNRESET)
        fatal("cannot pass a pipe on: %s", strerror(errno));
    lane->chunk_start += sent < 0 ? 0 : (size_t)sent;
    if (holds_bytes(lane) || lane->backlog_end == 0)
        return;
    ssize_t got = pread(lane->backlog, lane->chunk,
                        min_size(CHUNK_BYTES, (size_t)(lane->backlog_end - lane->backlog_start)), lane->backlog_start);
    if (got <= 0)
        backlog_failed();
    lane->chunk_start = 0;
    lane->chunk_end = (size_t)got;
    if ((lane->backlog_start += got) == lane->backlog_end)
        lane->backlog_start = lane->backlog_end = 0;
}

static void *run_relay(void *context) {
    Relay *relay = context;
    RelayLane *lanes = relay->lanes;
    for (int silent = -1; lanes[0].sink >= 0 || lanes[1].sink >= 0;) {
        struct pollfd waits[4], *sources = waits, *sinks = waits + 2;
        for (int i = 0; i < 2; i++) {
            bool wanted = awaits_source(&lanes[i]) || silent == !i;
            sources[i] = (struct pollfd){wanted ? lanes[i].source : -1, POLLIN, 0};
            sinks[i] = (struct pollfd){lanes[i].sink, holds_bytes(&lanes[i]) ? POLLOUT : 0, 0};
        }
        bool lopsided = awaits_source(&lanes[0]) != awaits_source(&lanes[1]);
        if (poll(waits, COUNT_OF(waits), lopsided && silent < 0 ? SILENCE_MS : -1) == 0)
            silent = awaits_source(&lanes[1]);
        for (int i = 0; i < 2; i++) {
            if (sources[i].revents)
                take(&lanes[i], relay->overflow);
            if (holds_bytes(&lanes[i]))
                pass_on(&lanes[i]);
            if (sinks[i].revents & (POLLHUP | POLLERR) || (lanes[i].source < 0 && !holds_bytes(&lanes[i])))
                close_lane(&lanes[i]);
            if (silent == i && (sources[i].revents || lanes[i].source < 0))
                silent = -1;
        }
    }
    free(relay);
    return NULL;
}

static bool is_pipe(const char *path) {
    struct stat status;
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
           S_ISFIFO(status.st_mode);
}

bool relay_is_needed(const char *const paths[2]) {
    return is_pipe(paths[0]) && is_pipe(paths[1]);
}

/* Does not wait for the writer, which may want to open the other pipe first. */
static int open_lane(RelayLane *lane, const char *path, int *descriptor, Error *error) {
    struct stat status;
    if (strcmp(path, "-") == 0)
        lane->source = guard_open(path, &status, error);
    else if ((lane->source = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)) < 0)
        return error_system(error, path);
    if (lane->source < 0)
        return -1;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return error_system(error, input_display_name(path));
    *descriptor = ends[0];
    lane->sink = ends[1];
    return 0;
}

int relay_open(const char *const paths[2], int descriptors[2], Error *error) {
    Relay *relay = allocate(1, sizeof *relay);
    for (int i = 0; i < 2; i++)
        descriptors[i] = relay->lanes[i].source = relay->lanes[i].sink = relay->lanes[i].backlog = -1;
    int status = 0;
    for (int i = 0; i < 2 && status == 0; i++)
        status = open_lane(&relay->lanes[i], paths[i], &descriptors[i], error);
    if (status < 0) {
        for (int i = 0; i < 2; i++) {
            close_lane(&relay->lanes[i]);
            close_once(&descriptors[i]);
        }
        free(relay);
        return -1;
    }
    pthread_detach(thread_start(run_relay, relay, "relay"));
    return 0;
}
