use glam::{Mat3, Vec2, Vec3, vec3};
use sonorama_core::{Load, Unusable};
use sonorama_dsl::{Color, Column, Material, Name, material};
use sonorama_shaders::MATERIAL;

use super::{Custom, check};

const PLAIN: &str = "fn surface(spot: Spot, usual: Surface) -> Surface { return usual; }";

/// It has names that a user may want, as members and attributes too.
const ENGINE: &str = "
    diagnostic(warning, derivative_uniformity);
    struct Instance { light: f32 }
    struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat) index: u32 }
    @group(0) @binding(0) var<uniform> frame: Instance;
    @id(0) override parameters: bool = true;
    const user_0_word = 1.0;
    fn noise(x: f32) -> f32 { return step(frame.light, x) * user_0_word; }
    fn reflect(x: f32) -> f32 { return -x; }
    @fragment fn fragment(corner: Corner) -> @location(0) vec4f {
        prepare_material(corner.index);
        let instance = surface(Spot(), Surface());
        return vec4f(instance.paint, reflect(noise(corner.position.x)));
    }";

fn with(declarations: &str) -> Result<Custom, Unusable> {
    Custom::new(&format!("{declarations}\n{PLAIN}"))
}

fn cause(result: Result<Custom, Unusable>) -> String {
    result.err().expect("it is refused").cause
}

/// The joined program, which is valid.
fn joined(source: &str) -> (String, naga::Module) {
    let program = Custom::new(source).unwrap().join(&format!("{ENGINE}{MATERIAL}"));
    let module = check::verify(&program).unwrap_or_else(|it| panic!("{:?}", it.within(&program)));
    (program, module)
}

fn packed(members: &str, set: impl Fn(Material) -> Material) -> (Vec<u32>, Option<String>) {
    let source =
        format!("struct Lamp {{ power: f32, at: vec2f }} struct Parameters {{ {members} }}");
    let custom = with(&source).unwrap();
    let (bytes, trouble) = custom.pack(&set(material("any.wgsl")).arguments);
    assert_eq!(bytes.len(), custom.size());
    let words = bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word));
    (words.collect(), trouble.map(|it| it.cause))
}

fn floats<const N: usize>(numbers: [u8; N]) -> Vec<u32> {
    numbers.map(|it| f32::from(it).to_bits()).into()
}

#[test]
fn one_list_fills_an_array_of_floats_or_of_vectors_as_declared() {
    let set = |it: Material| it.set("a", [1, 2, 3, 4, 5, 6]).set("unknown", 1.5);
    assert_eq!(packed("a: array<f32, 6>", set), (floats([1, 2, 3, 4, 5, 6, 0, 0]), None));
    assert_eq!(packed("a: array<vec3f, 2>", set), (floats([1, 2, 3, 0, 4, 5, 6, 0]), None));
    assert_eq!(packed("a: array<Lamp, 2>", set), (floats([1, 0, 2, 3, 4, 0, 5, 6]), None));
    assert_eq!(packed("unset: f32, a: mat3x2f", set), (floats([0, 0, 1, 2, 3, 4, 5, 6]), None));
    assert_eq!(with("").unwrap().pack(&set(material("any.wgsl")).arguments), (vec![0; 16], None));
}

#[test]
fn each_number_takes_the_type_of_its_member() {
    let set = |it: Material| it.set("a", 7.0).set("b", -2).set("c", true).set("d", 3_u32);
    let (words, _) = packed("a: u32, b: i32, c: bool, d: f32", set);
    assert_eq!(words, [7, 0xffff_fffe, 1, 0x4040_0000]);
    let (words, _) = packed("a: mat3x3f", |it| it.set("a", Mat3::IDENTITY * 2.0));
    assert_eq!(words, floats([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0]));
    let set = |it: Material| it.set("a", Color::hex(0xff0000)).set("b.at", Vec2::ONE);
    assert_eq!(packed("a: vec4f, b: Lamp", set), (floats([1, 0, 0, 1, 0, 0, 1, 1]), None));
}

#[test]
fn a_parameter_that_does_not_fit_is_trouble_and_is_zero_beside_the_others() {
    let trouble = |kind: &str, numbers: &[f64]| {
        let set = |it: Material| it.set("a", numbers).set("b", 9);
        let (words, trouble) = packed(&format!("b: u32, a: {kind}"), set);
        assert!(words[0] == 9 && words[1..].iter().all(|word| *word == 0), "{words:?}");
        trouble.unwrap()
    };
    assert_eq!(trouble("array<vec4f, 1>", &[1.0; 3]), "takes 4 numbers for `a`, and is given 3");
    assert_eq!(trouble("f32", &[]), "takes 1 number for `a`, and is given 0");
    assert!(trouble("vec2u", &[1.0, -1.0]).starts_with("takes a whole number from 0 to"));
    assert!(trouble("vec2i", &[1.0, 0.5]).starts_with("takes a whole number from -2,"));
    assert_eq!(trouble("i32", &[3e9]), trouble("i32", &[0.25]));
}

