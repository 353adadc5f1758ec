// Accessors, primitive modes, compression and tangents.
#include "gltf/sketch.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdio.h>

static staged stage_primitive(const char *members, const char *more) {
    return stage_sketch(DIO_PATH(NODE ",'meshes':[{'primitives':[{%s}]}]%s", members, more));
}

static void integers_are_normalized_by_the_formulas(void **state) {
    start_sketch();
    add_accessor(INT8, "VEC3", DIO_LIST(int8_t, -128, -127, 127, 64, 0, 0, 0, 0, 0), ",'normalized':true");
    add_accessor(INT16, "VEC2", DIO_LIST(int16_t, -32768, 16384, 0, 0, 0, 0), ",'normalized':true");
    add_accessor(UINT16, "VEC2", DIO_LIST(uint16_t, 65535, 7, 0, 0, 0, 0), "");
    BYTES("VEC3", "", 255, 51, 0, 0, 0, 0, 0, 0, 0);
    add_accessor(INT16, "VEC3", DIO_LIST(int16_t, 0, 300, -400, 0, 0, 1, 0, 0, 0), ",'normalized':true");
    staged scene =
        stage_primitive("'attributes':{'POSITION':1,'TEXCOORD_0':2,'TEXCOORD_1':3,'COLOR_0':4,'NORMAL':5}", "");
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    assert_point(mesh.positions[0], -1, -1, 1, 0);
    assert_near(mesh.positions[1].x, 64 / 127.0, 1e-7);
    assert_near(mesh.uv0[0].x, -1, 0);
    assert_near(mesh.uv0[0].y, 16384 / 32767.0, 1e-7);
    assert_near(mesh.uv1[0].x, 65535, 0);
    assert_memory_equal(mesh.colors, (&(dio_rgba){1, 0.2f, 0, 1}), sizeof(dio_rgba));
    assert_point(mesh.normals[0], 0, 0.6, -0.8, 1e-6);
    unstage(&scene);
}

static void interleaved_and_sparse_accessors_are_unpacked(void **state) {
    static const float vertices[] = {9, 1, 2, 3, 9, 9, 4, 5, 6, 9, 9, 7, 8, 9};
    start_sketch();
    add_view(vertices, sizeof vertices, ",'byteStride':20");
    add_view((uint16_t[]){0, 1}, 4, "");
    add_view((float[]){-1, -2, -3}, 12, "");
#define SPARSE                                                                                                \
    "'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':1,'values':{'bufferView':3},'indices':{'" \
    "bufferView':2,'byteOffset':2,'componentType':5123}}"
    add_accessor_json("'bufferView':1,'byteOffset':4," SPARSE);
    add_accessor_json(SPARSE);
    add_accessor_json("'componentType':5126,'type':'VEC2','count':3");
    staged scene = stage_primitive("'attributes':{'POSITION':1,'TEXCOORD_0':3},'targets':[{'POSITION':2}]", "");
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    assert_memory_equal(mesh.positions, ((float[]){1, 2, 3, -1, -2, -3, 7, 8, 9}), 36);
    assert_memory_equal(mesh.morph_targets[0].positions, ((float[]){0, 0, 0, -1, -2, -3, 0, 0, 0}), 36);
    assert_memory_equal(mesh.uv0, ((float[6]){0}), 24);
    unstage(&scene);
}

