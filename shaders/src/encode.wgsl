// From the square root of linear light to sRGB, nudged by `steps` of a byte. Targets are never sRGB
// views, since a browser's canvas may not offer one.
fn encode(root: vec3f, steps: f32) -> vec3f {
    // sRGB's power curve, fitted to a fiftieth of a step. A software driver is slow at `pow`.
    let q = sqrt(root);
    let curve = -0.064840 + q * (0.198018 + q * (1.117397 + q * (-0.329415 + q * 0.078868)));
    let light = root * root;
    return select(curve, light * 12.92, light <= vec3f(0.0031308)) + steps / 255.0;
}
