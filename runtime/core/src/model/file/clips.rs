//! The animations of a glTF file.

use std::collections::BTreeSet;

use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked::Valid;

use super::data::Data;
use super::{damaged, item, known};
use crate::Unusable;
use crate::model::clip::{Between, Channel, Clips, Recording};
use crate::model::skeleton::{ROTATION, SCALE, Skeleton, WEIGHTS};

/// A node that a clip moves gives up its matrix.
pub fn read(data: &Data, skeleton: &mut Skeleton) -> Result<Clips, Unusable> {
    let (mut clips, mut ordered) = (Vec::new(), BTreeSet::new());
    for clip in &data.root.animations {
        let (mut channels, mut length) = (Vec::new(), 0.0_f32);
        for channel in &clip.channels {
            // Any other property is an extension's.
            let Valid(property) = channel.target.path else { continue };
            item(&data.root.nodes, channel.target.node, "node")?;
            let node = &mut skeleton.nodes[channel.target.node.value()];
            let (own, width) = match property {
                Property::Translation => (0..ROTATION, 3),
                Property::Rotation => (ROTATION..SCALE, 4),
                Property::Scale => (SCALE..WEIGHTS, 3),
                Property::MorphTargetWeights => (WEIGHTS..node.values.len(), 1),
            };
            let sampler = item(&clip.samplers, channel.sampler, "sampler")?;
            let (times, keys) =
                (data.floats(sampler.input, 1)?, data.floats(sampler.output, width)?);
            let Some(&last) = times.last().filter(|_| !own.is_empty()) else { continue };
            if ordered.insert(sampler.input) && !times.is_sorted() {
                return Err(damaged("the times of a clip go backwards"));
            }
            let (between, rows) = match known(sampler.interpolation, "interpolation")? {
                Interpolation::Step => (Between::Step, 1),
                Interpolation::Linear if property == Property::Rotation => (Between::Arc, 1),
                Interpolation::Linear => (Between::Line, 1),
                Interpolation::CubicSpline => (Between::Spline, 3),
            };
            if keys.len() != (rows * times.len()).saturating_mul(own.len()) {
                return Err(damaged("a clip does not have a value for each of its times"));
            }
            // Paying for the values at each use bounds the work of a pose.
            data.budget.spend(own.len(), size_of::<f32>())?;
            node.matrix.take_if(|_| property != Property::MorphTargetWeights);
            let target = node.values.start + own.start..node.values.start + own.end;
            channels.push(Channel { target, between, times, keys });
            length = length.max(last);
        }
        clips.push(Recording { name: clip.name.clone(), length, channels });
    }
    Ok(Clips(clips))
}
