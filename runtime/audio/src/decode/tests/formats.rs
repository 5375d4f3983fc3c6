//! What is read, in which planes, and what is refused.

use super::*;

#[test]
fn a_reader_can_go_to_another_thread() {
    fn is_send<T: Send>() {}
    is_send::<Reader>();
}

#[test]
fn lossless_files_give_their_samples_exactly() {
    let sound = sound(2, 10_001);
    let others = [
        ("a.wav", "-rf64 always"),
        ("a.wav", "-c:a pcm_s24le"),
        ("a.wav", "-c:a pcm_f64le"),
        ("a.aiff", "-c:a pcm_s24be"),
        ("a.aiff", "-c:a pcm_s16le"),
        ("a.aiff", "-c:a pcm_f32be"),
        ("a.mka", "-c:a flac"),
    ];
    for format in LOSSLESS.into_iter().chain(others) {
        let mut reader = open(&encode(&sound, format));
        assert_eq!((reader.rate(), reader.position(), reader.length()), (48_000, 0, None));
        assert!(reader.read(0, 20_000) == sound, "{format:?}");
        assert_eq!((reader.position(), reader.length()), (10_001, Some(10_001)));
    }
}

#[test]
fn a_rate_too_high_for_the_mp4_header_is_read_from_the_codec() {
    let mut reader = open(&encode(&sound(1, 24_000), ("a.m4a", "-c:a alac -ar 96000")));
    assert_eq!((reader.rate(), reader.read(0, usize::MAX)[0].len()), (96_000, 48_000));
}

#[test]
fn a_depth_that_does_not_fill_its_bytes_is_read_at_full_scale() {
    assert_eq!(whole(&wave(1, 1, 8000, 12, &[0, 0x40, 0, 0x80])), [[0.5, -1.0]]);
    assert_eq!(whole(&wave(1, 1, 8000, 20, &[0, 0, 0x40, 0, 0, 0x80])), [[0.5, -1.0]]);
}

#[test]
fn samples_are_finite_bounded_and_never_faint() {
    let data = [f32::NAN, f32::INFINITY, 1e-16, 100.0, -100.0, 0.25].map(f32::to_le_bytes);
    assert_eq!(whole(&wave(3, 1, 8000, 32, &data.concat())), [[0.0, 0.0, 0.0, 16.0, -16.0, 0.25]]);
}

#[test]
fn unlabelled_channels_take_the_usual_layout_and_then_alternate() {
    let frame = |count: u8| {
        let data: Vec<u8> = (1..=count).map(|channel| 128 + channel).collect();
        let planes = whole(&wave(1, count.into(), 8000, 8, &data));
        planes.iter().map(|plane| (128.0 * plane[0]).round() as u32).collect::<Vec<_>>()
    };
    assert_eq!(frame(3), [1, 2, 3, 0, 0, 0, 0, 0]);
    assert_eq!(frame(4), [1, 2, 0, 0, 3, 4, 0, 0]);
    assert_eq!(frame(6), [1, 2, 3, 4, 5, 6, 0, 0]);
    // The rear centre is shared: 5 over the root of 2 rounds to 4.
    assert_eq!(frame(7), [1, 2, 3, 4, 4, 4, 6, 7]);
    assert_eq!(frame(11), [1 + 9 + 11, 2 + 10, 3, 4, 5, 6, 7, 8]);
    assert_eq!(frame(40).len(), 8);
}

#[test]
fn surround_channels_reach_the_same_planes_in_every_format() {
    let mut sound = sound(6, 12_000);
    // Lossy encoders keep only the bass of this one.
    sound[3].fill(0.0);
    let expected = [sound.clone(), vec![vec![0.0; 12_000]; 2]].concat();
    for (layout, format) in [
        ("5.1", ("a.wav", "")),
        ("5.1(side)", ("a.wav", "")),
        ("5.1(side)", ("a.flac", "")),
        ("5.1", ("a.m4a", "-c:a alac")),
        ("5.1", ("a.ogg", "-c:a libvorbis -q:a 8")),
        ("5.1", ("a.opus", "-c:a libopus")),
    ] {
        let read = whole(&encode_from(&format!("-channel_layout {layout}"), &sound, format));
        assert!(mean_error(&read, &expected) < 0.005, "{layout} {format:?}");
    }
}

#[test]
fn an_ambisonic_file_gives_its_first_channel() {
    let sound = sound(4, 100);
    let mut file = encode(&sound, ("a.wav", ""));
    let guid = b"\x21\x07\xd3\x11\x86\x44\xc8\xc1\xca\0\0\0";
    file[48..60].copy_from_slice(guid);
    assert_eq!(whole(&file), sound[..1]);
}

#[test]
fn opus_is_played_at_the_gain_in_its_header() {
    let mut file = encode(&sound(1, 4800), ("a.mp4", "-c:a libopus -strict -2"));
    let mut expected = whole(&file);
    expected[0].iter_mut().for_each(|sample| *sample /= 10.0);
    let at = find(&file, b"dOps") + 12;
    file[at..at + 2].copy_from_slice(&(-20 * 256i16).to_be_bytes());
    assert!(peak_error(&whole(&file), &expected) < 1e-6);
}

#[test]
fn tags_change_nothing() {
    let sound = sound(2, 9000);
    for format in [("a.mp3", "-write_xing 0"), ("a.flac", ""), ("a.wav", ""), ("a.aac", "")] {
        let file = encode(&sound, format);
        // The tag holds what passes for a sound.
        let mut tagged = [&b"ID3\x03\0\0\0\0\x10\0"[..], &file[..2048], &file].concat();
        if format.0 == "a.mp3" {
            let size = (file.len() as u32 + 32).to_le_bytes();
            tagged.extend([&file, &b"APETAGEX\xd0\x07\0\0"[..], &size, &[0; 16]].concat());
            tagged.extend([&b"TAG"[..], &[0xff; 125]].concat());
        }
        assert!(whole(&tagged) == whole(&file), "{format:?}");
    }
}

#[test]
fn a_refusal_names_its_reason() {
    let cause = |file: &[u8]| try_open(file).err().unwrap().cause;
    let plain = wave(1, 1, 8000, 16, &[0; 4]);
    assert_eq!(cause(b""), "is in no format that can be played");
    assert_eq!(cause(b"This is only some text"), "is in no format that can be played");
    assert_eq!(cause(&wave(0x31, 1, 8000, 16, &[0; 4])), "is in no format that can be played");
    assert_eq!(cause(&wave(1, 1, 8000, 16, &[])), "holds no sound");
    assert_eq!(cause(&plain[..30]), "ends before its sound begins");
    assert_eq!(cause(&wave(1, 1, 0, 16, &[0; 4])), "has a sample rate of 0 Hz");
    assert_eq!(cause(&wave(1, 1, 768_001, 16, &[0; 4])), "has a sample rate of 768001 Hz");
    assert_eq!(cause(&[b"RIFX", &plain[4..]].concat()), "is a big-endian WAV (RIFX) file");
    let wide = sound(6, 2000);
    assert!(cause(&encode(&wide, ("a.m4a", ""))).starts_with("is AAC of a kind"));
    assert!(cause(&encode(&wide, ("a.opus", "-mapping_family 255"))).starts_with("is Opus with"));
}
