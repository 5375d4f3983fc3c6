//! Every frame is in its place: after the encoder's delay, after a seek and along a chain.

use super::*;

/// Reads stretches in any order, some past the end, and compares them with one read of it all.
fn check_seeks(file: &[u8], tolerance: f32, label: (&str, &str)) {
    let all = whole(file);
    let length = all[0].len();
    for far in [length + 50_000, usize::MAX] {
        let mut reader = open(file);
        assert!(reader.read(far as u64, 10)[0].is_empty());
        assert_eq!(reader.length(), Some(length as u64), "{label:?}");
    }
    let (mut reader, mut random) = (open(file), Random(1));
    let random: Vec<usize> = (0..10).map(|_| random.below(length)).collect();
    for from in random.into_iter().chain([length - 7, 0, length + 9, length / 2, 1]) {
        let error = peak_error(&reader.read(from as u64, 3000), &part(&all, from, 3000));
        assert!(error <= tolerance, "{label:?} is off by {error} from {from}");
        assert!(from >= length || reader.position() == length.min(from + 3000) as u64);
    }
}

#[test]
fn lossy_files_lose_their_delay_and_padding() {
    for frames in [48_000, 7001] {
        let sound = sound(2, frames);
        for format in GAPLESS {
            let mut reader = open(&encode(&sound, format));
            let read = reader.read(0, usize::MAX);
            assert_eq!(read[0].len(), frames, "{format:?}");
            // A shift of one frame makes this 0.009.
            assert!(mean_error(&read, &sound) < 0.005, "{format:?}");
            assert!(format.0 == "a.webm" || reader.stated_length() == Some(frames as u64));
        }
    }
}

#[test]
fn an_itunes_tag_stands_in_for_an_edit_list() {
    let mp4_box = |name: &[u8], parts: &[&[u8]]| {
        let body = parts.concat();
        [&(8 + body.len() as u32).to_be_bytes(), name, &body].concat()
    };
    let mean = mp4_box(b"mean", &[b"\0\0\0\0com.apple.iTunes"]);
    let name = mp4_box(b"name", &[b"\0\0\0\0iTunSMPB"]);
    let data = mp4_box(b"data", &[b"\0\0\0\x01\0\0\0\0 00000000 00000400 00000000 00001000"]);
    let tag = mp4_box(b"----", &[&mean, &name, &data]);

    // A title of the same size makes room for the tag.
    let title = "x".repeat(tag.len() - 24);
    let options = format!("{} -use_editlist 0 -metadata title={title}", GAPLESS[1].1);
    let sound = sound(1, 6000);
    let mut file = encode(&sound, ("a.m4a", &options));
    let at = find(&file, b"\xa9nam") - 4;
    file[at..at + tag.len()].copy_from_slice(&tag);
    assert!(mean_error(&whole(&file), &part(&sound, 0, 0x1000)) < 0.005);
}

#[test]
fn an_edit_list_can_end_the_sound_early() {
    let mut file = encode(&sound(1, 9600), GAPLESS[1]);
    let (all, at) = (whole(&file), find(&file, b"elst") + 12);
    file[at..at + 4].copy_from_slice(&100u32.to_be_bytes());
    assert!(whole(&file) == part(&all, 0, 4800));
}

#[test]
fn a_seek_in_a_lossless_file_is_exact() {
    let sound = sound(2, 200_000);
    let others =
        [("a.wav", "-c:a adpcm_ms"), ("a.wav", "-c:a adpcm_ima_wav"), ("a.mka", "-c:a flac")];
    for format in LOSSLESS.into_iter().chain(others) {
        check_seeks(&encode(&sound, format), 0.0, format);
    }
}

#[test]
fn a_seek_in_a_lossy_file_is_within_80_decibels() {
    let sound = sound(2, 200_000);
    let others = [
        ("a.mp3", "-b:a 32k"),
        ("a.aac", "-aac_pns 0 -aac_coder fast"),
        ("a.m4a", "-aac_pns 0 -aac_coder fast -movflags empty_moov -frag_duration 500000"),
        ("a.webm", "-c:a libvorbis"),
    ];
    for format in GAPLESS.into_iter().chain(others) {
        check_seeks(&encode(&sound, format), 1e-4, format);
    }
}

#[test]
fn a_seek_in_an_ogg_file_long_enough_to_bisect_is_in_place() {
    let sound = sound(1, 3_000_000);
    for format in [("a.ogg", "-q:a 6"), ("a.opus", "-compression_level 0"), LOSSLESS[3]] {
        check_seeks(&encode(&sound, format), 1e-4, format);
    }
}

#[test]
fn a_file_that_states_no_length_is_read_to_its_end() {
    let sound = sound(1, 150_000);
    for format in ["a.wav", "a.aiff", "a.flac"].map(|name| (name, "-seekable 0")) {
        let file = encode(&sound, format);
        assert!(whole(&file) == sound, "{format:?}");
        check_seeks(&file, 0.0, format);
    }
}

#[test]
fn an_mp3_is_not_cut_at_a_guess_of_its_length() {
    let mut sound = sound(1, 150_000);
    sound[0][30_000..].fill(0.0);
    let mut reader = open(&encode(&sound, ("a.mp3", "-q:a 0 -write_xing 0")));
    assert!(reader.stated_length() < Some(150_000));
    assert!(reader.read(0, usize::MAX)[0].len() >= 150_000);
}

#[test]
fn mp3_files_joined_end_to_end_are_all_read() {
    let file = encode(&sound(1, 60_000), ("a.mp3", "-id3v2_version 0")).repeat(2);
    assert!((120_000..123_000).contains(&whole(&file)[0].len()));
    check_seeks(&file, 1e-4, ("a.mp3", "joined"));
}

#[test]
fn a_chain_goes_on_until_its_format_changes() {
    for format in [GAPLESS[2], GAPLESS[3]] {
        let link = |channels, frames| encode(&sound(channels, frames), format);
        let links = [link(2, 70_001), link(2, 5000), link(2, 60_002), link(1, 900), link(2, 900)];
        let parts: Vec<Planes> = links[..3].iter().map(|link| whole(link)).collect();
        let plane = |at: usize| parts.iter().flat_map(|part| part[at].clone()).collect();
        assert_eq!(peak_error(&whole(&links.concat()), &vec![plane(0), plane(1)]), 0.0);
        check_seeks(&links.concat(), 1e-4, format);
    }
}
