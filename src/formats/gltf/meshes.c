// Meshes and primitives, as far as the JSON tells: their materials, their vertex sources, and what those will cost.
#include "formats/gltf/draco.h"
#include "formats/gltf/json.h"
#include "formats/gltf/recipe.h"

static const double BYTES_PER_DRACO_TRIANGLE = 128; // about what the decoder's tables take

typedef struct mesh_reader {
    gltf_loader *loader;
    dio_table recipes; // by the hash of their sources
    bool is_shown;     // the mesh that is being read
} mesh_reader;

// ---- Sources ----

static size_t vertex_size_of(const gltf_recipe *recipe) {
    static const size_t sizes[] = {sizeof(dio_vec3), sizeof(dio_vec3), sizeof(dio_vec4),
                                   sizeof(dio_vec2), sizeof(dio_vec2), sizeof(dio_rgba)};
    size_t size = 0;
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (recipe->from.streams[i])
            size += i < STREAM_JOINTS ? sizes[i] : 4 * (i < STREAM_WEIGHTS ? sizeof(uint16_t) : sizeof(float));
    }
    for (size_t i = 0; i < recipe->from.target_count * MORPH_STREAMS; i++) {
        if (recipe->targets[i / MORPH_STREAMS].streams[i % MORPH_STREAMS]) size += sizeof(dio_vec3);
    }
    return size;
}

static void measure_source(gltf_loader *loader, const json_t *json, const gltf_sources *from, vertex_source *source) {
    double vertices = from->streams[STREAM_POSITION]->count, indices = from->indices ? from->indices->count : vertices;
    source->index_count = indices * (from->mode > DRAW_TRIANGLES ? 3 : from->mode == DRAW_TRIANGLES ? 1 : 2);
    source->vertex_count = fmin(vertices, indices); // only those that are used are kept
    if (!from->draco) return;
    dio_draco_size claim = {0};
    if (!dio_draco_peek(from->draco->bytes.data, from->draco->bytes.size, &claim)) {
        dio_gltf_reject(loader, json, "extensions.KHR_draco_mesh_compression",
                        "the buffer view does not hold Draco data of version 2.2 or later");
    }
    source->vertex_count = fmax(source->vertex_count, claim.points), source->index_count = 3.0 * claim.triangles;
    dio_gltf_afford(loader, json, claim.triangles * BYTES_PER_DRACO_TRIANGLE);
}

static void add_source(gltf_loader *loader, const json_t *json, gltf_recipe *recipe) {
    const gltf_sources *from = &recipe->from;
    vertex_source source = {.context = recipe, .vertex_size = vertex_size_of(recipe), .is_optional = from->is_optional};
    if (from->streams[STREAM_POSITION]) {
        source.read = dio_gltf_read_vertices;
        source.lacks_tangents =
            from->mode >= DRAW_TRIANGLES && from->streams[STREAM_NORMAL] && !from->streams[STREAM_TANGENT];
        measure_source(loader, json, from, &source);
    }
    recipe->builder = loader->builder, recipe->vertex_size = source.vertex_size,
    recipe->vertex_count = source.vertex_count;
    if (!loader->status)
        dio_gltf_check_at(loader, dio_builder_add_source(loader->builder, &source, &recipe->source), json, NULL);
}

// The builder's source for the recipe, which is new only if no earlier recipe is the same.
static uint32_t find_source(mesh_reader *self, const json_t *json, const gltf_recipe *recipe) {
    gltf_loader *loader = self->loader;
    if (loader->status) return 0;
    size_t targets_size = recipe->from.target_count * sizeof *recipe->targets;
    uint64_t key = dio_hash(dio_hash(0, &recipe->from, sizeof recipe->from), recipe->targets, targets_size);
    const gltf_recipe *same = dio_table_get(&self->recipes, key);
    if (same && memcmp(&same->from, &recipe->from, sizeof same->from) == 0 &&
        memcmp(same->targets, recipe->targets, targets_size) == 0) {
        return same->source;
    }
    gltf_recipe *kept = dio_gltf_borrow(loader, 1, sizeof *kept);
    if (!kept) return 0;
    add_source(loader, json, memcpy(kept, recipe, sizeof *kept));
    if (!loader->status) dio_gltf_check(loader, dio_table_put(&self->recipes, key, kept));
    return kept->source;
}

// ---- Primitives ----

// Raises any flaw of the material.
static const gltf_material *use_material(gltf_loader *loader, uint32_t index) {
    static const gltf_material default_material = {.texcoords = {0, 1}};
    if (index == DIO_NO_INDEX) return &default_material;
    dio_gltf_raise(loader, loader->materials[index].flaw);
    return &loader->materials[index];
}

static const json_t *mappings_of(gltf_loader *loader, const json_t *json) {
    gltf_attempt attempt = dio_gltf_attempt(loader);
    const json_t *list = dio_json_array(loader, dio_json_extension(loader, json, "KHR_materials_variants"), "mappings");
    dio_gltf_forgive(attempt, "the primitive has no variants");
    return list;
}

