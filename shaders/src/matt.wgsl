// Draws solids that have only a paint. Most have no more, so this is kept short.

struct Plain {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Linear light, then opacity.
    @location(2) @interpolate(flat, either) paint: vec4f,
}

@vertex
fn vertex(corner: Vertex, fed: Fed) -> Plain {
    let row = row_of(fed);
    let placed = place(corner, row, frame.camera.eye);
    let paint = vec4f(decode(row.paint.rgb), row.paint.a);
    return Plain(to_clip(placed.position, row.paint.rgb), placed.position, placed.normal, paint);
}

@fragment
fn fragment(point: Plain) -> @location(0) vec4f {
    let normal = unit(point.normal);
    var light = ambient(normal) + falling(sunbeam(point.position, normal), normal);
    for (var index = 0u; index < frame.light.lamps; index++) {
        light += falling(lamp_beam(index, point.position), normal);
    }
    let color = tone_mapped(point.paint.rgb * light);
    let pixel = developed(color, point.paint.a, point.position, point.pixel.xy);
    if is_uncovered(pixel) {
        discard;
    }
    return pixel;
}
