// STL in both forms, as programs write it, and broken.
#include "base/memory.h"
#include "base/text.h"
#include "gltf/sketch.h"

#include <math.h>
#include <string.h>

// A roof: two triangles whose normals lean 10 degrees to either side of +Z, from a ridge along Y.
#define EAVES "0.176327"
static const float roof[2][9] = {{0, 0, 0, 1, 0, -0.176327f, 0, 2, 0}, {0, 0, 0, 0, 2, 0, -1, 0, -0.176327f}};

#define FACET(a, b, c) \
    "facet normal 0 0 0\n outer loop\n vertex " a "\n vertex " b "\n vertex " c "\n endloop\nendfacet\n"
#define RIGHT FACET("0 0 0", "1 0 -" EAVES, "0 2 0")
#define LEFT FACET("0 0 0", "0 2 0", "-1 0 -" EAVES)

static dio_text binary_roof(const char *header, uint32_t stated_count) {
    char title[80] = "";
    dio_text file = {0};
    memcpy(title, header, strlen(header) + 1);
    dio_text_append(&file, title, sizeof title);
    dio_text_append(&file, &stated_count, 4);
    for (size_t i = 0; i < 2; i++) {
        dio_text_append(&file, (float[]){0, 0, 1}, 12);
        dio_text_append(&file, roof[i], sizeof roof[i]);
        dio_text_append(&file, "\xff\x7f", 2);
    }
    return file;
}

static staged stage_bytes(const void *bytes, size_t size, const dio_model_options *options) {
    dio_model model = {0};
    assert_ok(dio_model_load_memory(bytes, size, options, &model));
    return stage_model(model);
}

// `warning` is NULL if there must be none.
static void assert_roof(const void *bytes, size_t size, const char *warning) {
    staged scene = stage_bytes(bytes, size, NULL);
    assert_int_equal(scene.content.surface_count, 1);
    assert_int_equal(dio_model_count(scene.model, DIO_MODEL_WARNINGS), warning != NULL);
    if (warning) assert_warns(scene.model, warning);
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    assert_true(mesh.vertex_count == 4 && mesh.index_count == 6);
    for (size_t corner = 0; corner < 6; corner++) {
        const float *expected = &roof[corner / 3][corner % 3 * 3];
        double lean = expected[0] * 10 * DIO_PI / 180;
        assert_point(vertex_in_world(scene.content.surfaces, 0, mesh.indices[corner]), expected[0], expected[2],
                     -expected[1], 0); // Z is turned upwards
        assert_point(mesh.normals[mesh.indices[corner]], sin(lean), 0, cos(lean), 1e-6);
    }
    unstage(&scene);
}

static void a_binary_file_may_have_any_header(void **state) {
    static const char *const headers[] = {"", "solid roof", "solid\nfacet normal 0 0 1", "{made by hand}",
                                          "COLOR=\xff\xff"};
    for (size_t i = 0; i < DIO_COUNT_OF(headers); i++) {
        dio_text file = binary_roof(headers[i], 2);
        assert_roof(file.chars, file.length, NULL);
        assert_fails(dio_model_load_memory(file.chars, file.length - 1, NULL, &(dio_model){0}), DIO_MODEL_INVALID,
                     "truncated: its header says 2 triangles, and it has room for 1");
        dio_text_append(&file, "\r\n", 2);
        assert_roof(file.chars, file.length, NULL);
        dio_text_append(&file, (char[60]){0}, 60);
        assert_roof(file.chars, file.length, "62 bytes after");
        dio_free(file.chars);
    }
    dio_text uncounted = binary_roof("", 0);
    assert_roof(uncounted.chars, uncounted.length, "says 0 triangles");
    dio_free(uncounted.chars);
}

static void text_is_read_as_programs_write_it(void **state) {
    static const char *const cases[][2] = {
        {"solid roof\n" RIGHT LEFT "endsolid roof\n", NULL},
        {"\xef\xbb\xbf \r\nsolid\r\n" RIGHT LEFT "endsolid\r\n\x1a", NULL},
        {"solid a solid facet\n" RIGHT LEFT "endsolid a solid facet", NULL},
        {"solid empty\nendsolid empty\nsolid\r" RIGHT LEFT "end solid\r", NULL},
        {"SOLID x FACET NORMAL -1.#IND00 nan 0 OUTER LOOP VERTEX +0 -0 .0 VERTEX 1. 0 -1.76327E-001 VERTEX 0 2,0 0 "
         "END LOOP END FACET facet outer loop\tvertex 0 0 0 vertex 0 2 0 vertex -1 0 -0,176327 endloop endfacet "
         "ENDSOLID",
         NULL},
        {"solid\nfacet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 -" EAVES " vertex 0 2 0 vertex -1 0 -" EAVES
         " endloop endfacet\nendsolid",
         NULL},
        {"solid roof\n" RIGHT LEFT, "no \"endsolid\""},
        {"solid\n" RIGHT FACET("nan 0 0", "7 7 7", "8 8 9") LEFT "endsolid", "not finite"},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) assert_roof(cases[i][0], strlen(cases[i][0]), cases[i][1]);
}

