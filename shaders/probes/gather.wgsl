// The probes' light on a grid of the view's pixels (src/render/passes/probes/probes.h), and where more are needed.
import { prepassDepth, prepassPoint, PrepassPoint, prepassSize } from "diorama/render/prepass";
import { uvOf } from "diorama/render/velocity";
import { directionToEye, distanceToEye, pixelNoise, view } from "diorama/render/view";
import { Cell, cellsAcross, extentAt, grid, likeness, packGuide, pixelOfCell } from "./grid";
import { bestProbe, MOST_PROBES, Probe, probeAt, probeCount, sightOf, weightOf } from "./layout";
import { gatherSurfels } from "./surfels";

const MOST_SHARPNESS = 40.0; // of a lobe that the surfels can resolve
const NEWEST_SHARE = 0.125;

@group(1) @binding(5) var gatheredDiffuse: texture_2d<f32>;
@group(1) @binding(6) var gatheredGlossy: texture_2d<f32>;
@group(1) @binding(7) var lastDiffuse: texture_2d<f32>;
@group(1) @binding(8) var lastGlossy: texture_2d<f32>;
@group(1) @binding(9) var lastGuides: texture_2d<f32>;

// By their weights, for a `choice` from 0 to 1. One that is far worse than the best counts for nothing, since a little
// of the daylight outside would outshine a room.
fn chooseProbe(point: PrepassPoint, choice: f32) -> Probe {
    var weights: array<f32, MOST_PROBES>;
    var most = 0.0;
    for (var i = 0; i < probeCount(); i++) {
        weights[i] = weightOf(probeAt(i), point.position, point.faceNormal, extentAt(point.position));
        most = max(most, weights[i]);
    }
    var total = 0.0;
    for (var i = 0; i < probeCount(); i++) {
        total += max(weights[i] - 0.08 * most, 0.0);
        weights[i] = total;
    }
    var chosen = 0;
    while chosen < probeCount() - 1 && weights[chosen] <= total * choice * 0.9999 {
        chosen++;
    }
    return probeAt(chosen);
}

struct Gathered {
    @location(0) diffuse: vec4f,
    @location(1) glossy: vec4f,
}

// Each cell can afford one probe. Those of a 2 x 2 block choose differently, and `smoothCell` averages the block.
@fragment fn gatherCell(@builtin(position) at: vec4f) -> Gathered {
    let cell = vec2i(at.xy);
    let point = prepassPoint(pixelOfCell(cell));
    if !point.isPresent {
        return Gathered(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(0.0, 0.0, 0.0, 1.0));
    }
    let within = fract(pixelNoise(at.xy) + grid.phase);
    let probe = chooseProbe(point, (f32(2 * ((cell.x + cell.y) & 1) + (cell.y & 1)) + within) / 4.0);
    let normal = point.smoothNormal;
    // GGX as a Gaussian: Wang et al., "All-Frequency Rendering of Dynamic, Spatially-Varying Reflectance", 2009.
    let alpha = max(point.roughness * point.roughness, 0.01);
    let sharpness = min(0.5 / (alpha * alpha), MOST_SHARPNESS);
    let lobes = gatherSurfels(probe.index, probe.lightFactor, (point.position - probe.position) / probe.unit, normal,
        reflect(-directionToEye(point.position), normal), sharpness);
    return Gathered(min(lobes.diffuse, vec4f(60000.0)), min(lobes.glossy, vec4f(60000.0)));
}

// Weighted sums.
struct Mean {
    diffuse: vec4f,
    glossy: vec4f,
    weight: f32,
}

fn meanOfNeighbours(cell: vec2i, here: PrepassPoint) -> Mean {
    var sum: Mean;
    for (var i = 0; i < 9; i++) {
        let step = vec2i(i % 3, i / 3) - 1;
        let other = clamp(cell + step, vec2i(0), cellsAcross() - 1);
        let there = prepassPoint(pixelOfCell(other));
        let tent = f32((2 - abs(step.x)) * (2 - abs(step.y)));
        let weight = select(0.0, tent * likeness(here, there.position, there.smoothNormal), there.isPresent);
        sum = Mean(sum.diffuse + textureLoad(gatheredDiffuse, other, 0) * weight,
            sum.glossy + textureLoad(gatheredGlossy, other, 0) * weight, sum.weight + weight);
    }
    return sum;
}

