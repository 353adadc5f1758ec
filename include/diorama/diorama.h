// All of Diorama that needs no window and no webgpu.h: window.h and interop.h are included apart. Layer: studio.
#ifndef DIORAMA_DIORAMA_H
#define DIORAMA_DIORAMA_H

#include <diorama/animation.h>
#include <diorama/batch.h>
#include <diorama/bridge.h>
#include <diorama/buffer.h>
#include <diorama/bundle.h>
#include <diorama/canvas.h>
#include <diorama/cast.h>
#include <diorama/color_lut.h>
#include <diorama/compute.h>
#include <diorama/draw.h>
#include <diorama/environment.h>
#include <diorama/font.h>
#include <diorama/frame.h>
#include <diorama/gbuffer.h>
#include <diorama/geometry.h>
#include <diorama/gpu.h>
#include <diorama/hook.h>
#include <diorama/image.h>
#include <diorama/loop.h>
#include <diorama/material.h>
#include <diorama/model.h>
#include <diorama/model_builder.h>
#include <diorama/outputs.h>
#include <diorama/particles.h>
#include <diorama/pbr_model.h>
#include <diorama/placement.h>
#include <diorama/quality.h>
#include <diorama/raycast.h>
#include <diorama/readback.h>
#include <diorama/rehearsal.h>
#include <diorama/renderer.h>
#include <diorama/scene.h>
#include <diorama/shader.h>
#include <diorama/simplify.h>
#include <diorama/sky.h>
#include <diorama/studio.h>
#include <diorama/surface.h>
#include <diorama/target.h>
#include <diorama/texture.h>
#include <diorama/viewer.h>

#endif
