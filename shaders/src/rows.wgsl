// Instances that come as whole rows.

struct Fed {
    @location(6) x: vec3f,
    @location(7) y: vec3f,
    @location(8) z: vec3f,
    @location(9) origin: vec3f,
    @location(10) paint: vec4f,
    @location(11) taper_and_glow: vec2i,
    @location(12) metal_and_rough: vec2i,
    @location(13) index: u32,
}

fn row_of(fed: Fed) -> Row {
    let packed = vec4i(fed.taper_and_glow, fed.metal_and_rough);
    return unpacked(mat3x3f(fed.x, fed.y, fed.z), fed.origin, fed.paint, packed, fed.index);
}
