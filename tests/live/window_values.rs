//! A real window, following the values in a scene.

use std::process::Command;

use sonorama::{Vec2, vec2};

use crate::desktop::Desktop;
use crate::running::{Running, program, wait_for};

/// The [puppet](crate::puppet), in a window that has the keyboard.
struct Show {
    puppet: Running,
    window: String,
    desktop: Desktop,
}

impl Show {
    fn start() -> Show {
        Show::on(Desktop::start(), &mut program("puppet"))
    }

    fn on(desktop: Desktop, command: &mut Command) -> Show {
        let puppet = Running::start(desktop.host(command));
        let show = Show { puppet, window: desktop.focus("Puppet"), desktop };
        show.wait_for_lines("frame", 1);
        show
    }

    /// Runs `xdotool`, with `%` for the window.
    fn act(&self, words: &str) -> String {
        self.desktop.act(&words.replace('%', &self.window))
    }

    /// What follows the start of each whole line that has this one.
    fn lines(&self, start: &str) -> Vec<String> {
        let said = self.puppet.stdout();
        let whole = said.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
        whole.filter_map(|line| Some(line.strip_prefix(start)?.trim().to_owned())).collect()
    }

    #[track_caller]
    fn wait_for_lines(&self, start: &str, count: usize) {
        wait_for(start, || (self.lines(start).len() >= count).then_some(()));
    }

    #[track_caller]
    fn wait_for_more(&self, start: &str, count: usize) {
        self.wait_for_lines(start, self.lines(start).len() + count);
    }

    /// Presses a key, and waits until the program has had it.
    fn press(&self, key: char) {
        let line = format!("pressed {}", key.to_ascii_uppercase());
        let before = self.lines(&line).len();
        self.act(&format!("key {key}"));
        self.wait_for_lines(&line, before + 1);
    }

    /// Waits until both the desktop and the program know the window to have this size.
    #[track_caller]
    fn wait_for_size(&self, width: u32, height: u32) {
        let is_shown = || self.act("getwindowgeometry %").contains(&format!(" {width}x{height}\n"));
        let is_known = || self.lines("size").last() == Some(&format!("{width},{height}"));
        wait_for(&format!("{width}x{height}"), || (is_known() && is_shown()).then_some(()));
    }

    /// The sum of `look` over all frames.
    fn looked(&self) -> Vec2 {
        let look = |line: &String| {
            let (x, y) = line.split_once(' ').unwrap();
            vec2(x.parse().unwrap(), y.parse().unwrap())
        };
        self.lines("frame").iter().map(look).sum()
    }

    /// Moves the mouse, and gives what that added to `look`.
    fn look(&self, words: &str) -> Vec2 {
        self.wait_for_more("frame", 3);
        let before = self.looked();
        // The button comes after the motion, wherever the pointer then is.
        let clicks = self.lines("Left button up").len();
        self.act(&format!("{words} click 1"));
        self.wait_for_lines("Left button up", clicks + 1);
        self.wait_for_more("frame", 3);
        self.looked() - before
    }

    fn is_pointer_at(&self, x: u32, y: u32) -> bool {
        self.act("getmouselocation").starts_with(&format!("x:{x} y:{y} "))
    }

    /// The frames that come during this many tenths of a second.
    fn frames_in(&self, ticks: usize) -> usize {
        let first = self.lines("tick").len() + 1;
        self.wait_for_lines("tick", first + ticks + 1);
        let said = self.puppet.stdout();
        let [from, to] = [first, first + ticks].map(|n| said.find(&format!("tick {n}\n")).unwrap());
        said[from..to].matches("frame").count()
    }

    /// Whether the whole window has this width and one colour.
    fn is_filled(&self, width: u32, colour: [u8; 4]) -> bool {
        let picture = self.desktop.screenshot(&self.window);
        let corners =
            [picture.pixel(0, 0), picture.pixel(picture.width() - 1, picture.height() - 1)];
        picture.width() == width && corners == [colour; 2]
    }
}

pub fn the_title_and_the_size_follow_the_state() {
    let show = Show::start();
    let wait_for_title = |title: String| {
        wait_for(&title, || (show.act("getwindowname %").trim() == title).then_some(()));
    };
    // It never had the program's own size.
    assert_eq!(show.lines("size"), ["160,120"]);
    show.press('s');
    show.wait_for_size(320, 200);

    // The person's size stands, through other changes and when the scene no longer has one.
    show.act("windowsize % 222 111");
    show.wait_for_size(222, 111);
    show.press('t');
    wait_for_title(format!("Two  lines é{}", "!".repeat(238)));
    show.press('r');
    wait_for_title("Plain one".into());
    show.wait_for_more("frame", 3);
    assert_eq!(show.lines("size"), ["160,120", "320,200", "222,111"]);
    show.press('s');
    show.wait_for_size(320, 200);
}

pub fn a_size_on_the_command_line_overrides_only_the_first_scenes() {
    let show = Show::on(Desktop::start(), program("puppet").args(["--size", "90x70"]));
    show.press('s');
    show.wait_for_size(320, 200);
    assert_eq!(show.lines("size"), ["90,70", "320,200"]);
}

pub fn full_screen_fills_the_monitor_and_a_new_size_waits_for_its_end() {
    let desktop = Desktop::start();
    let _manager = Running::start(desktop.host(Command::new("evilwm").args(["--fn", "fixed"])));
    let neighbour = desktop.neighbour();
    wait_for("a window manager", || neighbour.sees_a_manager().then_some(()));
    let show = Show::on(desktop, &mut program("puppet"));
    show.press('f');
    show.wait_for_size(1024, 768);
    show.press('g');
    show.wait_for_size(160, 120);

    show.press('f');
    show.wait_for_size(1024, 768);
    show.press('s');
    show.wait_for_more("frame", 3);
    show.wait_for_size(1024, 768);
    show.press('g');
    show.wait_for_size(320, 200);
}

