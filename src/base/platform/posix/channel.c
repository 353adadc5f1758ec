// The channel is a socket, whose number the child finds in its environment.
#include "base/platform/channel.h"

#include "base/memory.h"
#include "base/platform/posix/descriptor.h"
#include "base/platform/posix/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>

static const char *own_executable(char resolved[PATH_MAX]) {
    return _NSGetExecutablePath(resolved, &(uint32_t){PATH_MAX}) == 0 ? resolved : "";
}
#else
// The real path gives the child the program's name in `ps`. If an upgrade has replaced that file, the link still
// leads to the version that is running.
static const char *own_executable(char resolved[PATH_MAX]) {
    static const char link[] = "/proc/self/exe";
    return realpath(link, resolved) ? resolved : link;
}
#endif

// Returns 0 or an errno value. The channel is copied to another number in the child, where it then survives exec.
static int spawn(const char *const *arguments, char **variables, int channel, pid_t *out) {
    char path[PATH_MAX], setting[64];
    int number = fcntl(channel, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (number < 0) return errno;
    snprintf(setting, sizeof setting, DIO_CHANNEL_VARIABLE "=%d", number);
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
    char **all = dio_environment();
    size_t count = 0, kept = 1;
    while (all && all[count]) count++;
    char **variables = dio_allocate(count + 2, sizeof *variables);
    for (size_t i = 0; variables && i < count; i++) {
        if (strncmp(all[i], DIO_CHANNEL_VARIABLE "=", sizeof DIO_CHANNEL_VARIABLE) != 0) variables[kept++] = all[i];
    }
    return variables;
}

dio_status dio_channel_to_new_child(const char *const *arguments, dio_channel *out) {
    char **variables = copy_environment();
    if (!variables) return DIO_OUT_OF_MEMORY;
    dio_keep_dead_children();
    pid_t child = 0;
    int ends[2] = {0}, error_number = dio_make_sockets(ends);
    if (!error_number) {
        error_number = spawn(arguments, variables, ends[1], &child);
        close(ends[1]);
        if (error_number) close(ends[0]);
    }
    dio_free(variables);
    *out = (dio_channel){child, ends[0]};
    return error_number ? dio_system_failure("", "start a process", error_number) : DIO_OK;
}

bool dio_channel_to_parent(dio_channel *out) {
    const char *number = getenv(DIO_CHANNEL_VARIABLE);
    *out = (dio_channel){0, number ? strtol(number, NULL, 10) : -1};
    return out->end > STDERR_FILENO && out->end < INT_MAX && fcntl((int)out->end, F_SETFD, FD_CLOEXEC) == 0;
}

dio_status dio_channel_send(dio_channel channel, const void *bytes, size_t size) {
    int error_number = dio_send_bytes((int)channel.end, bytes, size);
    return error_number ? dio_system_failure("process", "send the message", error_number) : DIO_OK;
}

bool dio_channel_receive(dio_channel channel, double seconds, void *bytes, size_t size, size_t *out_size) {
    *out_size = 0;
    if (poll(&(struct pollfd){(int)channel.end, POLLIN, 0}, 1, (int)ceil(seconds * 1000)) <= 0) return true;
    ssize_t got = read((int)channel.end, bytes, size);
    if (got > 0) *out_size = (size_t)got;
    return got > 0 || (got < 0 && errno == EINTR);
}

void dio_channel_close(dio_channel channel, dio_process_exit *out_exit) {
    if (channel.child) dio_end_child((pid_t)channel.child, out_exit);
    close((int)channel.end);
}
