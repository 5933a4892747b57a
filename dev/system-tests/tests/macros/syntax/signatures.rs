//! Signatures, in every place where a macro takes a function.

use super::{check, generator, pick};

/// A pattern that binds `NAME`, its type, an argument, and what the body shows of it.
type Parameter = [&'static str; 4];

const PARAMETERS: [Parameter; 20] = [
    ["mut NAME", "u8", "1", "NAME"],
    ["ref NAME", "Option<u8>", "Some(1)", "NAME"],
    ["&NAME", "&u8", "&1", "NAME"],
    ["_", "&'a str", "\"text\"", "0"],
    ["(NAME, _)", "(u8, &'_ u8)", "(1, &2)", "NAME"],
    [
        "Point { x: NAME, .. }",
        "Point",
        "Point { x: 1, y: 2 }",
        "NAME",
    ],
    ["NAME @ [_, ..]", "[u8; 1 << 1]", "[1, 2]", "NAME"],
    ["(Ok(NAME) | Err(NAME))", "Result<u8, u8>", "Err(1)", "NAME"],
    [
        "Pair::<u8, u16>(NAME, _)",
        "Pair<u8, u16>",
        "Pair(1, 2)",
        "NAME",
    ],
    [
        "#[allow(unused)] r#NAME",
        "<u8 as Two<u8, u16>>::Out",
        "1",
        "NAME",
    ],
    [
        "NAME",
        "&(dyn AsRef<[&str]> + Sync)",
        "&[\"a\"]",
        "NAME.as_ref()",
    ],
    ["NAME", "&dyn for<'b> Lent<'b>", "&1_u8", "NAME"],
    [
        "NAME",
        "&mut dyn FnMut(&str) -> &str",
        "&mut |text| text",
        "NAME(\"a\")",
    ],
    ["NAME", "Box<dyn Debug + Send + '_>", "Box::new(1)", "NAME"],
    [
        "NAME",
        "for<'b> fn(&'b str, &u8) -> &'b str",
        "first",
        "NAME(\"a\", &1)",
    ],
    ["NAME", "&dyn AsRef<[&str]>", "&[\"a\"]", "NAME.as_ref()"],
    [
        "NAME",
        "&(dyn Sync + Fn(&u8) -> &u8)",
        "&|it| it",
        "NAME(&1)",
    ],
    ["NAME", "Cow<str>", "Cow::Borrowed(\"text\")", "NAME"],
    ["NAME", "*const [View<'a>]", "&[View(&1)]", "NAME.len()"],
    ["NAME", "same!(Count<{ 1 + 2 }>)", "Count(1)", "NAME"],
];

/// A result's type, and a value of it that holds the `String` named `text`.
const RESULTS: [(&str, &str); 5] = [
    ("String", "text"),
    ("(String, &'static str)", "(text, \"\")"),
    ("Box<dyn Debug + Send>", "Box::new(text)"),
    ("Result<Cow<'static, str>, fn(u8) -> u8>", "Ok(text.into())"),
    ("<[String; 1] as IntoIterator>::Item", "text"),
];

/// A parameter, and a result that borrows from it.
const BORROWING: [(Parameter, (&str, &str)); 4] = [
    (["NAME", "&str", "\"text\"", "0"], ("&str", "name_0")),
    (
        ["NAME", "&'a str", "\"text\"", "0"],
        ("Cow<'a, str>", "name_0.into()"),
    ),
    (["NAME", "View", "View(&1)", "0"], ("&u8", "name_0.0")),
    (
        ["NAME", "&u8", "&1", "0"],
        ("Box<dyn Debug + '_>", "Box::new(name_0)"),
    ),
];

const QUALIFIERS: [&str; 5] = [
    "",
    "unsafe",
    "extern \"C\"",
    "unsafe extern \"C-unwind\"",
    "extern \"Rust\"",
];
const VISIBILITIES: [&str; 4] = ["", "pub", "pub(crate)", "pub(in crate)"];

/// `FN name` starts a function, `SIGNATURE` goes on with it, and `POINTER` is its type.
const PLACES: &str = r#"
    FN plain SIGNATURE { BODY }

    #[linkage::set] static SET: linkage::Set<POINTER>;
    #[linkage::set] static MAP: linkage::Map<u8, POINTER>;
    #[linkage::entry(SET)] FN entry SIGNATURE { BODY }
    #[linkage::entry(MAP, key = 1)] FN keyed SIGNATURE { BODY }

    #[linkage::linkage(weak)] FN weak SIGNATURE { BODY }
    #[linkage::linkage(weak, unsafe, name = "weak_ID")] FN weak_and_named SIGNATURE { BODY }
    #[linkage::linkage(weak)] FN replaced SIGNATURE { unreachable!() }
    #[linkage::overrides(replaced)] FN replacement SIGNATURE { BODY }
    #[linkage::linkage(align = 64)] FN aligned SIGNATURE { BODY }
    #[linkage::linkage(align = 64, section = "code")] FN aligned_and_placed SIGNATURE { BODY }
    #[linkage::linkage(section = "code", used)] FN placed SIGNATURE { BODY }
    #[linkage::linkage(unsafe, name = "hidden_ID", visibility = "hidden")] FN hidden SIGNATURE { BODY }

    struct Owner;
    #[linkage::linkage]
    impl Owner {
        #[linkage::linkage(section = "code", used)] FN placed SIGNATURE { BODY }
        #[linkage::linkage(align = 64)] FN aligned SIGNATURE { BODY }
    }

    pub fn main() {
        let call = |function: POINTER| format!("{:?}", unsafe { function(ARGUMENTS) });
        let functions: [POINTER; _] = [
            SET[0], entry, *MAP.values().next().unwrap(), keyed, weak, weak_and_named, replaced, replacement,
            aligned, aligned_and_placed, placed, hidden, Owner::placed, Owner::aligned,
        ];
        assert_eq!(functions.map(call), functions.map(|_| call(plain)));
    }
"#;

fn case(
    visibility: &str,
    qualifiers: &str,
    parameters: &[Parameter],
    (result, value): (&str, &str),
) -> (String, String) {
    let list = |part: fn(&Parameter) -> String| {
        let named = |(number, it)| part(it).replace("NAME", &format!("name_{number}")) + ", ";
        String::from_iter(parameters.iter().enumerate().map(named))
    };
    let start = format!("{visibility} {qualifiers} fn");
    let inputs = list(|[pattern, ty, ..]| format!("{pattern}: {ty}"));
    let generics = if inputs.contains("'a") { "<'a>" } else { "" };
    let signature = format!("{generics}({inputs}) -> {result}");
    let pointer = format!(
        "for<'a> {qualifiers} fn({}) -> {result}",
        list(|it| it[1].to_owned())
    );
    let body = format!(
        "let text = format!(\"{{:?}}\", ({})); {value}",
        list(|it| it[3].to_owned())
    );

    let items = PLACES
        .replace("FN", &start)
        .replace("SIGNATURE", &signature)
        .replace("POINTER", &pointer)
        .replace("BODY", &body)
        .replace("ARGUMENTS", &list(|it| it[2].to_owned()));
    (format!("{start}{signature}"), items)
}

#[test]
fn a_function_takes_and_returns_what_a_plain_one_does() {
    let mut cases = Vec::from(PARAMETERS.map(|it| case("", "", &[it], RESULTS[0])));
    cases.extend(RESULTS.map(|it| case("", "", &[], it)));
    cases.extend(BORROWING.map(|(parameter, result)| case("", "", &[parameter], result)));

    let generator = &mut generator();
    for (qualifiers, visibility) in QUALIFIERS
        .into_iter()
        .flat_map(|it| VISIBILITIES.map(|by| (it, by)))
    {
        let parameters =
            Vec::from_iter((0..generator.usize(..5)).map(|_| pick(generator, &PARAMETERS)));
        cases.push(case(
            visibility,
            qualifiers,
            &parameters,
            pick(generator, &RESULTS),
        ));
    }
    check(cases);
}
