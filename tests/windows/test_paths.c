// Drive letters, backslashes, shares, devices, long names and UTF-8.
#include "base/files.h"
#include "gltf/sketch.h"

#include <diorama/platform.h>

#include <locale.h>
#include <stdio.h>
#include <string.h>

static void roots_and_reserved_names_are_known(void **state) {
    static const char *const roots[][2] = {{"", "a/b"},
                                           {"/", "a"},
                                           {"C:\\", "a"},
                                           {"c:", "a"},
                                           {"\\\\host\\share\\", "a\\b"},
                                           {"//host/share", ""},
                                           {"\\\\?\\C:\\", "a"},
                                           {"\\\\?\\UNC\\host\\share\\", "a"}};
    static const char *const reserved[] = {"NUL",    "a/con.png", "a\\Aux .x.y", "COM1/a",   "lpt\xC2\xB2", "CONIN$",
                                           "C:/a:b", "a/.. /b",   "...",         "a/b?.png", "a|b"};
    static const char *const plain[] = {"C:/null.png",  "../a/./b", "COM10", "console",
                                        "\\\\?\\C:\\a", ".nul",     "a//b/", ""};
    for (size_t i = 0; i < DIO_COUNT_OF(roots); i++) {
        assert_int_equal(dio_path_root_length(DIO_PATH("%s%s", roots[i][0], roots[i][1])), strlen(roots[i][0]));
    }
    for (size_t i = 0; i < DIO_COUNT_OF(reserved); i++) assert_true(dio_path_has_reserved_name(reserved[i]));
    for (size_t i = 0; i < DIO_COUNT_OF(plain); i++) assert_false(dio_path_has_reserved_name(plain[i]));
}

static void keep_name(const char *name, void *out) {
    snprintf(out, 256, "%s", name);
}

static void a_long_path_in_any_script_is_written_and_listed(void **state) {
    char folder[1024], path[1100], listed[256] = "", *resolved = NULL;
    snprintf(folder, sizeof folder, "%s\\%0200d\\%0200d/Стол", scratch_path("long"), 1, 2);
    snprintf(path, sizeof path, "%s\\椅子😀.txt", folder);
    assert_ok(dio_create_folder(folder));
    assert_ok(dio_write_file(path, "a\r\n\x1a\n", 5));
    assert_holds(path, "a\r\n\x1a\n");
    assert_ok(dio_list_folder(folder, keep_name, listed));
    assert_string_equal(listed, "椅子😀.txt");
    assert_ok(dio_resolve_path(path, &resolved));
    assert_true(resolved[1] == ':' && !strchr(resolved, '\\') && strstr(resolved, "2/Стол/椅子😀.txt"));
    dio_free(resolved);
    for (int i = 0; i < 4; i++) {
        assert_ok(dio_remove_file(path));
        char *slash = strrchr(path, '/'), *backslash = strrchr(path, '\\');
        *(slash > backslash ? slash : backslash) = '\0';
    }
}

static void no_device_is_read_or_written(void **state) {
    char *bytes = NULL;
    size_t size = 0;
    dio_file_info info;
    assert_ok(dio_get_file_info("NUL", &info));
    assert_int_equal(info.kind, DIO_FILE_SPECIAL);
    assert_fails(dio_read_file("CON", 9, &bytes, &size), DIO_IO, "not a regular file");
    assert_fails(dio_write_file(scratch_path("nul.png"), "", 0), DIO_IO, "Windows reserves");
    assert_fails(dio_write_file(scratch_path("a.png:hidden"), "", 0), DIO_IO, "Windows reserves");
    assert_fails(dio_write_file(scratch_path("\xFF.png"), "", 0), DIO_IO, "not UTF-8");
}

static void a_file_that_is_held_open_stays_whole(void **state) {
    char listed[256] = "";
    assert_ok(dio_create_folder(scratch_path("held")));
    assert_ok(dio_write_file(scratch_path("held/!note"), "old", 3));
    FILE *reader = fopen(scratch_path("held/!note"), "rb"); // which lets nobody replace it
    assert_fails(dio_write_file(scratch_path("held/!note"), "new", 3), DIO_IO, "cannot write");
    fclose(reader);
    assert_holds(scratch_path("held/!note"), "old");
    assert_ok(dio_list_folder(scratch_path("held"), keep_name, listed));
    assert_string_equal(listed, "!note"); // which comes before any draft
}

static dio_status load_with_uri(const char *uri) {
    start_sketch();
    file_bytes text = sketch_gltf(uri, MESH "," NODE);
    assert_ok(dio_write_file(scratch_path("models\\a.gltf"), text.data, text.size));
    dio_model model = {0};
    dio_status status = dio_model_load(scratch_path("models\\a.gltf"), NULL, &model);
    dio_model_destroy(model);
    return status;
}

// Every escape names a file that is there, or else would open a device or a share.
static void a_model_stays_in_its_folder(void **state) {
    char *secret = NULL;
    start_sketch();
    assert_ok(dio_create_folder(scratch_path("models/data")));
    assert_ok(dio_write_file(scratch_path("secret.bin"), sketch_binary().data, sketch_binary().size));
    assert_ok(dio_write_file(scratch_path("models/data/a.bin"), sketch_binary().data, sketch_binary().size));
    assert_ok(dio_resolve_path(scratch_path("secret.bin"), &secret));
    assert_ok(load_with_uri("DATA\\\\a.bin"));
    dio_path_text escapes[] = {{"..\\\\secret.bin"},
                               {"data\\\\..\\\\..\\\\secret.bin"},
                               {".. /secret.bin"},
                               {"data/a.bin::$DATA"},
                               {"NUL"},
                               {"data/com1.bin"},
                               {"\\\\\\\\.\\\\NUL"},
                               dio_format_path("%s", secret),
                               dio_format_path("%s", secret + 2),
                               dio_format_path("%.2s../secret.bin", secret),
                               dio_format_path("file:///%s", secret),
                               dio_format_path("%%2F%%2F%%3F/%s", secret),
                               dio_format_path("\\\\\\\\.\\\\%s", secret)};
    dio_free(secret);
    for (size_t i = 0; i < DIO_COUNT_OF(escapes); i++)
        assert_fails(load_with_uri(escapes[i].text), DIO_GLTF_URI, "uri");
}

static void numbers_have_a_point_in_any_locale(void **state) {
    assert_non_null(setlocale(LC_ALL, "German"));
    assert_string_equal(DIO_PATH("%.1f", 0.5), "0.5");
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

TEST_MAIN(TEST(roots_and_reserved_names_are_known), TEST(a_long_path_in_any_script_is_written_and_listed),
          TEST(no_device_is_read_or_written), TEST(a_file_that_is_held_open_stays_whole),
          TEST(a_model_stays_in_its_folder), TEST(numbers_have_a_point_in_any_locale))
