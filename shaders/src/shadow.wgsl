// Reads the shadow maps.

@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_test: sampler_comparison;

// How much of the sun reaches a point, from 0 to 1. `facing` is the cosine between its normal and
// the sun.
fn sunlit(position: vec3f, normal: vec3f, facing: f32) -> f32 {
    let seen = frame.shadows.view * position;
    let maps = frame.shadows.maps;
    // How far the point has gone over from each map to the next, which it does near that map's edge.
    let off = vec3f(off_centre(seen, maps[0]), off_centre(seen, maps[1]), off_centre(seen, maps[2]));
    let over = saturate((off - 0.41) / 0.07);
    var layer = select(select(2, 1, over.y < 1.0), 0, over.x < 1.0);
    var left = 1.0;
    var lit = 0.0;
    // Most points are wholly in one map, and go round once.
    while facing > 0.0 && layer < 3 && left > 0.0 {
        let map = select(select(maps[2], maps[1], layer == 1), maps[0], layer == 0);
        let passed = select(select(over.z, over.y, layer == 1), over.x, layer == 0);
        // The filter reaches two texels each way. Lifting the point until a surface of its slope
        // clears them all stops it from shading itself, and unlike a bias in depth it opens no gap
        // under a caster.
        let lift = map.w * (0.6 + 2.0 * sqrt(saturate(1.0 - facing * facing)));
        let lifted = seen + frame.shadows.view * normal * lift;
        let at = (lifted.xy - map.xy) * map.z + 0.5;
        lit += left * (1.0 - passed) * filtered(at, layer, min(lifted.z + 0.5, 1.0), map.z * map.w);
        left *= passed;
        layer++;
    }
    return lit + left;
}

// How far a point is from the middle of a map, where its edge is at 0.5.
fn off_centre(seen: vec3f, map: vec4f) -> f32 {
    let offset = abs(seen.xy - map.xy);
    return max(offset.x, offset.y) * map.z;
}

// The mean of the depth test over three texels each way, moving smoothly between them. Along each
// axis that weighs four texels by 1-s, 1, 1 and s, and one blended look-up covers each pair.
fn filtered(at: vec2f, layer: i32, depth: f32, texel: f32) -> f32 {
    let place = at / texel - 0.5;
    let base = floor(place);
    let s = place - base;
    let low_weight = 2.0 - s;
    let high_weight = 1.0 + s;
    let low = (base - 0.5 + 1.0 / low_weight) * texel;
    let high = (base + 1.5 + s / high_weight) * texel;
    let above = low_weight.x * tap(low, layer, depth)
        + high_weight.x * tap(vec2f(high.x, low.y), layer, depth);
    let below = low_weight.x * tap(vec2f(low.x, high.y), layer, depth)
        + high_weight.x * tap(high, layer, depth);
    return (low_weight.y * above + high_weight.y * below) / 9.0;
}

fn tap(at: vec2f, layer: i32, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_maps, shadow_test, at, layer, depth);
}