pub fn the_cursor_has_the_look_that_the_scene_gives_it() {
    let show = Show::start();
    let neighbour = show.desktop.neighbour();
    show.act("mousemove --window % 30 40");
    show.press('h');
    wait_for("no cursor", || neighbour.is_cursor_hidden().then_some(()));
    show.press('r');
    wait_for("a cursor", || (!neighbour.is_cursor_hidden()).then_some(()));
    let arrow = neighbour.cursor();
    show.press('x');
    wait_for("a cross", || (neighbour.cursor() != arrow).then_some(()));
    assert!(!neighbour.is_cursor_hidden());
}

pub fn a_pointer_outside_the_window_is_followed_only_in_a_drag() {
    // The focus has come while the pointer was in the middle of the screen.
    let show = Show::start();
    assert_eq!(show.look("mousemove 30 40 mousemove 35 42"), vec2(5.0, 2.0));
    assert_eq!(show.looked(), vec2(5.0, 2.0));
    show.act("mousemove 900 700");
    show.wait_for_lines("pointer left", 1);
    show.act("mousemove 30 40 mousedown 1 mousemove 500 400");
    show.wait_for_lines("pointer 500,400", 1);
}

pub fn a_locked_pointer_looks_past_the_edge_and_is_let_go_with_the_focus() {
    let show = Show::on(Desktop::start(), program("puppet").env("WINIT_X11_SCALE_FACTOR", "2"));
    let neighbour = show.desktop.neighbour();
    let wait_for_lock = || wait_for("the lock", || neighbour.is_cursor_hidden().then_some(()));
    show.act("mousemove 30 40");
    show.wait_for_lines("pointer 15,20", 1);
    show.press('l');
    wait_for_lock();
    let places = show.lines("pointer").len();
    // Equal steps in a row are each counted, and each only once.
    let far = ["mousemove_relative -- 500 -100"; 5].join(" ");
    assert_eq!(show.look(&far), vec2(1250.0, -250.0));

    let root = show.act("search --maxdepth 0 --name ^$");
    show.act(&format!("windowfocus {}", root.trim()));
    wait_for("a cursor", || (!neighbour.is_cursor_hidden()).then_some(()));
    assert_eq!(show.look("mousemove 50 50 mousemove_relative 20 20"), Vec2::ZERO);
    show.act("mousemove 900 700");
    assert!(show.is_pointer_at(900, 700));

    show.act("windowfocus --sync %");
    wait_for_lock();
    assert!(show.is_pointer_at(160, 120));
    assert_eq!(show.look("mousemove_relative 8 6"), vec2(4.0, 3.0));
    assert_eq!(show.lines("pointer").len(), places);

    show.press('r');
    wait_for("the pointer to be back", || show.is_pointer_at(30, 40).then_some(()));
    show.act("mousemove 60 60");
    show.wait_for_lines("pointer 30,30", 1);
}

pub fn a_lock_that_is_refused_is_tried_again() {
    let show = Show::start();
    let (holder, neighbour) = (show.desktop.neighbour(), show.desktop.neighbour());
    show.act("mousemove 30 40");
    holder.grab();
    // With no frames, nothing else wakes the window.
    show.press('v');
    show.press('l');
    show.wait_for_more("tick", 5);
    assert!(show.is_pointer_at(30, 40));
    drop(holder);
    wait_for("the lock", || neighbour.is_cursor_hidden().then_some(()));
    assert!(show.is_pointer_at(80, 60));
}

pub fn a_cap_makes_frames_fewer_and_is_lifted_at_once() {
    let show = Show::start();
    show.press('c');
    show.wait_for_more("frame", 2);
    let frames = show.frames_in(20);
    assert!((2..=14).contains(&frames), "{frames} frames in 2 s");
    show.press('v');
    // One may have been on its way.
    assert!(show.frames_in(10) <= 1);
    // The next would be later than a test waits.
    show.press('r');
    wait_for("the monitor's rate", || (show.frames_in(10) > 10).then_some(()));
}

pub fn paused_drawing_keeps_the_last_picture_while_time_goes_on() {
    let (show, blue, red) = (Show::start(), [0, 0, 255, 255], [255, 0, 0, 255]);
    wait_for("a picture", || show.is_filled(160, blue).then_some(()));
    show.press('p');
    show.press('w');
    show.wait_for_more("tick", 5);
    show.wait_for_more("frame", 5);
    assert!(show.is_filled(160, blue));
    show.act("windowunmap --sync % windowsize % 300 200 windowmap --sync % windowfocus --sync %");
    wait_for("the last picture, larger", || show.is_filled(300, blue).then_some(()));
    show.press('r');
    wait_for("the newest scene", || show.is_filled(300, red).then_some(()));
}

pub fn dropped_files_arrive_as_assets() {
    let (show, folder) = (Show::start(), tempfile::tempdir().unwrap());
    let folder = folder.path().canonicalize().unwrap();
    let files = ["a car.glb", "horn.wav"].map(|name| folder.join(name));
    files.iter().for_each(|file| std::fs::write(file, "").unwrap());
    let uris = format!("file://{0}/a%20car.glb\r\nfile://{0}/horn.wav\r\n", folder.display());
    let neighbour = show.desktop.neighbour();
    neighbour.drop_on(show.window.parse().unwrap(), &uris);
    show.wait_for_lines("dropped", 2);
    assert_eq!(show.lines("dropped"), files.map(|file| format!("{file:?}, external: true")));
}
