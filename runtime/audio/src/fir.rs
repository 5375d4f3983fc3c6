//! Convolution with a short filter, sample by sample, so with no delay.

use fearless_simd::prelude::*;

use crate::block::{BLOCK, Block};

/// Neighbouring vectors of output that are summed at once.
const WIDE: usize = 4;

/// Two sets of sums: enough that no addition waits for the one before, and few enough to stay in
/// sixteen registers. Two filters have a set each, and a lone filter uses both in turn.
type Totals<S> = [[<S as Simd>::f32s; WIDE]; 2];

/// Adds a block of `input`, filtered, to `sum`. `input` ends with that block, and begins with at
/// least `taps.len() - 1` samples from before it.
///
/// Each sum depends only on samples up to its own, so a block that is partly filled can be given
/// again later. Call it from within a dispatch.
#[inline(always)]
pub fn add<S: Simd>(simd: S, input: &[f32], taps: &[f32], sum: &mut Block) {
    let (input, lanes) = (&input[input.len() + 1 - BLOCK - taps.len()..], S::f32s::LEN);
    for at in (0..BLOCK).step_by(WIDE * lanes) {
        let mut totals = [[S::f32s::splat(simd, 0.0); WIDE]; 2];
        let (mut input, mut taps) = (&input[at..], [taps]);
        gather::<S, 1, 4>(simd, &mut input, &mut taps, &mut totals);
        gather::<S, 1, 2>(simd, &mut input, &mut taps, &mut totals);
        gather_rest(simd, input, taps, &mut totals);
        for (i, sum) in sum[at..][..WIDE * lanes].chunks_exact_mut(lanes).enumerate() {
            (S::f32s::from_slice(simd, sum) + totals[0][i] + totals[1][i]).store_slice(sum);
        }
    }
}

/// [`add`] for two filters of one length, each with its own sum. They share the loads of `input`.
#[inline(always)]
pub fn add_two<S: Simd>(simd: S, input: &[f32], taps: [&[f32]; 2], sums: &mut [Block; 2]) {
    let (input, lanes) = (&input[input.len() + 1 - BLOCK - taps[0].len()..], S::f32s::LEN);
    for at in (0..BLOCK).step_by(WIDE * lanes) {
        let mut totals = [[S::f32s::splat(simd, 0.0); WIDE]; 2];
        let (mut input, mut taps) = (&input[at..], [taps[0], &taps[1][..taps[0].len()]]);
        gather::<S, 2, 2>(simd, &mut input, &mut taps, &mut totals);
        gather_rest(simd, input, taps, &mut totals);
        for (sum, totals) in sums.iter_mut().zip(totals) {
            for (sum, total) in sum[at..][..WIDE * lanes].chunks_exact_mut(lanes).zip(totals) {
                (S::f32s::from_slice(simd, sum) + total).store_slice(sum);
            }
        }
    }
}

/// Uses up the last taps and the oldest input, in runs of `DEEP` vectors' length.
///
/// Unaligned loads cost more than the arithmetic. Taps that lie a vector's length apart read the
/// same vectors of input, so `DEEP` of them are taken together.
#[inline(always)]
fn gather<S: Simd, const FILTERS: usize, const DEEP: usize>(
    simd: S,
    input: &mut &[f32],
    taps: &mut [&[f32]; FILTERS],
    totals: &mut Totals<S>,
) {
    let lanes = S::f32s::LEN;
    while let Some(rest) = taps[0].len().checked_sub(DEEP * lanes) {
        let samples = &input[..(WIDE + DEEP) * lanes - 1];
        let mut runs = *taps;
        for (run, taps) in runs.iter_mut().zip(&mut *taps) {
            (*run, *taps) = (&taps[rest..][..DEEP * lanes], &taps[..rest]);
        }
        for shift in 0..lanes {
            for deep in 0..DEEP {
                for (filter, run) in runs.iter().enumerate() {
                    let tap = S::f32s::splat(simd, run[(DEEP - deep) * lanes - 1 - shift]);
                    for (i, total) in totals[(deep * FILTERS + filter) % 2].iter_mut().enumerate() {
                        let samples = &samples[shift + (deep + i) * lanes..][..lanes];
                        *total = S::f32s::from_slice(simd, samples).mul_add(tap, *total);
                    }
                }
            }
        }
        *input = &input[DEEP * lanes..];
    }
}

/// Takes the taps one at a time.
#[inline(always)]
fn gather_rest<S: Simd, const FILTERS: usize>(
    simd: S,
    input: &[f32],
    taps: [&[f32]; FILTERS],
    totals: &mut Totals<S>,
) {
    let lanes = S::f32s::LEN;
    for (window, at) in input.windows(WIDE * lanes).zip((0..taps[0].len()).rev()) {
        for (taps, totals) in taps.iter().zip(&mut *totals) {
            let tap = S::f32s::splat(simd, taps[at]);
            for (total, samples) in totals.iter_mut().zip(window.chunks_exact(lanes)) {
                *total = S::f32s::from_slice(simd, samples).mul_add(tap, *total);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn filters_of_every_length_give_the_plain_sum() {
        // Small whole numbers, so that no order of addition rounds.
        let input: Vec<f32> = (0..300).map(|i| (i * i % 23 - 11) as f32).collect();
        for level in [Level::new(), Level::baseline()] {
            for length in 1..=200 {
                let taps = [&input[7..][..length], &input[40..][..length]];
                let plain = taps.map(|taps| {
                    std::array::from_fn(|i| {
                        let past = input[..=input.len() - BLOCK + i].iter().rev();
                        1.0 + past.zip(taps).map(|(sample, tap)| sample * tap).sum::<f32>()
                    })
                });
                let (mut one, mut two) = ([1.0; BLOCK], [[1.0; BLOCK]; 2]);
                dispatch!(level, simd => add(simd, &input, taps[0], &mut one));
                dispatch!(level, simd => add_two(simd, &input, taps, &mut two));
                assert_eq!((one, two), (plain[0], plain), "{length} taps");
            }
        }
    }
}
