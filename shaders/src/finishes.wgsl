// Patterns that need no file. Each gives way to its mean colour where a pixel is too coarse for it.

// None, grass, asphalt, brick, wood or checker.
@id(7) override FINISH: u32;

// From 0 to 1, for each whole point.
fn scatter(cell: vec2f) -> f32 {
    let at = bitcast<vec2u>(vec2i(cell));
    var bits = at.x * 0x9e3779b1u ^ at.y * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32((bits ^ (bits >> 13u)) & 0xffffu) / 65535.0;
}

// Smooth noise from -1 to 1, with this many cells to a metre, where a pixel is `blur` metres.
fn mottle(at: vec2f, cells: vec2f, blur: vec2f) -> f32 {
    let cell = floor(at * cells);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), at * cells - cell);
    let low = mix(scatter(cell), scatter(cell + vec2f(1.0, 0.0)), share.x);
    let high = mix(scatter(cell + vec2f(0.0, 1.0)), scatter(cell + 1.0), share.x);
    return (2.0 * mix(low, high, share.y) - 1.0) * resolved(blur * cells);
}

// 1 while a cell takes some pixels, and 0 once it takes less than one.
fn resolved(cells_to_a_pixel: vec2f) -> f32 {
    return 1.0 - smoothstep(0.35, 1.1, max(cells_to_a_pixel.x, cells_to_a_pixel.y));
}

// How much of a pixel is covered by stripes that take the first `share` of each whole number.
fn stripes(at: vec2f, share: vec2f, blur: vec2f) -> vec2f {
    let width = max(blur, vec2f(1e-4));
    let low = fract(at) - width / 2.0;
    let high = low + width;
    let covered = (floor(high) - floor(low)) * share + min(fract(high), share) - min(fract(low), share);
    return covered / width;
}

// `paint` with the pattern on it, at a point of a shape that faces this way along its own axes.
fn finished(paint: vec3f, local: vec3f, normal: vec3f) -> vec3f {
    // It lies in the plane that is most nearly the surface's, upright on a wall.
    let faces = abs(normal);
    let is_level = faces.y > max(faces.x, faces.z);
    let is_side = faces.x > faces.z;
    let at = select(select(local.xy, local.zy, is_side), local.xz, is_level);
    let spread = fwidth(local);
    let blur = select(select(spread.xy, spread.zy, is_side), spread.xz, is_level);
    let askew = vec2f(0.8 * at.x + 0.6 * at.y, 0.8 * at.y - 0.6 * at.x);
    let even = vec2f(sqrt(blur.x * blur.y));

    if FINISH == 1u {
        let patches = 0.6 * mottle(askew, vec2f(0.13), even) + 0.4 * mottle(at, vec2f(0.7), even);
        let blades = 0.14 * mottle(askew, vec2f(5.0), even) + 0.3 * mottle(at, vec2f(70.0, 26.0), even);
        return paint * (1.0 + patches * vec3f(0.42, 0.2, 0.05)) * (1.0 + blades);
    }
    if FINISH == 2u {
        let wear = 0.1 * mottle(askew, vec2f(0.3), even) + 0.08 * mottle(at, vec2f(6.0), even);
        return paint * (1.0 + wear + 0.4 * mottle(askew, vec2f(75.0), even));
    }
    if FINISH == 3u {
        let size = vec2f(0.225, 0.075);
        let course = at / size + vec2f(0.5 * floor(at.y / size.y), 0.0);
        let joints = stripes(course, 0.01 / size, blur / size);
        let own = (scatter(floor(course)) - 0.5) * resolved(blur / size);
        let brick = paint * (1.0 + own * vec3f(0.55, 0.7, 0.7) + 0.12 * mottle(at, vec2f(45.0), even));
        return mix(brick, vec3f(0.5, 0.46, 0.4), joints.x + joints.y - joints.x * joints.y);
    }
    if FINISH == 4u {
        let size = vec2f(2.4, 0.15);
        let plank = at / size + vec2f(scatter(vec2f(floor(at.y / size.y), 7.0)), 0.0);
        let own = scatter(floor(plank));
        let along = vec2f(at.x + 31.0 * own, at.y);
        let wavy = along + vec2f(0.0, 0.02 * mottle(along, vec2f(1.8, 9.0), blur));
        let grain = 0.2 * mottle(wavy, vec2f(1.2, 45.0), blur) + 0.12 * mottle(wavy, vec2f(4.0, 170.0), blur);
        let gaps = stripes(plank, 0.005 / size, blur / size);
        let shade = 1.0 + grain + 0.36 * (own - 0.5) * resolved(blur / size);
        return paint * shade * (1.0 - 0.7 * max(gaps.x, gaps.y));
    }
    let odd = stripes(at / 2.0, vec2f(0.5), blur / 2.0);
    return paint * (1.0 - 0.6 * (odd.x + odd.y - 2.0 * odd.x * odd.y));
}
