// Looking at the scratch folder.
#pragma once

#include "support/test.h"

#include <diorama/platform.h>

static inline void assert_holds(const char *path, const char *expected) {
    char *bytes = NULL;
    size_t size = 0;
    assert_ok(dio_read_file(path, 100, &bytes, &size));
    assert_string_equal(bytes, expected);
    dio_free(bytes);
}

static inline void count_entry(const char *name, void *count) {
    ++*(int *)count;
}

static inline void assert_only_one_file(void) {
    int entries = 0;
    assert_ok(dio_list_folder(scratch_path(""), count_entry, &entries));
    assert_int_equal(entries, 1);
}
