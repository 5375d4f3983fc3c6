// One instance of a mesh, and a vertex of that in its place.

struct Row {
    axes: mat3x3f,
    origin: vec3f,
    // sRGB, then opacity.
    paint: vec4f,
    // The share of its radius that a rod loses at its top, or if negative at its bottom.
    taper: f32,
    // Metal and roughness, each negative to leave it to the material, and glow.
    look: vec3f,
    index: u32,
}

struct Placed {
    // From the eye.
    position: vec3f,
    // Of no set length.
    normal: vec3f,
    // The same two along the shape's own axes, in metres from its origin.
    local: vec3f,
    local_normal: vec3f,
    uvs: vec4f,
    // sRGB, then opacity.
    paint: vec4f,
}

// From the four small numbers of a row, as `row.rs` packs them: taper, glow, metal and roughness.
fn unpacked(axes: mat3x3f, origin: vec3f, paint: vec4f, packed: vec4i, index: u32) -> Row {
    let small = vec4f(packed) / 16384.0;
    return Row(axes, origin, paint, small.x, vec3f(small.zw, 100.0 * small.y * small.y), index);
}

// Carries normals through any stretch or shear, and survives an axis of zero. The axes must be near
// to 1, since they are multiplied together.
fn cofactors(x: vec3f, y: vec3f, z: vec3f) -> mat3x3f {
    let scale = 1.0 / longest(cross(y, z), cross(z, x), cross(x, y));
    return mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * scale;
}

// The largest element of three vectors, or a little more than zero.
fn longest(a: vec3f, b: vec3f, c: vec3f) -> f32 {
    let most = max(max(abs(a), abs(b)), abs(c));
    return max(max(most.x, most.y), max(most.z, 1e-30));
}
