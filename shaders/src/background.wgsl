// One triangle that covers the picture, infinitely far away.

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(select(vec2f(-1.0), vec2f(3.0), vec2(corner == 1u, corner == 2u)), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(encode(sky(pixel.xy), sky_grain(dither(pixel.xy))), 1.0);
}