// The same place of the world in the last render, if it had the same surface.
fn meanOfHistory(here: PrepassPoint) -> Mean {
    let then = here.position + view.eyeShift;
    let uv = uvOf(view.previousViewProjection * vec4f(then, 1.0)) + 0.5;
    let place = (uv * vec2f(prepassSize()) - 0.5 - f32(grid.stride / 2)) / f32(grid.stride);
    var sum: Mean;
    for (var i = 0; i < 4 && grid.historyFactor > 0.0 && all(abs(uv - 0.5) < vec2f(0.5)); i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let cell = clamp(vec2i(floor(place)) + corner, vec2i(0), cellsAcross() - 1);
        let guide = textureLoad(lastGuides, cell, 0);
        let isSame = abs(guide.w - packGuide(then, here.smoothNormal).w) < 0.1 &&
            dot(guide.xyz, here.smoothNormal) > 0.9;
        let weights = abs(vec2f(1 - corner) - fract(place));
        let weight = select(0.0, weights.x * weights.y, isSame);
        let factor = vec4f(vec3f(grid.historyFactor), 1.0) * weight;
        sum = Mean(sum.diffuse + textureLoad(lastDiffuse, cell, 0) * factor,
            sum.glossy + textureLoad(lastGlossy, cell, 0) * factor, sum.weight + weight);
    }
    return sum;
}

// The history hides the step when a probe is added or drawn again.
@fragment fn smoothCell(@builtin(position) at: vec4f) -> Cell {
    let here = prepassPoint(pixelOfCell(vec2i(at.xy)));
    if !here.isPresent {
        return Cell(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(0.0, 0.0, 0.0, 1.0), vec4f(0.0));
    }
    let now = meanOfNeighbours(vec2i(at.xy), here);
    let before = meanOfHistory(here);
    let kept = (1.0 - NEWEST_SHARE) * saturate(4.0 * before.weight);
    let shares = vec2f(1.0 - kept, kept) / max(vec2f(now.weight, before.weight), vec2f(1e-20));
    return Cell(min(now.diffuse * shares.x + before.diffuse * shares.y, vec4f(60000.0)),
        min(now.glossy * shares.x + before.glossy * shares.y, vec4f(60000.0)),
        packGuide(here.position, here.smoothNormal));
}

// ---- The survey (src/render/view/probe_plan.h) ----

const SURVEY_SIZE = vec2f(16.0, 12.0); // as DIO_SURVEY_WIDTH and DIO_SURVEY_HEIGHT
const CLEARANCE = 0.22; // of the view's height, as in probe_plan.c

// The unit of the results, and in z and w the sample's place in its cell.
@group(1) @binding(13) var<uniform> survey: vec4f;

fn cameraSees(position: vec3f) -> bool {
    let clip = view.viewProjection * vec4f(position, 1.0);
    let uv = uvOf(clip) + 0.5;
    let surface = prepassDepth(vec2i(saturate(uv) * vec2f(prepassSize() - 1u)));
    return clip.w > 0.0 && all(abs(uv - 0.5) < vec2f(0.5)) && (clip.z / clip.w > surface) == (view.isReversed != 0u);
}

// A place for a probe that would serve one point of the view. The camera sees it, so it is not inside a wall. In w is
// the index of the probe that serves the point now, plus that probe's distance as a share of the view's height.
@fragment fn surveyPoint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let point = prepassPoint(vec2i((floor(at.xy) + survey.zw) / SURVEY_SIZE * vec2f(prepassSize())));
    if !point.isPresent {
        return vec4f(-1.0);
    }
    let extent = extentAt(point.position);
    let probe = bestProbe(point.position, point.faceNormal, extent);
    let isSeen = sightOf(probe, point.position, point.faceNormal) > 0.3;
    let remoteness = select(1.0, distance(probe.position, point.position) / extent, isSeen);
    let clearance = CLEARANCE * min(extent, 3.0 * distanceToEye(point.position));
    let onRay = point.position + directionToEye(point.position) * clearance;
    let lifted = onRay + point.faceNormal * (0.7 * clearance);
    let isFree = cameraSees(lifted) && cameraSees(mix(point.position, lifted, 0.5));
    return vec4f(select(onRay, lifted, isFree) / survey.x, f32(probe.index) + min(remoteness, 0.9));
}
