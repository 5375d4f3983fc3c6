// Writes the depth of shapes as the sun sees them.

struct Map {
    // From a position, measured from the eye, to the map's clip space.
    clip: mat4x4f,
    eye: Eye,
}

@group(0) @binding(0) var<uniform> map: Map;

struct Caster {
    @builtin(position) texel: vec4f,
    @location(0) @interpolate(flat, either) opacity: f32,
}

@vertex
fn vertex(corner: Vertex, row: Row) -> Caster {
    return Caster(map.clip * vec4f(place(corner, row, map.eye).position, 1.0), row.paint.a);
}

// Only fading shapes need this. They leave holes, in a pattern that repeats every three texels.
// That is just the width of the shadow's filter, which blurs it to an even, lighter shade.
@fragment
fn fragment(caster: Caster) {
    let at = vec2u(caster.texel.xy);
    let rank = (at.x + at.y) % 3u * 3u + at.y % 3u;
    if caster.opacity * 9.0 < f32(rank) + 0.5 {
        discard;
    }
}
