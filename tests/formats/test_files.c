// Telling formats apart, finding the files that they name, archives and 3MF, limits, and running out of memory.
#include "base/error.h"
#include "base/memory.h"
#include "formats/samples.h"

#include <diorama/platform.h>

#include <unistd.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"

static const char *const every_format[] = {"kiosk.glb",  "kiosk.obj",     "kiosk.fbx",    "kiosk.ply", "kiosk.stl",
                                           "kiosk.3mf",  "kiosk.usdz",    "kiosk.zip",    "arm.fbx",   "arm.usdc",
                                           "pivots.fbx", "composed.usda", "composed.usdc"};
enum { KIOSK_COUNT = 8 };

// ---- Formats ----

static void one_model_has_one_shape_in_every_format(void **state) {
    static const char *const names[KIOSK_COUNT] = {"glTF", "OBJ", "FBX", "PLY", "STL", "3MF", "USD", "OBJ"};
    staged original = stage_file(FIXTURES "kiosk.glb");
    for (size_t i = 0; i < KIOSK_COUNT; i++) {
        char *bytes = NULL;
        size_t size = 0;
        dio_model_info info = dio_model_info_defaults();
        assert_ok(dio_read_file(DIO_PATH(FIXTURES "%s", every_format[i]), SIZE_MAX / 2, &bytes, &size));
        assert_ok(dio_write_file(scratch_path("misnamed.blend"), bytes, size));
        staged scene = stage_file(scratch_path("misnamed.blend"));
        assert_same_shape(&original, &scene, 1, 1e-5);
        assert_near(area_of(&scene), area_of(&original), 1e-4);
        assert_ok(dio_model_get_info(scene.model, &info));
        assert_string_equal(info.format, names[i]);
        unstage(&scene);
        dio_free(bytes);
    }
    unstage(&original);
}

// The kiosk is 3 by 2 by 3 in its files, which have Z up, and starts at the origin.
static void the_up_axis_can_be_overridden(void **state) {
    static const struct {
        dio_up_axis up;
        dio_dvec3 low, high;
    } cases[] = {{DIO_UP_AUTO, {0, 0, -2}, {3, 3, 0}},     {DIO_UP_Y, {0, 0, 0}, {3, 2, 3}},
                 {DIO_UP_X, {-2, 0, 0}, {0, 3, 3}},        {DIO_UP_MINUS_X, {0, -3, 0}, {2, 0, 3}},
                 {DIO_UP_MINUS_Y, {0, -2, -3}, {3, 0, 0}}, {DIO_UP_MINUS_Z, {0, -3, 0}, {3, 0, 2}}};
    dio_model_options options = dio_model_defaults();
    dio_model model = {0};
    for (size_t i = 0; i < 2 * DIO_COUNT_OF(cases); i++) {
        options.up = cases[i / 2].up;
        assert_ok(dio_model_load(i % 2 ? FIXTURES "kiosk.stl" : FIXTURES "kiosk.3mf", &options, &model));
        staged scene = stage_model(model);
        assert_box(&scene, cases[i / 2].low, cases[i / 2].high, 1e-6);
        unstage(&scene);
    }
    options.up = DIO_UP_MINUS_Z + 1;
    assert_fails(dio_model_load(FIXTURES "kiosk.stl", &options, &model), DIO_ARGUMENT, "options.up");
}

static void a_format_that_is_not_read_is_named(void **state) {
    assert_text_refused("BLENDER-v402REND", DIO_UNSUPPORTED,
                        "Blender file (.blend), which cannot be read; open it in Blender");
    assert_text_refused("ISO-10303-21;\nHEADER;", DIO_UNSUPPORTED,
                        "a STEP model, which cannot be read; open it in FreeCAD");
    assert_text_refused("<?xml version=\"1.0\"?>\n<COLLADA>", DIO_UNSUPPORTED, "COLLADA");
    assert_fails(dio_model_load(write_text("room.splat", "\1\2\3"), NULL, &(dio_model){0}), DIO_UNSUPPORTED,
                 "Gaussian splats");
    assert_text_refused("newmtl paint\nKd 1 1 1\n", DIO_GLTF_INVALID, "open the OBJ");
    assert_text_refused("<!DOCTYPE html>\n<title>404</title>", DIO_GLTF_INVALID, "a web page");
    assert_text_refused("Dear reader,\nv for victory\n", DIO_GLTF_INVALID, "is not glTF, GLB, OBJ");
}

