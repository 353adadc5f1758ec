#include "base/platform/posix/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#ifdef __APPLE__

#include <crt_externs.h>

enum { SEND_FLAGS = 0 };

char **dio_environment(void) {
    return *_NSGetEnviron(); // a shared library cannot name `environ` there
}

int dio_make_sockets(int ends[2]) {
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return errno;
    for (int i = 0; i < 2; i++) {
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
        setsockopt(ends[i], SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
    }
    return 0;
}

#else

enum { SEND_FLAGS = MSG_NOSIGNAL };

extern char **environ;

char **dio_environment(void) {
    return environ;
}

int dio_make_sockets(int ends[2]) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
}

#endif

int dio_send_bytes(int channel, const void *bytes, size_t size) {
    for (const char *rest = bytes; size;) {
        ssize_t sent = send(channel, rest, size, SEND_FLAGS);
        if (sent < 0 && errno != EINTR) return errno;
        if (sent > 0) rest += sent, size -= (size_t)sent;
    }
    return 0;
}

void dio_keep_dead_children(void) {
    struct sigaction current;
    if (sigaction(SIGCHLD, NULL, &current) == 0 && current.sa_handler == SIG_IGN) signal(SIGCHLD, SIG_DFL);
}

void dio_wait_for_child(pid_t child, dio_process_exit *out) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (!out) return;
    *out = (dio_process_exit){.status = WIFSIGNALED(status) ? -1 : WEXITSTATUS(status)};
    if (WIFSIGNALED(status)) snprintf(out->reason, sizeof out->reason, "%s", strsignal(WTERMSIG(status)));
}

void dio_end_child(pid_t child, dio_process_exit *out) {
    kill(child, SIGKILL); // this changes nothing for one that is already on its way out
    dio_wait_for_child(child, out);
}
