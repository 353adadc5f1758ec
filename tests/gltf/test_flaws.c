// A flaw in a part that the picture does not need costs that part and a warning, and never the model.
#include "gltf/sketch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define PRIMITIVE(members) NODE ",'meshes':[{'primitives':[{" members "}]}]"
#define ATTRIBUTES(more) PRIMITIVE("'attributes':{'POSITION':0," more "}")
#define SHOWN MESH "," NODE
#define BESIDE(node) MESH ",'nodes':[{'mesh':0}," node "]"
#define ANIMATION(sampler) \
    SHOWN ",'animations':[{'samplers':[{" sampler "}],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]"
#define SKINNED(joints, skin)                                                                             \
    "'nodes':[{'mesh':0,'skin':0},{'translation':[0,0,9]}],'skins':[" skin "],'meshes':[{'primitives':[{" \
    "'attributes':{'POSITION':0,'JOINTS_0':" #joints ",'WEIGHTS_0':5}}]}]"
#define MAPPED(map, texture) \
    PAINTED ",'materials':[{'occlusionTexture':" map "}],'textures':[" texture "],'images':[{'bufferView':11}]"
#define FIRST "meshes[0].primitives[0]"

static void start_flawed_sketch(void) {
    start_sketch();
    FLOATS("SCALAR", 0, 1, 2);
    FLOATS("SCALAR", 0, 2, 1);
    FLOATS("VEC3", 0, NAN, 0, 1, 1, 1, 1, 1, 1);
    FLOATS("VEC3", 0, 0, 1);
    FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0); // accessor 5
    FLOATS("VEC4", 0.5f, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    FLOATS("MAT4", NAN, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    add_accessor(INT16, "SCALAR", DIO_LIST(int16_t, 0, 1, 2), "");
    FLOATS("VEC4", 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1);
    BYTES("SCALAR", "", 0, 1, 7); // accessor 10
    add_png(1, 1, 7);
}

// The model shows the sketch's triangle, even while it plays its animation, and says what was wrong.
static void assert_forgiven(const char *members, const char *warning) {
    staged scene = stage_sketch(members);
    assert_warns(scene.model, warning);
    if (dio_model_count(scene.model, DIO_MODEL_ANIMATIONS)) play_at(&scene, 0, 0.5);
    assert_int_equal(scene.content.triangle_count, 1);
    assert_point(vertex_in_world(scene.content.surfaces, 0, 1), 1, 0, 0, 0);
    assert_point(vertex_in_world(scene.content.surfaces, 0, 2), 0, 1, 0, 0);
    assert_exact_bounds(&scene);
    unstage(&scene);
}

static void assert_each_forgiven(const char *const (*cases)[2], size_t count) {
    start_flawed_sketch();
    for (size_t i = 0; i < count; i++) assert_forgiven(cases[i][0], cases[i][1]);
}

static void flaws_in_vertices_cost_the_attribute(void **state) {
    static const char *const cases[][2] = {
        {ATTRIBUTES("'NORMAL':4"), FIRST ".attributes.NORMAL: accessors[4] has a count of 1"},
        {ATTRIBUTES("'NORMAL':99"), "NORMAL: index 99 is out of range"},
        {ATTRIBUTES("'NORMAL':3"), FIRST ": numbers that are not finite are read as 0"},
        {ATTRIBUTES("'NORMAL':0,'TANGENT':0"), "VEC3, where VEC4 is needed; the attribute is left out"},
        {ATTRIBUTES("'TEXCOORD_0':0"), "has 3 components; only the first 2"},
        {ATTRIBUTES("'TEXCOORD_1':1"), "TEXCOORD_1: accessors[1] has type SCALAR"},
        {ATTRIBUTES("'JOINTS_0':5"), "JOINTS_0 and WEIGHTS_0 must come together"},
        {SHOWING(9), "has 4 components; only the first 3"},
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':8"), "should be unsigned"},
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':1"), "should be unsigned"},
        {PRIMITIVE("'attributes':{'POSITION':0},'targets':[{'POSITION':4}]"), "targets[0].POSITION"},
        {PRIMITIVE("'attributes':{'POSITION':0},'targets':[7]"), "targets[0]: must be an object"},
        {NODE ",'meshes':[{'weights':[0,1],'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}]",
         "weights: has 2 numbers, and should have 1"},
    };
    assert_each_forgiven(cases, DIO_COUNT_OF(cases));
}

static void broken_animations_and_skins_move_nothing(void **state) {
    static const char *const cases[][2] = {
        {ANIMATION("'input':2,'output':0"), "animations[0].samplers[0].input: times must increase"},
        {ANIMATION("'input':1,'output':0,'interpolation':'CUBICSPLINE'"), "need 9; the channel is ignored"},
        {ANIMATION("'input':1,'output':0,'interpolation':'CATMULLROMSPLINE'"), "is not one of"},
        {ANIMATION("'input':1,'output':3"), "accessors[3]: holds a number that is not finite"},
        {ANIMATION("'input':1"), "output: is required"},
        {SHOWN ",'animations':[null]", "animations[0]: must be an object"},
        {SHOWN ",'animations':{'walk':{}}", "animations: must be an array"},
        {SKINNED(5, "{'joints':[]}"), "skins[0].joints: must name at least one"},
        {SKINNED(5, "{'joints':[1,null]}"), "skins[0].joints[1]"},
        {SKINNED(5, "{'joints':[1]}"), "uses joint 1, and skins[0] has 1 joints"},
        {SKINNED(5, "{'joints':[1,1],'inverseBindMatrices':7}"), "1 matrices for 2 joints"},
        {SKINNED(5, "{'joints':[1],'inverseBindMatrices':7}"), "not finite"},
        {SKINNED(6, "{'joints':[1]}"), "a joint is not a whole number"},
        {SKINNED(5, ""), "nodes[0].skin: index 0 is out of range"},
    };
    assert_each_forgiven(cases, DIO_COUNT_OF(cases));
}

static void flaws_in_what_is_not_shown_cost_nothing_else(void **state) {
    static const char *const cases[][2] = {
        {BESIDE("{'rotation':[null,null,null,null],'scale':[0,0,0]}"), "nodes[1].rotation: has null or NaN"},
        {BESIDE("{'scale':[1,1]}"), "nodes[1].scale: must have 3 numbers"},
        {BESIDE("{'translation':[1e300,0,0]}"), "too large"},
        {BESIDE("{'camera':4}"), "nodes[1].camera"},
        {BESIDE("{'mesh':8}") ",'scenes':[{'nodes':[0]}]", "nodes[1].mesh"},
        {MESH ",'nodes':[{'children':[2]},{'children':[2,2]},{'mesh':0}],'scenes':[{'nodes':[1]}]",
         "nodes[0].children[0]"},
        {SHOWN ",'scene':0", "scene: index 0 is out of range"},
        {SHOWN ",'scenes':[{'nodes':[0]},{'nodes':[5]}]", "scenes[1].nodes[0]"},
        {NODE ",'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]},{}]", "meshes[1].primitives: is required"},
        {NODE ",'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]},{'primitives':[{'attributes':{'POSITION':0},"
              "'indices':10}]}]",
         "meshes[1].primitives[0]: index 7"},
        {SHOWN ",'materials':[{'alphaMode':'GLASS'}]", "materials[0].alphaMode"},
        {SHOWN ",'cameras':[{'type':'perspective'}]", "cameras[0].perspective: is required"},
        {SHOWN ",'extensions':{'KHR_lights_punctual':{'lights':[{'type':'area'}]}}", "lights[0].type"},
        {SHOWN ",'extensionsUsed':[7]", "extensionsUsed[0]"},
        {PRIMITIVE("'attributes':{'POSITION':0},'extensions':{'KHR_materials_variants':{'mappings':[{'material':3}]}}"),
         "keeps its own material"},
    };
    assert_each_forgiven(cases, DIO_COUNT_OF(cases));

    staged scene = stage_sketch(SHOWN ",'cameras':[{'type':'perspective'}]");
    dio_stage_camera camera = dio_stage_camera_defaults();
    assert_fails(dio_stage_get_camera(scene.stage, 0, 0, &camera), DIO_GLTF_INVALID, "cameras[0]");
    unstage(&scene);
}

static void flaws_in_a_map_cost_at_most_that_map(void **state) {
    static const struct {
        const char *members, *warning;
        bool keeps_image;
    } cases[] = {
        {MAPPED("{'index':0,'texCoord':-1}", "{'source':0}"), "texCoord", true},
        {MAPPED("{'index':0}", "{'source':0,'sampler':3}"), "the default sampler is used", true},
        {MAPPED("{'index':0}", "{'source':0,'sampler':0}") ",'samplers':[{'minFilter':-1}]", "minFilter", true},
        {MAPPED("{'index':0}", "{'source':0,'extensions':{'EXT_texture_webp':{'source':4}}}"), "source is ignored",
         true},
        {MAPPED("{'index':5}", "{'source':0}"), "the map is left out", false},
        {MAPPED("{'index':0}", "{}"), "no source", false},
        {PAINTED
         ",'materials':[{'occlusionTexture':{'index':0}}],'textures':[{'source':0}],'images':[{'bufferView':99}]",
         "images[0]: texture left out: index 99", false},
        {PAINTED ",'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0]}}]", "has 3 numbers", false},
    };
    start_flawed_sketch();
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        assert_forgiven(cases[i].members, cases[i].warning);
        staged scene = stage_sketch(cases[i].members);
        const dio_material *material = scene.content.surfaces->material;
        assert_int_equal(material->maps[DIO_MAP_OCCLUSION].image.id != 0, cases[i].keeps_image);
        assert_true(material->maps[DIO_MAP_OCCLUSION].uv_set == 0 && material->base_color.a == 1);
        unstage(&scene);
    }
}

