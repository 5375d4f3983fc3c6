// The light that falls on a matt surface.

// A constant, so that a scene without shadows pays nothing for them.
override SHADOWS: bool;

fn light(position: vec3f, normal: vec3f, chance: f32) -> vec3f {
    let facing = saturate(dot(normal, frame.light.to_sun));
    var sun = facing;
    if SHADOWS {
        sun *= sunlit(position, normal, facing, chance);
    }
    return frame.light.ambient * vec4f(normal, 1.0) + frame.light.sun * sun;
}
