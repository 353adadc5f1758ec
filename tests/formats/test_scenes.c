// FBX and USD, against the same scenes as other programs saved them.
#include "base/error.h"
#include "base/precise.h"
#include "formats/samples.h"

#define CORPUS(...) shared_path(DIO_PATH("corpus/" __VA_ARGS__))

static void a_rig_moves_as_its_gltf_does(void **state) {
    staged original = stage_file(FIXTURES "arm.glb");
    dio_stage_camera wanted = dio_stage_camera_defaults(), found = wanted;
    assert_ok(dio_stage_get_camera(original.stage, 0, 0, &wanted));
    for (int is_fbx = 0; is_fbx < 2; is_fbx++) {
        staged scene = stage_file(is_fbx ? FIXTURES "arm.fbx" : FIXTURES "arm.usdc");
        double duration = 0;
        assert_ok(dio_model_get_duration(scene.model, 0, &duration));
        assert_near(duration, 1, 1e-6);
        for (int frame = 0; frame <= 24; frame += 8) {
            play_at(&original, 0, frame / 24.0), play_at(&scene, 0, frame / 24.0);
            assert_same_shape(&original, &scene, 1, 1e-3);
        }
        assert_ok(dio_stage_get_camera(scene.stage, 0, 0, &found));
        assert_point(found.position, wanted.position.x, wanted.position.y, wanted.position.z, 1e-5);
        assert_point(found.forward, wanted.forward.x, wanted.forward.y, wanted.forward.z, 1e-5);
        assert_point(found.up, wanted.up.x, wanted.up.y, wanted.up.z, 1e-5);
        assert_near(found.fov, wanted.fov, 0.01);
        assert_near(found.near_plane, wanted.near_plane, 1e-6);
        const dio_light *light = scene.content.lights, *own = original.content.lights;
        if (is_fbx) assert_point(light->direction, own->direction.x, own->direction.y, own->direction.z, 1e-5);
        if (is_fbx) assert_true(light->type == DIO_LIGHT_SPOT && fabsf(light->outer_cone - own->outer_cone) < 1e-5);
        unstage(&scene);
    }
    unstage(&original);
}

// ---- FBX ----

// A quarter turn about (10, 0) takes (x, y) to (10 - y, x - 10). Then Z up becomes Y up, and inches become metres.
static void a_text_fbx_has_its_pivots_axes_and_unit(void **state) {
    staged scene = stage_file(FIXTURES "pivots.fbx"),
           wanted = stage_text("v 10 105 10\nv 10 105 0\nv -10 105 10\nf 1 2 3");
    assert_same_shape(&scene, &wanted, 0.0254, 1e-6);
    const dio_material *material = scene.content.surfaces->material;
    assert_color(material->base_color, 0.4, 0.2, 0.8);
    assert_color(((dio_rgb){material->roughness, material->metallic, material->base_color.a}), 0.5, 0, 1);
    unstage(&scene), unstage(&wanted);
}

static void each_public_fbx_is_its_exporters_obj(void **state) {
    static const struct {
        const char *fbx, *obj, *take;
        double time, scale;
    } pairs[] = {
        {"blender_282_suzanne_7400", "blender_282_suzanne", NULL, 0, 1},
        {"blender_293_half_skinned_7400", "blender_293_half_skinned", NULL, 0, 1},
        {"blender_340_mirrored_normals_7400", "blender_340_mirrored_normals", NULL, 0, 1},
        {"blender440_shape_weight_anim_7400", "blender440_shape_weight_anim_5", "", 5 / 24.0, 1},
        {"blender440_shape_weight_anim_7400", "blender440_shape_weight_anim_15", "", 15 / 24.0, 1},
        {"blender440_shape_weight_anim_7400", "blender440_shape_weight_anim_25", "", 25 / 24.0, 1},
        {"blender_279_sausage_7400", "blender_279_sausage_base_0", "Skeleton|Base", 0, 1},
        {"blender_279_sausage_7400", "blender_279_sausage_spin_15", "Skeleton|Spin", 15 / 24.0, 1},
        {"blender_279_sausage_7400", "blender_279_sausage_wiggle_20", "Skeleton|Wiggle", 20 / 24.0, 1},
        {"maya_kenney_character_7700", "maya_kenney_character_4", "", 4 / 24.0, 0.01},
        {"maya_kenney_character_7700", "maya_kenney_character_9", "", 9 / 24.0, 0.01},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(pairs); i++) {
        staged fbx = stage_file(CORPUS("formats/ufbx/%s_binary.fbx", pairs[i].fbx)),
               obj = stage_file(CORPUS("formats/ufbx/%s.obj", pairs[i].obj));
        uint32_t take = 0;
        if (pairs[i].take && *pairs[i].take)
            assert_ok(dio_model_find(fbx.model, DIO_MODEL_ANIMATIONS, pairs[i].take, &take));
        if (pairs[i].take) play_at(&fbx, take, pairs[i].time);
        assert_same_shape(&fbx, &obj, pairs[i].scale, 1e-3);
        unstage(&fbx), unstage(&obj);
    }
    // This OBJ was saved with Z up, and both FBX files say what they have.
    dio_model_options options = dio_model_defaults();
    dio_model model = {0};
    options.up = DIO_UP_Z;
    assert_ok(dio_model_load(CORPUS("formats/ufbx/blender_340_y_up.obj"), &options, &model));
    staged obj = stage_model(model);
    for (const char *axis = "yz"; *axis; axis++) {
        staged fbx = stage_file(CORPUS("formats/ufbx/blender_340_%c_up_7400_binary.fbx", *axis));
        assert_same_shape(&fbx, &obj, 1, 1e-4);
        unstage(&fbx);
    }
    unstage(&obj);
}

