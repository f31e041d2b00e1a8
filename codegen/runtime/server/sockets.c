#include "sockets.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

/* The kernel hands out the lowest free descriptor, so nothing new lies beyond a long gap. */
#define LONGEST_GAP 4096

#define LINGER_SILENCE_MS 2000

typedef bool socket_test(int socket, const struct sockaddr_in *address, in_port_t local_port);

static int find(socket_test *is_wanted, const struct sockaddr_in *address, in_port_t local_port)
{
    for (int socket = 0, gap = 0; gap < LONGEST_GAP; socket++) {
        errno = 0;
        if (is_wanted(socket, address, local_port))
            return socket;
        gap = errno == EBADF ? gap + 1 : 0;
    }
    return -1;
}

/* These give the zero address for a descriptor that has none. */
static struct sockaddr_in local_address(int socket)
{
    struct sockaddr_in address = {0};
    getsockname(socket, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return address;
}

static struct sockaddr_in peer_address(int socket)
{
    struct sockaddr_in address = {0};
    getpeername(socket, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return address;
}

static bool is_same(struct sockaddr_in a, const struct sockaddr_in *b)
{
    return a.sin_family == AF_INET && a.sin_port == b->sin_port && a.sin_addr.s_addr == b->sin_addr.s_addr;
}

static bool is_connection(int socket, const struct sockaddr_in *peer, in_port_t local_port)
{
    return is_same(peer_address(socket), peer) && local_address(socket).sin_port == local_port;
}

static bool is_listener(int socket, const struct sockaddr_in *address, in_port_t local_port)
{
    (void)local_port;
    int listens = 0;
    getsockopt(socket, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
    return listens && is_same(local_address(socket), address);
}

int oa_socket_find(const struct sockaddr_in *peer, struct sockaddr_in *local)
{
    int socket = find(is_connection, peer, local->sin_port);
    if (socket >= 0)
        *local = local_address(socket);
    return socket;
}

void oa_socket_stop_listening(const struct sockaddr_in *address)
{
    int socket = find(is_listener, address, address->sin_port);
    if (socket >= 0)
        shutdown(socket, SHUT_RDWR);
}

static bool is_ready(int socket, short events, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = socket, .events = events}, 1, timeout_ms) > 0;
}

bool oa_socket_hung_up(int socket)
{
    return socket < 0 || is_ready(socket, POLLRDHUP, 0);
}

bool oa_socket_has_input(int socket)
{
    return is_ready(socket, POLLIN, 0);
}

int64_t oa_socket_age_ms(int socket)
{
    struct tcp_info info = {0};
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_last_data_sent;
}

void oa_socket_linger(int socket, size_t limit)
{
    if (socket < 0 || shutdown(socket, SHUT_WR) != 0)
        return;
    char discarded[16 << 10];
    for (size_t total = 0; total < limit && is_ready(socket, POLLIN, LINGER_SILENCE_MS);) {
        ssize_t count = recv(socket, discarded, sizeof discarded, 0);
        if (count <= 0)
            return;
        total += (size_t)count;
    }
}
