#include "engine/canopy/tunnel.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_CONNECTIONS 32
#define BUFFER_SIZE 65536

typedef struct connection {
    bool is_used;
    _Atomic bool is_over;
    int ends[2];
    pthread_t thread;
} connection;

struct tunnel {
    int channel;
    int proxy_port;
    int stop; /* an eventfd */
    pthread_t thread;
    connection connections[MAX_CONNECTIONS];
};

/* One byte, with room for one descriptor beside it. It must not move after envelope_init(). */
typedef struct envelope {
    char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_LEN(sizeof(int))];
    struct msghdr message;
} envelope;

static void envelope_init(envelope *self)
{
    *self = (envelope){.part = {&self->byte, 1}};
    self->message = (struct msghdr){
        .msg_iov = &self->part, .msg_iovlen = 1, .msg_control = self->control, .msg_controllen = sizeof self->control};
}

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static bool send_descriptor(int channel, int fd)
{
    envelope letter;
    envelope_init(&letter);
    struct cmsghdr *header = CMSG_FIRSTHDR(&letter.message);
    *header = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &fd, sizeof fd);
    return sendmsg(channel, &letter.message, MSG_NOSIGNAL) == 1;
}

static int receive_descriptor(int channel)
{
    envelope letter;
    envelope_init(&letter);
    int fd = -1;
    struct cmsghdr *header =
        recvmsg(channel, &letter.message, MSG_CMSG_CLOEXEC) == 1 ? CMSG_FIRSTHDR(&letter.message) : NULL;
    if (header && header->cmsg_type == SCM_RIGHTS)
        memcpy(&fd, CMSG_DATA(header), sizeof fd);
    return fd;
}

bool tunnel_offer(int channel, oa_error *error)
{
    struct sockaddr_in address = loopback(TUNNEL_PORT);
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool offered = (listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                    listen(listener, SOMAXCONN) == 0 && send_descriptor(channel, listener)) ||
                   oa_fail_errno(error, "cannot open the way to the proxy");
    if (listener >= 0)
        close(listener);
    close(channel);
    return offered;
}

static bool pass_bytes(int from, int to)
{
    char buffer[BUFFER_SIZE];
    ssize_t count = TEMP_FAILURE_RETRY(recv(from, buffer, sizeof buffer, 0));
    return count > 0 && TEMP_FAILURE_RETRY(send(to, buffer, (size_t)count, MSG_NOSIGNAL)) == count;
}

static void hang_up(const connection *self)
{
    shutdown(self->ends[0], SHUT_RDWR);
    shutdown(self->ends[1], SHUT_RDWR);
}

/* When either side hangs up, so does the other: that is how the proxy learns to end a call. */
static void *carry(void *context)
{
    connection *self = context;
    struct pollfd ends[] = {{.fd = self->ends[0], .events = POLLIN}, {.fd = self->ends[1], .events = POLLIN}};
    for (bool is_open = true; is_open && TEMP_FAILURE_RETRY(poll(ends, 2, -1)) > 0;)
        for (int side = 0; is_open && side < 2; side++)
            is_open = !ends[side].revents || pass_bytes(self->ends[side], self->ends[!side]);
    hang_up(self);
    self->is_over = true;
    return NULL;
}

static void retire(connection *self)
{
    if (!self->is_used)
        return;
    hang_up(self);
    pthread_join(self->thread, NULL);
    close(self->ends[0]);
    close(self->ends[1]);
    self->is_used = false;
}

static connection *free_slot(tunnel *self)
{
    for (connection *slot = self->connections; slot < self->connections + MAX_CONNECTIONS; slot++) {
        if (!slot->is_used || slot->is_over) {
            retire(slot);
            return slot;
        }
    }
    return NULL;
}

static void join_to_proxy(tunnel *self, int inner)
{
    struct sockaddr_in address = loopback(self->proxy_port);
    connection *slot = free_slot(self);
    int outer = slot ? socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0) : -1;
    if (outer >= 0 && connect(outer, (struct sockaddr *)&address, sizeof address) == 0) {
        *slot = (connection){.ends = {inner, outer}};
        for (int side = 0; side < 2; side++)
            setsockopt(slot->ends[side], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        slot->is_used = pthread_create(&slot->thread, NULL, carry, slot) == 0;
        if (slot->is_used)
            return;
    }
    if (outer >= 0)
        close(outer);
    close(inner);
}

static bool await_input(const tunnel *self, int fd)
{
    struct pollfd watched[] = {{.fd = self->stop, .events = POLLIN}, {.fd = fd, .events = POLLIN}};
    return TEMP_FAILURE_RETRY(poll(watched, 2, -1)) > 0 && !watched[0].revents;
}

static void *serve(void *context)
{
    tunnel *self = context;
    int listener = await_input(self, self->channel) ? receive_descriptor(self->channel) : -1;
    if (listener < 0)
        return NULL;
    while (await_input(self, listener)) {
        int inner = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (inner >= 0)
            join_to_proxy(self, inner);
        else if (errno != EAGAIN && errno != ECONNABORTED)
            break;
    }
    close(listener);
    return NULL;
}

tunnel *tunnel_open(int channel, int proxy_port, oa_error *error)
{
    tunnel *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (tunnel){.channel = channel, .proxy_port = proxy_port, .stop = eventfd(0, EFD_CLOEXEC)};
    if (self->stop >= 0 && (errno = pthread_create(&self->thread, NULL, serve, self)) == 0)
        return self;
    oa_error_set_errno(error, "cannot open the way to the proxy");
    if (self->stop >= 0)
        close(self->stop);
    free(self);
    return NULL;
}

void tunnel_close(tunnel *self)
{
    if (!self)
        return;
    eventfd_write(self->stop, 1);
    pthread_join(self->thread, NULL);
    for (size_t i = 0; i < MAX_CONNECTIONS; i++)
        retire(&self->connections[i]);
    close(self->stop);
    free(self);
}