// ---- USD ----

static void layers_compose_as_in_usd_core(void **state) {
    for (int i = 0; i < 4; i++) {
        int frame = i / 2 * 12;
        staged scene = stage_file(i % 2 ? FIXTURES "composed.usda" : FIXTURES "composed.usdc");
        staged wanted = stage_file(DIO_PATH(FIXTURES "composed_%d.obj", frame));
        play_at(&scene, 0, frame / 24.0);
        assert_same_shape(&scene, &wanted, 1, 1e-4);
        assert_int_equal(dio_model_count(scene.model, DIO_MODEL_WARNINGS), 0);
        assert_int_equal(dio_model_count(scene.model, DIO_MODEL_MESHES), 3); // all wedges are one
        const dio_surface *wedge = scene.content.surfaces;
        while (dio_instances_count(wedge->instances) == 1) wedge++;
        const dio_material *red = wedge[0].material, *blue = wedge[1].material;
        assert_color(((dio_rgb){red->base_color.r, blue->base_color.b, blue->base_color.r}), 1, 1, 0);
        assert_true(blue->metallic == 1 && blue->roughness == 0.25f);
        unstage(&scene), unstage(&wanted);
    }
}

static void each_public_usdz_is_its_gltf(void **state) {
    static const char *const names[] = {"BoxAnimated", "CesiumMan"};
    for (size_t i = 0; i < DIO_COUNT_OF(names); i++) {
        staged usd = stage_file(CORPUS("formats/usd/%s/%s.usdz", names[i], names[i]));
        staged gltf = stage_file(CORPUS("gltf/%s/glTF-Binary/%s.glb", names[i], names[i]));
        for (int step = 1; step < 4; step++) {
            play_at(&usd, 0, step * 0.5), play_at(&gltf, 0, step * 0.5);
            assert_same_shape(&usd, &gltf, 1, 2e-3);
        }
        unstage(&usd), unstage(&gltf);
    }
}

#define USD(text) "#usda 1.0\n(metersPerUnit = 1)\n" text

static void plain_solids_have_their_areas(void **state) {
    static const struct {
        const char *text;
        double area;
        dio_dvec3 corner;
    } cases[] = {
        {USD("def Cube 'a' { double size = 3 }"), 54, {1.5, 1.5, 1.5}},
        {USD("def Sphere 'a' {}"), 4 * DIO_PI, {1, 1, 1}},
        {USD("def Cylinder 'a' { token axis = 'X'; double height = 4 }"), 10 * DIO_PI, {2, 1, 1}},
        {USD("def Cone 'a' { double radius = 3; double height = 4 }"), 24 * DIO_PI, {3, 3, 2}},
        {USD("def Capsule 'a' { token axis = 'Y' }"), 2 * DIO_PI, {0.5, 1, 0.5}},
        {USD("def Plane 'a' { token axis = 'Y'; double width = 4 }"), 8, {2, 0, 1}},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        staged scene = stage_text(cases[i].text);
        assert_near(area_of(&scene), cases[i].area, cases[i].area / 200);
        assert_box(&scene, dio_dscale(cases[i].corner, -1), cases[i].corner, 1e-6);
        unstage(&scene);
    }
}

#define TRIANGLE(more)                                                                                                 \
    "def Mesh 'm' {\nint[] faceVertexCounts = [3]\nint[] faceVertexIndices = [0, 1, 2]\npoint3f[] points = [(0,0,0), " \
    "(1,0,0), (0,1,0)]\n" more "}\n"