// ---- Finding pictures ----

// Returns the red of the picture that the model in "root/chair" finds under that name, or 0.
static uint8_t red_found_for(const char *name, const char *root) {
    dio_model_options options = dio_model_defaults();
    dio_model model = {0};
    dio_material material = dio_material_defaults();
    write_text("root/chair/chair.mtl", DIO_PATH("newmtl a\nmap_Kd %s\n", name));
    const char *path = write_text("root/chair/chair.obj", "mtllib C:\\work\\CHAIR.MTL\nusemtl a\n" TRIANGLE);
    options.root = root ? scratch_path(root) : NULL;
    assert_ok(dio_model_load(path, &options, &model));
    assert_ok(dio_model_get_material(model, 0, &material));
    uint8_t red = material.maps[DIO_MAP_BASE_COLOR].image.id ? *texel_of_map(&material, DIO_MAP_BASE_COLOR, 0) : 0;
    assert_int_equal(dio_model_count(model, DIO_MODEL_WARNINGS), red == 0);
    dio_model_destroy(model);
    return red;
}

static void a_misplaced_picture_is_found_inside_the_root_only(void **state) {
    PNG("root/chair/oak.png", {1, 0, 0, 255});
    PNG("root/chair/wood/oak.png", {2, 0, 0, 255});
    PNG("root/chair/Textures/Pine Knots.PNG", {3, 0, 0, 255});
    PNG("root/chair/chair.fbm/ash.png", {4, 0, 0, 255});
    PNG("root/textures/elm.png", {5, 0, 0, 255});
    PNG("root/table/yew.png", {6, 0, 0, 255});
    const char *secret = PNG("secret.png", {7, 0, 0, 255});
    assert_int_equal(symlink(secret, scratch_path("root/chair/Textures/link.png")), 0);
    assert_int_equal(red_found_for("C:\\Users\\me\\oak.png", NULL), 1);
    assert_int_equal(red_found_for("/home/me/WOOD/oak.png", NULL), 2);
    assert_int_equal(red_found_for("..\\..\\pine knots.png", NULL), 3);
    assert_int_equal(red_found_for("\"ash.tga\"", NULL), 4);
    assert_int_equal(red_found_for("elm.png", NULL), 0);
    assert_int_equal(red_found_for("elm.png", "root"), 5);
    assert_int_equal(red_found_for("yew.png", "root"), 0); // it is another model's
    assert_int_equal(red_found_for("../../secret.png", "root"), 0);
    assert_int_equal(red_found_for("link.png", "root"), 0);
    assert_int_equal(red_found_for(scratch_path("secret.png"), "root"), 0);
}

static void a_gltf_finds_its_misplaced_pictures_too(void **state) {
    PNG("textures/oak.png", {9, 0, 0, 255});
    staged scene = stage_file(write_text(
        "lost.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"images\":[{\"uri\":\"file:///C:/maps/"
        "Oak.png\"}],\"textures\":[{\"source\":0}],"
        "\"materials\":[{\"emissiveTexture\":{\"index\":0}}],\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\","
        "\"count\":3}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],\"nodes\":[{\"mesh\":0}]}"));
    assert_int_equal(*texel_of_map(scene.content.surfaces->material, DIO_MAP_EMISSIVE, 0), 9);
    unstage(&scene);
}