static void every_mode_becomes_a_list(void **state) {
    static const struct {
        dio_topology topology;
        const char *corners;
    } modes[] = {{DIO_POINT_LIST, "01234"},       {DIO_LINE_LIST, "0123"},    {DIO_LINE_LIST, "0112233440"},
                 {DIO_LINE_LIST, "01122334"},     {DIO_TRIANGLE_LIST, "012"}, {DIO_TRIANGLE_LIST, "012132234"},
                 {DIO_TRIANGLE_LIST, "120230340"}};
    start_sketch();
    FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0);
    BYTES("SCALAR", "", 4, 3, 2, 1, 0);
    for (size_t i = 0; i < DIO_COUNT_OF(modes) * 2; i++) {
        bool is_indexed = i % 2;
        staged scene = stage_primitive(
            DIO_PATH("'attributes':{'POSITION':1},'mode':%zu%s", i / 2, is_indexed ? ",'indices':2" : ""), "");
        dio_mesh_data mesh = mesh_of(scene.content.surfaces);
        char corners[16] = "";
        for (size_t k = 0; k < (mesh.indices ? mesh.index_count : mesh.vertex_count); k++) {
            int x = (int)mesh.positions[mesh.indices ? mesh.indices[k] : k].x;
            corners[k] = (char)('0' + (is_indexed ? 4 - x : x));
        }
        assert_int_equal(mesh.topology, modes[i / 2].topology);
        assert_string_equal(corners, modes[i / 2].corners);
        unstage(&scene);
    }
}

static void primitives_keep_only_their_own_vertices_and_share_equal_ones(void **state) {
    float many[100][3] = {{0}};
    for (size_t i = 0; i < 100; i++) many[i][0] = (float)i;
    many[50][0] = NAN;
    start_sketch();
    add_accessor(FLOAT, "VEC3", many, 300, "");
    add_accessor(UINT32, "SCALAR", DIO_LIST(uint32_t, 90, 10, 20, 20, 10, 30), "");
#define PART "{'attributes':{'POSITION':1},'indices':2}"
    staged scene = stage_sketch("'nodes':[{'mesh':0},{'mesh':1}],'meshes':[{'primitives':[" PART
                                "]},{'primitives':[" PART ",{'attributes':{}}]}]");
    assert_int_equal(scene.content.surface_count, 2);
    assert_int_equal(scene.content.surfaces[0].mesh.id, scene.content.surfaces[1].mesh.id);
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    assert_int_equal(mesh.vertex_count, 4);
    assert_near(mesh.positions[mesh.indices[0]].x, 90, 0);
    assert_near(mesh.positions[mesh.indices[5]].x, 30, 0);
    assert_warns(scene.model, "meshes[1].primitives[1]: the primitive has no POSITION");
    unstage(&scene);
}

