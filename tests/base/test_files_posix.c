// Limits, signals, modes, pipes and links.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for O_TMPFILE
#include "files.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void a_full_disk_leaves_the_old_file_and_nothing_else(void **state) {
    assert_ok(dio_write_file(scratch_path("note"), "old", 3));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    dio_status status = dio_write_file(scratch_path("note"), "much longer", 11);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_fails(status, DIO_IO, "note");
    assert_holds(scratch_path("note"), "old");
    assert_only_one_file();
}

static void die(int signal_number) {
    raise(SIGKILL);
}

static void a_kill_in_mid_write_leaves_the_old_file_and_nothing_else(void **state) {
    assert_ok(dio_write_file(scratch_path("note"), "old", 3));
    pid_t writer = fork();
    if (writer == 0) {
        signal(SIGXFSZ, die);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
        _exit((int)dio_write_file(scratch_path("note"), "much longer", 11));
    }
    int end = 0;
    assert_int_equal(waitpid(writer, &end, 0), writer);
    assert_true(WIFSIGNALED(end));
    assert_holds(scratch_path("note"), "old");
#ifdef O_TMPFILE
    int nameless = open(scratch_path(""), O_TMPFILE | O_WRONLY, 0600);
    if (nameless < 0) skip(); // on this file system the hidden draft stays
    close(nameless);
    assert_only_one_file();
#endif
}

static void a_replaced_file_keeps_its_mode(void **state) {
    static const mode_t modes[] = {0600, 0666, 0444, 0750};
    assert_ok(dio_write_file(scratch_path("note"), "old", 3));
    for (size_t i = 0; i < sizeof modes / sizeof modes[0]; i++) {
        struct stat about;
        assert_int_equal(chmod(scratch_path("note"), modes[i]), 0);
        assert_ok(dio_write_file(scratch_path("note"), "new", 3));
        assert_int_equal(stat(scratch_path("note"), &about), 0);
        assert_int_equal(about.st_mode & 0777, modes[i]);
    }
    assert_holds(scratch_path("note"), "new");
}

static void a_pipe_is_no_file(void **state) {
    char *bytes = NULL;
    size_t size = 0;
    assert_int_equal(mkfifo(scratch_path("pipe"), 0600), 0);
    assert_fails(dio_read_file(scratch_path("pipe"), 9, &bytes, &size), DIO_IO, "not a regular file");
    assert_fails(dio_write_file(scratch_path("pipe"), "", 0), DIO_IO, "not a regular file");
}

static void a_link_takes_a_name_and_leads_to_its_file(void **state) {
    dio_file_info file, linked;
    assert_int_equal(symlink("later", scratch_path("link")), 0);
    assert_fails(dio_create_file(scratch_path("link"), "new", 3), DIO_STATE, "taken");
    assert_ok(dio_write_file(scratch_path("later"), "12345", 5));
    assert_ok(dio_get_file_info(scratch_path("later"), &file));
    assert_ok(dio_get_file_info(scratch_path("./link"), &linked));
    assert_true(linked.is_link && !file.is_link && file.volume == linked.volume && file.number == linked.number);
}

// The first two count the files in the scratch folder, so they run before any other is made.
TEST_MAIN(TEST(a_full_disk_leaves_the_old_file_and_nothing_else),
          TEST(a_kill_in_mid_write_leaves_the_old_file_and_nothing_else), TEST(a_replaced_file_keeps_its_mode),
          TEST(a_pipe_is_no_file), TEST(a_link_takes_a_name_and_leads_to_its_file))
