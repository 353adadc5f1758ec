// What large inputs cost. Memory is asserted; the processor's time is only printed.
#include "base/macros.h"
#include "reliability/large_inputs.h"

#include <time.h>

#define NAMED(function) #function, function

typedef struct input {
    const char *name;
    dio_status (*give)(size_t n);
    size_t n;
} input;

typedef struct cost {
    dio_status status;
    size_t bytes;
    double milliseconds;
} cost;

static cost cost_of(const input *each, size_t n) {
    size_t bytes = bytes_allocated();
    clock_t start = clock();
    dio_status status = each->give(n);
    return (cost){status, bytes_allocated() - bytes, 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC};
}

static void ten_times_the_size_takes_ten_times_the_memory(void **state) {
    static const input inputs[] = {
        {NAMED(load_wide_model), 2000},       {NAMED(load_deep_model), 2000},        {NAMED(load_model_of_meshes), 500},
        {NAMED(load_model_of_channels), 500}, {NAMED(load_model_of_vertices), 9000}, {NAMED(decode_rows), 300},
        {NAMED(compile_functions), 500},      {NAMED(compile_members), 100},         {NAMED(encode_draws), 2000},
        {NAMED(chain_nodes), 2000},           {NAMED(fill_collection), 5000},        {NAMED(make_plane), 5000},
        {NAMED(rasterize_surfaces), 200},     {NAMED(trace_surfaces), 200},          {NAMED(rasterize_lights), 100},
    };
    for (const input *each = inputs; each < inputs + DIO_COUNT_OF(inputs); each++) {
        size_t n = testing_in_full() ? 10 * each->n : each->n;
        cost usual = cost_of(each, n), large = cost_of(each, 10 * n);
        print_message("%-24s %6zu: %9zu bytes, %6.1f ms; ten times: %4.1f and %4.1f times\n", each->name, n,
                      usual.bytes, usual.milliseconds, (double)large.bytes / (double)usual.bytes,
                      large.milliseconds / usual.milliseconds);
        assert_ok(usual.status);
        assert_ok(large.status);
        assert_true(large.bytes <= 17 * usual.bytes); // an array that doubles may be 16 times as long
    }
}

static int lift_cap(void **state) {
    cap_memory(SIZE_MAX);
    return 0;
}

// Each is one past a default limit, or else far past it, and would need more than the cap.
static void input_past_a_limit_is_refused_within_a_memory_cap(void **state) {
    static const struct {
        input input;
        dio_status status;
        const char *limit;
    } cases[] = {
        {{NAMED(load_model_of_vertices), 400000000}, DIO_LIMIT, "max_"},
        {{NAMED(load_model_of_instances), 4001}, DIO_LIMIT, "max_instances"},
        {{NAMED(load_wide_model), 4000001}, DIO_LIMIT, "max_nodes"},
        {{NAMED(decode_rows), 32769}, DIO_LIMIT, "max_dimension"},
        {{NAMED(compile_functions), 90000}, DIO_LIMIT, "MiB"},
        {{NAMED(fill_collection), 67108865}, DIO_INSTANCE_CAPACITY, "67108864"},
        {{NAMED(make_plane), 8388608}, DIO_CORE_INVALID_USAGE, "16777216"},
    };
    cap_memory(bytes_in_use() + (4 << 20));
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        const input *each = &cases[i].input;
        cost spent = cost_of(each, each->n);
        print_message("%-24s %9zu: %9zu bytes, %6.1f ms\n", each->name, each->n, spent.bytes, spent.milliseconds);
        assert_fails(spent.status, cases[i].status, cases[i].limit);
    }
}

TEST_MAIN(TEST(ten_times_the_size_takes_ten_times_the_memory),
          cmocka_unit_test_teardown(input_past_a_limit_is_refused_within_a_memory_cap, lift_cap))
