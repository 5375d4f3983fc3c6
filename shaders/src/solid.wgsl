// Puts the vertices of a unit solid where a row says.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Those of the nearest vertex of the coarse mesh.
    @location(2) coarse_position: vec3f,
    @location(3) coarse_normal: vec3f,
    // 1 if stretching the mesh along Y shows its facets, or else 0.
    @location(4) curves_in_y: f32,
    // In a texture: those of the fine vertex, then those of the coarse.
    @location(5) uvs: vec4f,
}

fn place(corner: Vertex, row: Row, eye: Eye) -> Placed {
    let origin = row.origin - eye.at;
    let size = longest(row.axes[0], row.axes[1], row.axes[2]);
    let x = row.axes[0] / size;
    let y = row.axes[1] / size;
    let z = row.axes[2] / size;

    // On an instance that looks small, most triangles fold to nothing and are never shaded.
    let width = size * sqrt(max(max(dot(x, x), dot(z, z)), dot(y, y) * corner.curves_in_y));
    let is_small = width < eye.small * (length(origin) - 0.5 * size * length(y)) + eye.least;
    var position = select(corner.position, corner.coarse_position, is_small);
    var normal = select(corner.normal, corner.coarse_normal, is_small);
    var uv = select(corner.uvs.xy, corner.uvs.zw, is_small);

    // A side's normal shrinks with its girth. So a cone's point, which has no normal of its own,
    // does not bend those that are blended with it.
    let girth = 1.0 - max(2.0 * position.y * row.taper, 0.0);
    position *= vec3f(girth, 1.0, girth);
    normal = select(normal, vec3f(normal.x, 0.5 * row.taper, normal.z) * girth, normal.y == 0.0);

    // Solids are symmetrical in X, so mirroring a mirrored one changes only which way it winds.
    let hand = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    position.x *= hand;
    uv.x = 0.5 + hand * (uv.x - 0.5);
    return Placed(
        origin + row.axes * position,
        cofactors(x, y, z) * (normal * vec3f(1.0, hand, hand)),
        position * size * vec3f(length(x), length(y), length(z)),
        normal,
        uv.xyxy,
        vec4f(1.0),
    );
}