static void vrm_avif_and_levels_of_detail_are_gltf(void **state) {
    dio_model_options options = dio_model_defaults();
    dio_model model = {0};
    static const char text[] =
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsRequired\":[\"VRM\",\"EXT_texture_avif\",\"MSFT_lod\"],"
        "\"extensions\":{\"VRM\":{}},"
        "\"images\":[{\"uri\":\"grey.avif\"}],\"textures\":[{\"extensions\":{\"EXT_texture_avif\":{\"source\":0}}}],"
        "\"materials\":[{\"emissiveTexture\":{\"index\":0}}],\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\","
        "\"count\":3}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"mesh\":0,\"translation\":[1,2,3],\"extensions\":{\"MSFT_lod\":{\"ids\":[1]}}},{\"mesh\":0}]}";
    options.folder = FIXTURES "../../image/fixtures";
    assert_ok(dio_model_load_memory(text, strlen(text), &options, &model));
    staged scene = stage_model(model);
    assert_box(&scene, (dio_dvec3){-1, 2, -3}, (dio_dvec3){-1, 2, -3}, 0);
    assert_true(scene.content.surfaces->material->maps[DIO_MAP_EMISSIVE].image.id);
    assert_int_equal(dio_model_count(model, DIO_MODEL_WARNINGS), 0);
    unstage(&scene);
}

// ---- Archives ----

static dio_status load_zip(dio_text file, const dio_model_options *options, dio_model *out) {
    dio_status status = dio_model_load_memory(file.chars, file.length, options, out);
    dio_free(file.chars);
    return status;
}

static void an_archive_stands_for_its_one_model(void **state) {
    dio_model model = {0};
    const char *obj = "mtllib b.mtl\nusemtl m\n" TRIANGLE;
    assert_ok(load_zip(ZIP("readme.txt", "Hello", "__MACOSX/a/._b.obj", "", "a/", "", "a\\b.OBJ", obj,
                           "elsewhere/B.mtl", "newmtl m\nKd 0 1 0"),
                       NULL, &model));
    staged scene = stage_model(model);
    assert_color(scene.content.surfaces->material->base_color, 0, 1, 0);
    unstage(&scene);
    assert_ok(load_zip(ZIP("readme.txt", "Hello", "no ending", TRIANGLE), NULL, &model));
    dio_model_destroy(model);
    assert_fails(load_zip(ZIP("a.obj", TRIANGLE, "b/c.stl", ""), NULL, &model), DIO_MODEL_INVALID,
                 "2 models (\"a.obj\", \"b/c.stl\")");
    assert_fails(load_zip(ZIP("a.txt", "Hello"), NULL, &model), DIO_MODEL_INVALID, "no model, only \"a.txt\"");
    assert_fails(load_zip(ZIP("a.blend", "BLENDER"), NULL, &model), DIO_UNSUPPORTED,
                 "\"a.blend\" in the archive: the file is a Blender");
}

static void a_model_in_an_archive_reads_nothing_else(void **state) {
    dio_model_options options = dio_model_defaults();
    dio_model model = {0};
    dio_path_text text =
        dio_format_path("mtllib ../near.mtl %s\nusemtl m\n" TRIANGLE, write_text("near.mtl", "newmtl m\nKd 0 1 0"));
    options.folder = options.root = scratch_path(".");
    assert_ok(load_zip(ZIP("../../a.obj", text.text), &options, &model));
    assert_warns(model, "not in the archive");
    dio_model_destroy(model);
}

// The fields of a zip's only record in its directory.
static dio_text with_field(size_t offset, uint32_t value) {
    dio_text file = ZIP("a.obj", TRIANGLE);
    memcpy(file.chars + file.length - 22 - strlen("a.obj") - 46 + offset, &value, sizeof value);
    return file;
}

static void a_bad_archive_is_refused_before_it_is_unpacked(void **state) {
    enum { FLAGS_AND_METHOD = 8, CHECKSUM = 16, SIZE = 24 };
    dio_model_options options = dio_model_defaults();
    dio_model model = {0};
    options.max_file_bytes = 1 << 30;
    size_t before = bytes_allocated();
    assert_fails(load_zip(with_field(SIZE, 0xf0000000), &options, &model), DIO_LIMIT,
                 "once unpacked; the limit is 1073741824 (max_file_bytes)");
    assert_fails(load_zip(with_field(SIZE, 100000000), NULL, &model), DIO_MODEL_INVALID, "does not unpack");
    assert_true(bytes_allocated() - before < 1 << 20);
    assert_fails(load_zip(with_field(SIZE, 10), NULL, &model), DIO_MODEL_INVALID, "does not unpack");
    assert_fails(load_zip(with_field(CHECKSUM, 1), NULL, &model), DIO_MODEL_INVALID, "does not unpack");
    assert_fails(load_zip(with_field(FLAGS_AND_METHOD, 8 << 16 | 1), NULL, &model), DIO_UNSUPPORTED, "password");
    assert_fails(load_zip(with_field(FLAGS_AND_METHOD, 14 << 16), NULL, &model), DIO_UNSUPPORTED, "method 14");
    dio_text cut = ZIP("a.obj", TRIANGLE);
    cut.length -= 10;
    assert_fails(load_zip(cut, NULL, &model), DIO_MODEL_INVALID, "truncated");
}

