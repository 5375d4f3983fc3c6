// Puts the vertices of a unit mesh where an instance's row says.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

struct Row {
    @location(2) x: vec3f,
    @location(3) y: vec3f,
    @location(4) z: vec3f,
    @location(5) origin: vec3f,
    // sRGB, then opacity.
    @location(6) paint: vec4f,
    // The share of its radius that a rod loses at its top, or if negative at its bottom.
    @location(7) taper: f32,
}

struct Placed {
    // From the eye.
    position: vec3f,
    // Of no set length.
    normal: vec3f,
}

fn place(corner: Vertex, row: Row, eye: vec3f) -> Placed {
    let girth = 1.0 - max(2.0 * corner.position.y * row.taper, 0.0);
    var position = corner.position * vec3f(girth, 1.0, girth);
    // A side's normal shrinks with its girth. So a cone's point, which has no normal of its own,
    // does not bend those that are blended with it.
    let side = vec3f(corner.normal.x, 0.5 * row.taper, corner.normal.z) * girth;
    let normal = select(corner.normal, side, corner.normal.y == 0.0);

    // Cofactors carry normals through any stretch or shear, and survive an axis of zero. They are
    // products, so the axes are first brought near to 1.
    let shrink = 1.0 / longest(row.x, row.y, row.z);
    let x = row.x * shrink;
    let y = row.y * shrink;
    let z = row.z * shrink;
    let across = cross(y, z);
    // Meshes are symmetrical in X, so mirroring a mirrored one changes only which way it winds.
    let hand = select(1.0, -1.0, dot(x, across) < 0.0);
    let cofactors = mat3x3f(across, cross(z, x) * hand, cross(x, y) * hand);
    position.x *= hand;

    return Placed(
        row.origin - eye + mat3x3f(row.x, row.y, row.z) * position,
        cofactors * normal / longest(cofactors[0], cofactors[1], cofactors[2]),
    );
}

// The largest element of three vectors, or a little more than zero.
fn longest(a: vec3f, b: vec3f, c: vec3f) -> f32 {
    let most = max(max(abs(a), abs(b)), abs(c));
    return max(max(most.x, most.y), max(most.z, 1e-30));
}
