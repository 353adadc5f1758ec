#include "reliability/large_inputs.h"
#include "reliability/showcase.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The texts are in the C library's memory, so that only the library's own use is counted and capped.
static char *text;
static size_t length;

static FILE *begin_model(void) {
    FILE *file = open_memstream(&text, &length);
    fputs("{'asset':{'version':'2.0'},", file);
    return file;
}

// `format` may use the item's number up to twice.
static void put_list(FILE *file, const char *name, const char *format, size_t first, size_t count) {
    fprintf(file, "'%s':[", name);
    for (size_t i = 0; i < count; i++) {
        if (i) fputc(',', file);
        fprintf(file, format, first + i, first + i);
    }
    fputs("],", file);
}

static dio_status load_and_pose(FILE *file) {
    fputs("'extras':0}", file);
    fclose(file);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    dio_model model = {0};
    dio_stage stage = {0};
    dio_stage_content content = dio_stage_content_defaults();
    dio_playback playback = dio_playback_defaults();
    dio_status status = dio_model_load_memory(text, length, NULL, &model);
    free(text);
    if (status) return status;
    playback.animation = dio_model_count(model, DIO_MODEL_ANIMATIONS) - 1;
    assert_ok(dio_stage_create(model, NULL, &stage));
    assert_ok(dio_stage_animate(stage, 0, &playback, 1, 0));
    assert_ok(dio_stage_update(stage, &content));
    dio_stage_destroy(stage);
    dio_model_destroy(model);
    return DIO_OK;
}

// An accessor with no view holds zeros: 0 is `count` vectors, 1 a time, and 2 a vector.
static void put_accessors(FILE *file, size_t count) {
    fprintf(file,
            "'accessors':[{'componentType':5126,'type':'VEC3','count':%zu},{'componentType':5126,'type':'SCALAR',"
            "'count':1},{'componentType':5126,'type':'VEC3','count':1}],",
            count);
}

#define MESH "{'primitives':[{'attributes':{'POSITION':0}}]}"

dio_status load_wide_model(size_t n) {
    FILE *file = begin_model();
    put_accessors(file, 3);
    put_list(file, "meshes", MESH, 0, 1);
    put_list(file, "nodes", "{'mesh':0}", 0, n);
    return load_and_pose(file);
}

dio_status load_deep_model(size_t n) {
    FILE *file = begin_model();
    fputs("'nodes':[", file);
    for (size_t i = 1; i < n; i++) fprintf(file, "{'children':[%zu]},", i);
    fputs("{}],", file);
    return load_and_pose(file);
}

dio_status load_model_of_meshes(size_t n) {
    FILE *file = begin_model();
    put_accessors(file, 3);
    put_list(file, "materials", "{'name':'%zu'}", 0, n);
    put_list(file, "meshes", "{'primitives':[{'attributes':{'POSITION':0},'material':%zu}]}", 0, n);
    put_list(file, "nodes", "{'mesh':%zu,'translation':[%zu,0,0]}", 0, n);
    return load_and_pose(file);
}

dio_status load_model_of_channels(size_t n) {
    FILE *file = begin_model();
    put_accessors(file, 3);
    put_list(file, "nodes", "{}", 0, n);
    fputs("'animations':[{", file);
    put_list(file, "samplers", "{'input':1,'output':2}", 0, n);
    put_list(file, "channels", "{'sampler':%zu,'target':{'node':%zu,'path':'translation'}}", 0, n);
    fputs("'name':''}],", file);
    return load_and_pose(file);
}

dio_status load_model_of_vertices(size_t n) {
    FILE *file = begin_model();
    put_accessors(file, n);
    put_list(file, "meshes", MESH, 0, 1);
    put_list(file, "nodes", "{'mesh':0}", 0, 1);
    return load_and_pose(file);
}

dio_status load_model_of_instances(size_t n) {
    FILE *file = begin_model();
    put_accessors(file, n);
    put_list(file, "meshes", MESH, 0, 1);
    put_list(file, "nodes", "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':0}}}}", 0, n);
    return load_and_pose(file);
}

// Radiance HDR, in which each of a row's four channels is one run of 100.
dio_status decode_rows(size_t n) {
    FILE *file = open_memstream(&text, &length);
    fprintf(file, "#?RADIANCE\n\n-Y %zu +X 100\n", n);
    for (size_t i = 0; i < n; i++) fwrite("\2\2\0\144\344\200\344\200\344\200\344\200", 1, 12, file);
    fclose(file);
    dio_image image = {0};
    dio_status status = dio_image_decode(text, length, NULL, &image);
    dio_image_destroy(image);
    free(text);
    return status;
}
