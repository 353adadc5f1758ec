// OBJ with its materials, PLY, and the colours of STL.
#include "base/error.h"
#include "base/memory.h"
#include "formats/samples.h"

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define TRIANGLE CORNERS "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"

// ---- OBJ ----

static void a_concave_polygon_keeps_its_area(void **state) {
    staged comb =
        stage_text("v 5 0 0\nv 5 3 0\nv 4 3 0\nv 4 1 0\nv 3 1 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\n"
                   "v 0 3 0\nv 0 0 0\nf 1 2 3 4 5 6 7 8 9 10 11 12\n");
    assert_near(area_of(&comb), 15 - 2 * 2, 1e-9);
    staged frame =
        stage_text("v 0 0 0\nv 0 0 4\nv 0 4 4\nv 0 4 0\nv 0 1 1\nv 0 3 1\nv 0 3 3\nv 0 1 3\nf 1 2 3 4 1 5 6 7 8 5\n");
    assert_near(area_of(&frame), 16 - 4, 1e-9);
    unstage(&comb), unstage(&frame);
}

static void only_a_mesh_above_the_option_gets_levels(void **state) {
    dio_text grid = {0};
    for (int i = 0; i < 81; i++) dio_text_print(&grid, "v %d %d 0\n", i % 9, i / 9);
    for (int i = 1; i < 72; i++) {
        if (i % 9) dio_text_print(&grid, "f %d %d %d %d\n", i, i + 1, i + 10, i + 9);
    }
    for (uint32_t above = 127; above <= 128; above++) {
        dio_model_options options = dio_model_defaults();
        options.simplify_above = above;
        dio_model model;
        assert_ok(dio_model_load_memory(grid.chars, strlen(grid.chars), &options, &model));
        staged scene = stage_model(model);
        assert_int_equal(mesh_of(scene.content.surfaces).level_count > 0, above < 128);
        unstage(&scene);
    }
    dio_free(grid.chars);
}

// Two triangles at a right angle: they have 4 vertices if the edge between them is smooth, and otherwise 6.
static void smoothing_groups_decide_which_edges_are_smooth(void **state) {
    static const struct {
        const char *first, *second;
        uint32_t vertices;
    } cases[] = {{"s 1", "", 4}, {"s 1", "s 2", 6}, {"s off", "", 6},
                 {"s 0", "", 6}, {"", "", 6},       {"s 3\nl 1 2", "s 3", 4}};
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        staged scene =
            stage_text(DIO_PATH(CORNERS "v 0 0 1\n%s\nf 1 2 3\n%s\nf 1 3 4\n", cases[i].first, cases[i].second));
        dio_mesh_data mesh = mesh_of(&scene.content.surfaces[scene.content.surface_count - 1]);
        double lean = cases[i].vertices == 4 ? sqrt(0.5) : 0;
        assert_int_equal(mesh.vertex_count, cases[i].vertices);
        assert_point(mesh.normals[0], lean, 0, sqrt(1 - lean * lean), 1e-6);
        unstage(&scene);
    }
}

static void lines_points_and_colours_are_read(void **state) {
    staged mixed = stage_text(CORNERS "f -3 -2 -1\nl 1 2 3\np 1 3\n");
    assert_int_equal(mixed.content.surface_count, 3);
    assert_true(mesh_of(&mixed.content.surfaces[1]).topology == DIO_LINE_LIST &&
                mesh_of(&mixed.content.surfaces[1]).index_count == 4);
    assert_true(mesh_of(&mixed.content.surfaces[2]).topology == DIO_POINT_LIST &&
                mesh_of(&mixed.content.surfaces[2]).index_count == 2);
    staged cloud = stage_text("v 0 0 0 255 128 0\nv 1 2 3 0 0 255\n");
    assert_true(mesh_of(cloud.content.surfaces).topology == DIO_POINT_LIST && cloud.content.surfaces->material->unlit);
    assert_color(mesh_of(cloud.content.surfaces).colors[0], 1, SRGB_128, 0);
    staged painted = stage_text("v 0 0 0 1 0.50196 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n");
    assert_color(mesh_of(painted.content.surfaces).colors[0], 1, SRGB_128, 0);
    assert_color(painted.content.surfaces->material->base_color, 1, 1, 1);
    unstage(&mixed), unstage(&cloud), unstage(&painted);
}

