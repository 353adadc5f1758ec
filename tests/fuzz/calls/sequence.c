#include "fuzz/calls/sequence.h"

#include "base/error.h"
#include "gpu/backend/recording/recording.h"

enum { MOST_CALLS = 200, MEMORY_CAP = 24 << 20 };

static dio_recording recordings[3];
static size_t device_count;

uint32_t bearable(uint32_t count) {
    return uses_driver() && count != DIO_ALL ? count % 8 : count;
}

// Opening one takes far longer than a sequence does, so it is never destroyed.
static dio_status lasting_device(size_t index, dio_gpu *out) {
    static dio_gpu devices[DIO_COUNT_OF(recordings)];
    dio_gpu_options options = dio_gpu_defaults();
    options.default_limits = true;
    keep_objects_between_inputs();
    if (!devices[index].id) DIO_TRY(dio_gpu_create(&options, &devices[index]));
    *out = devices[index];
    return DIO_OK;
}

static dio_status request_device(dio_gpu *out) {
    dio_recording *recording = &recordings[device_count++];
    *recording = dio_recording_defaults();
    dio_gpu_info *info = &recording->info;
    if (either()) { // as in WebGL2
        info->has_compute = info->has_storage = info->has_indirect = info->has_indirect_first_instance = false;
        info->has_timers = info->has_base_vertex = info->has_layer_views = false;
    }
    if (rarely()) info->max_texture_size = 2048, info->max_buffer_size = info->max_storage_size = 1 << 20;
    if (rarely()) recording->polls_to_open = 2;
    return uses_driver() ? lasting_device(device_count - 1, out) : dio_recording_request(recording, out);
}

static void open_device(void) {
    if (device_count < DIO_COUNT_OF(recordings)) MAKE(gpu, request_device(out));
    explained(either() ? dio_gpu_wait(ANY(gpu)) : dio_gpu_poll(ANY(gpu), NULL));
}

static void inject_failure(void) {
    static const dio_status failures[] = {DIO_OUT_OF_MEMORY, DIO_GPU_VALIDATION, DIO_GPU_LOST};
    dio_recording *recording = &recordings[pick((uint32_t)device_count)];
    if (either()) {
        fail_allocation_after(pick(255));
    } else {
        recording->failing_call = recording->calls + 1 + pick(128);
        recording->failure = failures[pick(DIO_COUNT_OF(failures))];
    }
}

static void make_any_call(const call_list *const *lists, size_t list_count) {
    uint32_t choice = pick(64);
    if (choice == 63) {
        open_device();
    } else if (choice == 62) {
        inject_failure();
    } else if (choice >= 58) {
        destroy_any_object();
    } else {
        const call_list *list = lists[choice % list_count];
        list->calls[pick((uint32_t)list->count)]();
    }
}

void run_sequence(const uint8_t *bytes, size_t size, const call_list *const *lists, size_t list_count) {
    cap_memory(bytes_in_use() + MEMORY_CAP);
    load_dice(bytes, 0);
    open_device();
    for (size_t i = 0; i < list_count; i++) {
        for (size_t j = 0; j < lists[i]->maker_count; j++) lists[i]->calls[j]();
    }
    load_dice(bytes, size);
    for (int i = 0; i < MOST_CALLS && dice_are_left(); i++) {
        free_temporaries();
        make_any_call(lists, list_count);
    }
    free_temporaries();
    stop_failing_allocations();
    destroy_all_objects(size);
    while (device_count) assert_int_equal(recordings[--device_count].live_objects, 0);
}
