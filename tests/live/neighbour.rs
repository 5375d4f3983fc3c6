//! Another program on the desktop, which does what `xdotool` cannot.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt as _, EventMask, GrabMode, GrabStatus, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use crate::running::wait_for;

pub struct Neighbour {
    x: RustConnection,
    root: u32,
}

impl Neighbour {
    pub fn connect(display: &str) -> Neighbour {
        let (x, screen) = RustConnection::connect(Some(display)).unwrap();
        x.xfixes_query_version(4, 0).unwrap().reply().unwrap();
        Neighbour { root: x.setup().roots[screen].root, x }
    }

    /// The pixels of the cursor, as ARGB.
    pub fn cursor(&self) -> Vec<u32> {
        self.x.xfixes_get_cursor_image().unwrap().reply().unwrap().cursor_image
    }

    pub fn is_cursor_hidden(&self) -> bool {
        self.cursor().iter().all(|pixel| pixel >> 24 == 0)
    }

    /// Whether a window manager has taken charge.
    pub fn sees_a_manager(&self) -> bool {
        let root = self.x.get_window_attributes(self.root).unwrap().reply().unwrap();
        root.all_event_masks.contains(EventMask::SUBSTRUCTURE_REDIRECT)
    }

    /// Takes the pointer, until this is dropped.
    pub fn grab(&self) {
        let (mask, mode) = (EventMask::NO_EVENT, GrabMode::ASYNC);
        let grab =
            self.x.grab_pointer(false, self.root, mask, mode, mode, NONE, NONE, CURRENT_TIME);
        assert_eq!(grab.unwrap().reply().unwrap().status, GrabStatus::SUCCESS);
    }

    /// Drops a list of URIs on a window by the XDND protocol, as a file manager does.
    pub fn drop_on(&self, window: u32, uris: &str) {
        let x = &self.x;
        let atom =
            |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let (source, class) = (x.generate_id().unwrap(), WindowClass::INPUT_ONLY);
        x.create_window(0, source, self.root, 0, 0, 1, 1, 0, class, 0, &Default::default())
            .unwrap();
        x.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
        let send = |name, [a, b, c, d]: [u32; 4]| {
            let message = ClientMessageEvent::new(32, window, atom(name), [source, a, b, c, d]);
            x.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        };
        send("XdndEnter", [5 << 24, atom("text/uri-list"), NONE, NONE]);
        send("XdndPosition", [0, 0, CURRENT_TIME, atom("XdndActionCopy")]);

        let asked = wait_for("the window to ask for the files", || match x.poll_for_event() {
            Ok(Some(Event::SelectionRequest(asked))) => Some(asked),
            _ => None,
        });
        let (property, target) = (asked.property, asked.target);
        x.change_property8(PropMode::REPLACE, window, property, target, uris.as_bytes()).unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: asked.time,
            requestor: window,
            selection: asked.selection,
            target,
            property,
        };
        x.send_event(false, window, EventMask::NO_EVENT, answer).unwrap();
        send("XdndDrop", [0, CURRENT_TIME, 0, 0]);
    }
}
