#include "display.h"

#include <diorama/platform.h>

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static pid_t server;

pid_t start_program(const char *const *command, const char *log_name) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, scratch_path(log_name), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t program = -1;
    int error = posix_spawnp(&program, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error ? -1 : program;
}

int finish_program(pid_t program) {
    int status = 0;
    if (program < 0 || waitpid(program, &status, 0) != program) return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool log_has(const char *log_name, const char *text) {
    char *log = NULL;
    size_t size = 0;
    assert_ok(dio_read_file(scratch_path(log_name), 1 << 20, &log, &size));
    bool found = strstr(log, text);
    dio_free(log);
    return found;
}

void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
}

pid_t start_service(const char *const *command) {
    pid_t service = start_program(command, command[0]);
    if (service < 0 && getenv("CI")) fail_msg("%s is not installed", command[0]);
    if (service < 0) skip();
    return service;
}

void stop_service(pid_t service) {
    if (service > 0) kill(service, SIGTERM);
    finish_program(service);
}

static void stop_server(void) {
    stop_service(server);
}

void need_display(void) {
    if (server > 0) return;
    stop_service(start_service(COMMAND("xdotool", "version")));
    int ends[2];
    char descriptor[16], display[16] = ":";
    assert_int_equal(pipe(ends), 0);
    (void)snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    server = start_service(COMMAND("Xvfb", "-displayfd", descriptor, "-screen", "0", "640x480x24", "-nolisten", "tcp",
                                   "-noreset", "-nocursor", "-fbdir", scratch_path("")));
    close(ends[1]);
    // The server writes its number when it is ready, and then a newline.
    for (size_t i = 1; i < sizeof display - 1 && read(ends[0], &display[i], 1) == 1 && display[i] != '\n';) i++;
    close(ends[0]);
    assert_int_equal(atexit(stop_server), 0);
    assert_true(display[1] != 0);
    display[strcspn(display, "\n")] = 0;
    setenv("DISPLAY", display, 1);
    setenv("XDG_SESSION_TYPE", "x11", 1);
    setenv("XDG_CONFIG_HOME", scratch_path(""), 1); // so that no service reads or writes the user's own files
    setenv("XDG_CACHE_HOME", scratch_path(""), 1);
    setenv("MESA_VK_WSI_DEBUG", "sw", 1); // lets a real GPU present to a server that has none
    unsetenv("WAYLAND_DISPLAY");
}

// The server keeps its screen in an XWD file: a header of big-endian words, a colour map, and the rows.
uint32_t screen_pixel(uint32_t x, uint32_t y) {
    enum { HEADER_SIZE = 0, BYTES_PER_LINE = 12, COLOR_COUNT = 19, COLOR_SIZE = 12 };
    uint32_t header[20] = {0}, pixel = 0;
    int file = open(scratch_path("Xvfb_screen0"), O_RDONLY);
    bool has_header = file >= 0 && pread(file, header, sizeof header, 0) == sizeof header;
    off_t offset = ntohl(header[HEADER_SIZE]) + ntohl(header[COLOR_COUNT]) * COLOR_SIZE +
                   y * ntohl(header[BYTES_PER_LINE]) + x * 4;
    assert_true(has_header && pread(file, &pixel, sizeof pixel, offset) == sizeof pixel);
    if (file >= 0) close(file);
    return pixel & 0xffffff;
}
