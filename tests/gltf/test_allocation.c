// A file with every feature, loaded while each allocation fails in turn.
#include "gltf/sketch.h"

#include <diorama/platform.h>

#include <meshoptimizer.h>

static const char everything[] =
    "'extras':[NaN],'extensionsUsed':['ACME_warp'],'scene':0,'scenes':[{'nodes':[0,3,4]},{'nodes':[5]}],"
    "'nodes':[{'name':'root','children':[1,2],'translation':[1e7,0,0]},{'mesh':0,'skin':0,'weights':[0.5]},"
    "{'camera':0,'rotation':[0,0,0,1],'scale':[1,2,1],'extensions':{'KHR_lights_punctual':{'light':0},'KHR_node_"
    "visibility':{'visible':true}}},"
    "{'mesh':1,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'"
    "TRANSLATION':0,'ROTATION':4,'SCALE':1}}}},"
    "{'mesh':1,'translation':[-1e7,0,0]},{'mesh':0,'camera':1}],"
    "'meshes':[{'weights':[1],'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2,'COLOR_0':4,'JOINTS_"
    "0':3,'WEIGHTS_0':4},"
    "'indices':5,'material':0,'targets':[{'POSITION':8,'NORMAL':1}],'extensions':{'KHR_materials_variants':{'mappings':"
    "[{'material':1,'variants':[0]}]}}},"
    "{'attributes':{'POSITION':9,'NORMAL':1,'TANGENT':4},'mode':2}]},"
    "{'primitives':[{'attributes':{'POSITION':10,'TEXCOORD_0':11},'material':1,"
    "'extensions':{'KHR_draco_mesh_compression':{'bufferView':8,'attributes':{'POSITION':0,'TEXCOORD_0':1}}}}]}],"
    "'skins':[{'joints':[0,2],'inverseBindMatrices':6}],"
    "'materials':[{'alphaMode':'BLEND','normalTexture':{'index':0,'extensions':{'KHR_texture_transform':{'rotation':1,'"
    "texCoord':0}}}},"
    "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseTexture':{'index':1,'texCoord':2},'"
    "specularGlossinessTexture':{'index':2}}}}],"
    "'textures':[{'source':0,'sampler':0},{'source':0,'extensions':{'EXT_texture_webp':{'source':1}}},{'source':2}],'"
    "samplers':[{'wrapS':33071}],"
    "'images':[{'bufferView':9},{'uri':'a/../lost%20.png'},{'uri':'data:;base64,AAAA'},{'uri':'EVERYTHING.glb'}],"
    "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}},{'type':'orthographic','orthographic':{'xmag'"
    ":1,'ymag':1}}],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','spot':{'innerConeAngle':0.1}}]},'KHR_materials_"
    "variants':{'variants':[{'name':'v'}]}},"
    "'animations':[{'samplers':[{'input':7,'output':0},{'input':7,'output':4},{'input':7,'output':7,'interpolation':'"
    "STEP'},"
    "{'input':12,'output':1,'interpolation':'CUBICSPLINE'}],"
    "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}},{'sampler':1,'target':{'node':0,'path':'"
    "rotation'}},"
    "{'sampler':2,'target':{'node':1,'path':'weights'}},{'sampler':3,'target':{'node':4,'path':'scale'}},"
    "{'sampler':2,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/materials/0/"
    "alphaCutoff'}}}}]}]";

static file_bytes sketch_everything(void) {
    start_sketch();
    FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 1, 1);
    FLOATS("VEC2", 0, 0, 1, 0, 0, 1);
    BYTES("VEC4", "", 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0);
    FLOATS("VEC4", 0.5f, 0.5f, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1);
    BYTES("SCALAR", "", 0, 1, 2, 2, 1, 0);
    FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1);
    FLOATS("SCALAR", 0, 1, 2);
    add_draco_rectangle();
    add_png(4, 4, 10);
    unsigned char packed[256];
    size_t offset = sketch_size(),
           size = meshopt_encodeVertexBuffer(packed, sizeof packed, sketch_binary().data, 3, 12);
    add_view(packed, size, "");
    add_view_json(
        DIO_PATH("'buffer':0,'byteLength':36,'byteStride':12,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
                 "'byteOffset':%zu,'byteLength':%zu,'count':3,'byteStride':12,'mode':'ATTRIBUTES','filter':'NONE'}}",
                 offset, size));
    add_accessor_json("'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':2,'values':{'bufferView':1},"
                      "'indices':{'bufferView':5,'componentType':5121}}");
    add_accessor_json("'bufferView':11,'componentType':5126,'type':'VEC3','count':3");
    add_accessor_json("'componentType':5126,'type':'VEC3','count':4");
    add_accessor_json("'componentType':5126,'type':'VEC2','count':4");
    add_accessor_json("'bufferView':7,'componentType':5126,'type':'SCALAR','count':1");
    return sketch_glb(everything);
}

static dio_status use_stage(dio_model model, dio_stage stage) {
    dio_stage_content content = dio_stage_content_defaults();
    dio_stage_camera camera = dio_stage_camera_defaults();
    dio_playback playback = dio_playback_defaults();
    dio_dvec3 center;
    dio_bounds box;
    DIO_TRY(dio_stage_update(stage, &content));
    DIO_TRY(dio_stage_set_placement_count(stage, 2));
    if (dio_model_count(model, DIO_MODEL_VARIANTS)) DIO_TRY(dio_stage_set_variant(stage, 0));
    if (dio_model_count(model, DIO_MODEL_ANIMATIONS)) playback.animation = playback.next_animation = 0;
    playback.time = 0.4, playback.next_time = 1.7, playback.fade = 0.5f;
    DIO_TRY(dio_stage_animate(stage, 0, &playback, 1, 0));
    DIO_TRY(dio_stage_get_bounds(stage, DIO_NO_INDEX, &center, &box));
    if (dio_model_count(model, DIO_MODEL_CAMERAS)) DIO_TRY(dio_stage_get_camera(stage, 1, 0, &camera));
    return dio_stage_set_scene(stage, DIO_NO_INDEX);
}

static dio_status use_model(dio_model model) {
    dio_stage stage = {0};
    dio_status status = dio_stage_create(model, NULL, &stage);
    if (!status) status = use_stage(model, stage);
    if (stage.id && status == DIO_OUT_OF_MEMORY) assert_ok(use_stage(model, stage));
    dio_stage_destroy(stage);
    dio_model_destroy(model);
    return status;
}

static void every_failed_allocation_is_survived(void **state) {
    file_bytes glb = sketch_everything();
    const char *path = scratch_path("everything.glb");
    assert_ok(dio_write_file(path, glb.data, glb.size));
    assert_ok(dio_set_thread_count(1));
    dio_model_options options = dio_model_defaults();
    options.max_texture_size = 2;
    for (size_t successes = 0;; successes++) {
        dio_model model = {0};
        fail_allocation_after(successes);
        dio_status status = dio_model_load(path, &options, &model);
        if (!status) status = use_model(model);
        bool has_failed = stop_failing_allocations();
        check_status(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK, "", DIO_PATH("allocation %zu", successes),
                     __FILE__, __LINE__);
        if (has_failed) continue;
        assert_true(successes > 50);
        break;
    }
    assert_ok(dio_set_thread_count(0));
}

TEST_MAIN(TEST(every_failed_allocation_is_survived))
