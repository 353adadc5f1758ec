// What one dispatch is told, besides the view (src/render/passes/indirect/step.h).

export struct Step {
    // The gather takes these samples at each point. Those with `blockBits` more bits in common are spread evenly.
    firstSample: u32,
    endSample: u32,
    mostSamples: u32, // for a still, which only an enclosed point takes; 0 in real time
    blockBits: u32,

    samplesSky: u32, // 1 sends rays towards its bright parts.

    round: u32, // of the cache's updates
    pathCount: u32,
    pathVertices: u32,
    cacheKeeps: f32, // the share of a cell's weight that outlasts a round

    longestHistory: f32, // in frames; 0 if there is none
    historyScale: f32,   // from the last render's light scale to this one's
    spacing: u32,        // of a filter's taps, in points
}

export @group(3) @binding(0) var<uniform> work: Step;
