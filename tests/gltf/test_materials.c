// Materials, their maps and pictures, and variants.
#include "gltf/sketch.h"

#include <math.h>

#define EXTENSION(name, members) "'extensions':{'KHR_materials_" name "':{" members "}}"
#define METAL(members) "'pbrMetallicRoughness':{" members "}"
#define ONE_PICTURE "'textures':[{'source':0}],'images':[{'bufferView':1,'mimeType':'image/jpeg'}]"

static staged stage_material(const char *members) {
    start_sketch();
    add_png(2, 2, 10);
    return stage_sketch(DIO_PATH(PAINTED "," ONE_PICTURE ",'materials':[{%s}]", members));
}

static void each_factor_reaches_its_field_alone(void **state) {
#define AT(field) offsetof(dio_material, field)
    static const struct {
        const char *members;
        size_t offset;
    } cases[] = {
        {METAL("'baseColorFactor':[1,1,1,0.25]"), AT(base_color.a)},
        {METAL("'metallicFactor':0.25"), AT(metallic)},
        {METAL("'roughnessFactor':0.25"), AT(roughness)},
        {"'alphaCutoff':0.25", AT(alpha_cutoff)},
        {"'emissiveFactor':[0,0,0.25]", AT(emissive.b)},
        {"'normalTexture':{'index':0,'scale':0.25}", AT(normal_scale)},
        {"'occlusionTexture':{'index':0,'strength':0.25}", AT(occlusion_strength)},
        {"'extensions':{'EXT_materials_bump':{'bumpFactor':0.25}}", AT(bump)},
        {EXTENSION("anisotropy", "'anisotropyStrength':0.25"), AT(anisotropy)},
        {EXTENSION("anisotropy", "'anisotropyRotation':0.25"), AT(anisotropy_rotation)},
        {EXTENSION("clearcoat", "'clearcoatFactor':0.25"), AT(clearcoat)},
        {EXTENSION("clearcoat", "'clearcoatRoughnessFactor':0.25"), AT(clearcoat_roughness)},
        {EXTENSION("clearcoat", "'clearcoatNormalTexture':{'index':0,'scale':0.25}"), AT(clearcoat_normal_scale)},
        {EXTENSION("diffuse_transmission", "'diffuseTransmissionFactor':0.25"), AT(diffuse_transmission)},
        {EXTENSION("diffuse_transmission", "'diffuseTransmissionColorFactor':[1,1,0.25]"),
         AT(diffuse_transmission_color.b)},
        {EXTENSION("dispersion", "'dispersion':0.25"), AT(dispersion)},
        {EXTENSION("emissive_strength", "'emissiveStrength':0.25"), AT(emissive_strength)},
        {EXTENSION("ior", "'ior':0.25"), AT(ior)},
        {EXTENSION("iridescence", "'iridescenceFactor':0.25"), AT(iridescence)},
        {EXTENSION("iridescence", "'iridescenceIor':0.25"), AT(iridescence_ior)},
        {EXTENSION("iridescence", "'iridescenceThicknessMinimum':0.25"), AT(iridescence_thickness_min)},
        {EXTENSION("iridescence", "'iridescenceThicknessMaximum':0.25"), AT(iridescence_thickness_max)},
        {EXTENSION("sheen", "'sheenColorFactor':[0,0,0.25]"), AT(sheen_color.b)},
        {EXTENSION("sheen", "'sheenRoughnessFactor':0.25"), AT(sheen_roughness)},
        {EXTENSION("specular", "'specularFactor':0.25"), AT(specular)},
        {EXTENSION("specular", "'specularColorFactor':[1,1,0.25]"), AT(specular_color.b)},
        {EXTENSION("transmission", "'transmissionFactor':0.25"), AT(transmission)},
        {EXTENSION("volume", "'thicknessFactor':0.25"), AT(thickness)},
        {EXTENSION("volume", "'attenuationColor':[1,1,0.25]"), AT(attenuation_color.b)},
        {EXTENSION("volume", "'attenuationDistance':0.25"), AT(attenuation_distance)},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        staged scene = stage_material(cases[i].members);
        dio_material expected = dio_material_defaults();
        *(float *)((char *)&expected + cases[i].offset) = 0.25f;
        const dio_material *material = scene.content.surfaces->material;
        assert_int_equal(material->alpha_mode, DIO_ALPHA_OPAQUE);
        assert_near(material->alpha_cutoff, expected.alpha_cutoff, 0);
        assert_memory_equal(&material->base_color, &expected.base_color, sizeof expected - AT(base_color));
        unstage(&scene);
    }
}

