// A child is a fresh start of the executable, since a forked copy would inherit drivers and locks in mid-use. The
// channel is a socket, whose number the child finds in its environment. Each message ends with a NUL.
#include "base/platform/posix/process.h"

#include "base/handle.h"
#include "base/memory.h"
#include "base/platform/clock.h"
#include "base/platform/posix/descriptor.h"
#include "base/platform/thread.h"

#include <diorama/platform.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHANNEL_VARIABLE "DIORAMA_PARENT_CHANNEL"
enum { READ_SIZE = 1 << 16, LONGEST_POLL_SECONDS = 60 };

extern char **environ;

typedef struct process_state {
    pid_t child; // 0 in the child itself
    int channel;
    dio_mutex sending;
    DIO_ARRAY(char) received;
    size_t next, searched; // where the next message starts, and up to where it is known not to end
} process_state;

static const dio_kind process_kind = {"process"};

// ---- Starting and ending ----

void dio_end_child(pid_t child, dio_process_exit *out) {
    int status = 0;
    kill(child, SIGKILL); // this changes nothing for one that is already on its way out
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (!out) return;
    *out = (dio_process_exit){.status = WIFSIGNALED(status) ? -1 : WEXITSTATUS(status)};
    if (WIFSIGNALED(status)) snprintf(out->reason, sizeof out->reason, "%s", strsignal(WTERMSIG(status)));
}

// Takes over the child and the channel, even if it fails.
static dio_status wrap(pid_t child, int channel, dio_process *out) {
    process_state *state = dio_allocate(1, sizeof *state);
    if (state) *state = (process_state){.child = child, .channel = channel, .sending = DIO_MUTEX_INIT};
    dio_status status = state ? dio_handle_create(&process_kind, state, &out->id) : DIO_OUT_OF_MEMORY;
    if (!status) return DIO_OK;
    if (child) dio_end_child(child, NULL);
    close(channel);
    dio_free(state);
    return status;
}

// The real path gives the child the program's name in `ps`. If an upgrade has replaced that file, the link still
// leads to the version that is running.
static const char *own_executable(char resolved[PATH_MAX]) {
    static const char link[] = "/proc/self/exe";
    return realpath(link, resolved) ? resolved : link;
}

// Returns 0 or an errno value. The channel is copied to another number in the child, where it then survives exec.
static int spawn(const char *const *arguments, char **variables, int channel, pid_t *out) {
    char path[PATH_MAX], setting[64];
    int number = fcntl(channel, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (number < 0) return errno;
    snprintf(setting, sizeof setting, CHANNEL_VARIABLE "=%d", number);
    variables[0] = setting;
    posix_spawn_file_actions_t actions;
    int error_number = posix_spawn_file_actions_init(&actions);
    if (!error_number) {
        error_number = posix_spawn_file_actions_adddup2(&actions, channel, number);
        if (!error_number) {
            error_number = posix_spawn(out, own_executable(path), &actions, NULL, (char *const *)arguments, variables);
        }
        posix_spawn_file_actions_destroy(&actions);
    }
    variables[0] = NULL;
    close(number);
    return error_number;
}

// With room for one more at the front.
static char **copy_environment(void) {
    size_t count = 0, kept = 1;
    while (environ && environ[count]) count++;
    char **variables = dio_allocate(count + 2, sizeof *variables);
    for (size_t i = 0; variables && i < count; i++) {
        if (strncmp(environ[i], CHANNEL_VARIABLE "=", sizeof CHANNEL_VARIABLE) != 0) variables[kept++] = environ[i];
    }
    return variables;
}

void dio_keep_dead_children(void) {
    struct sigaction current;
    if (sigaction(SIGCHLD, NULL, &current) == 0 && current.sa_handler == SIG_IGN) signal(SIGCHLD, SIG_DFL);
}

dio_status dio_process_start_self(const char *const *arguments, dio_process *out) {
    DIO_REQUIRE(arguments);
    DIO_REQUIRE(out);
    char **variables = copy_environment();
    if (!variables) return DIO_OUT_OF_MEMORY;
    dio_keep_dead_children();
    pid_t child = 0;
    int ends[2], error_number = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    if (!error_number) {
        error_number = spawn(arguments, variables, ends[1], &child);
        close(ends[1]);
        if (error_number) close(ends[0]);
    }
    dio_free(variables);
    return error_number ? dio_system_failure("", "start a process", error_number) : wrap(child, ends[0], out);
}

dio_status dio_process_open_parent(dio_process *out) {
    DIO_REQUIRE(out);
    const char *number = getenv(CHANNEL_VARIABLE);
    long channel = number ? strtol(number, NULL, 10) : -1;
    if (channel <= STDERR_FILENO || channel > INT_MAX || fcntl((int)channel, F_SETFD, FD_CLOEXEC) != 0) {
        return dio_fail(DIO_STATE, "", "this process has no channel to a parent");
    }
    return wrap(0, (int)channel, out);
}

void dio_process_destroy(dio_process process, dio_process_exit *out_exit) {
    process_state *state = dio_handle_destroy(&process_kind, process.id);
    if (!state) return;
    if (state->child) dio_end_child(state->child, out_exit);
    close(state->channel);
    dio_mutex_destroy(&state->sending);
    dio_free(state->received.items);
    dio_free(state);
}

// ---- Messages ----

int dio_send_bytes(int channel, const void *bytes, size_t size) {
    for (const char *rest = bytes; size;) {
        ssize_t sent = send(channel, rest, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return errno;
        if (sent > 0) rest += sent, size -= (size_t)sent;
    }
    return 0;
}

dio_status dio_process_send(dio_process process, const char *message) {
    process_state *state = dio_handle_get(&process_kind, process.id, "process");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(message);
    dio_mutex_lock(&state->sending);
    int error_number = dio_send_bytes(state->channel, message, strlen(message) + 1);
    dio_mutex_unlock(&state->sending);
    return error_number ? dio_system_failure("process", "send the message", error_number) : DIO_OK;
}

static const char *take_message(process_state *state) {
    if (state->searched == state->received.count) return NULL;
    const char *start = state->received.items, *message = start + state->next;
    const char *end = memchr(start + state->searched, '\0', state->received.count - state->searched);
    state->searched = end ? (size_t)(end + 1 - start) : state->received.count;
    if (end) state->next = state->searched;
    return end ? message : NULL;
}

static dio_status read_more(process_state *state) {
    if (state->next) {
        state->searched = state->received.count -= state->next;
        memmove(state->received.items, state->received.items + state->next, state->received.count);
        state->next = 0;
    }
    DIO_TRY(dio_array_reserve(&state->received, state->received.count + READ_SIZE));
    ssize_t got = read(state->channel, state->received.items + state->received.count, READ_SIZE);
    if (got > 0) state->received.count += (size_t)got;
    return got > 0 || (got < 0 && errno == EINTR) ? DIO_OK : dio_fail(DIO_IO, "process", "the other process has gone");
}

dio_status dio_process_receive(dio_process process, double timeout, const char **out_message) {
    process_state *state = dio_handle_get(&process_kind, process.id, "process");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(out_message);
    const double deadline = dio_now() + timeout;
    const char *message;
    while (!(message = take_message(state))) {
        double left = fmin(fmax(deadline - dio_now(), 0), LONGEST_POLL_SECONDS);
        if (poll(&(struct pollfd){state->channel, POLLIN, 0}, 1, (int)ceil(left * 1000)) > 0) {
            DIO_TRY(read_more(state));
        } else if (left == 0) {
            break;
        }
    }
    *out_message = message;
    return DIO_OK;
}
