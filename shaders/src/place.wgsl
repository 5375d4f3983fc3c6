// Puts the vertices of a unit mesh where an instance's row says.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Those of the nearest vertex of the coarse mesh.
    @location(2) coarse_position: vec3f,
    @location(3) coarse_normal: vec3f,
    // 1 if stretching the mesh along Y shows its facets, or else 0.
    @location(4) curves_in_y: f32,
}

struct Row {
    @location(5) x: vec3f,
    @location(6) y: vec3f,
    @location(7) z: vec3f,
    @location(8) origin: vec3f,
    // sRGB, then opacity.
    @location(9) paint: vec4f,
    // The share of its radius that a rod loses at its top, or if negative at its bottom.
    @location(10) taper: f32,
}

struct Placed {
    // From the eye.
    position: vec3f,
    // Of no set length.
    normal: vec3f,
}

fn place(corner: Vertex, row: Row, eye: Eye) -> Placed {
    let origin = row.origin - eye.at;
    // The axes are about to be multiplied together, so they are first brought near to 1.
    let size = longest(row.x, row.y, row.z);
    let x = row.x / size;
    let y = row.y / size;
    let z = row.z / size;

    // On an instance that looks small, most triangles fold to nothing and are never shaded.
    let width = size * sqrt(max(max(dot(x, x), dot(z, z)), dot(y, y) * corner.curves_in_y));
    let is_small = width < eye.small * (length(origin) - 0.5 * size * length(y));
    var position = select(corner.position, corner.coarse_position, is_small);
    var normal = select(corner.normal, corner.coarse_normal, is_small);

    // A side's normal shrinks with its girth. So a cone's point, which has no normal of its own,
    // does not bend those that are blended with it.
    let girth = 1.0 - max(2.0 * position.y * row.taper, 0.0);
    position *= vec3f(girth, 1.0, girth);
    normal = select(normal, vec3f(normal.x, 0.5 * row.taper, normal.z) * girth, normal.y == 0.0);

    // Meshes are symmetrical in X, so mirroring a mirrored one changes only which way it winds.
    let hand = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    position.x *= hand;
    // Cofactors carry normals through any stretch or shear, and survive an axis of zero.
    let cofactors = mat3x3f(cross(y, z), cross(z, x) * hand, cross(x, y) * hand);
    return Placed(
        origin + mat3x3f(row.x, row.y, row.z) * position,
        cofactors * normal / longest(cofactors[0], cofactors[1], cofactors[2]),
    );
}

// The largest element of three vectors, or a little more than zero.
fn longest(a: vec3f, b: vec3f, c: vec3f) -> f32 {
    let most = max(max(abs(a), abs(b)), abs(c));
    return max(max(most.x, most.y), max(most.z, 1e-30));
}