static void an_obj_is_read_as_programs_write_it(void **state) {
    static const char *const forms[] = {
        "\xef\xbb\xbfv 0 0 0\r\nv 1.5 0 0\r\nv 0 1 0\r\nf 1 2 3",
        "# old Mac\rv 0 0 0\rv 1.5 0 0\rv 0 1 0\rf 1 2 3\r",
        "mtllib\n\tv 0,0 0,0 0,0\n v 1,5 0 0\nv 0 1 0\nf 1 2 \\\n3\n",
        "v 0 0 0\nv 15E-1 +0 -0\nv 0 1. .0\nvn nan nan nan\nf 1//1 2//1 3//7 # a comment\n",
    };
    for (size_t i = 0; i < DIO_COUNT_OF(forms); i++) {
        staged scene = stage_text(forms[i]);
        assert_near(area_of(&scene), 0.75, 0);
        assert_point(mesh_of(scene.content.surfaces).normals[2], 0, 0, 1, 0);
        unstage(&scene);
    }
    assert_text_refused(CORNERS "f 1 2 4\n", DIO_MODEL_INVALID, "line 4 of the OBJ names a vertex that is not there");
    assert_text_refused(CORNERS "v 1 x 3\nf 1 2 3\n", DIO_MODEL_INVALID, "line 4 of the OBJ lacks a number");
    assert_text_refused(CORNERS "v 1 2", DIO_MODEL_INVALID, "line 4");
}

static void a_survey_keeps_its_millimetres(void **state) {
    static const char *const forms[] = {
        "v 500000.001 4000000 7\nv 500000.003 4000000 7\nv 500000.001 4000000.002 7\nf 1 2 3\n",
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\nend_header\n"
        "500000.001 4000000 7\n500000.003 4000000 7\n500000.001 4000000.002 7\n"};
    for (size_t i = 0; i < DIO_COUNT_OF(forms); i++) {
        staged scene = stage_text(forms[i]);
        assert_box(&scene, (dio_dvec3){500000.001, 4000000, 7}, (dio_dvec3){500000.003, 4000000.002, 7}, 1e-7);
        unstage(&scene);
    }
}

// ---- MTL ----

static staged with_material(const char *statements) {
    write_text("first one.mtl", "newmtl unused\nKd 0 0 0\nnewmtl\nKd 1 0 1\n");
    write_text("second.mtl", DIO_PATH("newmtl paint\n%s\n", statements));
    return stage_file(write_text("model.obj", "mtllib first one.mtl second.mtl\nusemtl paint\n" TRIANGLE));
}

static void old_materials_are_neither_black_nor_chrome(void **state) {
    static const struct {
        const char *statements;
        float red, alpha, roughness, metallic, specular;
    } cases[] = {
        {"Kd 0.2 0.4 0.6\nKs 1 1 1\nNs 30\nillum 3", 0.2f, 1, 0.5f, 0, 1}, // (2 / 32)^(1/4)
        {"kd 0,2 0,4 0,6\nks 0 0 0\nNs 0\nTr 0.25", 0.2f, 0.75f, 1, 0, 0},
        {"Ns 510\nTr 1\nd 0", 0.5f, 1, 0.25f, 0, 1},
        {"Kd 0.7\nKs 0 0 0\nNs 900\nPr 0.3\nPm 0.9\nd 0.5\nTr 0", 0.7f, 0.5f, 0.3f, 0.9f, 1},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        staged scene = with_material(cases[i].statements);
        const dio_material *material = scene.content.surfaces->material;
        assert_color(((dio_rgb){material->base_color.r, material->base_color.a, material->roughness}), cases[i].red,
                     cases[i].alpha, cases[i].roughness);
        assert_near(material->metallic, cases[i].metallic, 0);
        assert_near(material->specular, cases[i].specular, 0);
        assert_int_equal(material->alpha_mode, cases[i].alpha < 1 ? DIO_ALPHA_BLEND : DIO_ALPHA_OPAQUE);
        assert_int_equal(dio_model_count(scene.model, DIO_MODEL_WARNINGS), 0);
        unstage(&scene);
    }
    staged layered = with_material("Pc 0.5\nPcr 0.1\nPs 0.3\nKe 1 2 3\naniso 0.4\nNi 1.8");
    const dio_material *material = layered.content.surfaces->material;
    assert_color(((dio_rgb){material->clearcoat, material->clearcoat_roughness, material->sheen_color.g}), 0.5, 0.1,
                 0.3);
    assert_color(((dio_rgb){material->emissive.b, material->anisotropy, material->ior}), 3, 0.4, 1.8);
    unstage(&layered);
}

