//! Damage costs only what it touches.

use super::*;

#[test]
fn a_file_cut_short_gives_what_it_has() {
    let sound = sound(2, 200_000);
    for (name, options) in LOSSLESS.into_iter().chain(GAPLESS) {
        // An MP4 with its index at the end has nothing left to give.
        let front = if matches!(name, "a.m4a" | "a.mp4") { "-movflags faststart" } else { "" };
        let file = encode(&sound, (name, &format!("{options} {front}")));
        let cut = &file[..file.len() * 3 / 4];
        let read = whole(cut);
        let length = read[0].len();
        assert!((90_000..170_000).contains(&length), "{name} has {length} frames");
        assert!(read == part(&whole(&file), 0, length), "{name}");

        let mut reader = open(cut);
        assert!(reader.read(190_000, 10)[0].is_empty());
        assert_eq!(reader.length(), Some(length as u64), "{name}");
        assert!(peak_error(&reader.read(80_000, 99), &part(&read, 80_000, 99)) <= 1e-4, "{name}");
    }
}

#[test]
fn a_bad_packet_leaves_later_frames_in_place() {
    let sound = sound(2, 300_000);
    for format in LOSSLESS.into_iter().chain(GAPLESS) {
        let mut file = encode(&sound, format);
        let (clean, at) = (whole(&file), file.len() / 3);
        file[at..at + 8].fill(0x5a);
        let read = whole(&file);
        assert_eq!(read[0].len(), 300_000, "{format:?}");
        let [read, clean] = [read, clean].map(|planes| part(&planes, 240_000, 60_000));
        assert!(peak_error(&read, &clean) <= 1e-4, "{format:?}");
    }
}

#[test]
fn a_lost_packet_is_silence_however_it_is_reached() {
    let mut file = encode(&sound(1, 200_000), ("a.flac", ""));
    let at = file.len() / 2;
    file[at] ^= 1;
    let all = whole(&file);
    let hole = all[0].windows(100).position(|frames| frames == [0.0; 100]).unwrap();
    for from in [hole - 10, hole + 10] {
        assert!(open(&file).read(from as u64, 9000) == part(&all, from, 9000));
    }
}

#[test]
fn no_damage_escapes_as_a_panic_or_a_wild_sample() {
    let (sound, mut random) = (sound(2, 6000), Random(2));
    for format in LOSSLESS.into_iter().chain(GAPLESS) {
        let clean = encode(&sound, format);
        for round in 0..60 {
            let mut file = clean.clone();
            // Headers are at one end or the other.
            for _ in 0..3 {
                let at = random.below([100, 800, file.len()][round % 3].min(file.len()));
                let at = if round % 2 == 0 { at } else { file.len() - 1 - at };
                file[at] = random.below(256) as u8;
            }
            let Ok(mut reader) = try_open(&file) else { continue };
            for from in [0, 100_000, 3000] {
                let planes = reader.read(from, 20_000);
                assert!(planes.iter().all(|plane| plane.len() == planes[0].len()));
                assert!(planes.iter().flatten().all(|sample| sample.abs() <= 16.0));
            }
        }
    }
}
