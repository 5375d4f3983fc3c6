//! Pictures of an offline run.

#[cfg(feature = "render")]
use sonorama_render::{Offscreen, Work};

use crate::easel::Easel;
use crate::{Error, Image};

/// Opens a GPU for the first picture.
#[derive(Default)]
pub(crate) struct Studio {
    #[cfg(feature = "render")]
    gpu: Option<Offscreen>,
}

#[cfg(not(feature = "render"))]
impl Studio {
    pub fn picture(&mut self, _: &Easel, _: u32, _: u32) -> Result<Image, Error> {
        Err(Error::new("pictures need the `render` feature of the `sonorama` crate"))
    }
}

#[cfg(feature = "render")]
impl Studio {
    pub fn picture(&mut self, easel: &Easel, width: u32, height: u32) -> Result<Image, Error> {
        let bytes = self.gpu()?.picture(&easel.stage, easel.time, width, height);
        Ok(Image::new(width, height, bytes.map_err(Error::new)?))
    }

    pub fn draw(&mut self, easel: &Easel, width: u32, height: u32) -> Result<Work, Error> {
        self.gpu()?.draw(&easel.stage, easel.time, width, height).map_err(Error::new)
    }

    fn gpu(&mut self) -> Result<&mut Offscreen, Error> {
        match &mut self.gpu {
            Some(gpu) => Ok(gpu),
            none => Ok(none.insert(pollster::block_on(Offscreen::new()).map_err(Error::new)?)),
        }
    }
}