static void the_heaviest_influences_are_kept_and_sum_to_one(void **state) {
    start_sketch();
    BYTES("VEC4", "", 0, 1, 2, 3, 2, 200, 0, 0, 5, 0, 0, 0);
    BYTES("VEC4", "", 4, 5, 6, 7, 0, 0, 0, 0, 0, 0, 0, 0);
    BYTES("VEC4", "", 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    FLOATS("VEC4", 1, 2, 3, 4, 0.3f, 0, 0.1f, -1, 0, 0, 0, 0);
    FLOATS("VEC4", 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0, 0);
    FLOATS("VEC4", 9, 0, 0, 0, 0, 0, 0, 0, 0, NAN, 0, 0);
    staged scene = stage_primitive(
        "'attributes':{'POSITION':0,'JOINTS_0':1,'JOINTS_1':2,'JOINTS_2':3,'WEIGHTS_0':4,'WEIGHTS_1':5,'WEIGHTS_2':6}",
        "");
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    assert_int_equal(mesh.influences, 8);
    assert_memory_equal(mesh.joints, ((uint16_t[24]){8, 7, 6, 5, 4, 3, 2, 1, 2, 0, [16] = 5}), 48);
    assert_near(mesh.weights[0], 9 / 44.0, 1e-7);
    assert_near(mesh.weights[8], 0.75, 1e-7);
    assert_near(mesh.weights[16], 1, 0);
    unstage(&scene);
}

static void add_packed_view(const unsigned char *bytes, size_t size, const char *extension, const char *members) {
    size_t offset = sketch_size();
    add_view(bytes, size, "");
    add_view_json(
        DIO_PATH("'buffer':0,'byteLength':1,'extensions':{'%s':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,%s}}",
                 extension, offset, size, members));
}

static void meshopt_views_are_decoded(void **state) {
    static const float positions[12] = {0, 0, 0, 1.5f, 0, 0, 0, 2.25f, 0, 4, 4, 4};
    static const unsigned indices[] = {0, 1, 2, 2, 1, 3};
    unsigned char filtered[sizeof positions], packed[1024];
    meshopt_encodeFilterExp(filtered, 4, 12, 15, positions, meshopt_EncodeExpSeparate);
    start_sketch();
    add_packed_view(packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 4, 12),
                    "KHR_meshopt_compression", "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','count':4,'byteStride':12");
    add_packed_view(packed, meshopt_encodeIndexSequence(packed, sizeof packed, indices, 6), "EXT_meshopt_compression",
                    "'mode':'INDICES','count':6,'byteStride':2");
    add_accessor_json("'bufferView':2,'componentType':5126,'type':'VEC3','count':4");
    add_accessor_json("'bufferView':4,'componentType':5123,'type':'SCALAR','count':6");
    staged scene = stage_primitive("'attributes':{'POSITION':1},'indices':2", "");
    assert_memory_equal(mesh_of(scene.content.surfaces).positions, positions, sizeof positions);
    assert_memory_equal(mesh_of(scene.content.surfaces).indices, indices, sizeof indices);
    unstage(&scene);

    add_packed_view(packed, 8, "EXT_meshopt_compression", "'mode':'TRIANGLES','count':300,'byteStride':4");
    add_accessor_json("'bufferView':6,'componentType':5126,'type':'VEC3','count':3");
    assert_refused(SHOWING(3), DIO_GLTF_INVALID, "bufferViews[6].extensions.EXT_meshopt_compression", "damaged");
    add_packed_view(packed, 8, "EXT_meshopt_compression",
                    "'mode':'ATTRIBUTES','count':4,'byteStride':4,'filter':'QUATERNION'");
    add_accessor_json("'bufferView':8,'componentType':5126,'type':'VEC3','count':1");
    assert_refused(SHOWING(4), DIO_GLTF_INVALID, "bufferViews[8].extensions.EXT_meshopt_compression",
                   "byteStride of 8");
}

#define DRACO(id)                                                                                               \
    NODE ",'meshes':[{'primitives':[{'attributes':{'POSITION':1,'TEXCOORD_0':2},'extensions':{'KHR_draco_mesh_" \
         "compression':{'bufferView':1,'attributes':{'POSITION':0,'TEXCOORD_0':" #id "}}}}]}]"

static void draco_meshes_are_decoded(void **state) {
    static const char where[] = "meshes[0].primitives[0].extensions.KHR_draco_mesh_compression";
    start_sketch();
    unsigned char *stream = sketch_binary().data + sketch_size();
    add_draco_rectangle();
    add_accessor_json("'componentType':5126,'type':'VEC3','count':4");
    add_accessor_json("'componentType':5126,'type':'VEC2','count':4");
    staged scene = stage_sketch(DRACO(1));
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    assert_int_equal(scene.content.triangle_count, 2);
    double area = 0;
    for (size_t i = 0; i < 6; i++) {
        dio_vec3 p = mesh.positions[mesh.indices[i]], next = mesh.positions[mesh.indices[i / 3 * 3 + (i + 1) % 3]];
        area += (p.x * next.y - p.y * next.x) / 2;
        assert_point(p, 2 * mesh.uv0[mesh.indices[i]].x, mesh.uv0[mesh.indices[i]].y, 0, 2e-3);
    }
    assert_near(area, 2, 0.01);
    unstage(&scene);

    assert_refused(DRACO(7), DIO_GLTF_INVALID, where, "no attribute 7");
    stream[13] = 100; // the number of triangles
    assert_refused(DRACO(1), DIO_GLTF_INVALID, where, "damaged");
    stream[13] = stream[14] = stream[15] = stream[16] = 0xff, stream[17] = 0;
    assert_refused(DRACO(1), DIO_LIMIT, "meshes[0].primitives[0]", "decoded data");
    stream[0] = 'X';
    assert_refused(DRACO(1), DIO_GLTF_INVALID, where, "does not hold Draco data");
}