// ---- 3MF ----

#define MODEL(attributes, resources, build)                                                                         \
    "<model xmlns='http://schemas.microsoft.com/3dmanufacturing/core/2015/02' " attributes "><resources>" resources \
    "</resources><build>" build "</build></model>"
#define OBJECT(attributes, triangles)                                                                              \
    "<object id='1' " attributes "><mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex " \
    "x='0' y='2' z='3'/></vertices><triangles>" triangles "</triangles></mesh></object>"
#define FACE(attributes) "<triangle v1='0' v2='1' v3='2' " attributes "/>"
#define ITEM "<item objectid='1'/>"

static void components_may_lie_in_other_parts(void **state) {
    dio_model model = {0};
    assert_ok(load_zip(ZIP("3D/parts/a.model", MODEL("", OBJECT("name='peg'", FACE("")), ""), "_rels/.rels",
                           "<R Target='/3D/top.model'/>", "3D/top.model",
                           MODEL("unit='inch'",
                                 "<object id='1'><components><component p:path='/3D/parts/a.model' objectid='1'/>"
                                 "<component p:path='/3D/parts/a.model' objectid='1' transform='0 1 0 -1 0 0 0 0 1 0 0 "
                                 "7'/></components></object>",
                                 "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 100 0 0'/>")),
                       NULL, &model));
    staged scene = stage_model(model);
    assert_box(&scene, (dio_dvec3){98 * 0.0254, 0, -2 * 0.0254}, (dio_dvec3){101 * 0.0254, 10 * 0.0254, 0}, 1e-6);
    assert_true(scene.content.surface_count == 1 && scene.content.instance_count == 2);
    assert_string_equal(dio_model_name(model, DIO_MODEL_NODES, 1), "peg");
    unstage(&scene);
}

static void triangles_have_base_materials_and_colours(void **state) {
    staged scene = stage_text(
        MODEL("",
              "<basematerials id='5'><base name='a' displaycolor='#000000'/><base name='b' "
              "displaycolor='#FF800080'/></basematerials>"
              "<m:colorgroup id='6'><m:color color='#008000'/><m:color color='#0000ff'/></m:colorgroup>" OBJECT(
                  "pid='5' pindex='1'", FACE("") FACE("pid='6' p1='0' p2='1' p3='0'")),
              ITEM));
    const dio_surface *plain = &scene.content.surfaces[0], *painted = &scene.content.surfaces[1];
    assert_color(plain->material->base_color, 1, SRGB_128, 0);
    assert_true(plain->material->alpha_mode == DIO_ALPHA_BLEND && plain->material->base_color.a == 128.0f / 255);
    assert_color(mesh_of(plain).colors[0], 1, 1, 1);
    assert_color(painted->material->base_color, 1, 1, 1);
    assert_color(mesh_of(painted).colors[0], 0, SRGB_128, 0);
    assert_color(mesh_of(painted).colors[1], 0, 0, 1);
    unstage(&scene);

    PNG("3D/Textures/skin.png", {5, 0, 0, 255});
    scene = stage_file(write_text(
        "3D/a.model",
        MODEL(
            "",
            "<m:texture2d id='2' path='/3D/Textures/skin.png' tilestyleu='mirror'/><m:texture2dgroup id='3' texid='2'>"
            "<m:tex2coord u='0.5' v='0.25'/></m:texture2dgroup>" OBJECT("", FACE("pid='3' p1='0'")),
            ITEM)));
    assert_int_equal(*texel_of_map(scene.content.surfaces->material, DIO_MAP_BASE_COLOR, 0), 5);
    assert_true(mesh_of(scene.content.surfaces).uv0[2].y == 0.75f &&
                scene.content.surfaces->material->maps->wrap_u == DIO_WRAP_MIRROR);
    unstage(&scene);
}