static void separate_maps_are_packed(void **state) {
    PNG("color.png", {10, 20, 30, 255}, {40, 50, 60, 255});
    PNG("rough.png", {70, 70, 70, 255}, {80, 80, 80, 255});
    PNG("metal.png", {200, 200, 200, 255});
    PNG("holes.png", {0, 0, 0, 255}, {255, 255, 255, 255});
    staged scene = with_material("Kd 0 0 0\nmap_Kd -s 2 3 1 -o 0.5 0.25 -clamp on color.png\nmap_Pr rough.png\nmap_Pm "
                                 "metal.png\nmap_d holes.png");
    const dio_material *material = scene.content.surfaces->material;
    assert_color(material->base_color, 1, 1, 1);
    assert_true(material->roughness == 1 && material->metallic == 1 && material->alpha_mode == DIO_ALPHA_MASK);
    assert_memory_equal(texel_of_map(material, DIO_MAP_BASE_COLOR, 0), ((uint8_t[]){10, 20, 30, 0, 40, 50, 60, 255}),
                        8);
    assert_memory_equal(texel_of_map(material, DIO_MAP_METALLIC_ROUGHNESS, 1) + 1, ((uint8_t[]){80, 200}), 2);
    // The file's (0, 0) is read at (0.5, 0.25) from the bottom left, and so at (0.5, 0.75) from the top left.
    const dio_map *map = &material->maps[DIO_MAP_BASE_COLOR];
    assert_near(mesh_of(scene.content.surfaces).uv0[0].y, 1, 0);
    assert_memory_equal(map->transform, ((float[]){2, 0, 0, 3, 0.5f, 0.75f - 3}), sizeof map->transform);
    assert_int_equal(map->wrap_u, DIO_WRAP_CLAMP);
    unstage(&scene);

    scene = with_material("Kd 0.1 0.2 0.3\nPr 0.4\nmap_Kd lost.png\nmap_Pr lost.png\nmap_d rough.png");
    material = scene.content.surfaces->material;
    assert_color(material->base_color, 0.1, 0.2, 0.3);
    assert_true(material->roughness == 0.4f && material->alpha_mode == DIO_ALPHA_BLEND);
    assert_warns(scene.model, "lost.png");
    unstage(&scene);
}

static void the_pixels_tell_a_normal_map_from_a_bump_map(void **state) {
    PNG("normals.png", {128, 128, 255, 255}, {90, 140, 240, 255});
    PNG("heights.png", {0, 0, 0, 255}, {90, 90, 90, 255});
    for (int is_height = 0; is_height < 2; is_height++) {
        staged scene = with_material(is_height ? "bump -bm 0.5 heights.png" : "map_Bump -bm 0.5 normals.png");
        const dio_material *material = scene.content.surfaces->material;
        assert_true(material->maps[is_height ? DIO_MAP_BUMP : DIO_MAP_NORMAL].image.id);
        assert_false(material->maps[is_height ? DIO_MAP_NORMAL : DIO_MAP_BUMP].image.id);
        assert_near(is_height ? material->bump : material->normal_scale, 0.5, 0);
        unstage(&scene);
    }
}

static void a_missing_library_costs_only_the_materials(void **state) {
    staged scene = stage_file(write_text("alone.obj", "mtllib gone.mtl\nusemtl paint\n" TRIANGLE));
    assert_warns(scene.model, "gone.mtl");
    assert_color(scene.content.surfaces->material->base_color, 0.4, 0.4, 0.4);
    unstage(&scene);
    write_text("alone.mtl", "newmtl paint\nKd 1 0 0");
    scene = stage_file(scratch_path("alone.obj"));
    assert_color(scene.content.surfaces->material->base_color, 1, 0, 0);
    unstage(&scene);
}

