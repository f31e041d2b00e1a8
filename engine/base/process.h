/*
 * Other programs. Nothing else in Conifer starts one.
 *
 * There is no shell. A child leads a session of its own, has default signals, and inherits no descriptor but those
 * named here. When it ends, the rest of its process group is killed. It is killed when the Host dies, however that
 * happens; for that to reach its own children too, run it in the sandbox.
 */
#ifndef ENGINE_BASE_PROCESS_H
#define ENGINE_BASE_PROCESS_H

#include "oa/error.h"

#include <sys/types.h>

typedef struct process_command {
    const char *const *argv; /* ends with NULL; a name without a slash is looked up in the Host's PATH */
    const char *const *env;  /* "NAME=value", ends with NULL; NULL passes the Host's own */
    const char *cwd;         /* NULL for the Host's */
} process_command;

#define PROCESS_ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct process_exit {
    int status; /* the exit status, or 128 plus the signal */
    int signal; /* 0 unless a signal ended it */
} process_exit;

/* Running a program to its end. */

#define PROCESS_DEFAULT_OUTPUT_LIMIT ((size_t)1 << 20)

typedef struct process_job {
    process_command command;
    oa_str input;        /* its standard input */
    bool merge_output;   /* standard error goes to `out` too, in order */
    size_t output_limit; /* bytes kept of each stream, or 0 for the default; the rest is read and dropped */
    size_t end_limit;    /* bytes kept in `out_end` */
    int64_t timeout_ms;  /* 0 for none */
    bool (*is_cancelled)(void *context); /* may be NULL; asked many times a second, on the caller's thread */
    void *context;
} process_job;

typedef struct process_result {
    process_exit exit;
    oa_str out;
    oa_str out_end;  /* the last bytes that it wrote there, which `out` may hold too */
    size_t out_size; /* how many it wrote in all */
    oa_str err;
    bool truncated; /* some output was dropped */
    bool timed_out; /* and so it was killed */
} process_result;

/*
 * True if the program ran, whatever its status. A program that is not there is OA_ERROR_NOT_FOUND. After
 * OA_ERROR_CANCELLED the program is dead, and `result` holds what it had written.
 */
bool process_run(const process_job *job, oa_arena *arena, process_result *result, oa_error *error);

/* Talking to a program while it runs. */

typedef enum process_stream {
    PROCESS_NULL,    /* /dev/null */
    PROCESS_PIPE,    /* to or from the Host */
    PROCESS_INHERIT, /* the Host's own */
    PROCESS_MERGE,   /* for `err`: wherever `out` goes */
} process_stream;

typedef struct process_streams {
    process_stream in;
    process_stream out;
    process_stream err;
    bool channel;  /* a stream socket, which the child finds as PROCESS_CHANNEL_FD */
    bool terminal; /* it stays in the caller's session and process group, and is signalled alone */
} process_streams;

#define PROCESS_CHANNEL_FD 3

/* The Host's ends, which block, or -1. To close one early, set it to -1. */
typedef struct process {
    pid_t pid;
    int in;
    int out;
    int err;
    int channel;
    int ended; /* poll() finds it readable once the child has ended */
} process;

/* The child may outlive the thread that starts it. End each with process_stop(). */
process *process_start(const process_command *command, process_streams streams, oa_error *error);

/* Writes to `in` or `channel` without SIGPIPE. OA_ERROR_UNAVAILABLE if the child is gone, or stalls that long. */
bool process_send(int fd, oa_str bytes, int64_t timeout_ms, oa_error *error);

/* Whether the child has ended within `timeout_ms`; 0 only asks, and -1 waits for good. Any thread may call it. */
bool process_wait(process *child, int64_t timeout_ms);

/* Signals the child's process group. Any thread may call it, also after the child has ended. */
void process_signal(process *child, int signal);

/* Closes `in`, sends SIGTERM, and SIGKILL after `grace_ms`. Frees the child and its descriptors. Takes NULL. */
process_exit process_stop(process *child, int64_t grace_ms);

#endif
