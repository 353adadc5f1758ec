#include "files.h"

#include <stdio.h>
#include <string.h>

static void each_refusal_names_its_cause(void **state) {
    char *bytes = NULL;
    size_t size = 0;
    assert_ok(dio_write_file(scratch_path("five"), "12345", 5));
    assert_fails(dio_read_file(scratch_path("five"), 4, &bytes, &size), DIO_LIMIT, "5 bytes");
    assert_fails(dio_read_file(scratch_path("absent"), 9, &bytes, &size), DIO_IO, "No such file");
    assert_fails(dio_read_file(scratch_path(""), 9, &bytes, &size), DIO_IO, "directory");
    assert_fails(dio_write_file(scratch_path("absent/file"), "", 0), DIO_IO, "No such file");
    assert_null(bytes);
}

static void creating_and_checking_replace_nothing(void **state) {
    assert_ok(dio_create_file(scratch_path("note"), "old", 3));
    assert_fails(dio_create_file(scratch_path("note"), "new", 3), DIO_STATE, "taken");
    assert_ok(dio_check_writable(scratch_path("note")));
    assert_ok(dio_check_writable(scratch_path("other")));
    assert_fails(dio_check_writable(scratch_path("absent/file")), DIO_IO, "No such file");
    assert_holds(scratch_path("note"), "old");
    assert_only_one_file();
}

static void every_path_to_a_file_gives_one_identity(void **state) {
    dio_file_info file, same, other, absent;
    assert_ok(dio_write_file(scratch_path("note"), "12345", 5));
    assert_ok(dio_write_file(scratch_path("other"), "12345", 5));
    assert_ok(dio_get_file_info(scratch_path("note"), &file));
    assert_ok(dio_get_file_info(scratch_path("./note"), &same));
    assert_ok(dio_get_file_info(scratch_path("other"), &other));
    assert_ok(dio_get_file_info(scratch_path("note/inside"), &absent));
    assert_true(file.kind == DIO_FILE_REGULAR && file.size == 5 && absent.kind == DIO_FILE_NONE);
    assert_true(!file.is_link);
    assert_true(file.volume == same.volume && file.number == same.number && file.number != other.number);
}

static void a_part_is_read_and_a_file_removed(void **state) {
    char part[8] = "";
    size_t size = 0;
    assert_ok(dio_create_folder(scratch_path("box")));
    assert_ok(dio_write_file(scratch_path("box/five"), "12345", 5));
    assert_ok(dio_read_file_part(scratch_path("box/five"), 3, part, sizeof part, &size));
    assert_true(size == 2 && strcmp(part, "45") == 0);
    assert_fails(dio_remove_file(scratch_path("box")), DIO_IO, "not empty");
    assert_ok(dio_remove_file(scratch_path("box/five")));
    assert_ok(dio_remove_file(scratch_path("box")));
    assert_fails(dio_remove_file(scratch_path("box")), DIO_IO, "No such file");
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

// The first counts the files in the scratch folder, so it runs before any other is made.
TEST_MAIN(TEST(creating_and_checking_replace_nothing), TEST(each_refusal_names_its_cause),
          TEST(every_path_to_a_file_gives_one_identity), TEST(a_part_is_read_and_a_file_removed),
          TEST(folders_are_made_and_listed))
