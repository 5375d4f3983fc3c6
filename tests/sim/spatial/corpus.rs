//! Public recordings of every kind, against ffmpeg.

use std::path::{Path, PathBuf};

use sonorama::prelude::*;

use super::{decode, ffmpeg, rms};

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_text = |file: &PathBuf| {
        file.extension().is_some_and(|it| ["md", "tsv", "txt"].iter().any(|text| it == *text))
    };
    entries
        .flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] })
        .filter(|it| !is_text(it))
        .collect()
}

/// As ffmpeg plays it at 48 kHz in 7.1, with a long filter, and with silence after it.
fn reference(file: &Path) -> Option<(Audio, usize)> {
    // Its own Opus decoder is not the one that defines the format.
    let decoder: &[&str] = if file.extension()? == "opus" { &["-c:a", "libopus"] } else { &[] };
    let wav = ffmpeg(file, decoder, "-vn -c:a pcm_f32le -f wav", "-".as_ref())?;
    let [channels, rate] = [wav[22].into(), u32::from_le_bytes(*wav[24..].first_chunk()?) as usize];
    let data = wav.windows(4).position(|it| it == b"data")? + 8;
    let length = (wav.len() - data) / 4 / channels * 48_000 / rate;
    let places = match channels {
        1 => "c0=c0|c1=c0".to_owned(),
        4 => "c0=c0|c1=c1|c4=c2|c5=c3".to_owned(),
        _ => (0..channels).map(|n| format!("c{n}=c{n}")).collect::<Vec<_>>().join("|"),
    };
    let filters = format!(
        "adelay=1000:all=1,apad=pad_dur=1,aformat=flt,pan=7.1|{places},aresample=48000:filter_size=128:cutoff=1"
    );
    let samples = decode(file, decoder, &format!("-vn -af {filters}"))?;
    Some((Audio::new(samples.as_chunks::<8>().0[48_000..][..length].iter().copied()), length))
}

#[test]
#[ignore = "needs a folder of recordings, named by SONORAMA_AUDIO_CORPUS"]
fn every_file_that_ffmpeg_decodes_has_its_length_pitch_and_level_and_any_other_names_its_fault() {
    let files = files(Path::new(&std::env::var_os("SONORAMA_AUDIO_CORPUS").unwrap()));
    assert!(!files.is_empty());
    for file in files {
        let track = sound("it", Voice::Talk).track(Asset::external(&file)).volume(0.25);
        let view = move |(): &()| scene::<()>().output(Output::Surround71).with(track.clone());
        let mut sim = Program::new((), |(), ()| {}, view).sim();
        let Some((expected, length)) = reference(&file) else {
            assert!(
                sim.problems()[0].cause().ends_with("is a big-endian WAV (RIFX) file"),
                "{file:?}"
            );
            continue;
        };
        let audio = sim.listen(expected.seconds() + 0.1);
        assert_eq!(sim.problems(), [], "{file:?}");

        // ffmpeg keeps up to a packet of padding at the end of AAC, which its container says to drop.
        let padding = if file.to_string_lossy().contains("aac") { 1115 } else { 0 };
        let last = |audio: &Audio, floor: f32| {
            audio.frames().rposition(|it| it.iter().any(|x| x.abs() > floor)).unwrap()
        };
        let (end, expected_end) = (last(&audio, 0.25e-3), last(&expected, 1e-3));
        assert!(
            last(&audio, 0.0) <= length && end + padding + 48 >= expected_end,
            "{file:?}: {end} {expected_end}"
        );

        // Waves that agree from end to end have one pitch.
        let shared = length - padding;
        for channel in 0..8 {
            let (ours, theirs) =
                (&audio.channel(channel)[..shared], &expected.channel(channel)[..shared]);
            let difference: Vec<f32> =
                ours.iter().zip(theirs).map(|(ours, theirs)| 4.0 * ours - theirs).collect();
            let (level, wanted) = (4.0 * rms(ours), rms(theirs));
            assert!(
                (level - wanted).abs() <= 0.012 * wanted + 1e-6,
                "{file:?}, {channel}: {level} for {wanted}"
            );
            assert!(
                rms(&difference) <= 0.05 * wanted + 1e-6,
                "{file:?}, {channel}: {}",
                rms(&difference) / wanted
            );
        }
    }
}