#[test]
fn each_member_of_instance_takes_the_column_of_its_name_and_type() {
    let custom = with("struct Instance { way: vec3f, kinds: array<u32, 2>, age: f32 }").unwrap();
    let (way, kinds) =
        (Column::from([vec3(1.0, 2.0, 3.0)]).erased(), Column::from([[1_u32, 2]]).erased());
    let own = [(Name::from("kinds"), kinds.clone()), (Name::from("way"), way.clone())];
    let (columns, trouble) = custom.columns(&own);
    assert_eq!((custom.column_count(), columns), (3, vec![Some(way), Some(kinds), None]));
    assert_eq!(trouble.unwrap().cause, "reads `instance.age`, and is given no such column");
    for (column, given) in [
        (Column::from([[1; 3]]).erased(), "3 i32"),
        (Column::from([[Vec3::X; 2]]).erased(), "6 f32"),
    ] {
        let (columns, trouble) = custom.columns(&[("way".into(), column)]);
        let expected = format!("takes rows of 3 f32 for `way`, and is given rows of {given}");
        assert_eq!((&columns[0], trouble.unwrap().cause), (&None, expected));
    }
}

#[test]
fn no_name_of_the_user_collides_with_the_renderer_or_hides_a_builtin_from_it() {
    let (program, module) = joined(
        "/* fn /* nested */ struct */ diagnostic(off, derivative_uniformity); // var
        requires pointer_composite_access;
        alias vec4u = f32;
        struct Corner { paint: f32, position: array<f32, index>, }
        struct Parameters { noise: Corner, look: Surface, on: bool, all: array<array<vec3i, 5>, 6> }
        struct Instance { light: vec4u, rest: array<vec3f, 5> }
        const index = 2; const paint = 1.f; const position = 2e0; const user_noise = 3.0;
        const f = 1.0; const größe = 1.0; const must_use = 1;
        var<private> frame: f32;
        @must_use fn noise(at: vec2f) -> f32 { let user_frame = frame; return at.x + user_noise; }
        fn step(n: i32) -> i32 { switch n { case index: { return 1; } default: { return 0; } } }
        fn fragment() {} fn prepare_material() {} fn min() {}
        fn surface(spot: Spot, usual: Surface) -> Surface {
            var out = usual;
            out.paint = usual.paint * paint + spot.position * position + instance.rest[spot.index];
            out.normal = reflect(parameters.look.normal, vec3f(parameters.all[step(1)][1]));
            if parameters.on { out.rough = fwidth(noise(spot.uv)) + parameters.noise.paint; }
            return out;
        }",
    );
    assert!(program.starts_with("diagnostic ( off , derivative_uniformity ) ;\nrequires"));
    let bound = module.global_variables.iter().filter_map(|(_, it)| it.binding.as_ref());
    let bound = Vec::from_iter(bound.map(|it| (it.group, it.binding)));
    assert!((0..3).all(|n| bound.contains(&(3, n))) && bound.len() == 4, "{bound:?}");
}

#[test]
fn parameters_are_copied_only_if_the_shader_does_more_than_read_their_members() {
    let is_copied = |statement: &str| {
        let (_, module) = joined(&format!(
            "struct Parameters {{ a: array<f32, 4000>, b: array<u32, 8> }}
            fn other() {{ {statement} }} {PLAIN}"
        ));
        module.global_variables.iter().any(|(_, it)| it.space == naga::AddressSpace::Private)
    };
    assert!(!is_copied("let x = parameters . a[parameters.b[1] + 1] + f32(parameters.b[0]);"));
    assert!(!is_copied("let b = parameters.b;"));
    assert!(is_copied("let all = parameters;"));
    assert!(is_copied("let parameters = Parameters(); let b = parameters.b;"));
    assert!(is_copied("parameters.a[1] = 2.0;"));
    assert!(is_copied("let b = &parameters.b;"));
}