static void tangents_follow_u_and_split_at_a_mirror(void **state) {
    static const char primitive[] =
        "'attributes':{'POSITION':1,'NORMAL':2,'TEXCOORD_0':3,'COLOR_0':1},'indices':4,'material':0";
    start_sketch();
    FLOATS("VEC3", 0, 0, 0, 0, 1, 0, 1, 0, 0, -1, 0, 0);
    FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    FLOATS("VEC2", 0, 1, 0, 0, 1, 1, 1, 1);
    BYTES("SCALAR", "", 0, 2, 1, 0, 1, 3);
    staged scene = stage_primitive(
        primitive, ",'materials':[{'extensions':{'KHR_materials_anisotropy':{'anisotropyStrength':1}}}]");
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    assert_int_equal(mesh.vertex_count, 6);
    for (size_t corner = 0; corner < 6; corner++) {
        // On both sides the bitangent, cross(normal, tangent) * w, points up the picture, which is +Y.
        uint32_t vertex = mesh.indices[corner];
        assert_point(mesh.tangents[vertex], corner < 3 ? 1 : -1, 0, 0, 1e-6);
        assert_near(mesh.tangents[vertex].w, corner < 3 ? 1 : -1, 0);
        assert_near(mesh.colors[vertex].g, mesh.positions[vertex].y, 0);
    }
    unstage(&scene);
    scene = stage_primitive(primitive, ",'materials':[{}]");
    assert_null(mesh_of(scene.content.surfaces).tangents);
    unstage(&scene);
}

// A triangle in the plane z = 0, on which u rises along +X and v along -Y. TEXCOORD_2 is that turned a quarter.
static staged stage_mapped_triangle(const char *primitive, const char *more) {
    start_sketch();
    FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    FLOATS("VEC2", 0, 1, 1, 1, 0, 0);
    FLOATS("VEC2", 0, 0, 0, 1, 1, 0);
    FLOATS("SCALAR", 0);
    int png = add_png(1, 1, 128);
    char members[2048];
    snprintf(members, sizeof members,
             NODE ",'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2,'TEXCOORD_2':3},"
                  "'material':0%s}]}],'textures':[{'source':0}],'images':[{'bufferView':%d}],%s",
             primitive, png, more);
    return stage_sketch(members);
}

#define TURNED(transform) "{'index':0,'extensions':{'KHR_texture_transform':{" transform "}}}"

static void tangents_follow_the_texture_transform(void **state) {
    // The tangent is the way that the transformed u rises, and the bitangent the way that the transformed v falls.
    static const struct {
        const char *material;
        dio_vec4 tangent;
    } cases[] = {
        {"'materials':[{'normalTexture':" TURNED("'scale':[3,5],'offset':[0.5,0.5]") "}]", {1, 0, 0, 1}},
        {"'materials':[{'normalTexture':" TURNED("'scale':[-1,1]") "}]", {-1, 0, 0, -1}},
        {"'materials':[{'normalTexture':" TURNED("'scale':[1,-1]") "}]", {1, 0, 0, -1}},
        {"'materials':[{'normalTexture':" TURNED("'rotation':1.5707963267948966") "}]", {0, -1, 0, 1}},
        {"'materials':[{'normalTexture':" TURNED("'rotation':0.7853981633974483,'scale':[4,3]") "}]",
         {0.6f, -0.8f, 0, 1}},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        staged scene = stage_mapped_triangle("", cases[i].material);
        dio_vec4 tangent = mesh_of(scene.content.surfaces).tangents[0], expected = cases[i].tangent;
        assert_point(tangent, expected.x, expected.y, expected.z, 1e-6);
        assert_near(tangent.w, expected.w, 0);
        unstage(&scene);
    }
}