static void a_texture_falls_back_to_its_plain_image(void **state) {
    start_sketch();
    int whole = add_png(2, 2, 7), other = add_png(2, 2, 9);
    int cut_short = add_view_json("'buffer':0,'byteOffset':36,'byteLength':44"); // its header can still be read
    const dio_path_text preferred[] = {{"'uri':'lost.webp'"},
                                       dio_format_path("'bufferView':%d", cut_short),
                                       dio_format_path("'bufferView':%d", other)};
    for (size_t i = 0; i < DIO_COUNT_OF(preferred); i++) {
        staged scene =
            stage_sketch(DIO_PATH(PAINTED ",'materials':[{'emissiveTexture':{'index':0}}],'textures':[{'source':0,"
                                          "'extensions':{'EXT_texture_webp':{'source':1}}}],"
                                          "'images':[{'bufferView':%d},{%s}]",
                                  whole, preferred[i].text));
        dio_pixels pixels;
        assert_ok(dio_image_get_pixels(scene.content.surfaces->material->maps[DIO_MAP_EMISSIVE].image, &pixels));
        assert_int_equal(*(const uint8_t *)pixels.data, i < 2 ? 7 : 9);
        assert_near(scene.content.surfaces->material->emissive_strength, 1, 0);
        if (i < 2) assert_warns(scene.model, "images[1]: images[0] is used instead");
        unstage(&scene);
    }
}

