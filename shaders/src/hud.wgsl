// Draws flat shapes. Each instance is a box, a glyph or a triangle, so that any run of them takes
// one draw call. Edges are smoothed here and need no samples. Colours stay in sRGB throughout.

// The kinds of piece. `piece.rs` has the same numbers, and says what each makes of its values.
const PLAIN = 0u;
const IMAGE = 1u;
const INSET = 2u;
const GLYPH = 3u;
const TRIANGLE = 4u;

// The window's size in pixels, in x and y.
@group(0) @binding(0) var<uniform> window: vec4f;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var reader: sampler;

struct Piece {
    @location(0) place_a: vec2f,
    @location(1) place_b: vec2f,
    @location(2) place_c: vec2f,
    @location(3) a: vec3f,
    @location(4) b: vec3f,
    @location(5) c: vec3f,
    @location(6) paint_a: vec4f,
    @location(7) paint_b: vec4f,
    @location(8) paint_c: vec4f,
    @location(9) kind: u32,
}

struct Spot {
    @builtin(position) position: vec4f,
    // From the centre of a box or the spine of a triangle, then the radius of its corners or line.
    @location(0) local: vec3f,
    @location(1) paint: vec4f,
    // Half of a box's size, then how much of each of its axes a pixel spans.
    @location(2) @interpolate(flat, either) sizes: vec4f,
    @location(3) @interpolate(flat, either) crop: vec4f,
    @location(4) @interpolate(flat, either) rim: vec2f,
    @location(5) @interpolate(flat, either) kind: u32,
}

@vertex
fn vertex(piece: Piece, @builtin(vertex_index) corner: u32) -> Spot {
    var spot: Spot;
    var pixel = piece.place_a;
    spot.local = piece.a;
    spot.paint = piece.paint_a;
    spot.kind = piece.kind;
    if piece.kind != TRIANGLE {
        let axes = mat2x2f(piece.place_b, piece.place_c);
        let step = vec2f(length(axes[1]), length(axes[0])) / abs(determinant(axes));
        // A pixel more on each side holds every sample of each pixel that the box touches.
        let local = (piece.a.xy + step) * (2.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0);
        pixel += axes * local;
        spot.local = vec3f(local, piece.a.z);
        spot.sizes = vec4f(piece.a.xy, step);
        spot.crop = vec4f(piece.b.xy, piece.c.xy);
        spot.rim = vec2f(piece.b.z, piece.c.z);
    } else if corner == 1u {
        pixel = piece.place_b;
        spot.local = piece.b;
        spot.paint = piece.paint_b;
    } else if corner > 1u {
        pixel = piece.place_c;
        spot.local = piece.c;
        spot.paint = piece.paint_c;
    }
    spot.position = vec4f((pixel / window.xy - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
    return spot;
}

// How much of a pixel lies within `half` of a line that is `away` from its centre, all in pixels.
fn band(away: vec2f, half: vec2f) -> vec2f {
    return saturate(half - away + 0.5) - saturate(0.5 - half - away);
}

// How much of a pixel a box with round corners covers.
fn box(local: vec2f, half: vec2f, radius: f32, step: vec2f) -> f32 {
    let sides = band(abs(local) / step, half / step);
    let corner = abs(local) - half + radius;
    let out = max(length(corner), 1e-20);
    let arc = saturate(0.5 - (out - radius) * out / max(length(corner * step), 1e-30));
    return min(sides.x * sides.y, select(1.0, arc, all(corner > vec2f(0.0))));
}

// The mean of the texels under a pixel. A sampler would skip some, and its rounding would depend
// on where in the atlas the glyph is, and so on the past.
fn glyph(spot: Spot) -> vec4f {
    let width = clamp(spot.sizes.zw, vec2f(1.0), vec2f(4.0));
    let low = round(64.0 * (spot.local.xy + spot.sizes.xy - 0.5 * width)) / 64.0;
    let first = max(floor(low), vec2f(0.0));
    let end = min(low + width, spot.crop.zw);
    var sum = vec4f(0.0);
    for (var y = first.y; y < end.y; y += 1.0) {
        for (var x = first.x; x < end.x; x += 1.0) {
            let at = vec2f(x, y);
            let share = (min(at + 1.0, end) - max(at, low)) / width;
            sum += share.x * share.y * textureLoad(atlas, vec2i(spot.crop.xy + at), 0);
        }
    }
    return sum;
}

fn picture(spot: Spot) -> vec4f {
    let texel = 1.0 / vec2f(textureDimensions(image));
    let pace = 0.5 * spot.crop.zw / spot.sizes.xy;
    let step = abs(pace) * spot.sizes.zw;
    // What is beside the crop stays out, and a pixel on the edge of two texels takes the second.
    let reach = 0.5 * max(abs(spot.crop.zw) - max(texel, step), vec2f(0.0));
    let offset = clamp(spot.local.xy * pace + min(step, texel) / 256.0, -reach, reach);
    let at = spot.crop.xy + 0.5 * spot.crop.zw + offset;
    // Half a level sharper than is usual, or a picture a little reduced would blur.
    let slope = 0.7 * step;
    let found = textureSampleGrad(image, reader, at, vec2f(slope.x, 0.0), vec2f(0.0, slope.y));
    if spot.kind == INSET {
        return vec4f(found.rgb, 1.0);
    }
    let bright = 1.055 * pow(found.rgb, vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(bright, 12.92 * found.rgb, found.rgb <= vec3f(0.0031308)), 1.0) * found.a;
}

@fragment
fn fragment(spot: Spot) -> @location(0) vec4f {
    // With its alpha multiplied in.
    var found = vec4f(1.0);
    if spot.kind == TRIANGLE {
        found *= band(vec2f(length(spot.local.xy)), vec2f(max(spot.local.z, 0.0))).x;
    } else if spot.kind == GLYPH {
        found = glyph(spot);
    } else {
        found *= box(spot.local.xy, spot.sizes.xy, spot.local.z, spot.sizes.zw);
        if spot.rim.x >= 0.0 {
            let hole = max(spot.sizes.xy - spot.rim, vec2f(0.0));
            let radius = max(spot.local.z - spot.rim.x, 0.0);
            found = max(found - box(spot.local.xy, hole, radius, spot.sizes.zw), vec4f(0.0));
        }
        if spot.kind != PLAIN {
            found *= picture(spot);
        }
    }
    let paint = saturate(spot.paint);
    return found * vec4f(paint.rgb, 1.0) * paint.a;
}
