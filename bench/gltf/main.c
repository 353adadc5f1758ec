// Times the loader:  bench-gltf [ANIMATED_MODEL]
//
// `nodes` loads a generated forest, puts it on a stage and measures its bounds, at two sizes. Each run is a process of
// its own, so that the peak memory includes the JSON parser's. `crowd` animates 1,000 placements of the model.
#include <diorama/model.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { RUNS = 5, FRAMES = 201, CROWD = 1000 };

static void check(dio_status status) {
    if (!status) return;
    fprintf(stderr, "%s: %s\n", dio_last_error()->path, dio_last_error()->message);
    exit(1);
}

// Processor time on one thread, which other work on the machine disturbs less than it does the wall clock.
static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double peak_megabytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const char *workload, int n, double *samples, size_t count, const char *unit) {
    qsort(samples, count, sizeof *samples, compare);
    printf("%s\t%d\tdiorama\t%.3f\t%s\n", workload, n, samples[count / 2], unit);
    fflush(stdout);
}

// Each node has a name, a transform, one shared triangle and up to three children.
static char *write_forest(int count, size_t *out_size) {
    char *text = NULL;
    FILE *json = open_memstream(&text, out_size);
    if (!json) exit(1);
    fputs("{\"asset\":{\"version\":\"2.0\"},\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
          "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}],"
          "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
          "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],\"nodes\":[",
          json);
    for (int i = 0; i < count; i++) {
        fprintf(json,
                "%s{\"name\":\"n%d\",\"mesh\":0,\"translation\":[%d,1.5,0],\"rotation\":[0,0.6,0,0.8],\"children\":[",
                i ? "," : "", i, i % 7);
        for (int child = 3 * i + 1; child <= 3 * i + 3 && child < count; child++) {
            fprintf(json, "%s%d", child > 3 * i + 1 ? "," : "", child);
        }
        fputs("]}", json);
    }
    fputs("]}", json);
    fclose(json);
    return text;
}

typedef struct cost {
    double milliseconds, megabytes;
} cost;

static cost load_forest(int count) {
    size_t size = 0;
    char *text = write_forest(count, &size);
    cost before = {milliseconds(), peak_megabytes()};
    dio_model model;
    dio_stage stage;
    dio_stage_content content = dio_stage_content_defaults();
    dio_dvec3 center;
    dio_bounds box;
    check(dio_model_load_memory(text, size, NULL, &model));
    check(dio_stage_create(model, NULL, &stage));
    check(dio_stage_update(stage, &content));
    check(dio_stage_get_bounds(stage, DIO_NO_INDEX, &center, &box));
    free(text);
    if (content.instance_count != (uint64_t)count) exit(1);
    return (cost){milliseconds() - before.milliseconds, peak_megabytes() - before.megabytes};
}

static void time_nodes(int count) {
    double times[RUNS], memories[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        int channel[2];
        cost spent = {0};
        if (pipe(channel) != 0) exit(1);
        if (fork() == 0) {
            spent = load_forest(count);
            _exit(write(channel[1], &spent, sizeof spent) != sizeof spent);
        }
        close(channel[1]);
        if (read(channel[0], &spent, sizeof spent) != sizeof spent) exit(1);
        close(channel[0]);
        wait(NULL);
        times[run] = spent.milliseconds, memories[run] = spent.megabytes;
    }
    report("nodes", count, times, RUNS, "ms");
    report("nodes", count, memories, RUNS, "MiB");
}

static void time_crowd(const char *path) {
    static dio_playback playbacks[CROWD];
    double times[FRAMES];
    dio_model model;
    dio_stage stage;
    dio_stage_content content = dio_stage_content_defaults();
    check(dio_model_load(path, NULL, &model));
    check(dio_stage_create(model, NULL, &stage));
    check(dio_stage_set_placement_count(stage, CROWD));
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = milliseconds();
        for (int i = 0; i < CROWD; i++) {
            playbacks[i] = dio_playback_defaults();
            playbacks[i].animation = 0, playbacks[i].time = frame / 60.0 + i * 0.0371;
        }
        check(dio_stage_animate(stage, 0, playbacks, CROWD, 0));
        check(dio_stage_update(stage, &content));
        times[frame] = milliseconds() - start;
    }
    report("crowd", CROWD, times, FRAMES, "ms");
    dio_stage_destroy(stage);
    dio_model_destroy(model);
}

int main(int argc, char **argv) {
    check(dio_set_thread_count(1));
    printf("workload\tn\tsubject\tmedian\tunit\n");
    fflush(stdout);
    for (int count = 10000; count <= 100000; count *= 10) time_nodes(count);
    if (argc > 1) time_crowd(argv[1]);
    return 0;
}
