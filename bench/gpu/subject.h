// What the subjects in C share: the arrays of workloads.py, and the requests of run.py.
#pragma once

#include <diorama/scene.h>
#include <diorama/shader.h>

enum { WIDTH = 1920, HEIGHT = 1080, FRAMES_IN_FLIGHT = 2 };

typedef struct mesh_range {
    uint32_t first_vertex, vertex_count, first_index, index_count;
} mesh_range;

typedef struct bench_object {
    uint32_t mesh, material, row;
} bench_object;

typedef struct bench_data {
    const char *workload, *folder;
    size_t mesh_count, material_count, count, camera_count, moved;
    const mesh_range *meshes;
    const dio_vec3 *positions, *normals;
    const uint32_t *indices;
    const dio_rgba *materials; // alpha is the roughness
    const bench_object *objects;
    const dio_transform *poses;
    const dio_vec3 *cameras;
} bench_data;

extern bench_data data;
extern const dio_shader_module bench_shaders[];

typedef struct subject {
    void (*draw)(uint32_t frame);
    void (*wait)(void);
    void (*read)(uint8_t *rgba);
    double (*memory)(void), (*uploads)(void); // these three may be NULL
    void (*use_cameras)(uint32_t count);
    dio_gpu gpu; // if its passes can be timed
} subject;

// These end the program if anything fails.
void check(dio_status status);
void *allocate(size_t count, size_t size);
void read_workload(int argc, char **argv);
void *read_array(const char *name, size_t item_size, size_t *out_count);
void write_array(const char *name, const void *bytes, size_t size);
const char *path_of(const char *name); // it lasts until the next call

// The first of the rows that a frame moves, and the first of their new poses.
size_t first_moved_row(uint32_t frame);
size_t first_moved_pose(uint32_t frame);

void camera_at(uint32_t frame, dio_depth_range range, dio_mat4 *out_view, dio_mat4 *out_projection);
dio_mat4 view_projection_at(uint32_t frame);

int serve(const subject *program);
