// Draws shapes as the camera sees them.

struct Surface {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Linear light, then opacity.
    @location(2) @interpolate(flat, either) paint: vec4f,
}

// A constant, so that a scene without fog pays nothing for it.
override FOG: bool;
// Samples in a pixel.
const SAMPLES = 4.0;

@vertex
fn vertex(corner: Vertex, row: Row) -> Surface {
    let placed = place(corner, row, frame.camera.eye);
    var clip = frame.camera.clip * vec4f(placed.position, 1.0);
    // Of two surfaces in one plane the lighter wins, and not whichever was drawn first. White gains
    // on black by 1.5 mm in 100 m.
    clip.z *= 1.0 + dot(row.paint.rgb, vec3f(0.3, 0.59, 0.11)) / 65536.0;
    return Surface(clip, placed.position, placed.normal, vec4f(decode(row.paint.rgb), row.paint.a));
}

fn decode(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let pixel = surface.pixel.xy;
    let chance = dither(pixel);
    let normal = surface.normal * inverseSqrt(max(dot(surface.normal, surface.normal), 1e-30));
    var root = sqrt(saturate(surface.paint.rgb * light(surface.position, normal, chance)));
    var grain = 0.0;

    // Square roots are near enough to lightness that a dark fog closes in as evenly as a pale one.
    if FOG {
        let fog = smoothstep(0.0, 1.0, length(surface.position * frame.camera.fog));
        root = mix(root, sky(pixel), fog);
        grain = fog * sky_grain(chance);
    }

    // A fading shape covers only some of a pixel's samples, and is opaque in those. So it needs no
    // sorting, and a group that fades as one shows nothing of its inside.
    let coverage = floor(surface.paint.a * SAMPLES + chance) / SAMPLES;
    return vec4f(encode(root, grain), coverage);
}
