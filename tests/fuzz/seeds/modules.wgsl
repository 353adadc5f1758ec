enable f16;
diagnostic(off, derivative_uniformity);
import { Light as Lamp } from "a";
import * as b from "b";
/* a /* nested */ comment, with é */
const N = (3u << 1u) % 5u + u32(max(2, 0x1)) * 2;
const SIZE = vec3(4, -2, 1).x * i32(floor(1.5e0f)) / select(1, 2, true && !false);
const TABLE = array<u32, 2>(1, 2);
const_assert N > 0;
@id(7) override WIDTH: u32 = 8;
override gain: f32;
alias Row = array<vec3f, N>;
struct Inner { @align(32) a: f16, @size(20) b: vec2<i32>, c: mat3x2h, d: atomic<u32> }
struct Outer { row: Row, inner: array<Inner, SIZE>, lamp: Lamp, tail: array<mat2x3<f32>> }
struct Varyings { @builtin(position) at: vec4f, @location(N) @interpolate(flat) id: u32 }
@group(0) @binding(TABLE[1]) var<storage, read_write> outer: Outer;
@group(1) @binding(0) var<uniform> model: mat4x4f;
@group(1) @binding(1) var picture: texture_2d_array<f32>;
@group(1) @binding(2) var shadow: texture_depth_cube;
@group(1) @binding(3) var linear: sampler;
@group(1) @binding(4) var compare: sampler_comparison;
@group(1) @binding(5) var film: texture_storage_2d<rgba8unorm, write>;
@group(1) @binding(6) var samples: texture_multisampled_2d<u32>;
fn fetch(t: texture_2d_array<f32>) -> vec4f { return textureSample(t, linear, vec2f(), 0); }
@vertex fn vs_main(@location(0) p: vec3f) -> Varyings { let outer = 1u; return Varyings(model * vec4(p, 1), outer); }
@fragment fn fs_main(v: Varyings) -> @location(0) vec4f { for (var i = 0; i < 2; i++) { if i > 0 { break; } } return fetch(picture); }
@compute @workgroup_size(WIDTH, b.TWO) fn cs_main() { loop { outer.row[0].x = gain; continuing { break if true; } } }
//--
import { TWO } from "./b.wgsl"
export struct Light { color: vec3f, weights: array<vec4f, TWO> }
//--
export const TWO = 2;
@group(2) @binding(0) var<uniform> tint: vec4f;
//--
Shader 'label' parsing error: no definition in scope for identifier: `tint`
  ┌─ wgsl:3:12
  │
3 │     return tint;
  │            ^^^^ unknown identifier
  │
  = a note
