// An ordered dither: each 4 by 4 block of pixels holds 16 even steps between 0 and 1.
fn dither(pixel: vec2f) -> f32 {
    let at = vec2i(pixel);
    let mixed = at.x ^ at.y;
    let rank = ((mixed & 1) << 3u) | ((at.y & 1) << 2u) | (mixed & 2) | ((at.y & 2) >> 1u);
    return (f32(rank) + 0.5) / 16.0;
}
