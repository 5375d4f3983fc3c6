//! The name of a file that a scene uses.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::name::Text;

/// A file, by its path under the program's `assets/` folder. A string converts to one.
///
/// A path that leaves that folder is refused, unless it is made with [`Asset::external`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Asset {
    path: Text,
    external: bool,
}

impl Asset {
    /// A file anywhere, by an absolute path or one from the working directory.
    pub fn external(path: impl AsRef<std::path::Path>) -> Asset {
        Asset { external: true, ..path.as_ref().to_string_lossy().into_owned().into() }
    }

    /// The file at a path from this one's folder.
    #[doc(hidden)]
    pub fn beside(&self, relative: &str) -> Asset {
        let path = std::path::Path::new(self.path()).with_file_name(relative);
        Asset { external: self.external, ..Asset::external(path) }
    }

    /// The path as the program gave it.
    pub fn path(&self) -> &str {
        self.path.as_str()
    }

    /// Whether it was made with [`Asset::external`].
    pub fn is_external(&self) -> bool {
        self.external
    }
}

impl From<&'static str> for Asset {
    fn from(path: &'static str) -> Asset {
        Asset { path: Text::Static(path), external: false }
    }
}

impl From<String> for Asset {
    fn from(path: String) -> Asset {
        Asset { path: Text::Shared(Arc::new(path)), external: false }
    }
}

/// The path in quotes.
impl fmt::Display for Asset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}", self.path())
    }
}
