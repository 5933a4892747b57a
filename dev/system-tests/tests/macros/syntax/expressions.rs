//! Expressions, in every place where a macro takes one.

use super::{check, generator, pick};

/// Constants of type `i32`.
const FORMS: [&str; 24] = [
    "1 + 2",
    "-0x1f_i32",
    "'a: { 1 } + 2",
    "'a: loop { break 'a 3 } - 1",
    "{ 1 } + 2",
    "const { 2 } + 1",
    "unsafe { 1 } + 2",
    "if 1 < 2 { 1 } else { 2 } + 3",
    "match 1 { 1 | 2 => 2, _ => 3 } - 1",
    "-<u8 as Two<u8, u16>>::N",
    "1 + <u8 as Two<u8, u16>>::N",
    "<u8 as Two<u8, u16>>::N - 1",
    "*&<Pair<u8, u16>>::N",
    "Pair::<u8, fn(u8, u8) -> u8>::N",
    "pick::<Pair<u8, u8>, [u8; 1 << 2]>()",
    "0 + 3 as <u8 as Two<u8, u16>>::Out as i32",
    "(1 < 2) as i32 + (2 > 1) as i32",
    "!5 + 1",
    "[1, 2][1] + (3, 4).0",
    "Point { x: 1, y: 2 }.y + 1",
    "{ let _ = |a: u8, b: u8| a < b; 2 } + 1",
    "r#fn + b',' as i32",
    "sum!(1, 2)",
    "sum! { 1, 2 } + 3",
];

/// Forms whose operators bind too loosely to be joined to others.
const LOOSE_FORMS: [&str; 3] = ["1 << 2", "8 >> 1", "1 | 2 ^ 7 & 3"];

/// What a `macro_rules` macro does with its `$e:expr`.
const USES: [&str; 7] = [
    "$e * 2",
    "10 - $e",
    "-$e",
    "$e as u8 as i32",
    "[$e * 2][0]",
    "{ $e * 2 }",
    "match $e { n => n * 2 }",
];

/// Every place for an expression, with `VALUE` in it.
const PLACES: &str = r#"
    const PLAIN: i32 = VALUE;

    #[linkage::set] static SET: linkage::Set<i32>;
    #[linkage::entry(SET)] static ENTRY: i32 = VALUE;
    linkage::submit!(SET, VALUE);

    #[linkage::set] static SORTED: linkage::OrderedSet<i32>;
    linkage::submit!(SORTED, PLAIN + 1, order = PLAIN + 1);
    #[linkage::entry(SORTED, order = VALUE)] static ORDERED: i32 = VALUE;
    linkage::submit!(SORTED, VALUE, order = VALUE, crate = linkage);
    linkage::submit!(SORTED, PLAIN - 1, order = PLAIN - 1);

    #[linkage::set] static NAMED: linkage::Map<i32, i32>;
    #[linkage::set] static UNNAMED: linkage::Map<i32, i32>;
    #[linkage::entry(NAMED, key = VALUE, crate = linkage)] static KEYED: i32 = VALUE;
    linkage::submit!(UNNAMED, VALUE, key = VALUE);

    #[linkage::linkage(weak)] static WEAK: i32 = VALUE;
    #[linkage::linkage(weak)] static REPLACED: i32 = i32::MIN;
    #[linkage::overrides(REPLACED)] static REPLACEMENT: i32 = VALUE;
    #[linkage::linkage(align = 64)] static ALIGNED: i32 = VALUE;
    #[linkage::linkage(section = "numbers", used)] static PLACED: i32 = VALUE;

    #[linkage::set] static CALLS: linkage::Set<fn() -> i32>;
    #[linkage::entry(CALLS)] fn entry() -> i32 { let value = VALUE; value }
    #[linkage::linkage(weak)] fn weak() -> i32 { let value = VALUE; value }
    #[linkage::linkage(align = 64)] fn aligned() -> i32 { let value = VALUE; value }

    static SEEN: std::sync::Mutex<Vec<i32>> = std::sync::Mutex::new(Vec::new());
    #[linkage::init(unsafe)] fn start() { SEEN.lock().unwrap().push(VALUE) }
    linkage::vector_table! { #[section = "vectors"] pub unsafe mod table { VECTOR_ID } }
    #[linkage::handler(table::VECTOR_ID)]
    fn handler(#[local(VALUE)] local: &mut i32) { SEEN.lock().unwrap().push(*local) }

    #[derive(linkage::Describe)] #[repr(i32)] enum Bare { First = VALUE, Second }
    #[derive(linkage::Describe)] #[repr(i32)] enum Full { First(u8) = VALUE, Second }

    fn tags<T: linkage::Describe>() -> Vec<i32> {
        let variants = unsafe { (*T::TYPE.0).variants.items() };
        variants.iter().map(|it| i32::from_le_bytes(*it.tag.first_chunk().unwrap())).collect()
    }

    pub fn main() {
        assert_eq!(SET[..], [PLAIN; 2]);
        assert_eq!(Vec::from_iter(SORTED.iter().copied()), [PLAIN - 1, PLAIN, PLAIN, PLAIN + 1]);
        assert_eq!(Vec::from_iter(NAMED.iter().chain(UNNAMED.iter())), [(PLAIN, &PLAIN); 2]);
        assert_eq!([WEAK, REPLACED, ALIGNED, PLACED], [PLAIN; 4]);
        assert_eq!([CALLS[0](), weak(), aligned()], [PLAIN; 3]);
        unsafe { (&raw const table::VECTORS).cast::<extern "C" fn()>().read()() };
        assert_eq!(*SEEN.lock().unwrap(), [PLAIN; 2]);
        assert_eq!([tags::<Bare>(), tags::<Full>()], [[PLAIN, PLAIN + 1]; 2]);
    }
"#;

fn written_out(form: &str) -> (String, String) {
    (form.to_owned(), PLACES.replace("VALUE", form))
}

fn through_a_macro(form: &str, usage: &str) -> (String, String) {
    let places = PLACES.replace("VALUE", usage);
    let items = format!("macro_rules! define {{ ($e:expr) => {{ {places} }} }} define!({form});");
    (format!("{usage} where $e is {form}"), items)
}

#[test]
fn an_expression_has_the_value_that_it_has_in_a_plain_constant() {
    let mut cases = Vec::new();
    for form in FORMS.into_iter().chain(LOOSE_FORMS) {
        cases.extend([written_out(form), through_a_macro(form, "$e * 2")]);
    }
    for usage in [
        "match $e { Point { x, y } => x - y }",
        "if let Point { x: 1, y } = $e { y } else { 0 }",
        "$e.y",
    ] {
        cases.push(through_a_macro("Point { x: 1, y: 2 }", usage));
    }

    let generator = &mut generator();
    for _ in 0..10 {
        let operator = pick(generator, &["+", "-", "*"]);
        let form = format!(
            "{} {operator} {}",
            pick(generator, &FORMS),
            pick(generator, &FORMS)
        );
        cases.extend([
            written_out(&form),
            through_a_macro(&form, pick(generator, &USES)),
        ]);
    }
    check(cases);
}
