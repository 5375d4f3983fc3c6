// From linear light to sRGB, nudged by `steps` of a byte. Targets are never sRGB views, since a
// browser's canvas may not offer one.
fn encode(light: vec3f, steps: f32) -> vec3f {
    let curve = 1.055 * pow(max(light, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, light * 12.92, light <= vec3f(0.0031308)) + steps / 255.0;
}
