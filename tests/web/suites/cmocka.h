// The part of cmocka's interface that the GPU suites use. cmocka itself leaves a failed test with longjmp, which cannot
// cross a call that the browser has suspended.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    int (*set_up)(void **state);
    int (*tear_down)(void **state);
};

#define cmocka_unit_test_setup_teardown(test, set_up, tear_down) {#test, test, set_up, tear_down}
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, set_up, tear_down) \
    run_tests(tests, sizeof(tests) / sizeof *(tests), set_up, tear_down)
#define cmocka_set_test_filter(pattern) (void)(pattern)
#define cmocka_set_skip_filter(pattern) (void)(pattern)
int run_tests(const struct CMUnitTest *tests, size_t count, int (*set_up)(void **), int (*tear_down)(void **));

// These two leave the test.
_Noreturn void skip(void);
_Noreturn void _fail(const char *file, int line); // NOLINT(bugprone-reserved-identifier)

#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define print_message(...) printf(__VA_ARGS__)
#define fail_msg(format, ...) (print_error(format "\n", ##__VA_ARGS__), _fail(__FILE__, __LINE__))
#define assert_true(condition) ((condition) ? (void)0 : fail_msg("not so: %s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)
#define assert_int_not_equal(a, b) assert_true((intmax_t)(a) != (intmax_t)(b))
#define assert_int_equal(a, b) check_equal((intmax_t)(a), (intmax_t)(b), __FILE__, __LINE__)
#define assert_uint_equal assert_int_equal
#define assert_int_in_range(value, low, high) \
    check_range((intmax_t)(value), (intmax_t)(low), (intmax_t)(high), __FILE__, __LINE__)
#define assert_uint_in_range assert_int_in_range
#define assert_in_range assert_int_in_range

void check_range(intmax_t value, intmax_t low, intmax_t high, const char *file, int line);

static inline void check_equal(intmax_t value, intmax_t expected, const char *file, int line) {
    check_range(value, expected, expected, file, line);
}
