// Writes the depth of shapes as the sun sees them.

struct Map {
    // From a position, measured from the eye, to the map's clip space.
    clip: mat4x4f,
    eye: Eye,
}

@group(0) @binding(0) var<uniform> shadow_map: Map;

struct Caster {
    @builtin(position) texel: vec4f,
    @location(0) uvs: vec4f,
    @location(1) @interpolate(flat, either) opacity: f32,
}

@vertex
fn vertex(corner: Vertex, fed: Fed) -> Caster {
    let row = row_of(fed);
    let placed = place(corner, row, shadow_map.eye);
    return Caster(shadow_map.clip * vec4f(placed.position, 1.0), placed.uvs, row.paint.a);
}

// Only shapes that are not wholly opaque need this. They leave holes, in a pattern that repeats every
// three texels. That is just the width of the shadow's filter, which blurs it to an even, lighter shade.
@fragment
fn fragment(caster: Caster) {
    let own = own_paint(caster.uvs).a;
    let opacity = caster.opacity * select(own, step(draw.cutoff, own), draw.cutoff <= 1.0);
    let at = vec2u(caster.texel.xy);
    let rank = (at.x + at.y) % 3u * 3u + at.y % 3u;
    if opacity * 9.0 < f32(rank) + 0.5 {
        discard;
    }
}
