// Containers and URIs: files as exporters write them, and the folder that a model may not leave.
#include "gltf/sketch.h"

#include <diorama/platform.h>

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRIANGLE_BASE64 "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"
#define TEXTURED(uri)                                                                                             \
    PAINTED ",'materials':[{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0}}],'textures':[{'source':0}],'" \
            "images':[{'uri':'" uri "'}]"

static const char *save(const char *name, file_bytes bytes) {
    assert_ok(dio_write_file(scratch_path(name), bytes.data, bytes.size));
    return scratch_path(name);
}

static void assert_triangle(dio_model model) {
    staged scene = stage_model(model);
    assert_int_equal(scene.content.triangle_count, 1);
    assert_point(vertex_in_world(scene.content.surfaces, 0, 2), 0, 1, 0, 0);
    unstage(&scene);
}

static dio_status load_with_uri(const char *uri, const dio_model_options *options, dio_model *out) {
    return dio_model_load(save("models/model.gltf", sketch_gltf(uri, MESH "," NODE)), options, out);
}

static void make_folders(void) {
    start_sketch();
    mkdir(scratch_path("models"), 0777);
    mkdir(scratch_path("models/data"), 0777);
    mkdir(scratch_path("models-private"), 0777);
}

static void uris_are_read_as_exporters_write_them(void **state) {
    static const char *const cases[][2] = {
        {"a b.bin", "a b.bin"},
        {"a b.bin", "a%20b.bin"},
        {"caf\xc3\xa9.bin", "caf\xc3\xa9.bin"},
        {"caf\xc3\xa9.bin", "caf%C3%a9.bin"},
        {"caf\xc3\xa9.bin", "caf\\u00e9.bin"},
        {"data/c.bin", "data\\\\c.bin"},
        {"data/c.bin", ".%5Cdata%5Cc.bin"},
        {"data/c.bin", "./data//../data/c.bin"},
        {"data/c.bin", "../models/data/c.bin"},
        {"100%.bin", "100%.bin"},
        {"raw%20name.bin", "raw%20name.bin"},
        {"a+b #1.bin", "a+b #1.bin"},
#ifndef _WIN32
        {"a+b #1: x?.bin", "a+b #1: x?.bin"},
#endif
        {"..hidden", "..hidden"},
        {"unused", "data:application/octet-stream;base64," TRIANGLE_BASE64},
        {"unused", "DATA:text/plain;charset=utf-8;BASE64,\\n" TRIANGLE_BASE64 "=="},
    };
    make_folders();
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        save(DIO_PATH("models/%s", cases[i][0]), sketch_binary());
        dio_model model = {0};
        assert_ok(load_with_uri(cases[i][1], NULL, &model));
        assert_triangle(model);
        unlink(scratch_path(DIO_PATH("models/%s", cases[i][0])));
    }
}

static void json_is_read_as_exporters_write_it(void **state) {
    static const char text[] =
        "\xef\xbb\xbf\r\n{\"asset\":{\"version\":2.0,\"generator\":null},\"scene\":null,\"extras\":{\"id\":"
        "123456789012345678901234},"
        "\"buffers\":[{\"byteLength\":3.6e1,\"uri\":\"data:;base64," TRIANGLE_BASE64 "\"}],"
        "\"bufferViews\":[{\"buffer\":0.0,\"byteLength\":36,\"byteStride\":0}],\"animations\":[],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126.0,\"count\":3.0,\"type\":\"VEC3\"}],"
        "\"meshes\":[{\"name\":7,\"primitives\":[{\"attributes\":{\"POSITION\":0.0},\"material\":null}]}],"
        "\"nodes\":[{\"name\":\"a\\u0000b\",\"mesh\":0,\"children\":[],\"rotation\":[0,0,0,0]}]}\r\n\0\0";
    dio_model model = {0};
    assert_ok(dio_model_load_memory(text, sizeof text, NULL, &model));
    assert_triangle(model);
    start_sketch();
    assert_ok(dio_model_load(save("MODEL.GLTF", sketch_glb(MESH "," NODE)), NULL, &model));
    assert_triangle(model);
}

