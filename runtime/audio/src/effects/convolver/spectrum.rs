//! Spectra, laid out so that they multiply with no shuffling.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use realfft::num_complex::Complex32;

const LANES: usize = 16;

/// The real parts of some bins, and then their imaginary parts.
pub type Bins = [[f32; LANES]; 2];

/// How many [`Bins`] hold the spectrum of a partition of this size.
pub const fn width(size: usize) -> usize {
    (size + 1).div_ceil(LANES)
}

pub fn split(packed: &[Complex32], spectrum: &mut [Bins]) {
    for (packed, [re, im]) in packed.chunks(LANES).zip(spectrum) {
        for ((bin, re), im) in packed.iter().zip(re).zip(im) {
            (*re, *im) = (bin.re, bin.im);
        }
    }
}

pub fn pack(spectrum: &[Bins], packed: &mut [Complex32]) {
    for (packed, [re, im]) in packed.chunks_mut(LANES).zip(spectrum) {
        for ((bin, &re), &im) in packed.iter_mut().zip(re).zip(im) {
            *bin = Complex32 { re, im };
        }
    }
}

/// Adds the product of two spectra to `sum`.
#[inline(always)]
pub fn add_product<S: Simd>(simd: S, first: &[Bins], second: &[Bins], sum: &mut [Bins]) {
    for ((first, second), sum) in first.iter().zip(second).zip(sum) {
        let ((a, b), (c, d), (re, im)) = (load(simd, first), load(simd, second), load(simd, sum));
        (a.mul_add(c, re) - b * d).store_array(&mut sum[0]);
        a.mul_add(d, b.mul_add(c, im)).store_array(&mut sum[1]);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [re, im]: &Bins) -> (f32x16<S>, f32x16<S>) {
    (f32x16::load_array_ref(simd, re), f32x16::load_array_ref(simd, im))
}
