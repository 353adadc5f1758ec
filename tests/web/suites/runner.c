// Runs the native GPU suites in a browser. They block, so this program is linked with JavaScript Promise Integration,
// which can suspend any call, and the back ends' refusal to wait is replaced by waiting.
#include "cmocka.h"

#include <diorama/base.h>

#include <stdlib.h>

// In glue.js.
// Calls the function, and says how it ended.
typedef enum ending { RETURNED, SKIPPED, FAILED } ending;
ending js_attempt(void (*function)(void **), void **state);
_Noreturn void js_leave(ending how);
void js_report(const char *name, ending how);
void js_settle(void);

// Generated: the suites' names and their main functions, ending with NULL.
extern const struct suite {
    const char *name;
    int (*main)(int argc, char **argv);
} suites[];

// The names of the tests to run, ending with NULL. With none, all are run.
static char **chosen;

dio_status __wrap_dio_refuse_to_wait(void *driver);  // NOLINT(bugprone-reserved-identifier)
dio_status __wrap_dio_refuse_to_wait(void *driver) { // NOLINT(bugprone-reserved-identifier)
    js_settle();
    return DIO_OK;
}

// The browser builds pipelines only while the program is suspended.
void __wrap_dio_os_sleep(double seconds);  // NOLINT(bugprone-reserved-identifier)
void __wrap_dio_os_sleep(double seconds) { // NOLINT(bugprone-reserved-identifier)
    js_settle();
}

void skip(void) {
    js_leave(SKIPPED);
}

void _fail(const char *file, int line) { // NOLINT(bugprone-reserved-identifier)
    print_error("at %s:%d\n", file, line);
    js_leave(FAILED);
}

void check_range(intmax_t value, intmax_t low, intmax_t high, const char *file, int line) {
    if (value >= low && value <= high) return;
    print_error("%jd is not from %jd to %jd\n", value, low, high);
    _fail(file, line);
}

static bool is_chosen(const char *test) {
    for (char **name = chosen; *name; name++) {
        if (strcmp(*name, test) == 0) return true;
    }
    return !*chosen;
}

int run_tests(const struct CMUnitTest *tests, size_t count, int (*set_up)(void **), int (*tear_down)(void **)) {
    void *shared = NULL;
    if (set_up && set_up(&shared)) return 1;
    int failures = 0;
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        if (!is_chosen(test->name)) continue;
        void *state = shared;
        ending how = test->set_up && test->set_up(&state) ? FAILED : js_attempt(test->run, &state);
        if (test->tear_down && test->tear_down(&state)) how = FAILED;
        js_report(test->name, how);
        failures += how == FAILED;
    }
    return failures + (tear_down && tear_down(&shared));
}

// The arguments are a suite, a back end, and the names of any tests that are to run alone.
int main(int argc, char **argv) {
    if (argc < 3 || setenv("DIORAMA_TEST_BACKEND", argv[2], true)) return 2;
    chosen = argv + 3;
    for (const struct suite *suite = suites; suite->name; suite++) {
        if (strcmp(suite->name, argv[1]) == 0) return suite->main(1, argv);
    }
    return 2;
}
