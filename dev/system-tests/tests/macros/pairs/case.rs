//! One item with some attributes, as a program that checks itself and as the checks that need its file.

use std::fmt;

use linkage_testkit::Binary;
use linkage_testkit::object::{Object, ObjectSymbol, SymbolScope};

use super::feature::{ALIGNMENT, Feature, Item};

pub struct Case {
    item: Item,
    features: Vec<Feature>,
    attributes: String,
    imports: String,
    is_refusable: bool,
}

impl Case {
    /// An item whose `attributes` ask for `features`, and must get them.
    pub fn new(item: Item, features: &[Feature], attributes: &str) -> Self {
        Self {
            item,
            features: features.to_vec(),
            attributes: attributes.to_owned(),
            imports: String::new(),
            is_refusable: false,
        }
    }

    /// Says whether an error of ours is a right result too.
    pub fn refusable(self, is_refusable: bool) -> Self {
        Self {
            is_refusable,
            ..self
        }
    }

    pub fn importing(self, path: &str) -> Self {
        Self {
            imports: format!("use {path};"),
            ..self
        }
    }

    pub fn is_refusable(&self) -> bool {
        self.is_refusable
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// A module whose `main` checks the item, and prints each address at which it finds it.
    ///
    /// `used` shows only on an item that nothing refers to, and `weak` only on one that is overridden. Each needs a
    /// further copy of the item.
    pub fn source(&self, id: usize) -> String {
        let mut source = self.copy(&format!("{id}_main"), false);
        if self.has(Feature::Used) {
            source += &format!(
                "mod unreferenced {{ {} }}",
                self.copy(&format!("{id}_unreferenced"), false)
            );
        }
        if self.has(Feature::Weak) {
            source += &format!(
                "mod overridden {{ {} }}",
                self.copy(&format!("{id}_overridden"), true)
            );
            source += r#"pub fn main() { check(); println!("overridden"); overridden::check() }"#;
        } else {
            source += "pub fn main() { check() }";
        }
        source
    }

    fn copy(&self, id: &str, is_overridden: bool) -> String {
        let Self {
            item,
            features,
            attributes,
            imports,
            ..
        } = self;
        // The definition that should be in use holds `MARK`, and a function also counts its runs.
        let (definition, replaced, replacement) = match item {
            Item::Static => (
                "static ITEM: &str = MARK;",
                "static ITEM: &str = \"replaced\";",
                "static NEW: &str = MARK;",
            ),
            Item::Function => (
                "fn ITEM() { run(MARK) }",
                "fn ITEM() {}",
                "fn NEW() { run(MARK) }",
            ),
            Item::Set => ("static ITEM: linkage::Set<u8>;", "", ""),
        };
        let definitions = match is_overridden {
            true => format!("{attributes} {replaced} #[linkage::overrides(ITEM)] {replacement}"),
            false => format!("{attributes} {definition}"),
        };
        let (support, by_name) = match item {
            Item::Static => (STATIC_SUPPORT, "reaches(&ITEM);"),
            Item::Function if self.has(Feature::Handler) => (FUNCTION_SUPPORT, ""),
            Item::Function => (FUNCTION_SUPPORT, "reaches(&(ITEM as fn()));"),
            Item::Set => ("", r#"println!("{}", (&raw const ITEM).addr());"#),
        };
        // Fini functions run only once, so the main copy's check has already run those of the overridden copy.
        let check = |feature: &Feature| match feature {
            Feature::Fini if is_overridden => "assert_eq!(runs_before_main, 1);",
            _ => feature.check(*item),
        };
        let checks = String::from_iter(features.iter().map(check));
        let declarations = String::from_iter(features.iter().map(|it| it.declarations(*item)));

        let source = format!(
            "#![allow(warnings)]
            {imports}
            const MARK: &str = \"<mark ID>\";
            static RUNS: std::sync::Mutex<u32> = std::sync::Mutex::new(0);
            {support}
            {declarations}
            {definitions}
            pub fn check() {{ let runs_before_main = *RUNS.lock().unwrap(); {checks} {by_name} }}\n"
        );
        source.replace("ID", id)
    }

    /// What is wrong with the item in `file`, given the addresses that its program printed.
    pub fn problem_in_file(&self, id: usize, file: &Binary, printed: &str) -> Option<String> {
        let addresses = Vec::from_iter(printed.lines().map_while(|it| it.parse::<u64>().ok()));
        assert!(!addresses.is_empty(), "{self} printed no address");
        if file
            .file()
            .section_by_name(&format!("foreign_{id}_main"))
            .is_some()
        {
            return Some("the other crate's `section` was taken".to_owned());
        }

        // A pointer to a weak function may lead to a stub that jumps to its symbol.
        let is_indirect = self.item == Item::Function && self.has(Feature::Weak);
        let symbol = |prefix: &str| {
            let file = file.file();
            let symbol = file.symbol_by_name(&format!("{prefix}_{id}_main"))?;
            // A vector may point at a function of ours that calls the handler.
            let is_the_item =
                addresses.contains(&symbol.address()) || is_indirect || self.has(Feature::Handler);
            is_the_item.then(|| symbol.scope())
        };
        let took_effect = |feature: &&Feature| match feature {
            Feature::Section => file
                .section(&format!("placed_{id}_main"))
                .is_some_and(|section| {
                    is_indirect || addresses.iter().all(|it| section.addresses.contains(it))
                }),
            Feature::Align => addresses.iter().all(|it| it % ALIGNMENT == 0),
            Feature::Name => symbol("named").is_some(),
            Feature::Hidden => symbol("hidden").is_some_and(|scope| scope != SymbolScope::Dynamic),
            Feature::Used if self.item == Item::Set => {
                let module = format!("case_{id}12unreferenced");
                file.symbols()
                    .iter()
                    .any(|it| it.name.contains(&module) && it.name.contains("ITEM"))
            }
            Feature::Used => file.contains(format!("<mark {id}_unreferenced>").as_bytes()),
            _ => true,
        };
        let dropped = self.features.iter().find(|it| !took_effect(it))?;
        Some(format!(
            "{dropped:?} had no effect on the item at {addresses:x?}"
        ))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} with {}", self.item, self.attributes)
    }
}

const STATIC_SUPPORT: &str = r#"
    type Type = &'static str;
    fn reaches(item: &Type) {
        assert_eq!(*item, MARK);
        println!("{}", std::ptr::from_ref(item).addr());
    }"#;

const FUNCTION_SUPPORT: &str = r#"
    type Type = fn();
    fn run(mark: &str) {
        std::hint::black_box(mark);
        *RUNS.lock().unwrap() += 1;
    }
    fn runs_once(call: impl FnOnce()) {
        let before = *RUNS.lock().unwrap();
        call();
        assert_eq!(*RUNS.lock().unwrap(), before + 1);
    }
    fn reaches(item: &Type) {
        runs_once(*item);
        println!("{}", *item as usize);
    }"#;
