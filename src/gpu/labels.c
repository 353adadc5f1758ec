#include "gpu/labels.h"

#include "gpu/frame.h"

#include <string.h>

enum { SECTIONS_PER_TIMER = 255 };

// Section i lies between timestamps i and i + 1.
struct gpu_timed_sections {
    gpu_timed_sections *next;
    gpu_object *timer;
    uint32_t count;
    char names[SECTIONS_PER_TIMER][DIO_LABEL_SIZE];
};

static void free_sections(gpu_timed_sections *sections) {
    while (sections) {
        gpu_timed_sections *next = sections->next;
        dio_release(sections->timer);
        dio_free(sections);
        sections = next;
    }
}

// ---- Encoding ----

static dio_status write_timestamp(gpu_frame *frame, const gpu_timed_sections *sections, bool is_last) {
    gpu_recorder *recorder = &frame->recorder;
    DIO_TRY(dio_recorder_prepare(recorder));
    DIO_EMIT(recorder, GPU_TIMESTAMP, timestamp) =
        (gpu_timestamp){dio_hold(recorder, sections->timer), sections->count, is_last};
    return DIO_OK;
}

static dio_status start_timer(gpu_frame *frame) {
    gpu_frame_labels *labels = &frame->labels;
    gpu_device *device = frame->recorder.device;
    gpu_timed_sections *sections = dio_allocate(1, sizeof *sections);
    if (!sections) return DIO_OUT_OF_MEMORY;
    *(labels->last ? &labels->last->next : &labels->first) = sections;
    labels->last = sections;
    void *native = NULL;
    DIO_TRY(device->backend->create_timer(device->driver, SECTIONS_PER_TIMER, &native));
    DIO_TRY(dio_object_create(device, GPU_TIMER, native, NULL, 0, &sections->timer));
    return write_timestamp(frame, sections, false);
}

static dio_status end_section(gpu_frame *frame, bool is_last) {
    gpu_timed_sections *sections = frame->labels.last;
    memcpy(sections->names[sections->count++], frame->labels.current, DIO_LABEL_SIZE);
    return write_timestamp(frame, sections, is_last);
}

// WebGPU has no timestamps inside a pass.
static dio_status begin_section(gpu_frame *frame) {
    DIO_TRY(dio_suspend_pass(frame));
    const gpu_timed_sections *sections = frame->labels.last;
    if (!sections) return start_timer(frame);
    bool fills_timer = sections->count + 1 == SECTIONS_PER_TIMER;
    DIO_TRY(end_section(frame, fills_timer));
    return fills_timer ? start_timer(frame) : DIO_OK;
}

// A long name is cut between two UTF-8 characters.
static void copy_name(char out[DIO_LABEL_SIZE], const char *name) {
    size_t length = 0;
    while (name && name[length] && length < DIO_LABEL_SIZE - 1) length++;
    while (length && (name[length] & 0xc0) == 0x80) length--;
    memset(out, 0, DIO_LABEL_SIZE);
    if (length) memcpy(out, name, length);
}

static dio_status set_label(gpu_frame *frame, const char *given) {
    gpu_frame_labels *labels = &frame->labels;
    char name[DIO_LABEL_SIZE];
    copy_name(name, given);
    if (strcmp(name, labels->current) == 0) return DIO_OK;
    if (frame->recorder.device->label_times.is_on) DIO_TRY(begin_section(frame));
    DIO_TRY(dio_recorder_prepare(&frame->recorder));
    memcpy(labels->current, name, sizeof name);
    memcpy(DIO_EMIT(&frame->recorder, GPU_LABEL, label), name, sizeof name);
    return DIO_OK;
}

dio_status dio_frame_set_label(dio_frame handle, const char *name) {
    DIO_ENCODE(handle, set_label(frame, name));
}

dio_status dio_end_labels(gpu_frame *frame) {
    return frame->labels.last ? end_section(frame, true) : DIO_OK;
}

// ---- Totals ----

static void add_time(gpu_label_times *times, const char *name, double seconds) {
    dio_label_time *total = times->totals.items, *end = total + times->totals.count;
    while (total < end && strcmp(total->name, name) != 0) total++;
    if (total == end) {
        *total = (dio_label_time){.seconds = 0};
        memcpy(total->name, name, DIO_LABEL_SIZE);
        times->totals.count++;
    }
    total->seconds += seconds;
    total->sections++;
}

// Adds the results that have arrived, oldest first.
static dio_status collect(gpu_device *device) {
    gpu_label_times *times = &device->label_times;
    while (times->oldest) {
        gpu_timed_sections *sections = times->oldest;
        const double *seconds = device->backend->timer_intervals(device->driver, sections->timer->native);
        if (!seconds) return DIO_OK;
        DIO_TRY(dio_array_reserve(&times->totals, times->totals.count + sections->count));
        for (uint32_t i = 0; i < sections->count; i++) {
            if (sections->names[i][0]) add_time(times, sections->names[i], seconds[i]);
        }
        times->oldest = sections->next;
        sections->next = NULL;
        free_sections(sections);
    }
    return DIO_OK;
}

void dio_close_labels(gpu_frame *frame, bool has_run) {
    gpu_frame_labels *labels = &frame->labels;
    if (has_run && labels->first && frame->recorder.device->label_times.is_on) {
        gpu_label_times *times = &frame->recorder.device->label_times;
        *(times->oldest ? &times->newest->next : &times->oldest) = labels->first;
        times->newest = labels->last;
        // So that timers do not pile up between two readings. What fails here is tried again by the next one.
        dio_mute_errors();
        (void)collect(frame->recorder.device);
        dio_unmute_errors();
    } else {
        free_sections(labels->first);
    }
    *labels = (gpu_frame_labels){0};
}

void dio_clear_label_times(gpu_label_times *times) {
    free_sections(times->oldest);
    dio_free(times->totals.items);
    *times = (gpu_label_times){0};
}

dio_status dio_gpu_set_label_timing(dio_gpu gpu, bool on) {
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    if (on && !device->info.has_timers) return dio_fail(DIO_UNSUPPORTED, "gpu", "the device has no timers");
    dio_clear_label_times(&device->label_times);
    device->label_times.is_on = on;
    return DIO_OK;
}

dio_status dio_gpu_get_label_times(dio_gpu gpu, dio_label_time *times, size_t capacity, size_t *out_count,
                                   bool *out_complete) {
    DIO_REQUIRE(out_count);
    if (capacity) DIO_REQUIRE(times);
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    DIO_TRY(dio_gpu_poll(gpu, NULL));
    DIO_TRY(collect(device));
    const gpu_label_times *kept = &device->label_times;
    for (size_t i = 0; i < DIO_MIN(capacity, kept->totals.count); i++) times[i] = kept->totals.items[i];
    *out_count = kept->totals.count;
    if (out_complete) *out_complete = !kept->oldest;
    return DIO_OK;
}

dio_status dio_gpu_wait_label_times(dio_gpu gpu, dio_label_time *times, size_t capacity, size_t *out_count) {
    DIO_TRY(dio_gpu_wait(gpu));
    return dio_gpu_get_label_times(gpu, times, capacity, out_count, NULL);
}
