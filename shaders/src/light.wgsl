// The light that falls on a surface.

// A constant, so that a scene without shadows pays nothing for them.
@id(0) override SHADOWS: bool;

// The light from one source: where it is from, and what falls on a face that is square to it.
struct Beam {
    toward: vec3f,
    light: vec3f,
}

fn sunbeam(position: vec3f, normal: vec3f) -> Beam {
    var light = frame.light.sun;
    if SHADOWS {
        light *= sunlit(position, normal, saturate(dot(normal, frame.light.to_sun)));
    }
    return Beam(frame.light.to_sun, light);
}

fn lamp_beam(index: u32, position: vec3f) -> Beam {
    let lamp = frame.lamps[index];
    let way = lamp.at - position;
    // Within 10 cm it gets no brighter, as if it had a size.
    let squared = max(dot(way, way), 0.01);
    let toward = way * inverseSqrt(squared);
    let spent = squared * lamp.reach;
    let share = saturate(1.0 - spent * spent) * saturate(dot(lamp.axis, toward) + lamp.edge);
    return Beam(toward, lamp.light * (share * share / squared));
}

fn ambient(normal: vec3f) -> vec3f {
    return frame.light.ambient * vec4f(normal, 1.0);
}

fn falling(beam: Beam, normal: vec3f) -> vec3f {
    return beam.light * saturate(dot(normal, beam.toward));
}
