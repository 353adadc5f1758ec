#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for O_TMPFILE
#include "support/test.h"

#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_holds(const char *path, const char *expected) {
    char *bytes = NULL;
    size_t size = 0;
    assert_ok(dio_read_file(path, 100, &bytes, &size));
    assert_string_equal(bytes, expected);
    dio_free(bytes);
}

static void assert_only_one_file(void) {
    DIR *folder = opendir(scratch_path(""));
    int entries = 0;
    while (readdir(folder)) entries++;
    closedir(folder);
    assert_int_equal(entries, 3); // with . and ..
}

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
    int nameless = open(scratch_path(""), O_TMPFILE | O_WRONLY, 0600);
    if (nameless < 0) skip(); // on this file system the hidden draft stays
    close(nameless);
    assert_only_one_file();
}

static void each_refusal_names_its_cause(void **state) {
    char *bytes = NULL;
    size_t size = 0;
    assert_ok(dio_write_file(scratch_path("five"), "12345", 5));
    assert_int_equal(mkfifo(scratch_path("pipe"), 0600), 0);
    assert_fails(dio_read_file(scratch_path("five"), 4, &bytes, &size), DIO_LIMIT, "5 bytes");
    assert_fails(dio_read_file(scratch_path("absent"), 9, &bytes, &size), DIO_IO, "No such file");
    assert_fails(dio_read_file(scratch_path(""), 9, &bytes, &size), DIO_IO, "directory");
    assert_fails(dio_read_file(scratch_path("pipe"), 9, &bytes, &size), DIO_IO, "not a regular file");
    assert_fails(dio_write_file(scratch_path("pipe"), "", 0), DIO_IO, "not a regular file");
    assert_fails(dio_write_file(scratch_path("absent/file"), "", 0), DIO_IO, "No such file");
    assert_null(bytes);
}

TEST_MAIN(TEST(a_full_disk_leaves_the_old_file_and_nothing_else),
          TEST(a_kill_in_mid_write_leaves_the_old_file_and_nothing_else), TEST(each_refusal_names_its_cause))
