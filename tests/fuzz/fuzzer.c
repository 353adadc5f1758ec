#include "fuzz/fuzzer.h"

#include "base/memory.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>

// Far above the limits that the parsers are given, so running out means that one of those does not hold.
enum { MEMORY_CAP = 256 << 20 };

static bool keeps_objects;

void keep_objects_between_inputs(void) {
    keeps_objects = true;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    setenv("CMOCKA_TEST_ABORT", "1", 1); // so that a failed assertion comes with its stack
    use_test_allocator();
    cap_memory(MEMORY_CAP);
    return (int)dio_set_thread_count(1);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    bool is_wanted = try_input(bytes, size);
    if (!keeps_objects) assert_int_equal(dio_live_allocations(), 0);
    return is_wanted ? 0 : -1;
}

bool uses_driver(void) {
    return getenv("DIORAMA_FUZZ_DRIVER");
}

static void check_printable(const char *text) {
    for (; *text; text++) assert_true((unsigned char)*text >= ' ');
}

dio_status explained(dio_status status) {
    if (!status) return status;
    assert_fails(status, status, "");
    check_printable(dio_last_error()->path);
    check_printable(dio_last_error()->message);
    return status;
}

dio_status check_one_of(dio_status status, const dio_status *allowed, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (status == allowed[i]) return explained(status);
    }
    assert_ok(status);
    return status;
}

void assert_readable(const void *bytes, size_t size) {
    if (size) assert_null(__asan_region_is_poisoned((void *)bytes, size));
}
