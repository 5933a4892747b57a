//! The names of items, and the headers of `impl` blocks.

use super::check;

#[test]
fn an_item_may_have_any_name() {
    let as_statics = [
        "#[linkage::linkage(align = 64)] static NAME: u8 = 7;",
        "#[linkage::linkage(section = \"named\", used)] static NAME: u8 = 7;",
        "#[linkage::linkage(weak)] static NAME: u8 = 7;",
        "#[linkage::linkage(weak)] static NAME: u8 = 0; #[linkage::overrides(NAME)] static NEW: u8 = 7;",
        "#[linkage::linkage(weak)] static OLD: u8 = 0; #[linkage::overrides(OLD)] static NAME: u8 = 7;",
        "#[linkage::set] static ALL: linkage::OrderedSet<u8>; #[linkage::entry(ALL)] static NAME: u8 = 7;",
    ];
    let as_functions = [
        "#[linkage::linkage(align = 64)] fn NAME() -> u8 { 7 }",
        "#[linkage::linkage(align = 64, section = \"code\")] fn NAME() -> u8 { 7 }",
        "#[linkage::linkage(weak)] pub fn NAME() -> u8 { 0 } #[linkage::overrides(NAME)] fn new() -> u8 { 7 }",
        "#[linkage::set] static ALL: linkage::Set<fn() -> u8>; #[linkage::entry(ALL)] fn NAME() -> u8 { 7 }",
    ];
    let others = [
        ("#[linkage::set] pub static NAME: linkage::Set<u8>; linkage::submit!(NAME, 7);", "NAME[0]"),
        (
            "#[linkage::set] static NAME: linkage::Map<&'static str, u8>; linkage::submit!(NAME, 7, key = \"ä\");",
            "*NAME.get(\"ä\").unwrap()",
        ),
        (
            "static SEEN: std::sync::Mutex<u8> = std::sync::Mutex::new(0);
            #[linkage::init(unsafe, priority = 200, after = NAME)] fn next() { *SEEN.lock().unwrap() += 4 }
            #[linkage::init(unsafe)] fn NAME() { *SEEN.lock().unwrap() = 3 }",
            "*SEEN.lock().unwrap()",
        ),
    ];

    let forms = as_statics
        .map(|it| (it, "NAME"))
        .into_iter()
        .chain(as_functions.map(|it| (it, "NAME()")));
    check(forms.chain(others).flat_map(|(items, seven)| {
        ["Ä", "名前", "r#match", "_0"].map(|name| {
            let main = format!("pub fn main() {{ assert_eq!({seven}, 7) }}");
            (
                items.replace("NAME", name),
                format!("{items} {main}").replace("NAME", name),
            )
        })
    }));
}

#[test]
fn a_described_type_may_have_any_name() {
    // Names that an expansion is likely to use for itself.
    let names = [
        "Own", "This", "Tag", "Mirror", "Fields", "Field", "Variant", "Type", "TypeRef",
        "Describe", "Option", "T", "Ä", "r#match",
    ];
    let definitions = [
        "struct NAME { größe: u16, r#type: u8 }",
        "enum NAME { NAME, Other }",
        "#[repr(u8)] enum NAME { NAME(u16), Other { next: &'static NAME } }",
        "#[repr(C)] enum NAME { NAME(u16), Other }",
    ];
    check(names.into_iter().flat_map(|name| {
        definitions.map(|definition| {
            let parts = if definition.starts_with("struct") {
                "fields"
            } else {
                "variants"
            };
            let definition = definition.replace("NAME", name);
            let items = format!(
                "#[derive(linkage::Describe)] {definition}
                pub fn main() {{
                    let described = unsafe {{ &*<{name} as linkage::Describe>::TYPE.0 }};
                    assert_eq!(described.size, size_of::<{name}>());
                    assert_eq!(unsafe {{ described.{parts}.items().len() }}, 2);
                }}"
            );
            (definition, items)
        })
    }));
}

#[test]
fn an_impl_block_may_have_any_header() {
    // Each is a header, and a value that has its methods.
    let headers = [
        (
            "impl dyn for<'a> Local<'a>",
            "(&1_u8 as &dyn for<'a> Local<'a>)",
        ),
        (
            "impl<'a> dyn Local<'a> + Sync + 'a",
            "(&1_u8 as &(dyn Local + Sync))",
        ),
        ("impl<'a> View<'a> where 'a: 'a", "View(&1)"),
        ("impl View<'_>", "View(&1)"),
        ("impl Count<{ 1 + 2 }>", "Count::<3>(1)"),
        (
            "impl self::Pair<u8, for<'a> fn(&'a u8) -> &'a u8>",
            "Pair::<u8, fn(&u8) -> &u8>(1, |it| it)",
        ),
        ("impl same!(Point)", "Point { x: 1, y: 2 }"),
        (
            "impl Methods for for<'a> fn(&'a str, &u8) -> &'a str",
            "(first as for<'a> fn(&'a str, &u8) -> &'a str)",
        ),
        ("impl Methods for <u8 as Two<u8, u16>>::Out", "1_i64"),
        (
            "impl Methods for [u8; 1 << 1] where u8: for<'a> Local<'a>",
            "[1_u8, 2]",
        ),
        (
            "impl<'a> self::Methods for (&'a u8, fn() -> u8)",
            "(&1_u8, (|| 1) as fn() -> u8)",
        ),
        (
            "impl Methods for dyn for<'a> Local<'a>",
            "(&1_u8 as &dyn for<'a> Local<'a>)",
        ),
    ];
    check(headers.map(|(header, value)| {
        let items = format!(
            "trait Local<'a> {{}}
            impl<'a> Local<'a> for u8 {{}}
            trait Methods {{ fn placed(&self) -> u8; fn aligned(&self) -> u8; }}
            #[linkage::linkage]
            {header} {{
                #[linkage::linkage(section = \"code\", used)] fn placed(&self) -> u8 {{ 3 }}
                #[linkage::linkage(align = 64)] fn aligned(&self) -> u8 {{ 4 }}
            }}
            pub fn main() {{ let value = {value}; assert_eq!((value.placed(), value.aligned()), (3, 4)) }}"
        );
        (header.to_owned(), items)
    }));
}
