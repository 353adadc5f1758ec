#include "subject.h"

#include <diorama/frame.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

bench_data data;

static _Noreturn void stop(const char *what, const char *why) {
    (void)fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

void check(dio_status status) {
    if (status) stop(dio_last_error()->path, dio_last_error()->message);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) stop("memory", "there is too little");
    return memory;
}

const char *path_of(const char *name) {
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", data.folder, name);
    return path;
}

void *read_array(const char *name, size_t item_size, size_t *out_count) {
    FILE *file = fopen(path_of(name), "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0) stop(name, "cannot be opened");
    size_t count = (size_t)status.st_size / item_size;
    void *items = allocate(count, item_size);
    if (fread(items, item_size, count, file) != count || fclose(file) != 0) stop(name, "cannot be read");
    if (out_count) *out_count = count;
    return items;
}

void write_array(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(path_of(name), "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) stop(name, "cannot be written");
}

void read_workload(int argc, char **argv) {
    if (argc != 4) stop("usage", "SUBJECT WORKLOAD FOLDER MOVED, as run.py calls it");
    data = (bench_data){.workload = argv[1], .folder = argv[2], .moved = strtoul(argv[3], NULL, 10)};
    data.meshes = read_array("meshes.u32", sizeof(mesh_range), &data.mesh_count);
    if (strcmp(data.workload, "parts") != 0) { // whose meshes are in its file
        data.positions = read_array("positions.f32", sizeof(dio_vec3), NULL);
        data.normals = read_array("normals.f32", sizeof(dio_vec3), NULL);
        data.indices = read_array("indices.u32", sizeof(uint32_t), NULL);
    }
    data.materials = read_array("materials.f32", sizeof(dio_rgba), &data.material_count);
    data.objects = read_array("objects.u32", sizeof(bench_object), &data.count);
    data.poses = read_array("poses.f32", sizeof(dio_transform), NULL);
    data.cameras = read_array("cameras.f32", 2 * sizeof(dio_vec3), &data.camera_count);
}

size_t first_moved_row(uint32_t frame) {
    return frame * data.moved % data.count;
}

size_t first_moved_pose(uint32_t frame) {
    return (frame * data.moved + data.count) % (2 * data.count);
}

void camera_at(uint32_t frame, dio_depth_range range, dio_mat4 *out_view, dio_mat4 *out_projection) {
    const dio_vec3 *camera = &data.cameras[frame % data.camera_count * 2];
    check(dio_look_at(camera[0], camera[1], (dio_vec3){0, 1, 0}, out_view));
    check(dio_perspective_in_range(&(dio_lens){60, 1, 15000}, (double)WIDTH / HEIGHT, range, out_projection));
}

dio_mat4 view_projection_at(uint32_t frame) {
    dio_mat4 view, projection, product;
    camera_at(frame, DIO_DEPTH_ZERO_TO_ONE, &view, &projection);
    check(dio_multiply_matrices(&projection, &view, &product));
    return product;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double draw_frames(const subject *program, uint32_t first, uint32_t count) {
    double start = now();
    for (uint32_t i = 0; i < count; i++) program->draw(first + i);
    program->wait();
    return now() - start;
}

static double time_outside_waits(const subject *program, uint32_t first, uint32_t count) {
    double seconds = 0;
    for (uint32_t i = 0; i < count; i++) {
        double start = now();
        program->draw(first + i);
        seconds += now() - start;
        program->wait();
    }
    return seconds;
}

static double save_picture(const subject *program) {
    static uint8_t rgba[WIDTH * HEIGHT * 4];
    program->read(rgba);
    write_array("picture.rgba", rgba, sizeof rgba);
    return 0;
}

static void time_passes(const subject *program, uint32_t first, uint32_t count) {
    enum { MOST_PASSES = 64 };
    static char text[MOST_PASSES * (DIO_LABEL_SIZE + 32)];
    dio_label_time times[MOST_PASSES];
    size_t found = 0, used = 0;
    check(dio_gpu_set_label_timing(program->gpu, true));
    for (uint32_t i = 0; i < count; i++) program->draw(first + i);
    check(dio_gpu_wait_label_times(program->gpu, times, MOST_PASSES, &found));
    check(dio_gpu_set_label_timing(program->gpu, false));
    for (size_t i = 0; i < found && i < MOST_PASSES; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s\t%.6g\n", times[i].name, times[i].seconds);
    }
    write_array("passes.tsv", text, used);
}

static double answer(const subject *program, char *line) {
    char *numbers = line + strcspn(line, " ");
    uint32_t first = (uint32_t)strtoul(numbers, &numbers, 10), count = (uint32_t)strtoul(numbers, NULL, 10);
    if (strncmp(line, "draw", 4) == 0) return draw_frames(program, first, count);
    if (strncmp(line, "cpu", 3) == 0) return time_outside_waits(program, first, count);
    if (strncmp(line, "save", 4) == 0) return save_picture(program);
    if (strncmp(line, "memory", 6) == 0 && program->memory) return program->memory();
    if (strncmp(line, "uploads", 7) == 0 && program->uploads) return program->uploads();
    if (strncmp(line, "cameras", 7) == 0 && program->use_cameras) {
        program->use_cameras(count);
    } else if (strncmp(line, "passes", 6) == 0 && program->gpu.id) {
        time_passes(program, first, count);
    } else {
        stop(line, "is no request");
    }
    return 0;
}

int serve(const subject *program) {
    for (char line[100]; fgets(line, sizeof line, stdin);) {
        (void)printf("%.9f\n", answer(program, line));
        (void)fflush(stdout);
    }
    return 0;
}
