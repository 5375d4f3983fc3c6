//! Overlap-save convolution with one section of a response.
//!
//! A round lasts as long as a partition. It transforms the input gathered in the round before,
//! multiplies a few partitions in each block, and ends by making the output of the round after.

use fearless_simd::{Level, dispatch};
use realfft::num_complex::Complex32;

use super::response::Section;
use super::spectrum::{self, Bins};
use crate::block::{BLOCK, Block};

pub struct Stage {
    /// Two partitions of input, and how many blocks of the second have come.
    input: Vec<f32>,
    gathered: usize,
    /// A ring of the input's spectra, one for each partition. Older ones follow `newest`.
    history: Vec<Bins>,
    newest: usize,
    /// Which of those have any sound. The others are stale, and cost nothing.
    sounding: Vec<bool>,
    /// For each channel, this round's products so far, and the output of the last round.
    sums: Vec<Vec<Bins>>,
    outputs: Vec<Vec<f32>>,
    /// Room for the transforms.
    samples: Vec<f32>,
    packed: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Stage {
    pub fn new(section: &Section) -> Stage {
        let Section { size, partitions, spectra, forward, inverse } = section;
        let width = spectrum::width(*size);
        let scratch = forward.get_scratch_len().max(inverse.get_scratch_len());
        Stage {
            input: forward.make_input_vec(),
            gathered: 0,
            history: vec![Bins::default(); partitions * width],
            newest: 0,
            sounding: vec![false; *partitions],
            sums: vec![vec![Bins::default(); width]; spectra.len()],
            outputs: vec![vec![0.0; *size]; spectra.len()],
            samples: forward.make_input_vec(),
            packed: forward.make_output_vec(),
            scratch: vec![Complex32::ZERO; scratch],
        }
    }

    /// Makes it as it was when new.
    pub fn forget(&mut self) {
        self.input.fill(0.0);
        self.gathered = 0;
        self.sounding.fill(false);
        self.sums.iter_mut().for_each(|sum| sum.fill(Bins::default()));
        self.outputs.iter_mut().for_each(|output| output.fill(0.0));
    }

    /// Takes the block of input that has just ended, and adds its share of the next to `out`.
    pub fn step(&mut self, simd: Level, section: &Section, input: &Block, out: &mut [Block; 2]) {
        let steps = section.size / BLOCK;
        self.input[section.size..].as_chunks_mut().0[self.gathered] = *input;
        self.gathered = (self.gathered + 1) % steps;
        let step = self.gathered;
        if step == 0 {
            self.begin_round(section);
        }

        let (partitions, width) = (section.partitions, spectrum::width(section.size));
        let share = partitions * step / steps..partitions * (step + 1) / steps;
        dispatch!(simd, simd => for n in share {
            let slot = (self.newest + n) % partitions;
            if self.sounding[slot] {
                let input = &self.history[slot * width..];
                for (spectra, sum) in section.spectra.iter().zip(&mut self.sums) {
                    spectrum::add_product(simd, input, &spectra[n * width..], sum);
                }
            }
        });

        if step + 1 == steps {
            self.end_round(section);
        }
        for (out, output) in out.iter_mut().zip(&self.outputs) {
            let block: &Block = &output.as_chunks().0[(step + 1) % steps];
            out.iter_mut().zip(block).for_each(|(out, sample)| *out += sample);
        }
    }

    fn begin_round(&mut self, section: &Section) {
        self.newest = (self.newest + section.partitions - 1) % section.partitions;
        self.sounding[self.newest] = self.input.iter().any(|&sample| sample != 0.0);
        if self.sounding[self.newest] {
            let Stage { input, samples, packed, scratch, history, .. } = self;
            samples.copy_from_slice(input);
            // It fails only on buffers of other lengths than the plan's.
            let _ = section.forward.process_with_scratch(samples, packed, scratch);
            spectrum::split(packed, &mut history[self.newest * spectrum::width(section.size)..]);
            input.copy_within(section.size.., 0);
        }
    }

    fn end_round(&mut self, section: &Section) {
        let Stage { sums, outputs, samples, packed, scratch, .. } = self;
        for (sum, output) in sums.iter_mut().zip(outputs) {
            spectrum::pack(sum, packed);
            sum.fill(Bins::default());
            // It also needs the first and last bins to be real, and products of real bins are.
            let _ = section.inverse.process_with_scratch(packed, samples, scratch);
            output.copy_from_slice(&samples[section.size..]);
        }
    }
}
