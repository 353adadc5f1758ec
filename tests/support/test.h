// What every test program includes.
#pragma once

#include "support/allocator.h"

#include <diorama/types.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Fails with the library's own error if the call does.
#define assert_ok(call) check_status((call), DIO_OK, NULL, #call, __FILE__, __LINE__)
// The call returns `status`, and the error has a message and a fix, with `text` somewhere in its path or message.
#define assert_fails(call, status, text) check_status((call), status, text, #call, __FILE__, __LINE__)
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

void check_status(dio_status actual, dio_status expected, const char *text, const char *call, const char *file,
                  int line);
void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line);

// Runs the tests on an allocator that counts and can fail, and fails the program if a block is left at the end.
// A first argument is a pattern for the names of the tests to run, and a second for those to leave out.
#define TEST_MAIN(...)                                               \
    int main(int argc, char **argv) {                                \
        const struct CMUnitTest tests[] = {__VA_ARGS__};             \
        begin_tests(argc, argv);                                     \
        return end_tests(cmocka_run_group_tests(tests, NULL, NULL)); \
    }
#define TEST(function) cmocka_unit_test(function)

void begin_tests(int argc, char **argv);
int end_tests(int failures);

// A path in the public test data. Skips the test if that folder is absent. Lasts for the next 7 calls.
const char *shared_path(const char *relative);
// A path in an empty folder that is removed when the program ends. Lasts for the next 7 calls.
const char *scratch_path(const char *relative);
// Whether this is `make test-full`, where a suite runs every case and not a fixed sample.
bool testing_in_full(void);

// A seeded generator, the same on every platform.
uint32_t random_bits(uint64_t *state);
float random_between(uint64_t *state, float low, float high);
