//! Public sample models, each in a folder of its own with all its forms.

use std::path::{Path, PathBuf};

use sonorama_dsl::{Asset, Clip, clip};

use super::*;
use crate::Texture;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn models(path: &Path) -> Vec<PathBuf> {
    match path.extension().is_some_and(|it| it == "gltf" || it == "glb") {
        true => vec![path.to_owned()],
        false => entries(path).flat_map(|path| models(&path)).collect(),
    }
}

/// Its limbs as it was saved, and at some times of each clip.
fn poses(file: &Path) -> Vec<Limb> {
    let read = |file: &Asset| Ok(std::fs::read(file.path()).unwrap());
    let model = Model::load(&Asset::external(file), &read);
    let model = model.unwrap_or_else(|refusal| panic!("{file:?}: {refusal:?}"));
    assert_eq!(model.flaws(), [], "{file:?}");
    let mut limbs = model.limbs(None).unwrap().to_vec();
    let count = limbs.len();
    for (n, recording) in model.rig.clips.0.iter().enumerate() {
        let start = limbs.len();
        for share in [0.1, 0.4, 0.7] {
            let moment = clip(n, share * f64::from(recording.length));
            limbs.extend_from_slice(&model.limbs(Some(&moment)).unwrap());
        }
        let shapes = Vec::from_iter(limbs[start..].iter().map(positions));
        assert!(shapes[count..] != shapes[..2 * count], "{file:?}: clip {n} moves nothing");
    }
    let mixed = clip(Clip::All, 0.2).mix(clip(Clip::All, 0.5), 0.5);
    limbs.extend_from_slice(&model.limbs(Some(&mixed)).unwrap());
    limbs
}

/// A limb's surface as text, and the pixels of its textures.
fn looks(limb: &Limb) -> (String, Vec<Vec<[u8; 4]>>) {
    let (mut surface, mut pixels) = ((*limb.surface).clone(), Vec::new());
    for map in surface.maps.iter_mut().flatten() {
        pixels.push(map.texture.levels[0].pixels.clone());
        map.texture = Texture { levels: Vec::new(), ..*map.texture }.into();
    }
    (format!("{surface:?}"), pixels)
}

#[test]
#[ignore = "needs a folder of models, named by SONORAMA_GLTF_CORPUS"]
fn every_model_loads_whole_moves_in_each_clip_and_is_the_same_in_all_its_forms() {
    let corpus = PathBuf::from(std::env::var_os("SONORAMA_GLTF_CORPUS").unwrap());
    assert!(!models(&corpus).is_empty());
    for forms in entries(&corpus).map(|folder| models(&folder)) {
        let Some((first, others)) = forms.split_first() else { continue };
        let expected = poses(first);
        for file in others {
            let limbs = poses(file);
            assert_eq!(limbs.len(), expected.len(), "{file:?}");
            for (limb, expected) in limbs.iter().zip(&expected) {
                let (ours, theirs) = (looks(limb), looks(expected));
                assert_eq!((limb.place, ours.0), (expected.place, theirs.0), "{file:?}");
                assert!(ours.1 == theirs.1, "{file:?}");
                let (ours, theirs) = (&limb.triangles, &expected.triangles);
                assert!(ours.vertices == theirs.vertices, "{file:?}");
                assert!(ours.indices == theirs.indices, "{file:?}");
            }
        }
    }
}
