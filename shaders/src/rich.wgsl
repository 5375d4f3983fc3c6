// Draws shapes with any look.

@id(8) override UNLIT: bool;

struct Rich {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) local: vec3f,
    @location(3) local_normal: vec3f,
    @location(4) uvs: vec4f,
    // Linear light, then the vertex's opacity.
    @location(5) paint: vec4f,
    // The row's metal, roughness, glow and opacity.
    @location(6) @interpolate(flat, either) look: vec4f,
    @location(7) @interpolate(flat, either) index: u32,
}

@vertex
fn vertex(corner: Vertex, fed: Fed) -> Rich {
    let row = row_of(fed);
    let it = place(corner, row, frame.camera.eye);
    let paint = vec4f(decode(row.paint.rgb) * decode(it.paint.rgb), it.paint.a);
    let look = vec4f(row.look, row.paint.a);
    let clip = to_clip(it.position, row.paint.rgb);
    return Rich(clip, it.position, it.normal, it.local, it.local_normal, it.uvs, paint, look, row.index);
}

// The normal of the triangle that a point is on, up to its sign.
fn facet(position: vec3f) -> vec3f {
    return cross(unit(dpdx(position)), unit(dpdy(position)));
}

@fragment
fn fragment(point: Rich, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let eye = frame.camera.eye;
    let to_eye = mix(-unit(point.position), eye_back(eye), eye.parallel);
    let is_faceted = all(point.local_normal == vec3f(0.0));
    let flat = facet(point.position);
    let given = select(-point.normal, point.normal, is_front);
    let normal = unit(select(given, flat * sign(dot(flat, to_eye)), is_faceted));

    var paint = point.paint * own_paint(point.uvs);
    if FINISH != 0u {
        let faces = select(point.local_normal, facet(point.local), is_faceted);
        paint = vec4f(finished(paint.rgb, point.local, faces), paint.a);
    }
    let own = vec2f(draw.metal, draw.rough) * mapped(1u, metal_map, metal_sampler, point.uvs).bg;
    let finish = select(point.look.xy, own, point.look.xy < vec2f(0.0));
    let emission = draw.emission * mapped(4u, emission_map, emission_sampler, point.uvs).rgb;
    let open = mix(1.0, mapped(3u, occlusion_map, occlusion_sampler, point.uvs).r, draw.occlusion);
    let tilted = bumped(normal, point.position, point.uvs);
    let usual = Surface(paint.rgb, paint.a, tilted, finish.x, finish.y, emission);
    let uv = laid(0u, point.uvs);
    prepare_material(point.index);
    var it = surface(Spot(point.position + eye.at, point.local, uv, to_eye, point.pixel.xy, point.index), usual);
    it.emission += it.paint * point.look.z;

    var color = it.paint + it.emission;
    if !UNLIT {
        color = tone_mapped(shone(it, open, point.position, normal, to_eye));
    }
    // The edge of a cut is one pixel wide.
    let cut = saturate((it.opacity - draw.cutoff) / max(fwidth(it.opacity), 1e-5) + 0.5);
    let opacity = select(saturate(it.opacity), cut, draw.cutoff <= 1.0);
    let pixel = developed(color, opacity * point.look.w, point.position, point.pixel.xy);
    if is_uncovered(pixel) {
        discard;
    }
    return pixel;
}
