// Writes words into a column, each at a place of its own.

@group(0) @binding(0) var<storage, read> places_and_words: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> column: array<u32>;

@compute @workgroup_size(256)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&places_and_words) {
        let write = places_and_words[id.x];
        column[write.x] = write.y;
    }
}
