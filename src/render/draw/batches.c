#include "render/draw/batches.h"

#include "base/error.h"
#include "render/draw/fetch.h"
#include "render/draw/variants.h"
#include "render/store/map_bindings.h"

static uint64_t hash_bindings(const dio_surface_pass *pass) {
    uint64_t hash = 1;
    for (size_t i = 0; i < pass->binding_count; i++) {
        uint64_t binding[] = {(uintptr_t)pass->bindings[i].name, pass->bindings[i].resource};
        hash = dio_hash(hash, binding, sizeof binding);
    }
    return hash;
}

// From one shadow map to the next, only the uniform changes.
static dio_status set_pass_values(dio_program *program, const dio_surface_pass *pass, uint64_t bindings_hash) {
    DIO_TRY(dio_draw_set(program->draw, DIO_VALUES(dio_bytes("view", &pass->uniform, sizeof pass->uniform))));
    if (program->bindings_hash == bindings_hash) return DIO_OK;
    program->bindings_hash = 0;
    DIO_TRY(dio_draw_set_used(program->draw, pass->bindings, pass->binding_count));
    program->bindings_hash = bindings_hash;
    return DIO_OK;
}

// As Look in shaders/render/billboard.wgsl.
static dio_status set_particle_values(dio_draw draw, const dio_particles *particles) {
    return dio_draw_set_used(draw,
                             DIO_VALUES(DIO_FLOATS("particleLook", (float)particles->columns, (float)particles->rows,
                                                   particles->frames_per_second, particles->soft_distance)));
}

// Sets only what the variant's draw does not have from an earlier batch of this run.
static dio_status set_values(dio_program *program, const dio_surface_pass *pass, const dio_draw_batch *batch,
                             uint64_t run_serial, uint64_t bindings_hash) {
    const dio_retained_surface *surface = batch->surface;
    bool is_first_use = program->run_serial != run_serial;
    if (is_first_use) DIO_TRY(set_pass_values(program, pass, bindings_hash));
    if (is_first_use && surface->key.hook.id) {
        DIO_TRY(dio_set_hook_values(dio_hook_source_of(surface->key.hook), program->draw));
    }
    if (surface->given.particles) DIO_TRY(set_particle_values(program->draw, &surface->particles));
    if (is_first_use || program->maps_hash != surface->sort_key.maps_hash) {
        DIO_TRY(dio_set_map_bindings(program->draw, surface->material));
    }
    program->run_serial = run_serial;
    program->maps_hash = surface->sort_key.maps_hash;
    dio_batch_uniform uniform = dio_uniform_of_batch(batch, pass->eye);
    return dio_draw_set_slot(program->draw, program->batch, dio_bytes(NULL, &uniform, sizeof uniform));
}

dio_status dio_draw_batches(const dio_pass_context *context, const dio_surface_pass *pass, const dio_draw_list *list,
                            dio_range range, dio_batch_filter filter) {
    if (!range.count) return DIO_OK;
    uint64_t run_serial = ++context->programs->run_serial, bindings_hash = hash_bindings(pass);
    for (size_t i = range.first; i < (size_t)range.first + range.count; i++) {
        const dio_draw_batch *batch = &list->batches.items[i];
        if (filter && !filter(batch)) continue;
        const dio_fetch_method *method = &dio_fetch_methods[batch->fetch];
        dio_draw_call call = dio_draw_call_defaults();
        call.geometry = method->geometry(list, batch);
        dio_program *program = NULL;
        DIO_TRY(dio_find_variant(context, pass, batch, call.geometry, &program));
        DIO_TRY(set_values(program, pass, batch, run_serial, bindings_hash));
        DIO_TRY(method->encode(
            &(dio_batch_call){context->call.frame, program->draw, list, batch, call, context->draw_count}));
    }
    return DIO_OK;
}
