//! Fetching four neighbouring coefficients for each of sixteen samples.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch, _mm512_permutex2var_ps};

#[cfg(target_arch = "x86_64")]
use fearless_simd::Avx512;
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, u32x16};

use crate::block::LANES;

/// Coefficients, with 32 bits of fraction: 3.75. Under this step a block spans fewer than 256, and
/// sixteen samples fewer than 60.
pub const WIDEST_STEP: i64 = 15 << 30;

/// Coefficients that may be loaded for one block.
pub const WINDOW: usize = 256 + 4 * LANES;

/// The first, second, third and fourth taps at `first` and at each `step` from there, which have their
/// index in their top 8 bits. `_places` are the same, but counted from the first one's index.
#[inline(always)]
pub fn gather<S: Simd>(
    simd: S,
    window: &[f32; WINDOW],
    _places: u32x16<S>,
    first: u32,
    step: u32,
) -> [f32x16<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        let rows = window[(first >> 24) as usize..].as_chunks().0;
        let rows = [0, 1, 2, 3].map(|row| f32x16::load_array_ref(avx512, &rows[row]));
        let taps = shuffle(avx512, rows, u32x16::load_array(avx512, _places.to_array()));
        return taps.map(|taps| f32x16::load_array(simd, taps.to_array()));
    }
    let (mut each, mut place) = ([f32x4::splat(simd, 0.0); LANES], first);
    for taps in &mut each {
        *taps = f32x4::from_slice(simd, &window[(place >> 24) as usize..][..4]);
        place = place.wrapping_add(step);
    }
    transpose(simd, each)
}

#[inline(always)]
pub fn transpose<S: Simd>(simd: S, each: [f32x4<S>; LANES]) -> [f32x16<S>; 4] {
    let mut rows = [f32x16::splat(simd, 0.0); 4];
    for (row, &[a, b, c, d]) in rows.iter_mut().zip(each.as_chunks().0) {
        *row = a.combine(b).combine(c.combine(d));
    }
    let (front, back) = (rows[0].deinterleave(rows[1]), rows[2].deinterleave(rows[3]));
    let ((a, c), (b, d)) = (front.0.deinterleave(back.0), front.1.deinterleave(back.1));
    [a, b, c, d]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// Of any four taps two are even and two odd, and each kind fits in the two vectors that one
    /// instruction can pick from.
    #[inline(always)]
    fn shuffle(
        simd: Avx512,
        rows: [f32x16<Avx512>; 4],
        places: u32x16<Avx512>,
    ) -> [f32x16<Avx512>; 4] {
        let (front, back) = (rows[0].deinterleave(rows[1]), rows[2].deinterleave(rows[3]));
        let pick = |front: f32x16<Avx512>, back: f32x16<Avx512>, at: u32x16<Avx512>| {
            _mm512_permutex2var_ps(front.into(), at.into(), back.into()).simd_into(simd)
        };
        let (even, odd) = ((places + (1 << 24)) >> 25, places >> 25);
        let evens: [f32x16<Avx512>; 2] =
            [pick(front.0, back.0, even), pick(front.0, back.0, even + 1)];
        let odds: [f32x16<Avx512>; 2] =
            [pick(front.1, back.1, odd), pick(front.1, back.1, odd + 1)];
        let is_even = even.simd_eq(odd);
        [
            is_even.select(evens[0], odds[0]),
            is_even.select(odds[0], evens[0]),
            is_even.select(evens[1], odds[1]),
            is_even.select(odds[1], evens[1]),
        ]
    }
);

/// Asks for what a block mostly reads from here on, since a thousand voices read from more places
/// than a processor follows by itself. A count that fitted each voice would cost more than it saved.
#[inline(always)]
pub fn prefetch<S: Simd>(_simd: S, _first: *const f32) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = _simd.level().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn fetch(_sse2: Sse2, at: *const f32) {
                _mm_prefetch::<_MM_HINT_T0>(at.cast());
            }
        );
        (0..13).for_each(|line| fetch(sse2, _first.wrapping_add(line * LANES)));
    }
}