static void each_texture_reaches_its_slot_alone(void **state) {
#define MAP(name) "'" name "Texture':{'index':0}"
    static const char *const slots[] = {
        [DIO_MAP_BASE_COLOR] = METAL(MAP("baseColor")),
        [DIO_MAP_METALLIC_ROUGHNESS] = METAL(MAP("metallicRoughness")),
        [DIO_MAP_NORMAL] = MAP("normal"),
        [DIO_MAP_OCCLUSION] = MAP("occlusion"),
        [DIO_MAP_EMISSIVE] = MAP("emissive"),
        [DIO_MAP_SPECULAR] = EXTENSION("specular", MAP("specular")),
        [DIO_MAP_SPECULAR_COLOR] = EXTENSION("specular", MAP("specularColor")),
        [DIO_MAP_TRANSMISSION] = EXTENSION("transmission", MAP("transmission")),
        [DIO_MAP_THICKNESS] = EXTENSION("volume", MAP("thickness")),
        [DIO_MAP_CLEARCOAT] = EXTENSION("clearcoat", MAP("clearcoat")),
        [DIO_MAP_CLEARCOAT_ROUGHNESS] = EXTENSION("clearcoat", MAP("clearcoatRoughness")),
        [DIO_MAP_CLEARCOAT_NORMAL] = EXTENSION("clearcoat", MAP("clearcoatNormal")),
        [DIO_MAP_SHEEN_COLOR] = EXTENSION("sheen", MAP("sheenColor")),
        [DIO_MAP_SHEEN_ROUGHNESS] = EXTENSION("sheen", MAP("sheenRoughness")),
        [DIO_MAP_IRIDESCENCE] = EXTENSION("iridescence", MAP("iridescence")),
        [DIO_MAP_IRIDESCENCE_THICKNESS] = EXTENSION("iridescence", MAP("iridescenceThickness")),
        [DIO_MAP_ANISOTROPY] = EXTENSION("anisotropy", MAP("anisotropy")),
        [DIO_MAP_DIFFUSE_TRANSMISSION] = EXTENSION("diffuse_transmission", MAP("diffuseTransmission")),
        [DIO_MAP_DIFFUSE_TRANSMISSION_COLOR] = EXTENSION("diffuse_transmission", MAP("diffuseTransmissionColor")),
        [DIO_MAP_BUMP] = "'extensions':{'EXT_materials_bump':{" MAP("bump") "}}",
    };
    for (size_t slot = 0; slot < DIO_COUNT_OF(slots); slot++) {
        staged scene = stage_material(slots[slot]);
        const dio_map *maps = scene.content.surfaces->material->maps;
        for (size_t i = 0; i < DIO_MAP_SLOTS; i++) assert_int_equal(maps[i].image.id != 0, i == slot);
        unstage(&scene);
    }
}

static void specular_glossiness_replaces_its_fallback(void **state) {
    staged scene =
        stage_material("'alphaMode':'MASK','doubleSided':true,'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},"
                       "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0.5,1,1,1],"
                       "'specularFactor':[0.25,1,1],'glossinessFactor':0.75,'specularGlossinessTexture':{'index':0}}}");
    const dio_material *material = scene.content.surfaces->material;
    assert_true(material->ior == 0 && material->metallic == 0 && material->roughness == 0.25f);
    assert_true(material->base_color.r == 0.5f && material->specular_color.r == 0.25f);
    assert_true(material->alpha_mode == DIO_ALPHA_MASK && material->double_sided && !material->unlit);
    assert_int_equal(material->maps[DIO_MAP_BASE_COLOR].image.id, 0);
    assert_int_not_equal(material->maps[DIO_MAP_GLOSSINESS].image.id, 0);
    assert_int_equal(material->maps[DIO_MAP_GLOSSINESS].image.id, material->maps[DIO_MAP_SPECULAR_COLOR].image.id);
    unstage(&scene);
}

static void samplers_transforms_and_sets_of_coordinates_are_read(void **state) {
    start_sketch();
    add_png(2, 2, 10);
    FLOATS("VEC2", 7, 7, 0, 0, 0, 0);
    staged scene = stage_sketch(
        NODE
        ",'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_3':1},'material':0}]}],'images':[{'bufferView'"
        ":1}],"
        "'textures':[{'source':0,'sampler':0},{'source':0,'sampler':1}],"
        "'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728,'minFilter':9729},{'minFilter':9986,'wrapS':1}],"
        "'materials':[{'occlusionTexture':{'index':1},'emissiveTexture':{'index':0,'extensions':{'KHR_texture_"
        "transform':"
        "{'offset':[5,6],'rotation':0.5,'scale':[2,3],'texCoord':3}}}}]");
    const dio_map *maps = scene.content.surfaces->material->maps, *map = &maps[DIO_MAP_EMISSIVE];
    assert_true(map->wrap_u == DIO_WRAP_CLAMP && map->wrap_v == DIO_WRAP_MIRROR);
    assert_true(map->mag_filter == DIO_FILTER_NEAREST && map->min_filter == DIO_FILTER_LINEAR && map->no_mips);
    double expected[6] = {2 * cos(0.5), -2 * sin(0.5), 3 * sin(0.5), 3 * cos(0.5), 5, 6};
    for (size_t i = 0; i < 6; i++) assert_near(map->transform[i], expected[i], 1e-6);
    assert_int_equal(map->uv_set, 1);
    assert_near(mesh_of(scene.content.surfaces).uv1[0].x, 7, 0);
    map = &maps[DIO_MAP_OCCLUSION];
    assert_true(map->wrap_u == DIO_WRAP_REPEAT && map->mag_filter == DIO_FILTER_LINEAR &&
                map->min_filter == DIO_FILTER_NEAREST && !map->no_mips);
    assert_warns(scene.model, "samplers[1].wrapS");
    unstage(&scene);
}

