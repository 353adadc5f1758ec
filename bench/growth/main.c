// How loading and posing grow:  bench-growth [WORKLOAD]
//
// Each workload runs at a usual size and at ten times that, on one thread. Linear growth shows as a ratio near 10.
#include <diorama/model.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RUNS = 3, JOINTS = 24 };

static void check(dio_status status) {
    if (!status) return;
    fprintf(stderr, "%s: %s\n", dio_last_error()->path, dio_last_error()->message);
    exit(1);
}

// Processor time, which other work on the machine disturbs less than it does the wall clock.
static double milliseconds(void) {
    return (double)clock() * 1e3 / CLOCKS_PER_SEC;
}

// ---- Files ----

typedef struct text {
    char *chars;
    size_t length;
} text;

// Single quotes become double ones, and each '#' becomes the number.
static void add(text *json, const char *pattern, int number) {
    for (const char *c = pattern; *c; c++) {
        if (*c == '#') json->length += (size_t)sprintf(json->chars + json->length, "%d", number);
        if (*c != '#') json->chars[json->length++] = (char)(*c == '\'' ? '"' : *c);
    }
}

static void add_list(text *json, const char *key, const char *pattern, int count, int first) {
    add(json, key, 0);
    for (int i = 0; i < count; i++) {
        if (i) add(json, ",", 0);
        add(json, pattern, first + i);
    }
}

#define TRIANGLE "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}"
#define ONE_MESH ",'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"

// The buffer is the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0). Its third and fourth numbers serve as times too.
static text start_file(int count) {
    text json = {malloc((size_t)count * 600 + 4096), 0};
    if (!json.chars) exit(1);
    add(&json,
        "{'asset':{'version':'2.0'},'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'byteLength':36,"
        "'uri':'data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]",
        0);
    return json;
}

// Every picture is the same small PNG, under a name of its own.
static bool serve_picture(const char *path, const void **out_bytes, size_t *out_size, void *user) {
    static const unsigned char grey[4 * 4 * 4] = {128};
    static void *png;
    static size_t size;
    (void)path, (void)user;
    if (!png) check(dio_pixels_encode(&(dio_pixels){4, 4, DIO_PIXEL_UINT8, grey}, NULL, &png, &size));
    *out_bytes = png, *out_size = size;
    return true;
}

typedef struct staged {
    dio_model model;
    dio_stage stage;
} staged;

static staged load(text json) {
    add(&json, "]}", 0);
    dio_model_options options = dio_model_defaults();
    dio_stage_content content = dio_stage_content_defaults();
    options.read = serve_picture;
    staged scene;
    check(dio_model_load_memory(json.chars, json.length, &options, &scene.model));
    check(dio_stage_create(scene.model, NULL, &scene.stage));
    check(dio_stage_update(scene.stage, &content));
    free(json.chars);
    return scene;
}

// Returns the time since `start`, not counting its own.
static double finish(staged scene, double start) {
    double spent = milliseconds() - start;
    dio_stage_destroy(scene.stage);
    dio_model_destroy(scene.model);
    return spent;
}

// ---- Workloads ----

static double load_parts(int count) {
    text json = start_file(count);
    add_list(&json, ",'accessors':[", TRIANGLE, count, 0);
    add_list(&json, "],'meshes':[", "{'primitives':[{'attributes':{'POSITION':#}}]}", count, 0);
    add_list(&json, "],'nodes':[", "{'mesh':#,'translation':[#,0,0]}", count, 0);
    double start = milliseconds();
    return finish(load(json), start);
}

static double load_textures(int count) {
    text json = start_file(count);
    add_list(&json, ",'accessors':[" TRIANGLE "],'images':[", "{'uri':'#.png'}", count, 0);
    add_list(&json, "],'textures':[", "{'source':#}", count, 0);
    add_list(&json, "],'materials':[", "{'emissiveTexture':{'index':#}}", count, 0);
    add_list(&json, "],'meshes':[", "{'primitives':[{'attributes':{'POSITION':0},'material':#}]}", count, 0);
    add_list(&json, "],'nodes':[", "{'mesh':#}", count, 0);
    double start = milliseconds();
    return finish(load(json), start);
}

