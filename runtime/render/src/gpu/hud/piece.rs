//! The instances that `hud.wgsl` draws.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, Vec3, vec2};

/// What a piece is. `hud.wgsl` has the same numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Plain,
    Image,
    Inset,
    Glyph,
    Triangle,
}

/// A box or a triangle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Piece {
    /// A box's centre and its two axes, or a triangle's corners, in the window's pixels.
    pub places: [Vec2; 3],
    /// For a box, in its own units: half its size with the radius of its corners, the corner of
    /// its crop with the width of its rim across, and the size of its crop with that of its rim
    /// down. A negative rim is none. A glyph's crop is in texels of the atlas.
    ///
    /// A triangle is part of a line. For each corner, in pixels: its offset from that line's
    /// middle, and half the line's width.
    pub values: [Vec3; 3],
    /// In sRGB with an opacity. A box has only the first.
    pub paints: [[u8; 4]; 3],
    pub kind: u32,
}

impl Piece {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Piece>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x2, 1 => Float32x2, 2 => Float32x2,
            3 => Float32x3, 4 => Float32x3, 5 => Float32x3,
            6 => Unorm8x4, 7 => Unorm8x4, 8 => Unorm8x4, 9 => Uint32,
        ],
    };
}

/// Where a shape goes on the window, and in what paint.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    /// From its own units to the window's pixels.
    pub place: Affine2,
    pub paint: [u8; 4],
}

impl Brush {
    /// Gives `None` if it could leave no mark.
    #[inline]
    pub fn new(place: Affine2, paint: [u8; 4]) -> Option<Brush> {
        let has_area = (1e-30..1e30).contains(&place.matrix2.determinant().abs());
        (has_area && place.translation.is_finite() && paint[3] > 0)
            .then_some(Brush { place, paint })
    }

    /// The pixels in one unit along each of its axes.
    pub fn scale(&self) -> Vec2 {
        vec2(self.place.x_axis.length(), self.place.y_axis.length())
    }

    /// The centre of a box on the window, and how far that reaches across and down from there.
    #[inline]
    pub fn bounds(&self, [low, high]: [Vec2; 2]) -> (Vec2, Vec2) {
        let reach = self.place.matrix2.abs() * ((high - low) / 2.0);
        (self.place.transform_point2(low.midpoint(high)), reach)
    }
}

/// The pieces of a frame, from the bottom one up.
#[derive(Default)]
pub(super) struct Pieces {
    list: Vec<Piece>,
    window: Vec2,
}

impl Pieces {
    /// Any more are left out. They fit in the least buffer that a GPU may offer, 256 MiB.
    const MOST: usize = 1 << 21;

    pub fn restart(&mut self, window: Vec2) {
        self.list.clear();
        self.window = window;
    }

    /// Its size in pixels.
    pub fn window(&self) -> Vec2 {
        self.window
    }

    /// Whether a box, by its centre and its reach, comes within a pixel of the window.
    #[inline]
    pub fn shows(&self, (centre, reach): (Vec2, Vec2)) -> bool {
        let half = self.window / 2.0;
        // The centre of a vast box is only roughly known.
        (centre - half).abs().cmplt(half + 1.000_001 * reach + 1.0).all()
    }

    #[inline]
    pub fn push(&mut self, piece: Piece) {
        if self.list.len() < Pieces::MOST {
            self.list.push(piece);
        }
    }
}

impl std::ops::Deref for Pieces {
    type Target = [Piece];

    fn deref(&self) -> &[Piece] {
        &self.list
    }
}

/// The nearest whole numbers. Halves go up, and so does what rounding has left just short of one,
/// so that two edges which should meet do.
#[inline]
pub(super) fn snap(pixel: Vec2) -> Vec2 {
    // With no SSE4.1, which is how most programs are built, `floor` is a call to a library.
    const WHOLE: f64 = (3_u64 << 51) as f64;
    (pixel.as_dvec2() + 0.0137 + WHOLE - WHOLE).as_vec2()
}
