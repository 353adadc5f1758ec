// Broken files get the JSON path and the cause, and those past a limit are refused before they take memory.
#include "base/text.h"
#include "gltf/sketch.h"

#include <string.h>

#define PRIMITIVE(members) NODE ",'meshes':[{'primitives':[{" members "}]}]"
#define FIRST "meshes[0].primitives[0]"

static void broken_properties_are_located(void **state) {
    static const char *const cases[][3] = {
        {"'nodes':{'a':{}}", "nodes", "must be an array, not an object"},
        {"'nodes':[{},3]", "nodes[1]", "must be an object, not a number"},
        {"'nodes':[{'mesh':-1}]", "nodes[0].mesh", "index -1 is out of range"},
        {MESH ",'nodes':[{'mesh':0.5}]", "nodes[0].mesh", "0.5"},
        {"'nodes':[{'children':[1,'2']},{}]", "nodes[0].children[1]", "must be a number"},
        {"'nodes':[{'children':[4294967296]}]", "nodes[0].children[0]", "out of range"},
        {"'nodes':[{'children':[0]}]", "nodes[0]", "cycle"},
        {"'nodes':[{},{'children':[2,0]},{'children':[1]}]", "nodes[1]", "cycle"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[1].children[0]", "second parent"},
        {MESH ",'nodes':[{'scale':[1,1],'children':[1]},{'mesh':0}]", "nodes[0].scale", "3 numbers, not 2"},
        {MESH ",'nodes':[{'mesh':0,'translation':[1e999,0,0]}]", "nodes[0]", "too large"},
        {MESH ",'nodes':[{'scale':[1e30,1,1],'children':[1]},{'mesh':0,'scale':[1e30,1,1]}]", "nodes[1]", "too large"},
        {MESH ",'nodes':[{'mesh':0,'skin':0},{'scale':'big'}],'skins':[{'joints':[1]}]", "nodes[1].scale", "array"},
        {"'scenes':[{'nodes':[0]}]", "scenes[0].nodes[0]", "out of range"},
        {NODE ",'meshes':[{}]", "meshes[0].primitives", "required"},
        {PRIMITIVE("'attributes':{'POSITION':9}"), FIRST ".attributes.POSITION", "out of range"},
        {PRIMITIVE("'attributes':{'POSITION':1}"), FIRST ".attributes.POSITION", "SCALAR, where VEC3"},
        {PRIMITIVE("'attributes':{'POSITION':0,'COLOR_0':3}"), FIRST ".attributes.COLOR_0", "count of 1"},
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':1"), FIRST ".indices", "index 3, at position 2"},
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':2"), FIRST ".indices", "at position 2"},
        {PRIMITIVE("'attributes':{'POSITION':0},'mode':7"), FIRST ".mode", "0 to 6"},
        {PRIMITIVE("'attributes':{'POSITION':0},'material':0"), FIRST ".material", "out of range"},
        {PAINTED ",'materials':[{'alphaMode':'GLASS'}]", "materials[0].alphaMode", "OPAQUE, MASK, BLEND"},
        {PRIMITIVE("'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0") ",'materials':[{'emissiveTexture':{'"
                                                                              "index':0}}],"
                                                                              "'textures':[{'source':0}],'images':[{'"
                                                                              "uri':'a.png'}]",
         FIRST ".attributes.TEXCOORD_0", "SCALAR, where VEC2"},
        {"'nodes':[{'extensions':{'KHR_lights_punctual':{'light':0}}}],'extensions':{'KHR_lights_punctual':{'lights':[{"
         "}]}}",
         "extensions.KHR_lights_punctual.lights[0].type", "required"},
    };
    start_sketch();
    BYTES("SCALAR", "", 0, 1, 3);
    FLOATS("SCALAR", 0, 2, 0.5f);
    FLOATS("VEC3", 0, 0, 0);
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], DIO_GLTF_INVALID, cases[i][1], cases[i][2]);
}

static void broken_views_and_accessors_matter_only_if_used(void **state) {
#define VIEW "'buffer':0,'byteLength':36"
#define VEC3 "'componentType':5126,'type':'VEC3'"
#define SPARSE(count, offset)                   \
    VEC3 ",'count':3,'sparse':{'count':" #count \
         ",'values':{'bufferView':1},'indices':{'bufferView':1,'byteOffset':" #offset ",'componentType':5121}}"
    static const char *const cases[][4] = {
        {VIEW ",'byteOffset':1", VEC3 ",'bufferView':1,'count':1", "bufferViews[1]", "run past"},
        {VIEW ",'byteOffset':18446744073709551615", VEC3 ",'bufferView':1,'count':1", "bufferViews[1].byteOffset",
         "whole number"},
        {"'buffer':1,'byteLength':1", VEC3 ",'bufferView':1,'count':1", "bufferViews[1].buffer", "out of range"},
        {VIEW ",'byteStride':8", VEC3 ",'bufferView':1,'count':3", "bufferViews[1].byteStride",
         "less than the 12 bytes"},
        {VIEW ",'byteStride':16", VEC3 ",'bufferView':1,'count':3", "accessors[1]", "needs 44 bytes"},
        {VIEW, VEC3 ",'bufferView':1,'count':357913942", "accessors[1]", "needs 4294967304 bytes"},
        {VIEW, VEC3 ",'bufferView':1,'count':3,'byteOffset':4", "accessors[1]", "needs 40 bytes"},
        {VIEW, VEC3 ",'count':-3", "accessors[1].count", "whole number"},
        {VIEW, "'componentType':5127,'type':'VEC3','count':1", "accessors[1].componentType", "5127"},
        {VIEW, "'componentType':5121,'type':'MAT3','bufferView':1,'count':4", "accessors[1]", "needs 48 bytes"},
        {VIEW, SPARSE(4, 0), "accessors[1].sparse.count", "0 to 3"},
        {VIEW, SPARSE(1, 14), "accessors[1].sparse.indices", "index 128"},
        {VIEW, SPARSE(1, 36), "accessors[1].sparse.indices", "needs 37 bytes"},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        start_sketch();
        add_view_json(cases[i][0]);
        add_accessor_json(cases[i][1]);
        assert_refused(SHOWING(1), DIO_GLTF_INVALID, cases[i][2], cases[i][3]);
        staged unused = stage_sketch(MESH "," NODE);
        assert_int_equal(unused.content.triangle_count, 1);
        if (!strstr(cases[i][1], "sparse")) assert_warns(unused.model, cases[i][3]);
        unstage(&unused);
    }
}