static void a_model_stays_in_its_folder(void **state) {
    make_folders();
    const char *secret = save("models-private/secret.bin", sketch_binary());
    assert_int_equal(symlink(secret, scratch_path("models/link.bin")), 0);
    assert_int_equal(symlink("../models-private", scratch_path("models/linked")), 0);
    dio_path_text absolute = dio_format_path("%s", secret), as_uri = dio_format_path("file://%s", secret);
    dio_path_text root = dio_format_path("%s", scratch_path(""));
    const char *escapes[] = {"../models-private/secret.bin",
                             "..\\\\models-private\\\\secret.bin",
                             "%2e%2e%2Fmodels-private/secret.bin",
                             "data/../../models-private/secret.bin",
                             "link.bin",
                             "linked/secret.bin",
                             absolute.text,
                             as_uri.text};
    dio_model model = {0};
    dio_model_options wide = dio_model_defaults();
    wide.root = root.text;
    for (size_t i = 0; i < DIO_COUNT_OF(escapes); i++) {
        assert_fails(load_with_uri(escapes[i], NULL, &model), DIO_GLTF_URI, "--root");
        assert_string_equal(dio_last_error()->path, "buffers[0].uri");
        assert_ok(load_with_uri(escapes[i], &wide, &model));
        assert_triangle(model);
    }
    assert_fails(load_with_uri("../absent.bin", NULL, &model), DIO_GLTF_URI, "outside the model's folder");
    assert_fails(load_with_uri("../../absent.bin", &wide, &model), DIO_GLTF_URI, "outside the model's folder");
    assert_fails(load_with_uri("https://example.invalid/a.bin", &wide, &model), DIO_GLTF_URI, "network");
    assert_fails(load_with_uri("C:\\\\models\\\\a.bin", &wide, &model), DIO_GLTF_URI, "Windows drive");
}

static void a_buffer_that_cannot_be_read_is_named(void **state) {
    make_folders();
    assert_int_equal(mkfifo(scratch_path("models/pipe"), 0666), 0);
    save("models/short.bin", (file_bytes){sketch_binary().data, 35});
    dio_model model = {0};
    assert_fails(load_with_uri("absent.bin", NULL, &model), DIO_IO, "\"absent.bin\": No such file");
    assert_fails(load_with_uri("pipe", NULL, &model), DIO_IO, "not a regular file");
    assert_fails(load_with_uri("short.bin", NULL, &model), DIO_GLTF_INVALID, "short.bin is truncated");
    assert_fails(load_with_uri("short.bin%00.x", NULL, &model), DIO_IO, "short.bin%00.x");
    assert_fails(load_with_uri("data:;base64,AA*A", NULL, &model), DIO_GLTF_INVALID, "not base64");
    assert_fails(dio_model_load(scratch_path("absent.glb"), NULL, &model), DIO_IO, "absent.glb");
    file_bytes text = sketch_gltf("short.bin", MESH "," NODE);
    assert_fails(dio_model_load_memory(text.data, text.size, NULL, &model), DIO_GLTF_URI, "no folder");
}

static void a_lost_picture_is_a_warning(void **state) {
    static const char *const cases[][2] = {
        {TEXTURED("lost \\u001b[2J.png"), "images[0]: texture left out: cannot open \"lost ?[2J.png\""},
        {TEXTURED("t.bin"), "\"t.bin\""},
        {TEXTURED("../t.png"), "--root"},
        {TEXTURED("http://example.invalid/t.png"), "network"},
    };
    make_folders();
    save("models/t.bin", sketch_binary());
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        staged scene = stage_file(save("models/t.gltf", sketch_gltf("t.bin", cases[i][0])));
        assert_warns(scene.model, cases[i][1]);
        const dio_material *material = scene.content.surfaces->material;
        assert_int_equal(material->maps[DIO_MAP_EMISSIVE].image.id, 0);
        assert_near(material->emissive.r * material->emissive_strength, 0, 0);
        assert_int_equal(dio_model_count(scene.model, DIO_MODEL_FILES), i == 0 ? 3 : 2);
        assert_non_null(strstr(dio_model_name(scene.model, DIO_MODEL_FILES, 1), "models/t.bin"));
        unstage(&scene);
    }
}

// Where the system ignores letter case, the name as the model has it leads to the file too.
static bool is_same_file(const char *path, const char *other) {
    dio_file_info a, b;
    assert_ok(dio_get_file_info(path, &a));
    assert_ok(dio_get_file_info(other, &b));
    return a.kind != DIO_FILE_NONE && a.number == b.number;
}

static bool lists_file(dio_model model, const char *ending) {
    for (uint32_t i = 0; i < dio_model_count(model, DIO_MODEL_FILES); i++) {
        const char *path = dio_model_name(model, DIO_MODEL_FILES, i);
        if (is_same_file(path, scratch_path(ending))) return true;
        if (strlen(path) >= strlen(ending) && strcmp(path + strlen(path) - strlen(ending), ending) == 0) return true;
    }
    return false;
}

