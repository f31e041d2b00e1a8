#include "engine/lab/worker/guard.h"

#include "oa/file.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Time is counted in ticks that the guard lived through, so a machine that was asleep accuses nobody. */
#define TICK_MS 100
#define PATIENCE_TICKS 50
#define WORK_PER_TICK 10000000

#define SIGNAL_STACK_SIZE 32768

#if defined(__x86_64__)
#define NATIVE_CALLS AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define NATIVE_CALLS AUDIT_ARCH_AARCH64
#else
#define NATIVE_CALLS 0 /* unknown, so no user's code runs */
#endif

static struct {
    int host;
    atomic_int listener; /* 0 until the filter is on */
    _Atomic(const guard_suspect *) suspect;
    atomic_int threads_inside;
    _Atomic int64_t entries;
    _Atomic int64_t work;
    atomic_flag has_spoken;
} guard = {.has_spoken = ATOMIC_FLAG_INIT};

/* Memory, time, signals, waiting, and descriptors that are open already. Any other call waits for the guard's word. */
static const unsigned harmless_calls[] = {
    SYS_futex,
    SYS_sched_yield,
    SYS_read,
    SYS_write,
    SYS_writev,
    SYS_ppoll,
    SYS_ioctl,
    SYS_close,
    SYS_mmap,
    SYS_munmap,
    SYS_mremap,
    SYS_mprotect,
    SYS_madvise,
    SYS_brk,
    SYS_clock_gettime,
    SYS_clock_nanosleep,
    SYS_restart_syscall,
    SYS_rt_sigaction,
    SYS_rt_sigprocmask,
    SYS_rt_sigreturn,
    SYS_sigaltstack,
    SYS_getpid,
    SYS_gettid,
    SYS_tgkill,
    SYS_getrandom,
    SYS_sched_getaffinity,
#ifdef SYS_poll
    SYS_poll,
#endif
};

static void accuse(guard_fault fault)
{
    while (atomic_flag_test_and_set(&guard.has_spoken))
        continue;
    oa_str words = guard.suspect->last_words[fault];
    (void)!write(guard.host, words.ptr, words.len);
    raise(SIGKILL); /* exiting is a call that would wait for the guard */
}

static guard_fault fault_behind(int signal_number)
{
    switch (signal_number) {
    case SIGSEGV:
    case SIGBUS:
        return GUARD_BAD_ACCESS;
    case SIGFPE:
        return GUARD_BAD_DIVISION;
    case SIGABRT:
        return GUARD_ABORTED;
    default:
        return GUARD_BAD_INSTRUCTION;
    }
}

static void on_crash(int number)
{
    if (guard.suspect)
        accuse(fault_behind(number));
    signal(number, SIG_DFL);
    raise(number);
}

/* Leaves before any destructor of a user's could run unwatched. */
static void on_exiting(void)
{
    if (guard.threads_inside > 0)
        accuse(GUARD_EXITED);
    _exit(EXIT_SUCCESS);
}

static bool is_part_of_loading(const struct seccomp_data *call)
{
    const char *path;
    memcpy((void *)&path, &call->args[1], sizeof path);
    bool opens_itself = call->nr == SYS_openat && oa_str_starts_with(oa_cstr(path), "/proc/self/");
    bool examines = call->nr == SYS_newfstatat || call->nr == SYS_fstat || call->nr == SYS_pread64;
    return guard.suspect->is_loading && (opens_itself || examines);
}

/* llama.cpp itself may do as it likes: its libraries load lazily. */
static void judge_call(void)
{
    struct seccomp_notif call = {0};
    if (ioctl(guard.listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return;
    if (guard.threads_inside > 0 && !is_part_of_loading(&call.data))
        accuse(GUARD_TRESPASSED);
    struct seccomp_notif_resp go_on = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(guard.listener, SECCOMP_IOCTL_NOTIF_SEND, &go_on);
}

static void *watch(void *started)
{
    pthread_barrier_wait(started);
    while (!guard.listener)
        poll(NULL, 0, 1);
    for (int64_t ticks = 0, entries = 0;;) {
        if (poll(&(struct pollfd){.fd = guard.listener, .events = POLLIN}, 1, TICK_MS) > 0)
            judge_call(); /* which counts as a tick, or a loop of permitted calls would stop the clock */
        ticks = guard.threads_inside > 0 && entries == guard.entries ? ticks + 1 : 0;
        entries = guard.entries;
        if (ticks > PATIENCE_TICKS + guard.work / WORK_PER_TICK)
            accuse(GUARD_HUNG);
    }
    return NULL;
}

/* The filter covers the watcher too, which must therefore be past the calls with which a thread starts. */
static bool start_watcher(void)
{
    pthread_t watcher;
    pthread_barrier_t started;
    pthread_barrier_init(&started, NULL, 2);
    bool runs = pthread_create(&watcher, NULL, watch, &started) == 0;
    if (runs)
        pthread_barrier_wait(&started);
    pthread_barrier_destroy(&started);
    return runs;
}

static int filter_calls(void)
{
    enum {
        COUNT = OA_COUNT(harmless_calls),
        FIRST = 3
    };
    struct sock_filter steps[FIRST + COUNT + 2] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, NATIVE_CALLS, 0, COUNT + 1),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [FIRST + COUNT] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    for (unsigned i = 0; i < COUNT; i++)
        steps[FIRST + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, harmless_calls[i], COUNT - i, 0);
    unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return -1;
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &(struct sock_fprog){OA_COUNT(steps), steps});
}

bool guard_start(int host, oa_error *error)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    if (guard.listener)
        return true;
    if (!NATIVE_CALLS || (!guard.host && !start_watcher()))
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "kernels cannot be watched on this machine");
    guard.host = host;
    int listener = filter_calls();
    if (listener < 0)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "kernels need the seccomp filters of Linux 5.7 or later: %m");
    guard.listener = listener;
    for (size_t i = 0; i < OA_COUNT(crashes); i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_ONSTACK}, NULL);
    setvbuf(stdout, NULL, _IONBF, 0); /* or a kernel's first printf() would examine the descriptor */
    atexit(on_exiting);
    return true;
}

/* Without it, a thread that has overrun its stack could not say so. */
static void reserve_signal_stack(void)
{
    static _Thread_local char memory[SIGNAL_STACK_SIZE];
    static _Thread_local bool is_reserved;
    stack_t present;
    if (!is_reserved && sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL);
    is_reserved = true;
}

void guard_enter(const guard_suspect *suspect, int64_t work)
{
    reserve_signal_stack();
    atomic_store_explicit(&guard.suspect, suspect, memory_order_relaxed);
    atomic_store_explicit(&guard.work, work, memory_order_relaxed);
    guard.entries++;
    guard.threads_inside++;
}

void guard_leave(void)
{
    guard.threads_inside--;
}

void guard_acquit(void)
{
    guard.suspect = NULL;
}
