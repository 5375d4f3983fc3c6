// The material of a shape that has none of the user's.

fn prepare_material(index: u32) {}

fn surface(spot: Spot, usual: Surface) -> Surface {
    return usual;
}