// ---- PLY ----

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define RGB "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define PLY(elements, rows) "ply\nformat ascii 1.0\n" elements "end_header\n" rows
#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
#define LIST "property list uchar int vertex_indices\n"

static void put_number(dio_text *file, const void *number, size_t size, bool is_big_endian) {
    for (size_t i = 0; i < size; i++)
        dio_text_append(file, (const char *)number + (is_big_endian ? size - 1 - i : i), 1);
}

static void a_binary_ply_may_have_any_types_in_either_order(void **state) {
    for (int is_big = 0; is_big < 2; is_big++) {
        dio_text file = {0};
        dio_text_print(&file,
                       "ply\r\nformat binary_%s_endian 1.0\r\nelement camera 1\r\nproperty list uchar char lens\r\n"
                       "element vertex 3\r\nproperty short z\r\nproperty double x\r\nproperty float y\r\n" RGB
                       "element face 1\r\nproperty list ushort uint vertex_index\r\nend_header\r\n\2\n\n",
                       is_big ? "big" : "little");
        for (int i = 0; i < 3; i++) {
            put_number(&file, &(int16_t){-300}, 2, is_big);
            put_number(&file, &(double){i == 1 ? 4 : 0}, 8, is_big);
            put_number(&file, &(float){i == 2 ? 0.5f : 0}, 4, is_big);
            dio_text_append(&file, "\xff\x80", 3);
        }
        put_number(&file, &(uint16_t){3}, 2, is_big);
        for (uint32_t i = 0; i < 3; i++) put_number(&file, &i, 4, is_big);
        dio_model model = {0};
        assert_fails(dio_model_load_memory(file.chars, file.length - 1, NULL, &model), DIO_MODEL_INVALID,
                     "says 1 faces, and it ends after 0");
        assert_ok(dio_model_load_memory(file.chars, file.length, NULL, &model));
        staged scene = stage_model(model);
        assert_box(&scene, (dio_dvec3){0, 0, -300}, (dio_dvec3){4, 0.5, -300}, 0);
        assert_color(mesh_of(scene.content.surfaces).colors[2], 1, SRGB_128, 0);
        unstage(&scene);
        dio_free(file.chars);
    }
}

static void a_ply_has_faces_strips_edges_or_only_points(void **state) {
    static const struct {
        const char *text;
        dio_topology topology;
        uint32_t index_count;
    } cases[] = {
        {PLY("element vertex 4\n" XYZ "element face 1\n" LIST RGB, SQUARE "4 0 1 2 3 255 128 0\n"), DIO_TRIANGLE_LIST,
         6},
        {PLY("element vertex 4\n" XYZ "element tristrips 1\n" LIST, SQUARE "5 0 1 3 2 -1\n"), DIO_TRIANGLE_LIST, 6},
        {PLY("element vertex 4\n" XYZ "element edge 2\nproperty int vertex1\nproperty int vertex2\n",
             SQUARE "0 2\n1 3"),
         DIO_LINE_LIST, 4},
        {PLY("element vertex 4\n" XYZ "element face 0\n" LIST, "\n0 0 0 9\n\n1,0\t0 0\r1 1 0\r\n0 1 0"), DIO_POINT_LIST,
         4},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        staged scene = stage_text(cases[i].text);
        dio_mesh_data mesh = mesh_of(scene.content.surfaces);
        assert_true(mesh.topology == cases[i].topology && mesh.index_count == cases[i].index_count);
        assert_box(&scene, (dio_dvec3){0}, (dio_dvec3){1, 1, 0}, 0);
        for (size_t k = 0; i < 2 && k < mesh.vertex_count; k++) assert_point(mesh.normals[k], 0, 0, 1, 0);
        if (i == 0) assert_color(mesh.colors[3], 1, SRGB_128, 0);
        unstage(&scene);
    }
}

static void a_scan_has_its_normals_and_its_texture(void **state) {
    PNG("my scan.png", {1, 2, 3, 255});
    staged scene =
        stage_file(write_text("scan.ply", PLY("comment TextureFile\xc2\xa0my scan.png\nelement vertex 3\n" XYZ
                                              "property float nx\nproperty float ny\nproperty float nz\n"
                                              "element face 1\n" LIST "property list uchar float texcoord\n",
                                              "0 0 0 0 3 4\n1 0 0 0 3 4\n0 1 0 0 3 4\n3 0 1 2 6 0 0 0.5 0.25 0 1\n")));
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    assert_point(mesh.normals[1], 0, 0.6, 0.8, 1e-6);
    assert_true(mesh.uv0[1].x == 0.5f && mesh.uv0[1].y == 0.75f);
    assert_int_equal(texel_of_map(scene.content.surfaces->material, DIO_MAP_BASE_COLOR, 0)[2], 3);
    unstage(&scene);
}

