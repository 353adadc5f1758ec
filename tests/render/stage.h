// A small scene for the renderer's tests: by default an orthographic camera at z = 5 that sees x and y from -1 to 1,
// drawn into floats over a transparent background, so a pixel is the radiance itself.
#pragma once

#include "support/gpu.h"
#include "support/test.h"

#include <diorama/hook.h>
#include <diorama/renderer.h>
#include <diorama/scene.h>

#include <math.h>

#define PI 3.14159265358979323846F

#define STAGE_SIZE 32 // not an enumerator, since it also divides floats
enum { STAGE_ITEMS = 128 };

typedef struct test_stage {
    dio_gpu gpu;
    dio_renderer renderer; // shared by a program's tests, so that shaders compile once
    dio_target target;
    dio_mesh quad; // from -1 to 1 at z = 0, facing +Z, with uv0 from (0, 0) at the top left
    dio_scene scene;
    dio_camera camera;
    dio_surface surfaces[STAGE_ITEMS];
    dio_material materials[STAGE_ITEMS]; // of the surface with the same index
    dio_mat4 worlds[STAGE_ITEMS];
    dio_light lights[STAGE_ITEMS];
    dio_render_stats stats;
    dio_rgba pixels[STAGE_SIZE * STAGE_SIZE];
} test_stage;

extern test_stage stage;

#define STAGE_TEST(function) cmocka_unit_test_setup_teardown(function, set_stage, clear_stage)
#define STAGE_MAIN(...)                                           \
    int main(int argc, char **argv) {                             \
        const struct CMUnitTest tests[] = {__VA_ARGS__};          \
        begin_tests(argc, argv);                                  \
        open_stage();                                             \
        int failures = cmocka_run_group_tests(tests, NULL, NULL); \
        close_stage();                                            \
        return end_tests(failures);                               \
    }
void open_stage(void);
void close_stage(void);
int set_stage(void **state);
int clear_stage(void **state);

// These are destroyed after the test.
dio_mesh_data quad_data(void);
dio_mesh stage_mesh(const dio_mesh_data *data);
dio_image stage_image(uint32_t width, uint32_t height, const uint8_t *rgba);
// From a square of UASTC whose first mip is red, and whose others, which are not made from it, are green.
dio_image stage_basis_image(uint32_t side, uint32_t mips);
dio_target stage_target(dio_format color, dio_format depth, uint32_t samples);

dio_mat4 placed(float x, float y, float z, float scale);
dio_mat4 turned_by_degrees(float degrees, float scale);

// Makes the last surface, whose material this is, a decal.
dio_material *as_decal(dio_material *material);

// Appends a quad at that place, and returns its material: unlit, or a matte one with no specular lobe.
dio_material *add_unlit(dio_mat4 world, dio_rgba color);
dio_material *add_matte(dio_mat4 world, dio_rgb color);
// A white quad that faces away from the camera, which sees only its shadow. It glows, or light would pass too.
dio_material *add_unseen_caster(dio_mat4 world);
dio_surface *last_surface(void);
dio_light *add_light(dio_light_type type, float intensity);

// Whether the last render took so many draws, or twice as many on a GPU that draws depth first.
bool took_draws(uint64_t count);

void use_perspective(double fov, dio_depth_range range);

// Renders the scene in a frame of its own.
dio_status try_render(void);
// The same, which must succeed; then reads the pixels, which must be finite.
void render(void);
void read_stage(dio_target target);

// The pixel that holds this point of the default camera's view, and the coordinate of that pixel's centre.
dio_rgba at(float x, float y);
float centre_of(float coordinate);

#define RED ((dio_rgba){1, 0, 0, 1})
#define GREEN ((dio_rgba){0, 1, 0, 1})
#define BLUE ((dio_rgba){0, 0, 1, 1})
#define WHITE ((dio_rgba){1, 1, 1, 1})
#define assert_red(actual) assert_color(actual, 0.002, 1, 0, 0, 1)
#define assert_green(actual) assert_color(actual, 0.002, 0, 1, 0, 1)
#define assert_blue(actual) assert_color(actual, 0.002, 0, 0, 1, 1)
#define assert_empty(actual) assert_color(actual, 0, 0, 0, 0, 0)
