#include "engine/base/peer_user.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct question {
    struct nlmsghdr head;
    struct inet_diag_req_v2 body;
} question;

typedef struct answer {
    struct nlmsghdr head;
    struct inet_diag_msg body;
} answer;

/* The other end's socket is the one whose addresses are ours, reversed. */
static bool name_other_end(int connection, struct inet_diag_sockid *id)
{
    struct sockaddr_in here = {0};
    struct sockaddr_in there = {0};
    if (getsockname(connection, (struct sockaddr *)&here, &(socklen_t){sizeof here}) != 0 ||
        getpeername(connection, (struct sockaddr *)&there, &(socklen_t){sizeof there}) != 0)
        return false;
    *id = (struct inet_diag_sockid){
        .idiag_sport = there.sin_port,
        .idiag_dport = here.sin_port,
        .idiag_src = {there.sin_addr.s_addr},
        .idiag_dst = {here.sin_addr.s_addr},
        .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE},
    };
    return true;
}

static bool ask_kernel(const question *asked, answer *told, oa_error *error)
{
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return oa_fail_errno(error, "cannot ask the kernel who is calling");
    bool answered = (send(kernel, asked, sizeof *asked, 0) >= 0 && recv(kernel, told, sizeof *told, 0) >= 0) ||
                    oa_fail_errno(error, "cannot ask the kernel who is calling");
    close(kernel);
    return answered;
}

bool peer_user_find(int connection, uid_t *user, oa_error *error)
{
    question asked = {
        .head = {.nlmsg_len = sizeof asked, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
        .body = {.sdiag_family = AF_INET, .sdiag_protocol = IPPROTO_TCP, .idiag_states = ~0U},
    };
    answer told = {0};
    if (!name_other_end(connection, &asked.body.id))
        return oa_fail_errno(error, "cannot tell who is calling");
    if (!ask_kernel(&asked, &told, error))
        return false;
    /* A closed socket has no inode and reads as root's. One that only listens on the same port has no peer. */
    if (told.head.nlmsg_type != SOCK_DIAG_BY_FAMILY || told.body.idiag_inode == 0 || told.body.id.idiag_dport == 0)
        return oa_fail(error, OA_ERROR_NOT_FOUND, "the kernel does not know who is calling");
    *user = told.body.idiag_uid;
    return true;
}
