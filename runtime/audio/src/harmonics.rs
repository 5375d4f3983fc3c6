//! The spherical harmonics, which place a voice on the shared Ambisonic bus.

use glam::Vec3;

/// Channels of the bus: orders 0 to 3, with 1, 3, 5 and 7 channels.
pub const HARMONICS: usize = 16;

/// The gain of each channel, in AmbiX's order and scale (ACN, SN3D), for a vector in head space.
///
/// A unit vector gives a point source. A shorter one scales order `l` by its length to the power
/// `l`, which widens the source, until the zero vector has no direction at all.
#[inline]
pub fn harmonics(toward: Vec3) -> [f32; HARMONICS] {
    const ROOT_3: f32 = 1.732_050_8;
    const ROOT_15: f32 = 3.872_983_5;
    const ROOT_3_8THS: f32 = 0.612_372_46;
    const ROOT_5_8THS: f32 = 0.790_569_4;
    // AmbiX's axes: ahead, left and up.
    let (x, y, z) = (-toward.z, -toward.x, toward.y);
    let (xx, yy, zz) = (x * x, y * y, z * z);
    let level = xx + yy;
    [
        1.0,
        y,
        z,
        x,
        ROOT_3 * x * y,
        ROOT_3 * y * z,
        zz - 0.5 * level,
        ROOT_3 * x * z,
        0.5 * ROOT_3 * (xx - yy),
        ROOT_5_8THS * y * (3.0 * xx - yy),
        ROOT_15 * x * y * z,
        ROOT_3_8THS * y * (4.0 * zz - level),
        z * (zz - 1.5 * level),
        ROOT_3_8THS * x * (4.0 * zz - level),
        0.5 * ROOT_15 * z * (xx - yy),
        ROOT_5_8THS * x * (xx - 3.0 * yy),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_order_is_left_up_and_ahead() {
        assert_eq!(harmonics(Vec3::new(-0.1, 0.2, -0.3))[..4], [1.0, 0.1, 0.2, 0.3]);
    }

    /// The addition theorem, which holds only if every channel has the right shape and scale.
    #[test]
    fn each_order_of_two_vectors_multiplies_to_its_legendre_polynomial() {
        let (a, b) = (Vec3::new(2.0, -3.0, 6.0) / 7.0, Vec3::new(-4.0, 1.0, 8.0) / 9.0);
        let cos = a.dot(b);
        let legendre = [1.0, cos, 1.5 * cos * cos - 0.5, (2.5 * cos * cos - 1.5) * cos];
        for length in [1.0, 0.5, 0.0] {
            let (a, b) = (harmonics(a * length), harmonics(b));
            for (l, legendre) in legendre.into_iter().enumerate() {
                let product: f32 = (l * l..(l + 1) * (l + 1)).map(|i| a[i] * b[i]).sum();
                assert!((product - legendre * length.powi(l as i32)).abs() < 1e-6, "order {l}");
            }
        }
    }
}