static void a_preview_surface_reads_its_graph(void **state) {
    PNG("pictures/a.png", {100, 150, 200, 0}, {0, 0, 0, 255});
    staged scene = stage_file(write_text(
        "graph.usda",
        USD(TRIANGLE(
            "rel material:binding = </look>\ntoken orientation = 'leftHanded'\n"
            "texCoord2f[] primvars:map = [(0, 0), (0.5, 0.25)] (interpolation = 'faceVarying')\nint[] "
            "primvars:map:indices = [1, 0, 0]\n") "def Material 'look' {\ntoken outputs:surface.connect = "
                                                  "<surface.outputs:surface>\n"
                                                  "def Shader 'surface' { token info:id = 'UsdPreviewSurface'; float "
                                                  "inputs:opacityThreshold = 0.3\n"
                                                  "  color3f inputs:diffuseColor.connect = <../picture.outputs:rgb>; "
                                                  "float inputs:opacity.connect = <../picture.outputs:a>\n"
                                                  "  float inputs:roughness.connect = <../picture.outputs:r> }\n"
                                                  "def Shader 'picture' { token info:id = 'UsdUVTexture'; asset "
                                                  "inputs:file = @./pictures/a.png@; token inputs:wrapT = 'mirror'\n"
                                                  "  float4 inputs:scale = (0.5, 1, 1, 1); float2 inputs:st.connect = "
                                                  "<../turn.outputs:result> }\n"
                                                  "def Shader 'turn' { token info:id = 'UsdTransform2d'; float "
                                                  "inputs:rotation = 90; float2 inputs:in.connect = "
                                                  "<../uv.outputs:result> }\n"
                                                  "def Shader 'uv' { token info:id = 'UsdPrimvarReader_float2'; string "
                                                  "inputs:varname = 'map' }\n}")));
    const dio_material *material = scene.content.surfaces->material;
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    assert_point(mesh.normals[0], 0, 0, -1, 0);
    assert_color(material->base_color, 0.5, 1, 1);
    assert_true(material->alpha_mode == DIO_ALPHA_MASK && material->alpha_cutoff == 0.3f && material->metallic == 0);
    assert_int_equal(texel_of_map(material, DIO_MAP_METALLIC_ROUGHNESS, 0)[1], 50);
    // A quarter turn takes (0.5, 0.25) to (-0.25, 0.5), which is as far from the top.
    const float *t = material->maps[DIO_MAP_BASE_COLOR].transform;
    assert_near(t[0] * mesh.uv0->x + t[2] * mesh.uv0->y + t[4], -0.25, 1e-6);
    assert_near(t[1] * mesh.uv0->x + t[3] * mesh.uv0->y + t[5], 0.5, 1e-6);
    assert_int_equal(material->maps[DIO_MAP_BASE_COLOR].wrap_v, DIO_WRAP_MIRROR);
    unstage(&scene);
}

static void a_broken_usd_is_refused_with_the_cause(void **state) {
    assert_text_refused(USD("def Mesh 'a' {\nint[] b = [1, 2"), DIO_MODEL_INVALID, "truncated");
    assert_text_refused(USD("def Mesh 'a' {\n= 3 }"), DIO_MODEL_INVALID, "line 4 of the USD file has \"=\"");
    assert_text_refused(USD(TRIANGLE("int[] faceVertexCounts = [4]\n")), DIO_MODEL_INVALID,
                        "</m>: its faceVertexCounts");
    assert_text_refused(USD(TRIANGLE("int[] faceVertexIndices = [0, 1, -1]\n")), DIO_MODEL_INVALID,
                        "names a vertex that is not there");
    assert_text_refused(USD("def 'a' (references = </b>) {}\ndef 'b' (references = </a>) {}"), DIO_MODEL_INVALID,
                        "circle");
    staged scene = stage_file(write_text("lonely.usda", USD("def 'a' (references = @../gone.usd@) {}\n" TRIANGLE(""))));
    assert_warns(scene.model, "gone.usd");
    unstage(&scene);
}

TEST_MAIN(TEST(a_rig_moves_as_its_gltf_does), TEST(a_text_fbx_has_its_pivots_axes_and_unit),
          TEST(each_public_fbx_is_its_exporters_obj), TEST(layers_compose_as_in_usd_core),
          TEST(each_public_usdz_is_its_gltf), TEST(plain_solids_have_their_areas),
          TEST(a_preview_surface_reads_its_graph), TEST(a_broken_usd_is_refused_with_the_cause))