static double ask_for_cameras(int count) {
    text json = start_file(count);
    add_list(&json, ",'cameras':[", "{'type':'perspective','perspective':{'yfov':1}}", count, 0);
    add_list(&json, "],'nodes':[", "{'camera':#}", count, 0);
    staged scene = load(json);
    dio_stage_camera camera = dio_stage_camera_defaults();
    double start = milliseconds();
    for (int i = 0; i < count; i++) check(dio_stage_get_camera(scene.stage, 0, (uint32_t)i, &camera));
    return finish(scene, start);
}

// Each character is a chain of animated nodes. It is animated, and then asked where its last node is.
static double animate_and_ask(int count) {
    text json = start_file(JOINTS);
    add(&json,
        ONE_MESH ",'accessors':[" TRIANGLE ",{'bufferView':0,'componentType':5126,'count':2,'type':'VEC3'},"
                 "{'bufferView':0,'byteOffset':8,'componentType':5126,'count':2,'type':'SCALAR'}]",
        0);
    add_list(&json, ",'animations':[{'samplers':[{'input':2,'output':1}],'channels':[",
             "{'sampler':0,'target':{'node':#,'path':'translation'}}", JOINTS, 0);
    add_list(&json, "]}],'nodes':[", "{'children':[#]}", JOINTS, 1);
    add(&json, ",{'mesh':0}", 0);
    staged scene = load(json);
    check(dio_stage_set_placement_count(scene.stage, (uint32_t)count));
    dio_playback playback = dio_playback_defaults();
    dio_dvec3 position;
    dio_mat4 matrix;
    double start = milliseconds();
    for (int i = 0; i < count; i++) {
        playback.animation = 0, playback.time = 0.0371 * i;
        check(dio_stage_animate(scene.stage, (uint32_t)i, &playback, 1, 0));
        check(dio_stage_get_node_world(scene.stage, (uint32_t)i, JOINTS, &position, &matrix));
    }
    return finish(scene, start);
}

// A binary STL of a rippled sheet, 1,000 triangles wide.
static double load_stl(int count) {
    size_t size = 84 + (size_t)count * 50;
    unsigned char *file = calloc(size, 1);
    if (!file) exit(1);
    memcpy(file + 80, &count, 4);
    for (int i = 0; i < count * 3; i++) {
        static const int offsets[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
        int x = i / 6 % 500 + offsets[i % 6][0], y = i / 3000 + offsets[i % 6][1];
        dio_vec3 corner = {(float)x, (float)y, 0.1f * (float)((x + y) % 3)};
        memcpy(file + 84 + (size_t)(i / 3) * 50 + (size_t)(i % 3 + 1) * 12, &corner, sizeof corner);
    }
    staged scene = {0};
    double start = milliseconds();
    check(dio_model_load_memory(file, size, NULL, &scene.model));
    free(file);
    return finish(scene, start);
}

static double least_of_runs(double (*workload)(int), int count) {
    double least = workload(count);
    for (int run = 1; run < RUNS; run++) {
        double spent = workload(count);
        if (spent < least) least = spent;
    }
    return least;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        double (*run)(int count);
        int count;
    } workloads[] = {{"parts", load_parts, 10000},
                     {"textures", load_textures, 2000},
                     {"cameras", ask_for_cameras, 4000},
                     {"characters", animate_and_ask, 480},
                     {"stl", load_stl, 200000}};
    check(dio_set_thread_count(1));
    printf("workload\tn\tms\tms at 10 n\tratio\n");
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        if (argc > 1 && strcmp(argv[1], workloads[i].name) != 0) continue;
        int count = workloads[i].count;
        double usual = least_of_runs(workloads[i].run, count), larger = least_of_runs(workloads[i].run, count * 10);
        printf("%s\t%d\t%.2f\t%.2f\t%.1f\n", workloads[i].name, count, usual, larger, larger / usual);
        fflush(stdout);
    }
    return 0;
}
