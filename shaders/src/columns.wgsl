// Instances that come as the user's own columns. One that is not given is fed the positions.

@id(20) override TURNS: bool;
// How many numbers there are in a scale: 0, 1 or 3.
@id(21) override SCALES: u32;
@id(22) override PAINTS: bool;

struct Fed {
    @builtin(instance_index) index: u32,
    @location(6) position: vec3f,
    @location(7) turn: vec4f,
    @location(8) scale: vec3f,
    @location(9) paint: vec3f,
}

fn row_of(fed: Fed) -> Row {
    let scale = select(select(vec3f(1.0), fed.scale.xxx, SCALES == 1u), fed.scale, SCALES == 3u);
    var own = mat4x3f(draw.each[0] * scale, draw.each[1] * scale, draw.each[2] * scale, draw.each[3] * scale);
    if TURNS {
        own = rotation(fed.turn) * own;
    }
    let around = mat3x3f(draw.whole[0], draw.whole[1], draw.whole[2]);
    let axes = around * mat3x3f(own[0], own[1], own[2]);
    let origin = draw.whole[3] + around * (own[3] + fed.position);
    let paint = draw.row_paint * select(vec4f(1.0), vec4f(saturate(fed.paint), 1.0), PAINTS);
    return unpacked(axes, origin, paint, draw.packed, fed.index);
}

// The matrix of a quaternion of any length.
fn rotation(q: vec4f) -> mat3x3f {
    let s = q.xyz * (2.0 / dot(q, q));
    let x = q.x * s;
    let y = q.y * s;
    let z = q.z * s;
    let w = q.w * s;
    return mat3x3f(
        vec3f(1.0 - y.y - z.z, x.y + w.z, x.z - w.y),
        vec3f(x.y - w.z, 1.0 - x.x - z.z, y.z + w.x),
        vec3f(x.z + w.y, y.z - w.x, 1.0 - x.x - y.y),
    );
}