#define FFFD "\xef\xbf\xbd"

static void bad_text_and_numbers_in_the_json_are_replaced(void **state) {
    static const char *const cases[][2] = {
        {"'name':'caf\xe9 \xc3\xa9'", "caf" FFFD " \xc3\xa9"},
        {"'name':'\xc0\xaf\xed\xa0\x80'", FFFD FFFD FFFD FFFD FFFD},
        {"'name':'a\\ud83d \\ud83d\\ude00 \\ude00'", "a" FFFD " \xf0\x9f\x98\x80 " FFFD},
        {"'name':'tab\tand\nline'", "tab\tand\nline"},
        {"'name':'C:\\users\\x \\\\ NaN'", "C:\\users\\x \\ NaN"},
        {"'name':'n','extras':{'a\\u0000':[1e999,-1E+999,NaN,Infinity,-Infinity,-nan,true,null]}", "n"},
    };
    start_sketch();
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        dio_path_text members = dio_format_path(MESH ",'nodes':[{'mesh':0,%s}]", cases[i][0]);
        assert_forgiven(members.text, "bad JSON at line 1");
        staged scene = stage_sketch(members.text);
        assert_string_equal(dio_model_name(scene.model, DIO_MODEL_NODES, 0), cases[i][1]);
        unstage(&scene);
    }
    assert_forgiven(MESH ",'nodes':[{'mesh':0,'translation':[NaN,0,0],'extensions':[]}]", "has null or NaN");
}

static void what_has_no_finite_position_is_left_out(void **state) {
    start_sketch();
    FLOATS("VEC3", 50, 50, 50, 60, 60, 60, NAN, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    FLOATS("VEC3", INFINITY, 0, 0, 0, 0, 0);
    assert_forgiven(SHOWING(1), FIRST ": what has a position that is not finite is left out");
    assert_forgiven(MESH
                    ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':2}}}}]",
                    "instances with a number that is not finite");
}

static void types_that_gltf_lacks_are_read(void **state) {
    start_sketch();
    int doubles = add_view((double[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 72, "");
    add_accessor_json(DIO_PATH("'bufferView':%d,'componentType':5130,'type':'VEC3','count':3", doubles));
    add_accessor(5124, "SCALAR", DIO_LIST(int32_t, 0, 1, 2), "");
    assert_forgiven(PRIMITIVE("'attributes':{'POSITION':1},'indices':2"), "accessors[1].componentType: 5130");
}

static void a_buffer_that_nothing_shown_uses_may_be_lost(void **state) {
    static const char text[] =
        "{\"asset\":{\"version\":\"2.0\",\"generator\":5},\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[{"
        "\"attributes\":"
        "{\"POSITION\":0}}]}],\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
        "{\"componentType\":5126,\"count\":4000000000,\"type\":\"MAT4\"}],\"bufferViews\":[{\"buffer\":0,"
        "\"byteLength\":36},"
        "{\"buffer\":1,\"byteLength\":4}],\"buffers\":[{\"byteLength\":99},{\"byteLength\":4,\"uri\":\"lost.bin\"}]}";
    start_sketch();
    file_bytes glb = wrap_in_glb(text, sketch_binary().data, 36);
    dio_model model = {0};
    assert_ok(dio_model_load_memory(glb.data, glb.size, NULL, &model));
    staged scene = stage_model(model);
    assert_int_equal(scene.content.triangle_count, 1);
    assert_warns(model, "buffers[1].uri");
    unstage(&scene);
}

TEST_MAIN(TEST(flaws_in_vertices_cost_the_attribute), TEST(broken_animations_and_skins_move_nothing),
          TEST(flaws_in_what_is_not_shown_cost_nothing_else), TEST(flaws_in_a_map_cost_at_most_that_map),
          TEST(a_texture_falls_back_to_its_plain_image), TEST(bad_text_and_numbers_in_the_json_are_replaced),
          TEST(what_has_no_finite_position_is_left_out), TEST(types_that_gltf_lacks_are_read),
          TEST(a_buffer_that_nothing_shown_uses_may_be_lost))
