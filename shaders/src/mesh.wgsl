// Puts the vertices of any other mesh where a row says.

// Whether it is a card that turns to the camera, and whether it can then also roll.
@id(10) override FACES: bool;
@id(11) override ROLLS: bool;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) paint: vec4f,
}

fn place(corner: Vertex, row: Row, eye: Eye) -> Placed {
    let size = longest(row.axes[0], row.axes[1], row.axes[2]);
    let x = row.axes[0] / size;
    let y = row.axes[1] / size;
    let z = row.axes[2] / size;
    let hand = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    let position = corner.position + draw.pivot.xyz;
    let local = position * size * vec3f(length(x), length(y), length(z));
    var offset = row.axes * position;
    var normal = cofactors(x, y, z) * corner.normal * hand;
    if FACES {
        // It rolls as far as its own X has risen against its Y, whichever way it is yawed.
        let rise = vec2f(y.y / max(length(y), 1e-30), hand * x.y / max(length(x), 1e-30));
        let roll = select(vec2f(1.0, 0.0), normalize(rise), ROLLS && length(rise) > 1e-3);
        let right = eye.right * roll.x + eye.up * roll.y;
        offset = right * local.x * hand + (eye.up * roll.x - eye.right * roll.y) * local.y;
        normal = eye_back(eye) * hand;
    }
    return Placed(row.origin - eye.at + offset, normal, local, corner.normal, corner.uvs, corner.paint);
}