static void a_name_in_another_letter_case_is_found(void **state) {
    static const char *const cases[][2] = {{"Mesh.BIN", "mesh.bin"},
                                           {"data/Deep.bin", "DATA\\\\deep.BIN"},
                                           {"\xd0\x94\xc3\x89.bin", "\xd0\xb4%C3%A9.bin"}};
    make_folders();
    dio_model model = {0};
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        save(DIO_PATH("models/%s", cases[i][0]), sketch_binary());
        assert_ok(load_with_uri(cases[i][1], NULL, &model));
        assert_true(lists_file(model, DIO_PATH("models/%s", cases[i][0])));
        assert_triangle(model);
    }
#ifndef _WIN32 // There, two names cannot differ in case alone, and the tests make no links.
    save("models/MESH.bin", (file_bytes){sketch_binary().data, 1});
    assert_fails(load_with_uri("mesh.bin", NULL, &model), DIO_IO, "both \"MESH.bin\" and \"Mesh.BIN\"");
    assert_ok(load_with_uri("Mesh.BIN", NULL, &model));
    assert_triangle(model);

    save("models-private/Secret.bin", sketch_binary());
    assert_int_equal(symlink("../models-private", scratch_path("models/Door")), 0);
    assert_fails(load_with_uri("door/SECRET.bin", NULL, &model), DIO_GLTF_URI, "outside");
    assert_fails(load_with_uri("Door/SECRET.bin", NULL, &model), DIO_GLTF_URI, "outside");
#endif
}

static void files_that_are_named_and_not_read_are_listed(void **state) {
    make_folders();
    save("models/t.bin", sketch_binary());
    save("models/Unused.png", sketch_binary());
    staged scene =
        stage_file(save("models/t.gltf", sketch_gltf("t.bin", "'images':[{'uri':'unused.png'},{'uri':'gone.png'}]")));
    assert_true(lists_file(scene.model, "models/Unused.png") && lists_file(scene.model, "models/gone.png"));
    assert_int_equal(dio_model_count(scene.model, DIO_MODEL_WARNINGS), 0);
    unstage(&scene);
}

static bool serve(const char *path, const void **out_bytes, size_t *out_size, void *user) {
    bool is_model = strcmp(path, "pack/model.gltf") == 0;
    file_bytes bytes = is_model ? sketch_gltf(user, MESH "," NODE) : sketch_binary();
    *out_bytes = bytes.data, *out_size = bytes.size;
    return is_model || strcmp(path, "pack/a b.bin") == 0 || strcmp(path, "common.bin") == 0;
}

static void a_callback_replaces_the_file_system(void **state) {
    start_sketch();
    dio_model model = {0};
    dio_model_options options = dio_model_defaults();
    options.read = serve;
    options.user = "x/../a%20b.bin";
    assert_ok(dio_model_load("pack/model.gltf", &options, &model));
    assert_triangle(model);
    options.user = "absent.bin";
    assert_fails(dio_model_load("pack/model.gltf", &options, &model), DIO_IO, "absent.bin");
    options.user = "../common.bin";
    assert_fails(dio_model_load("pack/model.gltf", &options, &model), DIO_GLTF_URI, "outside");
    options.root = ".";
    assert_ok(dio_model_load("pack/model.gltf", &options, &model));
    assert_triangle(model);
    options.user = "../../common.bin";
    assert_fails(dio_model_load("pack/model.gltf", &options, &model), DIO_GLTF_URI, "outside");
}

static void a_glb_cut_anywhere_is_refused(void **state) {
    start_sketch();
    file_bytes glb = sketch_glb(MESH "," NODE);
    dio_model model = {0};
    for (size_t size = 4; size < glb.size; size++) {
        assert_fails(dio_model_load_memory(glb.data, size, NULL, &model), DIO_GLTF_INVALID, "truncated");
    }
    assert_ok(dio_model_load_memory(glb.data, glb.size + 5, NULL, &model));
    assert_triangle(model);
    glb.data[15] = 0xff;
    assert_fails(dio_model_load_memory(glb.data, glb.size, NULL, &model), DIO_GLTF_INVALID, "chunk at byte 12");
    glb.data[4] = 1;
    assert_fails(dio_model_load_memory(glb.data, glb.size, NULL, &model), DIO_GLTF_UNSUPPORTED, "version 1");
}

