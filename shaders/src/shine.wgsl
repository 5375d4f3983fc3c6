// The light that leaves a surface which may be smooth, or a metal.

// The share of a beam that is mirrored to the eye, by the GGX model, as a multiple of matt white.
fn highlight(toward: vec3f, normal: vec3f, to_eye: vec3f, rough: f32, tint: vec3f) -> vec3f {
    let half = unit(toward + to_eye);
    let slope = rough * rough;
    let aligned = saturate(dot(normal, half));
    let spread = slope / (aligned * aligned * (slope * slope - 1.0) + 1.0);
    let lit = saturate(dot(normal, toward));
    let seen = max(dot(normal, to_eye), 1e-3);
    let unmasked = 0.5 / mix(2.0 * lit * seen, lit + seen, slope);
    return spread * spread * min(unmasked, 50.0) * mix(tint, vec3f(1.0), grazing(dot(half, to_eye)));
}

// Schlick's share of the way to a perfect mirror.
fn grazing(cosine: f32) -> f32 {
    let away = 1.0 - saturate(cosine);
    return away * away * away * away * away;
}

// What is seen in a direction, blurred by a roughness: the sky, over a dim ground.
fn surroundings(way: vec3f, rough: f32) -> vec3f {
    let soft = ambient(way);
    let above = 0.65 * frame.sky.mirrored * sky_light(way.y) + 1.25 * soft;
    let horizon = saturate(0.5 + way.y / (0.02 + 1.5 * rough * rough));
    return mix(mix((0.7 - 0.6 * way.y) * soft, above, horizon), 1.5 * soft, rough * rough);
}

// `open` is the share of the light from all around that reaches it. `smooth_normal` is from before any map.
fn shone(it: Surface, open: f32, position: vec3f, smooth_normal: vec3f, to_eye: vec3f) -> vec3f {
    let normal = unit(it.normal);
    let metal = saturate(it.metal);
    let rough = clamp(it.rough, 0.08, 1.0);
    // A wholly rough surface that is no metal has no gloss at all, as a plain shape has none.
    let gloss = mix(1.0 - rough * rough * rough * rough, 1.0, metal);
    let tint = mix(vec3f(0.04), it.paint, metal);
    let matt = it.paint * (1.0 - metal);

    let edge = grazing(dot(normal, to_eye)) * (1.0 - rough);
    let mirrored = surroundings(reflect(-to_eye, normal), rough) * mix(tint, vec3f(1.0), edge);
    var light = it.emission + open * (matt * ambient(normal) + gloss * mirrored);
    var beam = sunbeam(position, smooth_normal);
    for (var index = 0u; ; index++) {
        let shine = highlight(beam.toward, normal, to_eye, rough, tint);
        light += falling(beam, normal) * (matt + gloss * shine);
        if index >= frame.light.lamps {
            break;
        }
        beam = lamp_beam(index, position);
    }
    return light;
}