static void each_minification_filter_has_its_meaning(void **state) {
    // OpenGL's names: the filter within a level comes first, and the one between levels second.
    static const struct {
        int constant;
        dio_filter within;
        dio_mip_filter between;
    } cases[] = {{9984, DIO_FILTER_NEAREST, DIO_MIP_FILTER_NEAREST},
                 {9985, DIO_FILTER_LINEAR, DIO_MIP_FILTER_NEAREST},
                 {9986, DIO_FILTER_NEAREST, DIO_MIP_FILTER_LINEAR},
                 {9987, DIO_FILTER_LINEAR, DIO_MIP_FILTER_LINEAR}};
    start_sketch();
    add_png(2, 2, 10);
    for (size_t i = 0; i < DIO_COUNT_OF(cases); i++) {
        staged scene =
            stage_sketch(DIO_PATH(PAINTED ",'images':[{'bufferView':1}],'textures':[{'source':0,'sampler':0}],"
                                          "'samplers':[{'minFilter':%d}],'materials':[{'emissiveTexture':{'index':0}}]",
                                  cases[i].constant));
        const dio_map *map = &scene.content.surfaces->material->maps[DIO_MAP_EMISSIVE];
        assert_true(map->min_filter == cases[i].within && map->mip_filter == cases[i].between && !map->no_mips);
        unstage(&scene);
    }
}

static void only_pictures_in_use_are_decoded(void **state) {
    static const char members[] = PAINTED
        ",'images':[{'bufferView':1},{'bufferView':2},{'uri':'unused.png'},{'bufferView':2}],"
        "'textures':[{'source':0,'extensions':{'EXT_texture_webp':{'source':1}}},{'source':2},{'extensions':{'KHR_"
        "texture_basisu':{'source':3}}}],"
        "'materials':[{'normalTexture':{'index':0},'occlusionTexture':{'index':2}},{'normalTexture':{'index':1}}]";
    start_sketch();
    add_png(2, 2, 10);
    add_png(64, 32, 20);
    dio_model_options options = dio_model_defaults();
    options.max_texture_size = 16;
    for (int decodes = 0; decodes < 2; decodes++) {
        dio_model model = {0};
        dio_material material = dio_material_defaults();
        dio_image_info info;
        dio_pixels pixels;
        options.decode_images = decodes;
        assert_ok(load_sketch(members, &options, &model));
        assert_int_equal(dio_model_count(model, DIO_MODEL_WARNINGS), 0);
        assert_ok(dio_model_get_image_info(model, 1, &info));
        assert_int_equal(info.width, 64);
        assert_ok(dio_model_get_material(model, 0, &material));
        assert_int_equal(material.maps[DIO_MAP_NORMAL].image.id, material.maps[DIO_MAP_OCCLUSION].image.id);
        assert_int_equal(dio_image_get_pixels(material.maps[DIO_MAP_NORMAL].image, &pixels),
                         decodes ? DIO_OK : DIO_HANDLE);
        assert_true(!decodes || (pixels.width == 16 && pixels.height == 8 && *(const uint8_t *)pixels.data == 20));
        dio_model_destroy(model);
    }
    options.max_image_bytes = 64 * 32 * 4 - 1;
    assert_fails(load_sketch(members, &options, &(dio_model){0}), DIO_LIMIT, "max_image_bytes");
}

static void variants_change_materials(void **state) {
    start_sketch();
    staged scene =
        stage_sketch("'nodes':[{'mesh':0}],'materials':[{},{'doubleSided':true}],"
                     "'extensions':{'KHR_materials_variants':{'variants':[{'name':'Red'},{'name':'Blue'}]}},"
                     "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0,"
                     "'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[1]}]}}}]}]");
    uint32_t blue = 0;
    assert_ok(dio_model_find(scene.model, DIO_MODEL_VARIANTS, "Blue", &blue));
    assert_fails(dio_model_find(scene.model, DIO_MODEL_VARIANTS, "blue", &blue), DIO_GLTF_NOT_FOUND,
                 "\"Red\", \"Blue\"");
    uint32_t variants[] = {blue, 0, blue, DIO_NO_INDEX};
    for (size_t i = 0; i < DIO_COUNT_OF(variants); i++) {
        assert_ok(dio_stage_set_variant(scene.stage, variants[i]));
        refresh(&scene);
        assert_int_equal(scene.content.surfaces->material->double_sided, variants[i] == 1);
    }
    assert_fails(dio_stage_set_variant(scene.stage, 2), DIO_ARGUMENT, "no variant 2");
    unstage(&scene);
}

TEST_MAIN(TEST(each_minification_filter_has_its_meaning), TEST(each_factor_reaches_its_field_alone),
          TEST(each_texture_reaches_its_slot_alone), TEST(specular_glossiness_replaces_its_fallback),
          TEST(samplers_transforms_and_sets_of_coordinates_are_read), TEST(only_pictures_in_use_are_decoded),
          TEST(variants_change_materials))