static void a_broken_3mf_is_refused_with_the_cause(void **state) {
    assert_text_refused(MODEL("unit='ell'", "", ""), DIO_MODEL_INVALID, "unit=\"ell\"");
    assert_text_refused(MODEL("", "", ITEM), DIO_MODEL_INVALID, "no such object");
    assert_text_refused(MODEL("", OBJECT("", "\n<triangle v1='0' v2='1' v3='3'/>"), ITEM), DIO_MODEL_INVALID,
                        "line 2 of the 3MF has v3=\"3\"");
    assert_text_refused(MODEL("", "<object id='1'><component objectid='1'/></object>", ITEM), DIO_MODEL_INVALID,
                        "contain themselves");
    assert_text_refused(MODEL("", "<object>", ""), DIO_MODEL_INVALID, "id=");
    assert_text_refused(MODEL("", "<a>", ""), DIO_MODEL_INVALID, "not sound XML");
    assert_text_refused("<!DOCTYPE a [<!ENTITY b 'c'>]>" MODEL("", "", ""), DIO_MODEL_INVALID, "DOCTYPE");
}

// ---- Every format ----

static void the_limits_hold_for_every_format(void **state) {
    for (size_t i = 0; i < 2 * DIO_COUNT_OF(every_format); i++) {
        dio_model_options options = dio_model_defaults();
        *(i % 2 ? &options.max_triangles : &options.max_decoded_bytes) = i % 2 ? 0 : 1000;
        assert_fails(dio_model_load(DIO_PATH(FIXTURES "%s", every_format[i / 2]), &options, &(dio_model){0}), DIO_LIMIT,
                     i % 2 ? "max_triangles" : "max_decoded_bytes");
    }
}

static void every_failed_allocation_is_survived(void **state) {
    assert_ok(dio_set_thread_count(1));
    PNG("a.png", {1, 2, 3, 0}, {1, 2, 3, 255});
    write_text("maps.mtl", "newmtl a\nmap_Kd a.png\nmap_Pr lost/A.png\nmap_d a.tga\nmap_Pm none.png\nbump a.png");
    write_text("maps.obj", "mtllib maps.mtl\nusemtl a\ns 1\n" TRIANGLE "l 1 2\n");
    for (size_t i = 0; i <= DIO_COUNT_OF(every_format); i++) {
        dio_path_text path = i < DIO_COUNT_OF(every_format) ? dio_format_path(FIXTURES "%s", every_format[i])
                                                            : dio_format_path("%s", scratch_path("maps.obj"));
        bool has_failed = true;
        for (size_t successes = 0; has_failed; successes++) {
            dio_model model = {0};
            size_t before = bytes_in_use();
            fail_allocation_after(successes);
            dio_status status = dio_model_load(path.text, NULL, &model);
            has_failed = stop_failing_allocations();
            check_status(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK, "",
                         DIO_PATH("%s after %zu", path.text, successes), __FILE__, __LINE__);
            assert_true(has_failed || successes > 20);
            dio_model_destroy(model);
            assert_int_equal(bytes_in_use(), before);
        }
    }
    assert_ok(dio_set_thread_count(0));
}

TEST_MAIN(TEST(one_model_has_one_shape_in_every_format), TEST(the_up_axis_can_be_overridden),
          TEST(a_format_that_is_not_read_is_named), TEST(a_misplaced_picture_is_found_inside_the_root_only),
          TEST(a_gltf_finds_its_misplaced_pictures_too), TEST(vrm_avif_and_levels_of_detail_are_gltf),
          TEST(an_archive_stands_for_its_one_model), TEST(a_model_in_an_archive_reads_nothing_else),
          TEST(a_bad_archive_is_refused_before_it_is_unpacked), TEST(components_may_lie_in_other_parts),
          TEST(triangles_have_base_materials_and_colours), TEST(a_broken_3mf_is_refused_with_the_cause),
          TEST(the_limits_hold_for_every_format), TEST(every_failed_allocation_is_survived))
