// Levels of detail. The square's first level is its lower right half, and its second is nothing.
#include "stage.h"

static const uint32_t lower_right[] = {0, 1, 2};

static void add_squares(const dio_mat4 *worlds, size_t count, float error) {
    dio_mesh_data data = quad_data();
    data.levels = (dio_mesh_level[]){{lower_right, 3, error}, {NULL, 0, 4 * error}};
    data.level_count = 2;
    add_unlit(worlds[0], RED);
    last_surface()->mesh = stage_mesh(&data);
    last_surface()->transforms = worlds;
    last_surface()->transform_count = count;
}

static int level_at(float x, float y) {
    return at(x - 0.08F, y + 0.08F).a > 0 ? 0 : at(x + 0.08F, y - 0.08F).a > 0 ? 1 : 2;
}

// A pixel of the orthographic view is 1 / 16 wide, so an error of 0.25 at a scale of 0.25 is one pixel.
static void a_level_is_drawn_once_its_error_is_within_the_pixels_allowed(void **state) {
    dio_mat4 world = placed(0, 0, 0, 0.25F);
    add_squares(&world, 1, 0.25F);
    static const struct {
        float pixels;
        int level;
    } cases[] = {{0, 0}, {0.95F, 0}, {1.05F, 1}, {3.9F, 1}, {4.1F, 2}};
    for (size_t i = 0; i < 10; i++) {
        last_surface()->cull_instances = i >= 5;
        last_surface()->lod_error = cases[i % 5].pixels;
        render();
        assert_int_equal(level_at(0, 0), cases[i % 5].level);
        assert_int_equal(stage.stats.triangle_count, 2);
        if (i < 5) assert_int_equal(stage.stats.culled_triangle_count, cases[i].level);
    }
}

// At 90 degrees a pixel is a sixteenth of the distance wide, so an error of 1 / 4 is one pixel from 4 away.
static void culled_instances_have_levels_of_their_own(void **state) {
    use_perspective(90, DIO_DEPTH_ZERO_TO_ONE);
    const dio_mat4 worlds[] = {placed(3, 0, -1, 1), placed(-1.5F, 0, 2, 1)};
    add_squares(worlds, 2, 0.25F);
    last_surface()->lod_error = 1;
    render();
    assert_int_equal(level_at(-0.5F, 0), 0);
    assert_int_equal(level_at(0.5F, 0), 0);
    last_surface()->cull_instances = true;
    render();
    assert_int_equal(level_at(-0.5F, 0), 0);
    assert_int_equal(level_at(0.5F, 0), 1);
}

static void surfaces_at_different_levels_do_not_share_a_draw(void **state) {
    const dio_mat4 worlds[] = {placed(-0.5F, 0, 0, 0.25F), placed(0.5F, 0, 0, 0.25F)};
    add_squares(&worlds[0], 1, 0.25F);
    stage.surfaces[1] = stage.surfaces[0];
    stage.surfaces[1].transforms = &worlds[1];
    stage.surfaces[1].lod_error = 2;
    stage.scene.surface_count = 2;
    render();
    assert_int_equal(level_at(-0.5F, 0), 0);
    assert_int_equal(level_at(0.5F, 0), 1);
    stage.surfaces[1].lod_error = NAN;
    assert_fails(try_render(), DIO_RENDER_VALUE, "surfaces[1].lod_error");
}

// Two squares, round x = -2 and x = 2, that are each a cluster and a group. The next level has their lower right
// halves.
static void add_clustered_pair(const dio_mat4 *worlds, size_t count, float left_error, float right_error) {
    static const dio_vec3 positions[] = {{-3, -1, 0}, {-1, -1, 0}, {-1, 1, 0}, {-3, 1, 0},
                                         {1, -1, 0},  {3, -1, 0},  {3, 1, 0},  {1, 1, 0}};
    dio_mesh_data data = dio_mesh_data_defaults();
    data.positions = positions, data.vertex_count = 8;
    data.indices = (uint32_t[]){0, 1, 2, 4, 5, 6, 0, 2, 3, 4, 6, 7}, data.index_count = 12;
    data.triangle_order = (uint32_t[]){0, 2, 1, 3};
    data.levels = &(dio_mesh_level){data.indices, 6, fmaxf(left_error, right_error)}, data.level_count = 1;
    data.clusters = (dio_mesh_cluster[]){{2, DIO_NO_GROUP, 0, left_error},
                                         {2, DIO_NO_GROUP, 1, right_error},
                                         {1, 0, DIO_NO_GROUP, 0},
                                         {1, 1, DIO_NO_GROUP, 0}};
    data.cluster_count = 4;
    add_unlit(worlds[0], RED);
    last_surface()->mesh = stage_mesh(&data);
    last_surface()->transforms = worlds;
    last_surface()->transform_count = count;
}

static void each_cluster_has_the_level_that_its_own_error_allows(void **state) {
    const dio_mat4 worlds[] = {placed(0, 0.5F, 0, 0.25F), placed(0, -0.5F, 0, 0.25F)};
    add_clustered_pair(worlds, 2, 0.25F, 0.5F);
    static const struct {
        float pixels;
        int left, right;
    } cases[] = {{0, 0, 0}, {0.95F, 0, 0}, {1.05F, 1, 0}, {2.1F, 1, 1}};
    for (size_t i = 0; i < 4; i++) {
        stage.scene.lod_error = cases[i].pixels;
        render();
        for (size_t k = 0; k < 2; k++) {
            assert_int_equal(level_at(-0.5F, worlds[k].m[13]), cases[i].left);
            assert_int_equal(level_at(0.5F, worlds[k].m[13]), cases[i].right);
        }
        assert_int_equal(stage.stats.culled_triangle_count, 2 * (cases[i].left + cases[i].right));
        assert_int_equal(stage.stats.culled_instance_count, 0);
    }
}

// The left square is 4 from the eye, and the right one the root of 4 * 4 + 2 * 2, or 4.47. A pixel is a sixteenth of
// that.
static void a_far_cluster_is_coarser_and_one_out_of_view_is_left_out(void **state) {
    use_perspective(90, DIO_DEPTH_ZERO_TO_ONE);
    dio_mat4 world = placed(1, 0, 1, 1);
    add_clustered_pair(&world, 1, 4.2F / 16, 4.2F / 16);
    stage.scene.lod_error = 1;
    render();
    assert_int_equal(level_at(-0.25F, 0), 0);
    assert_int_equal(level_at(0.75F, 0), 1);
    world.m[0] = -1; // mirrored, the squares change places, and the other half of the far one is left
    render();
    assert_true(at(-0.17F, 0.08F).a > 0 && at(0.67F, -0.08F).a > 0 && at(0.83F, 0.08F).a == 0);
    world = placed(3.5F, 0, 1, 1);
    stage.scene.lod_error = 0;
    render();
    assert_int_equal(level_at(0.375F, 0), 0);
    assert_int_equal(stage.stats.culled_triangle_count, 2);
}

STAGE_MAIN(STAGE_TEST(each_cluster_has_the_level_that_its_own_error_allows),
           STAGE_TEST(a_far_cluster_is_coarser_and_one_out_of_view_is_left_out),
           STAGE_TEST(a_level_is_drawn_once_its_error_is_within_the_pixels_allowed),
           STAGE_TEST(culled_instances_have_levels_of_their_own),
           STAGE_TEST(surfaces_at_different_levels_do_not_share_a_draw))