static void each_limit_is_an_option(void **state) {
#define LIMIT(name, least)                              \
    {                                                   \
        #name, offsetof(dio_model_options, name), least \
    }
    static const char members[] = MESH ",'nodes':[{'children':[1]},{'mesh':0,'children':[2]},{'mesh':0}]";
    start_sketch();
    const struct {
        const char *name;
        size_t offset;
        uint64_t least; // that admits the file
    } limits[] = {LIMIT(max_file_bytes, sketch_glb(members).size), LIMIT(max_nodes, 3), LIMIT(max_depth, 3),
                  LIMIT(max_instances, 2), LIMIT(max_triangles, 2)};
    dio_model model = {0};
    for (size_t i = 0; i < DIO_COUNT_OF(limits); i++) {
        dio_model_options options = dio_model_defaults();
        uint64_t *limit = (uint64_t *)((char *)&options + limits[i].offset);
        *limit = limits[i].least;
        assert_ok(load_sketch(members, &options, &model));
        dio_model_destroy(model);
        --*limit;
        assert_fails(load_sketch(members, &options, &model), DIO_LIMIT, limits[i].name);
    }
    dio_model_options options = dio_model_defaults();
    options.max_nodes = 2;
    assert_fails(load_sketch("'nodes':[{},{},{}] and no JSON, which is never parsed", &options, &model), DIO_LIMIT,
                 "3 nodes");
    assert_ok(load_sketch("'extras':{'nodes':[{},{},{}]},'nodes':[{'extras':{}},{'name':'{'}],'scenes':[{},{},{}]",
                          &options, &model));
    dio_model_destroy(model);
    options = dio_model_defaults();
    options.max_decoded_bytes = 1000;
    assert_fails(load_sketch(members, &options, &model), DIO_LIMIT, "max_decoded_bytes");
}

static char *repeat(const char *before, const char *item, int count, const char *after) {
    dio_text text = {0};
    dio_text_print(&text, "%s", before);
    for (int i = 0; i < count; i++) dio_text_print(&text, "%s", item);
    dio_text_print(&text, "%s", after);
    return text.chars;
}

static void assert_too_much(char *members, const char *cause) {
    assert_fails(load_sketch(members, NULL, &(dio_model){0}), DIO_LIMIT, cause);
    dio_free(members);
}

static void small_files_that_claim_much_are_refused(void **state) {
    static const float zeros[30000];
    start_sketch();
    assert_too_much(repeat("'extras':", "[", 100000, ""), "levels of JSON");
    add_accessor_json("'componentType':5126,'type':'VEC3','count':100000000");
    assert_too_much(repeat(SHOWING(1), "", 0, ""), "max_expansion");

    start_sketch();
    add_view_json("'buffer':0,'byteLength':1,'extensions':{'EXT_meshopt_compression':"
                  "{'buffer':0,'byteLength':36,'count':4000000000,'byteStride':256,'mode':'ATTRIBUTES'}}");
    assert_too_much(repeat("", "", 0, ""), "max_decoded_bytes");

    start_sketch();
    add_accessor(FLOAT, "VEC3", zeros, DIO_COUNT_OF(zeros), "");
    assert_too_much(repeat(MESH ",'nodes':[",
                           "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}},", 2000,
                           "{}]"),
                    "max_instances");
    char *targets = repeat("'meshes':[{'primitives':[{'attributes':{'POSITION':1},'targets':[", "{'POSITION':1},",
                           60000, "{}]}]}]");
    assert_too_much(targets, "decoded data");
}

static void warnings_are_capped(void **state) {
    start_sketch();
    char *members = repeat("'extensionsUsed':[", "'ACME_warp',", 99, "'ACME_warp']");
    staged scene = stage_sketch(members);
    dio_free(members);
    assert_int_equal(dio_model_count(scene.model, DIO_MODEL_WARNINGS), 65);
    assert_warns(scene.model, "extensionsUsed[63]: the extension ACME_warp");
    assert_warns(scene.model, "36 more warnings");
    unstage(&scene);
}

TEST_MAIN(TEST(broken_properties_are_located), TEST(broken_views_and_accessors_matter_only_if_used),
          TEST(each_limit_is_an_option), TEST(small_files_that_claim_much_are_refused), TEST(warnings_are_capped))
