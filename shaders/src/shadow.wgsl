// Reads the shadow maps.

@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_test: sampler_comparison;

// How much of the sun reaches a point, from 0 to 1. `facing` is the cosine between its normal and
// the sun, and `chance` is its pixel's dither.
fn sunlit(position: vec3f, normal: vec3f, facing: f32, chance: f32) -> f32 {
    let seen = frame.shadows.view * position;
    let beyond = saturate((off_centre(seen, frame.shadows.maps[2]) - 0.4) / 0.08);
    if facing == 0.0 || beyond == 1.0 {
        return 1.0;
    }

    // The finest map that holds the point. Near its edge pixels go over to the next by chance,
    // which hides the seam for the cost of one look-up.
    let edge = 0.48 - 0.07 * chance;
    let in_first = off_centre(seen, frame.shadows.maps[0]) < edge;
    let in_second = off_centre(seen, frame.shadows.maps[1]) < edge;
    let layer = select(select(2, 1, in_second), 0, in_first);
    let outer = select(frame.shadows.maps[2], frame.shadows.maps[1], in_second);
    let map = select(outer, frame.shadows.maps[0], in_first);

    // The filter reaches two texels each way. Lifting the point until a surface of its slope
    // clears them all stops it from shading itself, and unlike a bias in depth it opens no gap
    // under a caster.
    let lift = map.w * (0.6 + 2.0 * sqrt(saturate(1.0 - facing * facing)));
    let lifted = seen + frame.shadows.view * normal * lift;
    let at = (lifted.xy - map.xy) * map.z + 0.5;
    let lit = filtered(at, layer, min(lifted.z + 0.5, 1.0), map.z * map.w);
    return mix(lit, 1.0, beyond);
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
