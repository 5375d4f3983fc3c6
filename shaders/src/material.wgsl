// What a user's material is given, and what it gives back. Colours are in linear light.

// One point of a shape.
struct Spot {
    // In the world, in metres.
    position: vec3f,
    // In metres along the shape's own axes, from its origin. It moves and turns with the shape.
    local: vec3f,
    // Where it is in a texture.
    uv: vec2f,
    // Towards the camera, of unit length.
    to_eye: vec3f,
    // In the picture, from its top left.
    pixel: vec2f,
    // Which of some instances it is on, or else 0.
    index: u32,
}

struct Surface {
    paint: vec3f,
    opacity: f32,
    // In the world, of unit length.
    normal: vec3f,
    metal: f32,
    rough: f32,
    // The light that it gives off.
    emission: vec3f,
}