static void a_broken_ply_is_refused_with_the_cause(void **state) {
    assert_text_refused(PLY("element vertex 5\n" XYZ, SQUARE), DIO_MODEL_INVALID,
                        "says 5 vertices, and it ends after 4");
    assert_text_refused(PLY("element vertex 4000000000\n" XYZ, SQUARE), DIO_MODEL_INVALID, "truncated");
    assert_text_refused(PLY("element vertex 2\n" XYZ, "0 0\n1 1 1\n"), DIO_MODEL_INVALID,
                        "line 8 of the PLY has too few");
    assert_text_refused(PLY("element vertex 2\n" XYZ, "0 0 0\n1 one 1\n"), DIO_MODEL_INVALID,
                        "line 9 of the PLY has \"one\"");
    assert_text_refused(PLY("\033[32mcomment TextureFile a.png\n", ""), DIO_MODEL_INVALID, "line 3");
    assert_text_refused(PLY("element vertex 1\nproperty real x\n", "0\n"), DIO_MODEL_INVALID, "property real x");
    assert_text_refused(PLY("element vertex 4\n" XYZ "element face 1\n" LIST, SQUARE "3 0 1 4\n"), DIO_MODEL_INVALID,
                        "names a vertex that is not there");
    assert_text_refused(PLY("element vertex 1\n" XYZ "property float f_dc_0\n", "0 0 0 0\n"), DIO_UNSUPPORTED,
                        "Gaussian splats");
}

// ---- STL ----

static void both_conventions_of_stl_colours_are_read(void **state) {
    static const struct {
        const char *header;
        uint16_t bits[2];
        dio_rgb colors[2];
    } cases[] = {
        {"", {0xfc00, 0x801f}, {{1, 0, 0}, {0, 0, 1}}},
        {"COLOR=\1\xff\1\xff", {0x7c00, 0x8000}, {{0, 0, 1}, {0, 1, 0}}},
        {"", {0xfc00, 0x2020}, {{1, 0, 0}, {0.4f, 0.4f, 0.4f}}},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        char file[84 + 2 * 50] = {[80] = 2};
        memcpy(file, cases[i].header, strlen(cases[i].header));
        for (size_t k = 0; k < 2; k++) {
            memcpy(file + 84 + 50 * k, (float[12]){[6] = 1, [10] = 1}, 48);
            memcpy(file + 84 + 50 * k + 48, &cases[i].bits[k], 2);
        }
        dio_model model = {0};
        assert_ok(dio_model_load_memory(file, sizeof file, NULL, &model));
        staged scene = stage_model(model);
        dio_mesh_data mesh = mesh_of(scene.content.surfaces);
        for (size_t k = 0; k < 2; k++)
            assert_color(mesh.colors[mesh.indices[3 * k]], cases[i].colors[k].r, cases[i].colors[k].g,
                         cases[i].colors[k].b);
        unstage(&scene);
    }
}

TEST_MAIN(TEST(a_concave_polygon_keeps_its_area), TEST(smoothing_groups_decide_which_edges_are_smooth),
          TEST(lines_points_and_colours_are_read), TEST(an_obj_is_read_as_programs_write_it),
          TEST(only_a_mesh_above_the_option_gets_levels), TEST(a_survey_keeps_its_millimetres),
          TEST(old_materials_are_neither_black_nor_chrome), TEST(separate_maps_are_packed),
          TEST(the_pixels_tell_a_normal_map_from_a_bump_map), TEST(a_missing_library_costs_only_the_materials),
          TEST(a_binary_ply_may_have_any_types_in_either_order), TEST(a_ply_has_faces_strips_edges_or_only_points),
          TEST(a_scan_has_its_normals_and_its_texture), TEST(a_broken_ply_is_refused_with_the_cause),
          TEST(both_conventions_of_stl_colours_are_read))