static void what_is_not_gltf_is_named(void **state) {
    static const struct {
        const char *text, *cause;
        dio_status status;
    } cases[] = {
        {" \n", "empty", DIO_GLTF_INVALID},
        {"<html>", "a web page", DIO_GLTF_INVALID},
        {"\xff\xfe{", "UTF-16", DIO_GLTF_INVALID},
        {"version https://git-lfs.github.com/spec/v1", "Git LFS", DIO_GLTF_INVALID},
        {"{\n\"a\":1,\n}", "line 3", DIO_GLTF_INVALID},
        {"{}", "asset", DIO_GLTF_INVALID},
        {"{\"asset\":{\"version\":\"1.0\"}}", "only glTF 2", DIO_GLTF_UNSUPPORTED},
        {"{\"asset\":{\"version\":\"2.0\"},\"extensionsRequired\":[\"ACME_warp\"]}", "ACME_warp", DIO_GLTF_UNSUPPORTED},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        dio_model model = {0};
        assert_fails(dio_model_load_memory(cases[i].text, strlen(cases[i].text), NULL, &model), cases[i].status,
                     cases[i].cause);
    }
}

static void count_message(dio_severity severity, const dio_error *error, void *user) {
    ((int *)user)[severity]++;
}

static void the_callback_hears_each_problem_once(void **state) {
    int heard[2] = {0, 0};
    dio_model model = {0};
    start_sketch();
    dio_set_message_callback(count_message, heard);
    assert_refused("'nodes':[{'mesh':1,'skin':2}]", DIO_GLTF_INVALID, "nodes[0].mesh", "out of range");
    assert_ok(load_sketch(TEXTURED("lost.png"), NULL, &model));
    assert_string_equal(dio_last_error()->path, "nodes[0].mesh");
    dio_set_message_callback(NULL, NULL);
    assert_int_equal(heard[DIO_SEVERITY_WARNING], 1);
    assert_int_equal(heard[DIO_SEVERITY_ERROR], 1);
    dio_model_destroy(model);
}

static void a_model_describes_itself(void **state) {
    start_sketch();
    FLOATS("SCALAR", 0.5f, 1, 2.5f);
    static const char members[] =
        "'asset':{'version':'2.0','generator':'a sketch','copyright':'nobody'},'extensionsUsed':['KHR_materials_ior'],"
        "'scenes':[{},{'name':'Night'}],'scene':1,'nodes':[{'children':[1]},{'mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}},{'attributes':{'POSITION':0},'mode':0}]}],"
        "'animations':[{'name':'Walk','samplers':[{'input':1,'output':0}],'channels':[{'sampler':0,'target':{'node':0,'"
        "path':'scale'}}]}]";
    dio_model model = {0};
    dio_model_info info = dio_model_info_defaults();
    double duration = 0;
    assert_ok(load_sketch(members, NULL, &model));
    assert_ok(dio_model_get_info(model, &info));
    assert_ok(dio_model_get_duration(model, 0, &duration));
    assert_string_equal(info.generator, "a sketch");
    assert_string_equal(info.copyright, "nobody");
    assert_true(info.primitive_count == 2 && info.vertex_count == 6 && info.triangle_count == 1 && info.depth == 2);
    assert_int_equal(info.file_bytes, sketch_glb(members).size);
    assert_near(duration, 2.5, 0);
    assert_string_equal(dio_model_name(model, DIO_MODEL_SCENES, info.default_scene), "Night");
    assert_string_equal(dio_model_name(model, DIO_MODEL_EXTENSIONS, 0), "KHR_materials_ior");
    dio_model_destroy(model);
    assert_int_equal(dio_model_count(model, DIO_MODEL_NODES), 0);
}

TEST_MAIN(TEST(a_model_describes_itself), TEST(uris_are_read_as_exporters_write_them),
          TEST(json_is_read_as_exporters_write_it), TEST(a_model_stays_in_its_folder),
          TEST(a_buffer_that_cannot_be_read_is_named), TEST(a_lost_picture_is_a_warning),
          TEST(a_name_in_another_letter_case_is_found), TEST(files_that_are_named_and_not_read_are_listed),
          TEST(a_callback_replaces_the_file_system), TEST(a_glb_cut_anywhere_is_refused),
          TEST(what_is_not_gltf_is_named), TEST(the_callback_hears_each_problem_once))
