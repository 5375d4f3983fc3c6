// What is the same for every instance in one draw call. Colours are in linear light.

struct Draw {
    paint: vec4f,
    emission: vec3f,
    // The opacity under which it is cut away.
    cutoff: f32,
    metal: f32,
    rough: f32,
    bump: f32,
    occlusion: f32,
    // How far a card lies from its origin, in its own widths and heights.
    pivot: vec4f,
    // The least and the greatest coordinates in the map of paint.
    window: vec4f,
    // For each map: the two axes of its coordinates, then their origin and whether they are the second.
    lays: array<mat2x4f, 5>,
    // Columns are placed by `whole` times each of their rows times `each`.
    whole: mat4x3f,
    each: mat4x3f,
    // The rest of their `Row`.
    row_paint: vec4f,
    packed: vec4i,
}

@group(1) @binding(0) var<uniform> draw: Draw;
