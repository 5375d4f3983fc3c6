// A material's textures.

// A bit for each that it has: paint, metal with roughness, normal, occlusion and emission.
@id(5) override MAPS: u32;
// Whether it is a dot, which is round.
@id(6) override DISC: bool;

@group(2) @binding(0) var paint_map: texture_2d<f32>;
@group(2) @binding(1) var paint_sampler: sampler;
@group(2) @binding(2) var metal_map: texture_2d<f32>;
@group(2) @binding(3) var metal_sampler: sampler;
@group(2) @binding(4) var normal_map: texture_2d<f32>;
@group(2) @binding(5) var normal_sampler: sampler;
@group(2) @binding(6) var occlusion_map: texture_2d<f32>;
@group(2) @binding(7) var occlusion_sampler: sampler;
@group(2) @binding(8) var emission_map: texture_2d<f32>;
@group(2) @binding(9) var emission_sampler: sampler;

fn laid(map: u32, uvs: vec4f) -> vec2f {
    let lay = draw.lays[map];
    let uv = mix(uvs.xy, uvs.zw, lay[1].z);
    return lay[0].xy * uv.x + lay[0].zw * uv.y + lay[1].xy;
}

// White, for a map that it lacks.
fn mapped(map: u32, texels: texture_2d<f32>, how: sampler, uvs: vec4f) -> vec4f {
    if (MAPS >> map & 1u) == 0u {
        return vec4f(1.0);
    }
    return textureSample(texels, how, laid(map, uvs));
}

// The material's paint and opacity at a point.
fn own_paint(uvs: vec4f) -> vec4f {
    var paint = draw.paint;
    if (MAPS & 1u) != 0u {
        // The frames beside one in a sheet are kept out of its edges.
        let margin = 0.5 / vec2f(textureDimensions(paint_map));
        let uv = max(min(laid(0u, uvs), draw.window.zw - margin), draw.window.xy + margin);
        paint *= textureSample(paint_map, paint_sampler, uv);
    }
    if DISC {
        // One that is too small to look round covers as much as it would, evenly.
        let pixel = max(length(dpdx(uvs.xy)), 1e-6);
        let rim = saturate(0.5 + (0.5 - length(uvs.xy - 0.5)) / pixel);
        paint.a *= mix(rim, 0.785, smoothstep(0.15, 0.35, pixel));
    }
    return paint;
}

// A normal, tilted by the normal map. The map's axes are found from how its coordinates change between
// pixels, so a mesh needs no tangents.
fn bumped(normal: vec3f, position: vec3f, uvs: vec4f) -> vec3f {
    if (MAPS & 4u) == 0u {
        return normal;
    }
    let uv = laid(2u, uvs);
    let across = cross(dpdy(position), normal);
    let down = cross(normal, dpdx(position));
    let hand = sign(dot(dpdx(position), across));
    let u = across * dpdx(uv.x) + down * dpdy(uv.x);
    let v = across * dpdx(uv.y) + down * dpdy(uv.y);
    let tilt = mapped(2u, normal_map, normal_sampler, uvs).xyz * 2.0 - 1.0;
    // Green points up the image, against v.
    let lean = tilt.x * u / max(length(u), 1e-18) - tilt.y * v / max(length(v), 1e-18);
    return normalize(lean * hand * draw.bump + normal * max(tilt.z, 1e-3));
}