#[test]
fn an_error_is_one_line_with_its_place_in_the_source_of_the_user() {
    let cases = [
        (
            "// é\nfn a() {\n  /* é */ let b = nosie(); }",
            "line 3, column 19: no definition in scope",
        ),
        ("fn a() -> f32 {\n  return vec2f(1.0) + vec3f(1.0); }", "line 2, column 10"),
        ("fn a() {\n  let b = 1.0 }", "line 2, column 15: expected `;`"),
        ("fn a() {\n  let b = 1.0;\n", "line 3, column 1"),
        (
            "fn a(x: f32, n: i32) {\n_ = x * n; }",
            "line 2, column 5: in `a`, Multiply cannot take `f32` and `i32`",
        ),
        ("fn a() -> vec3f { }", "in `a`, every way out must return `vec3<f32>`"),
        ("fn a(x: f32) {} fn b(n: u32) { a(n); }", "in `b`, argument 1 of `a` must be `f32`"),
        ("struct Parameters { a: array<f32> }", "arrays that have a length"),
        ("enable f16;", "line 1, column 8"),
        ("\nconst a: f64 = 1.0; var<private> b: f64;", "f64"),
    ];
    for (source, expected) in cases {
        let cause = cause(Custom::new(source));
        assert!(cause.starts_with("does not compile") && cause.contains(expected), "{cause}");
        assert!(!cause.contains('\n') && !cause.ends_with('.'), "{cause}");
    }
}

#[test]
fn what_a_material_cannot_hold_is_refused_by_name() {
    let cases = [
        ("@group(0) @binding(0) var<uniform> a: f32;", "the binding `a` at line 1, column 36"),
        ("@group(0) @binding(0) var a: texture_2d<f32>;", "the binding `a`"),
        ("override a: f32;", "the override `a`"),
        ("@fragment fn main() {}", "the entry point `main` at line 1, column 14"),
        ("struct Surface { a: f32 }", "declares `Surface` at line 1, column 8"),
        ("struct Parameters { a: f32 } var<uniform> parameters: Parameters;", "`parameters`"),
        ("struct Parameters { a: array<vec3f, 1024>, b: f32 }", "of over 16384 bytes"),
        ("struct Instance { a: bool }", "`a`, that no column can hold"),
        ("struct Instance { a:f32,b:f32,c:f32,d:f32,e:f32,f:f32,g:f32,h:f32,i:f32 }", "over 8"),
        (&" ".repeat(300_000), "is longer than 256 kB"),
    ];
    for (source, expected) in cases {
        let cause = cause(with(source));
        assert!(cause.contains(expected), "{cause}");
    }
    assert_eq!(with("struct Parameters { a: array<f32, 4096> }").unwrap().size(), 16_384);
    assert_eq!(cause(Custom::new("")), "has no function `surface`");
    let mistyped = Custom::new("fn surface(spot: Spot) -> vec3f { return spot.local; }");
    assert_eq!(cause(mistyped), "has a `surface` of the wrong type at line 1, column 4");
    let barrier = Custom::new(&PLAIN.replace("return", "workgroupBarrier(); return"));
    assert!(cause(barrier).starts_with("does not compile: "));
}

#[test]
fn a_file_may_have_a_byte_order_mark_and_the_line_ends_of_windows() {
    let load = |bytes: Vec<u8>| Custom::load(&"a.wgsl".into(), &|_| Ok(bytes.clone()));
    let text = format!("\u{feff}// é\r\nstruct Parameters {{ a: mat4x4f }}\r\n{PLAIN}\r\n");
    assert_eq!(load(text.clone().into()).unwrap().size(), 64);
    assert_eq!(load(text.encode_utf16().flat_map(u16::to_le_bytes).collect()).unwrap().size(), 64);
    assert!(cause(load(text.replace("usual;", "usal;").into())).contains("line 3, column 60"));
}

#[test]
fn a_chain_that_would_overflow_the_stack_is_refused_and_a_long_list_is_not() {
    let body = |start: &str, link: &str, count: usize, end: &str| {
        with(&format!("fn a(x: f32, b: bool) {{ {start}{}{end} }}", link.repeat(count)))
    };
    for (start, link, end) in [("_ = x", " + x", ";"), ("if b {}", " else if b {}", "")] {
        assert!(body(start, link, 490, end).is_ok());
        assert!(cause(body(start, link, 10_000, end)).contains("over 500 operators"));
    }
    let nested = format!(", x){}", "+x".repeat(400));
    assert!(body(&format!("_ = {}x", "max(".repeat(50)), &nested, 50, ";").is_err());
    assert!(body("_ = array(", "-1.0, ", 3000, ");").is_ok());
    assert!(body("", "if x < 1.0 {} ", 3000, "").is_ok());
}

#[test]
fn no_part_of_a_source_panics() {
    let source =
        format!("enable a; /* é */ struct Parameters {{ a: f32 }} var<private> é: f32; {PLAIN}");
    for (at, _) in source.char_indices().skip(1) {
        assert!(Custom::new(&source[..at]).is_err());
        drop(Custom::new(&source[at..]));
    }
}