// A variant whose material wants other sets of coordinates gets vertices of its own.
static void read_mapping(mesh_reader *self, const json_t *json, const json_t *mapping, const gltf_recipe *own,
                         model_primitive *primitive) {
    gltf_loader *loader = self->loader;
    model_binding binding = primitive->bindings[0];
    const gltf_material *own_material = use_material(loader, binding.material);
    dio_json_require(loader, mapping, "material");
    binding.material = dio_json_entry(loader, mapping, "material", DIO_MODEL_MATERIALS);
    const gltf_material *material = use_material(loader, binding.material);
    bool has_coordinates = true;
    for (size_t set = 0; set < 2; set++) {
        has_coordinates &= !material->uses_set[set] || material->texcoords[set] == own_material->texcoords[set];
    }
    if (!has_coordinates) {
        gltf_recipe recipe;
        dio_gltf_read_coordinates(loader, json, material, memcpy(&recipe, own, sizeof recipe));
        binding.source = find_source(self, json, &recipe);
    }
    model_indices variants = dio_json_indices(loader, mapping, "variants", count_of(loader, DIO_MODEL_VARIANTS));
    for (size_t i = 0; i < variants.count; i++) {
        binding.variant = variants.items[i];
        primitive->bindings[primitive->binding_count++] = binding;
    }
}

// Returns its number of morph targets.
static uint32_t read_primitive(mesh_reader *self, const json_t *json, model_primitive *primitive) {
    gltf_loader *loader = self->loader;
    const json_t *mappings = mappings_of(loader, json);
    size_t most_bindings = 1;
    for (size_t i = 0; i < json_array_size(mappings); i++) {
        most_bindings += json_array_size(json_object_get(json_array_get(mappings, i), "variants"));
    }
    primitive->bindings = dio_gltf_keep(loader, most_bindings, sizeof *primitive->bindings);
    uint32_t material = dio_json_entry(loader, json, "material", DIO_MODEL_MATERIALS);
    gltf_recipe recipe;
    dio_gltf_read_recipe(loader, json, use_material(loader, material), &recipe);
    recipe.from.is_optional = !self->is_shown;
    model_binding own = {.variant = DIO_NO_INDEX, .material = material, .source = find_source(self, json, &recipe)};
    if (loader->status || !primitive->bindings) return 0;
    primitive->bindings[primitive->binding_count++] = own;
    for (size_t i = 0; i < json_array_size(mappings) && !loader->status; i++) {
        gltf_attempt attempt = dio_gltf_attempt(loader);
        read_mapping(self, json, dio_json_item(loader, mappings, i), &recipe, primitive);
        dio_gltf_forgive(attempt, "in those variants the primitive keeps its own material");
    }
    return (uint32_t)recipe.from.target_count;
}

// ---- Meshes ----

static void read_mesh(mesh_reader *self, const json_t *json, model_mesh *mesh) {
    gltf_loader *loader = self->loader;
    dio_json_require(loader, json, "primitives");
    const json_t *list = dio_json_array(loader, json, "primitives");
    mesh->primitive_count = (uint32_t)json_array_size(list);
    mesh->primitives = dio_gltf_keep(loader, mesh->primitive_count, sizeof *mesh->primitives);
    for (size_t i = 0; i < mesh->primitive_count && !loader->status; i++) {
        uint32_t target_count = read_primitive(self, dio_json_item(loader, list, i), &mesh->primitives[i]);
        mesh->weight_count = DIO_MAX(mesh->weight_count, target_count);
    }
    float *weights = mesh->weight_count ? dio_gltf_keep(loader, mesh->weight_count, sizeof *weights) : NULL;
    gltf_attempt attempt = dio_gltf_attempt(loader);
    if (weights) dio_json_floats(loader, json, "weights", weights, 0, mesh->weight_count);
    dio_gltf_forgive(attempt, "the weights are 0");
    mesh->weights = weights;
}

void dio_gltf_read_meshes(gltf_loader *loader) {
    mesh_reader self = {.loader = loader};
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_MESHES) && !loader->status; i++) {
        model_mesh mesh = {0};
        gltf_attempt attempt = dio_gltf_attempt(loader);
        self.is_shown = loader->is_mesh_shown[i];
        read_mesh(&self, dio_json_entry_at(loader, DIO_MODEL_MESHES, i), &mesh);
        if (!self.is_shown && dio_gltf_forgive(attempt, "the mesh is in no scene, and is left out"))
            mesh = (model_mesh){0};
        if (!loader->status)
            dio_gltf_check(loader, dio_builder_add_mesh(loader->builder, name_of(loader, DIO_MODEL_MESHES, i), &mesh));
    }
    dio_free(self.recipes.slots);
}
