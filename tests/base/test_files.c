#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for O_TMPFILE
#include "support/test.h"

#include <diorama/platform.h>

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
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

static void creating_and_checking_replace_nothing(void **state) {
    assert_ok(dio_create_file(scratch_path("note"), "old", 3));
    assert_fails(dio_create_file(scratch_path("note"), "new", 3), DIO_STATE, "taken");
    assert_ok(dio_check_writable(scratch_path("note")));
    assert_ok(dio_check_writable(scratch_path("other")));
    assert_fails(dio_check_writable(scratch_path("absent/file")), DIO_IO, "No such file");
    assert_holds(scratch_path("note"), "old");
    assert_only_one_file();
    assert_int_equal(symlink("nowhere", scratch_path("link")), 0);
    assert_fails(dio_create_file(scratch_path("link"), "new", 3), DIO_STATE, "taken");
    assert_int_equal(unlink(scratch_path("link")), 0);
}

static void every_path_to_a_file_gives_one_identity(void **state) {
    dio_file_info file, linked, other, absent;
    assert_ok(dio_write_file(scratch_path("note"), "12345", 5));
    assert_ok(dio_write_file(scratch_path("other"), "12345", 5));
    assert_int_equal(symlink("note", scratch_path("link")), 0);
    assert_ok(dio_get_file_info(scratch_path("note"), &file));
    assert_ok(dio_get_file_info(scratch_path("./link"), &linked));
    assert_ok(dio_get_file_info(scratch_path("other"), &other));
    assert_ok(dio_get_file_info(scratch_path("note/inside"), &absent));
    assert_true(file.kind == DIO_FILE_REGULAR && file.size == 5 && absent.kind == DIO_FILE_NONE);
    assert_true(linked.is_link && !file.is_link);
    assert_true(file.volume == linked.volume && file.number == linked.number && file.number != other.number);
}

static void add_name(const char *name, void *list) {
    snprintf((char *)list + strlen(list), 16, "%s ", name);
}

static void folders_are_made_and_listed(void **state) {
    char names[64] = "", *resolved = NULL;
    assert_ok(dio_create_folder(scratch_path("b/c/d/")));
    assert_ok(dio_create_folder(scratch_path("b/c")));
    assert_ok(dio_write_file(scratch_path("b/.a"), "", 0));
    assert_ok(dio_write_file(scratch_path("b/Z"), "", 0));
    assert_fails(dio_create_folder(scratch_path("b/Z/e")), DIO_IO, "Not a directory");
    assert_ok(dio_list_folder(scratch_path("b"), add_name, names));
    assert_string_equal(names, ".a Z c ");
    assert_ok(dio_resolve_path(scratch_path("b/c/./d/.."), &resolved));
    assert_string_equal(resolved + strlen(resolved) - 4, "/b/c");
    dio_free(resolved);
}

// The first three count the files in the scratch folder, so they run before any other is made.
TEST_MAIN(TEST(creating_and_checking_replace_nothing), TEST(a_full_disk_leaves_the_old_file_and_nothing_else),
          TEST(a_kill_in_mid_write_leaves_the_old_file_and_nothing_else), TEST(each_refusal_names_its_cause),
          TEST(a_replaced_file_keeps_its_mode), TEST(every_path_to_a_file_gives_one_identity),
          TEST(folders_are_made_and_listed))