static void tangents_that_cannot_serve_every_map_are_left_to_the_renderer(void **state) {
    static const char *const cases[] = {
        "'materials':[{'normalTexture':{'index':0},'extensions':{'KHR_materials_clearcoat':{'clearcoatNormalTexture'"
        ":" TURNED("'rotation':1") "}}}]",
        "'materials':[{'normalTexture':{'index':0}}],'animations':[{'samplers':[{'input':4,'output':4}],'channels':[{"
        "'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':"
        "'/materials/0/normalTexture/extensions/KHR_texture_transform/rotation'}}}}]}]",
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        staged scene = stage_mapped_triangle("", cases[i]);
        assert_null(mesh_of(scene.content.surfaces).tangents);
        unstage(&scene);
    }
}

static void a_variant_gets_its_own_coordinates_and_tangents(void **state) {
    staged scene = stage_mapped_triangle(",'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants'"
                                         ":[0]},{'material':2,'variants':[1]}]}}",
                                         "'materials':[{'normalTexture':{'index':0}},{'normalTexture':{'index':0,'"
                                         "texCoord':2}},{'normalTexture':{'index':0,"
                                         "'scale':2}}],'extensions':{'KHR_materials_variants':{'variants':[{},{}]}}");
    dio_mesh own = scene.content.surfaces->mesh;
    assert_ok(dio_stage_set_variant(scene.stage, 0));
    refresh(&scene);
    dio_mesh_data mesh = mesh_of(scene.content.surfaces);
    const dio_vec2 *uvs = scene.content.surfaces->material->maps[DIO_MAP_NORMAL].uv_set ? mesh.uv1 : mesh.uv0;
    assert_memory_equal(uvs, ((float[]){0, 0, 0, 1, 1, 0}), 24);
    assert_point(mesh.tangents[0], 0, 1, 0, 1e-6);
    assert_ok(dio_stage_set_variant(scene.stage, 1));
    refresh(&scene);
    assert_int_equal(scene.content.surfaces->mesh.id, own.id);
    unstage(&scene);
}

// So many accessors make the reader let go of their JSON, and the nodes' and meshes', before it makes the meshes.
static void a_large_assembly_keeps_its_names_and_its_errors(void **state) {
    start_sketch();
    int indices = BYTES("SCALAR", "", 0, 1, 7);
    for (int i = 0; i < 10000; i++) add_accessor_json("'componentType':5126,'type':'VEC3','count':1");
    staged scene = stage_sketch("'nodes':[{'mesh':0,'name':'bolt'}]," MESH);
    assert_string_equal(dio_model_name(scene.model, DIO_MODEL_NODES, 0), "bolt");
    assert_int_equal(scene.content.surface_count, 1);
    unstage(&scene);
    assert_refused(DIO_PATH(NODE ",'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':%d}]}]", indices),
                   DIO_GLTF_INVALID, "meshes[0].primitives[0].indices", "7");
}

TEST_MAIN(TEST(a_large_assembly_keeps_its_names_and_its_errors), TEST(tangents_follow_the_texture_transform),
          TEST(tangents_that_cannot_serve_every_map_are_left_to_the_renderer),
          TEST(a_variant_gets_its_own_coordinates_and_tangents), TEST(integers_are_normalized_by_the_formulas),
          TEST(interleaved_and_sparse_accessors_are_unpacked), TEST(every_mode_becomes_a_list),
          TEST(primitives_keep_only_their_own_vertices_and_share_equal_ones),
          TEST(the_heaviest_influences_are_kept_and_sum_to_one), TEST(meshopt_views_are_decoded),
          TEST(draco_meshes_are_decoded), TEST(tangents_follow_u_and_split_at_a_mirror))
