//! Types, in every place where a macro takes a static.

use super::{check, generator, pick};

/// Each is a type, and a constant of it.
const FORMS: [(&str, &str); 21] = [
    ("&str", "\"text\""),
    ("&'_ [&'static str]", "&[\"a\", \"b\"]"),
    ("&&[u8; 1 << 1]", "&&[1, 2]"),
    ("Cow<str>", "Cow::Borrowed(\"text\")"),
    ("Cow<'_, [Cow<str>]>", "Cow::Borrowed(&[])"),
    ("View", "View(&1)"),
    (
        "::core::option::Option<self::Point>",
        "Some(Point { x: 1, y: 2 })",
    ),
    ("Option::<u8>", "None"),
    ("<u8 as Two<u8, u16>>::Out", "-1"),
    ("Count<{ 1 + 2 }>", "Count(1)"),
    ("Count<-3>", "Count(1)"),
    ("[u8; if 1 < 2 { 2 } else { 3 }]", "[1, 2]"),
    ("(u8)", "1"),
    ("same!(Pair<u8, &str>)", "Pair(1, \"text\")"),
    ("&(dyn Debug + Sync)", "&1.5"),
    ("&(dyn Holds<[&str]> + Sync)", "&1_u8"),
    ("&dyn for<'a> Lent<'a>", "&1_u8"),
    ("for<'a> fn(&'a str, &u8) -> &'a str", "first"),
    ("unsafe extern \"C\" fn(number: u8) -> u8", "double"),
    ("Option<fn(&str, View) -> fn(&u8) -> Pair<u8, &u8>>", "None"),
    (
        "std::marker::PhantomData<fn(&dyn Fn(&str) -> &str)>",
        "std::marker::PhantomData",
    ),
];

/// Each is a type around `TYPE`, and a constant of it around `VALUE`.
const WRAPPERS: [(&str, &str); 6] = [
    ("(TYPE, u8)", "(VALUE, 1)"),
    ("Pair<u8, TYPE>", "Pair(1, VALUE)"),
    ("Pair<Option<TYPE>, u8,>", "Pair(Some(VALUE), 1)"),
    ("&(u8, [TYPE; 1])", "&(1, [VALUE])"),
    ("(u8, &'static [TYPE])", "(1, &[VALUE])"),
    ("Result<TYPE, &str>", "Ok(VALUE)"),
];

const PLACES: &str = r#"
    static PLAIN: TYPE = VALUE;

    #[linkage::set] static SET: linkage::Set<TYPE>;
    #[linkage::entry(SET)] static ENTRY: TYPE = VALUE;
    linkage::submit!(SET, VALUE);
    #[linkage::set] static SORTED: linkage::OrderedSet<TYPE>;
    #[linkage::entry(SORTED)] static ORDERED: TYPE = VALUE;
    #[linkage::set] static MAP: linkage::Map<u8, TYPE>;
    linkage::submit!(MAP, VALUE, key = 1);

    #[linkage::linkage(weak)] static WEAK: TYPE = VALUE;
    #[linkage::linkage(weak)] static REPLACED: TYPE = VALUE;
    #[linkage::overrides(REPLACED)] static REPLACEMENT: TYPE = VALUE;
    #[linkage::linkage(align = 64)] static ALIGNED: TYPE = VALUE;
    #[linkage::linkage(section = "values_ID", used)] static PLACED: TYPE = VALUE;
    #[linkage::linkage(section = ".data.rel.ro.values_ID")] static READ_ONLY: TYPE = VALUE;

    #[track_caller]
    fn is_like_plain<T: Debug + 'static>(item: &T) {
        assert_eq!(std::any::TypeId::of::<T>(), std::any::Any::type_id(&PLAIN));
        assert_eq!(format!("{item:?}"), format!("{PLAIN:?}"));
    }

    pub fn main() {
        for item in [&SET[0], &SET[1], &ENTRY, &SORTED[0], &ORDERED, MAP.values().next().unwrap()] {
            is_like_plain(item);
        }
        for item in [&WEAK, &REPLACED, &REPLACEMENT, &ALIGNED, &PLACED, &READ_ONLY] {
            is_like_plain(item);
        }
    }
"#;

fn wrap((ty, value): (&str, &str), (outer, around): (&str, &str)) -> (String, String) {
    (outer.replace("TYPE", ty), around.replace("VALUE", value))
}

#[test]
fn a_static_has_the_type_and_value_of_a_plain_one() {
    let generator = &mut generator();
    let mut forms = Vec::new();
    for form @ (ty, value) in FORMS {
        // A set's element cannot be zero-sized, which no wrapper is.
        if !ty.contains("PhantomData") {
            forms.push((ty.to_owned(), value.to_owned(), false));
        }
        let (ty, value) = wrap(form, pick(generator, &WRAPPERS));
        let (ty, value) = wrap((&ty, &value), pick(generator, &WRAPPERS));
        forms.push((ty, value, generator.bool()));
    }

    check(forms.into_iter().map(|(ty, value, through_a_macro)| {
        if through_a_macro {
            let places = PLACES.replace("TYPE", "$t").replace("VALUE", "$e");
            let items = format!("macro_rules! define {{ ($t:ty, $e:expr) => {{ {places} }} }} define!({ty}, {value});");
            (format!("$t where it is {ty}"), items)
        } else {
            let items = PLACES.replace("TYPE", &ty).replace("VALUE", &value);
            (ty, items)
        }
    }));
}
