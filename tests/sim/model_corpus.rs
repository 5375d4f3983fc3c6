//! Public glTF files, which are too large to keep here.

use std::path::{Path, PathBuf};

use sonorama::prelude::*;

fn models(folder: &Path) -> Vec<PathBuf> {
    let mut inside = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    inside.sort();
    let is_model = |path: &Path| path.extension().is_some_and(|it| it == "glb" || it == "gltf");
    let each = |path: PathBuf| {
        if path.is_dir() { models(&path) } else { Vec::from_iter(is_model(&path).then_some(path)) }
    };
    inside.into_iter().flat_map(each).collect()
}

/// The share of a picture that is not the background.
fn covered(picture: &Image) -> f32 {
    picture.pixels().iter().filter(|it| **it != [1, 2, 3, 255]).count() as f32
        / picture.pixels().len() as f32
}

#[test]
#[ignore = "it needs the folder that SONORAMA_GLTF_CORPUS names"]
fn every_model_of_the_corpus_is_drawn_with_no_problem_and_the_same_in_each_of_its_forms() {
    let folder = PathBuf::from(std::env::var_os("SONORAMA_GLTF_CORPUS").expect("a folder"));
    let view = |(file, metres): &(Option<Asset>, f32)| {
        let view = scene()
            .background(Color::hex(0x010203))
            .eye(vec3(0.3, 0.4, 1.0) * *metres)
            .look_at([0.0; 3]);
        view.with(file.clone().map(|file| model(file).pose(clip(Clip::All, 0.6))))
    };
    let mut sim = Program::new((None, 1.0), |state, next| *state = next, view).sim();
    let (files, mut last) = (models(&folder), None::<(PathBuf, Image)>);
    assert!(!files.is_empty());
    for file in files {
        // From ever nearer, until it takes a fair part of the picture.
        let mut pictures = (0..12).map(|step| {
            sim.send((Some(Asset::external(&file)), 400.0 / 1.8_f32.powi(step)));
            sim.run(0.02);
            sim.picture(96, 96).unwrap()
        });
        let picture = pictures
            .find(|it| covered(it) > 0.03)
            .unwrap_or_else(|| panic!("{file:?} is not seen"));
        assert_eq!(sim.problems(), [], "{file:?}");
        let home = file.ancestors().find(|it| it.parent() == Some(&folder)).unwrap().to_owned();
        if let Some((_, other)) =
            last.replace((home.clone(), picture.clone())).filter(|(it, _)| *it == home)
        {
            assert!(other == picture, "{file:?} differs from its other forms");
        }
    }
}
