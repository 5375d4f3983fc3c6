// Positions in the shaders are along the world's axes but measured from the eye, which keeps them
// precise far from the origin.
struct Eye {
    at: vec3f,
    // The width, over its distance, under which a round shape takes its coarse mesh.
    small: f32,
}