static void each_solid_is_a_named_node(void **state) {
    char text[] = "solid right half \n" RIGHT "endsolid right half\nsolid caf\xe9\n" LEFT LEFT "endsolid\n";
    for (int lines = 0; lines < 2; lines++) {
        staged scene = stage_bytes(text, strlen(text), NULL);
        assert_true(scene.content.surface_count == 2 && scene.content.triangle_count == 3);
        assert_string_equal(dio_model_name(scene.model, DIO_MODEL_NODES, 0), "right half");
        assert_string_equal(dio_model_name(scene.model, DIO_MODEL_MESHES, 1), "caf\xef\xbf\xbd");
        unstage(&scene);
        for (char *c = strchr(text, '\n'); c; c = strchr(c, '\n')) *c = ' ';
    }
}

static void the_crease_angle_and_the_limits_are_the_options(void **state) {
    dio_text file = binary_roof("", 2);
    dio_model_options options = dio_model_defaults();
    options.crease_angle = 19 * DIO_PI / 180;
    staged scene = stage_bytes(file.chars, file.length, &options);
    assert_int_equal(mesh_of(scene.content.surfaces).vertex_count, 6);
    assert_near(mesh_of(scene.content.surfaces).normals[0].x, sin(10 * DIO_PI / 180), 1e-6);
    unstage(&scene);
    options.max_triangles = 1;
    assert_fails(dio_model_load_memory(file.chars, file.length, &options, &scene.model), DIO_LIMIT, "max_triangles");
    options.max_decoded_bytes = 100;
    assert_fails(dio_model_load_memory(file.chars, file.length, &options, &scene.model), DIO_LIMIT,
                 "max_decoded_bytes");
    dio_free(file.chars);
}

static void broken_text_is_refused_with_its_line(void **state) {
    static const char *const cases[][2] = {
        {"solid\r\n\r\nfacet normal 0 0 1\r\nouter loop\r\nvertex 0 0 x", "line 5 of the STL has \"x\" where a number"},
        {"solid\n" FACET("0 0 0", "1 0 0", "0 1") "endsolid", "line 7 of the STL has \"endloop\" where a number"},
        {"solid\nfacet normal 0 0 1 outer loop vertex 0 0 0 endloop", "where \"vertex\" should be"},
        {"solid\n" RIGHT "facet normal 0 0 1\nouter loop\nvertex 0 0", "truncated"},
        {"solid\n" RIGHT "endsolid\nrubbish", "\"rubbish\" where \"solid\""},
        {"solid advice:\nback up your files", "where \"facet\" or \"endsolid\""},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        assert_fails(dio_model_load_memory(cases[i][0], strlen(cases[i][0]), NULL, &(dio_model){0}), DIO_MODEL_INVALID,
                     cases[i][1]);
    }
}

static void other_binary_files_are_not_taken_for_stl(void **state) {
    uint32_t words[256] = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        assert_fails(dio_model_load_memory(words, sizeof words, NULL, &(dio_model){0}), DIO_GLTF_INVALID, "");
        for (size_t i = 1; i < DIO_COUNT_OF(words); i++) words[i] = random_bits(&seed);
    }
}

static void every_failed_allocation_is_survived(void **state) {
    static const char text[] = "solid a\n" RIGHT FACET("nan 0 0", "7 7 7", "8 8 9") LEFT "endsolid\nsolid b\n" LEFT;
    dio_text binary = binary_roof("", 0);
    assert_ok(dio_set_thread_count(1));
    for (int form = 0; form < 2; form++) {
        bool has_failed = true;
        for (size_t successes = 0; has_failed; successes++) {
            dio_model model = {0};
            fail_allocation_after(successes);
            dio_status status =
                dio_model_load_memory(form ? text : binary.chars, form ? strlen(text) : binary.length, NULL, &model);
            has_failed = stop_failing_allocations();
            check_status(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK, "", "the load", __FILE__, __LINE__);
            assert_true(has_failed || successes > 20);
            dio_model_destroy(model);
        }
    }
    assert_ok(dio_set_thread_count(0));
    dio_free(binary.chars);
}

TEST_MAIN(TEST(a_binary_file_may_have_any_header), TEST(text_is_read_as_programs_write_it),
          TEST(each_solid_is_a_named_node), TEST(the_crease_angle_and_the_limits_are_the_options),
          TEST(broken_text_is_refused_with_its_line), TEST(other_binary_files_are_not_taken_for_stl),
          TEST(every_failed_allocation_is_survived))
