// From the light that leaves a surface to a pixel: tone mapping, fog and coverage.

// Constants, so that a scene pays only for what it uses.
@id(1) override FOG: bool;
// Faithful, filmic or clip.
@id(2) override TONE_MAP: u32;
@id(3) override SAMPLES: f32;
// Whether it covers whole pixels, covers some of their samples, or is blended.
@id(4) override COVER: u32;

fn to_clip(position: vec3f, paint: vec3f) -> vec4f {
    var clip = frame.camera.clip * vec4f(position, 1.0);
    // Of two surfaces in one plane the lighter wins, and not whichever was drawn first.
    clip.z *= 1.0 + dot(paint, vec3f(0.3, 0.59, 0.11)) * frame.camera.lift;
    return clip;
}

fn decode(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

fn tone_mapped(radiance: vec3f) -> vec3f {
    let light = clamp(radiance * frame.camera.exposure, vec3f(0.0), vec3f(1e6));
    if TONE_MAP == 0u {
        // Up to white this changes nothing, and more light is never darker. Daylight never pales a
        // colour, and seven times that takes half of it.
        let over = max(max(light.r, light.g), max(light.b, 1.3)) - 1.3;
        let white = over * over / (over + 20.0);
        return (min(light, vec3f(1.0)) + white) / (1.0 + white);
    }
    if TONE_MAP == 1u {
        // Each channel takes in a little of the others, so that pure colours burn out too. The curve
        // keeps 18% grey where it is.
        let exposed = pow(mix(light, vec3f(dot(light, vec3f(1.0 / 3.0))), 0.04) + 1e-9, vec3f(1.35));
        return exposed / (exposed + 0.45);
    }
    return light;
}

// `position` is from the eye, and `opacity` is how much of the pixel it is to take.
fn developed(color: vec3f, opacity: f32, position: vec3f, pixel: vec2f) -> vec4f {
    let chance = dither(pixel);
    var root = sqrt(saturate(color));
    var grain = 0.0;

    // Square roots are near enough to lightness that a dark fog closes in as evenly as a pale one.
    if FOG {
        let fog = smoothstep(0.0, 1.0, length(position * frame.camera.fog));
        root = mix(root, sky(pixel), fog);
        grain = fog * sky_grain(chance);
    }

    // A fading shape covers only some of a pixel's samples, and is opaque in those. So it needs no
    // sorting, and a group that fades as one shows nothing of its inside.
    let coverage = floor(opacity * SAMPLES + chance) / SAMPLES;
    return vec4f(encode(root, grain), select(opacity, coverage, COVER == 1u));
}

// With one sample there is no partial coverage to ask for.
fn is_uncovered(pixel: vec4f) -> bool {
    return COVER == 1u && SAMPLES == 1.0 && pixel.a == 0.0;
}
