// Writes the depth of shapes as the sun sees them.

struct Map {
    // From a position, measured from the eye, to the map's clip space.
    clip: mat4x4f,
    eye: vec3f,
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

// Only fading shapes need this. They leave holes, which the shadow's filter blurs to a lighter
// shade.
@fragment
fn fragment(caster: Caster) {
    if caster.opacity < dither(caster.texel.xy) {
        discard;
    }
}
