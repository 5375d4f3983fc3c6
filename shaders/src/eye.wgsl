// Positions in the shaders are along the world's axes but measured from the eye, which keeps them
// precise far from the origin.
struct Eye {
    at: vec3f,
    // A round shape takes its coarse mesh if it is narrower than `small` times its distance, plus
    // `least` metres.
    small: f32,
    right: vec3f,
    least: f32,
    up: vec3f,
    // 1 if its lines of sight are parallel, or else 0.
    parallel: f32,
}

fn eye_back(eye: Eye) -> vec3f {
    return cross(eye.right, eye.up);
}
