#include "support/test.h"

#include "base/memory.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

static char scratch_folder[PATH_SIZE];

void check_status(dio_status actual, dio_status expected, const char *text, const char *call, const char *file,
                  int line) {
    const dio_error *error = dio_last_error();
    bool is_explained = expected == DIO_OK || (error->status == expected && *error->message && *error->fix &&
                                               (strstr(error->path, text) || strstr(error->message, text)));
    if (actual == expected && is_explained) return;
    print_error("%s\n  gave %s; expected %s %s\n  last error: %s: %s\n", call, dio_status_code(actual),
                dio_status_code(expected), text ? text : "", error->path, error->message);
    _fail(file, line);
}

void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.9g; expected %.9g within %g\n", what, actual, expected, tolerance);
    _fail(file, line);
}

static const char *join_path(const char *folder, const char *relative) {
    static char paths[8][2 * PATH_SIZE];
    static size_t next;
    char *path = paths[next++ % 8];
    snprintf(path, sizeof paths[0], "%s/%s", folder, relative);
    return path;
}

const char *shared_path(const char *relative) {
    const char *folder = getenv("DIORAMA_SHARED_DIR");
    if (!folder) folder = "test-data";
    if (access(folder, R_OK) != 0) skip();
    return join_path(folder, relative);
}

const char *scratch_path(const char *relative) {
    if (!*scratch_folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/diorama-test-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
    }
    return join_path(scratch_folder, relative);
}

bool testing_in_full(void) {
    return getenv("DIORAMA_TEST_FULL") != NULL;
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *position) {
    return remove(path);
}

void begin_tests(int argc, char **argv) {
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    if (argc > 2) cmocka_set_skip_filter(argv[2]);
    use_test_allocator();
}

int end_tests(int failures) {
    if (*scratch_folder) nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (failures == 0 && dio_live_allocations()) {
        print_error("%zu blocks were never released\n", dio_live_allocations());
        return 1;
    }
    return failures != 0;
}

// The high half of Knuth's MMIX linear congruential generator.
uint32_t random_bits(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

float random_between(uint64_t *state, float low, float high) {
    return low + (high - low) * (float)(random_bits(state) >> 8) * 0x1p-24F;
}
