//! What an attribute can ask for, and how a program sees that it got it.
//!
//! In these snippets `ITEM` is the item, `Type` its type as an entry, and `ID` makes a name unique. `reaches(…)`
//! asserts that a value or function pointer is the definition that should be in use, and prints its address.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Static,
    Function,
    /// A static without an initialiser.
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Declaration,
    Entry,
    OrderedEntry,
    MapEntry,
    Overrides,
    Init,
    Fini,
    Handler,
    Section,
    Used,
    Align,
    Name,
    Hidden,
    Weak,
}

use Feature::*;

/// Large, so that an item is unlikely to have it by chance.
pub const ALIGNMENT: u64 = 4096;

impl Item {
    pub fn features(self) -> &'static [Feature] {
        match self {
            Self::Static => &[
                Entry,
                OrderedEntry,
                MapEntry,
                Overrides,
                Section,
                Used,
                Align,
                Name,
                Hidden,
                Weak,
            ],
            Self::Function => &[
                Entry,
                OrderedEntry,
                MapEntry,
                Overrides,
                Init,
                Fini,
                Handler,
                Section,
                Used,
                Align,
                Name,
                Hidden,
                Weak,
            ],
            Self::Set => &[Declaration, Section, Used, Align, Name, Hidden],
        }
    }
}

impl Feature {
    pub const ATTRIBUTES: [&str; 7] = [
        "entry",
        "fini",
        "handler",
        "init",
        "linkage",
        "overrides",
        "set",
    ];

    /// Its parameters, if it belongs to `#[linkage::linkage]`.
    pub fn parameters(self) -> Option<&'static str> {
        Some(match self {
            Section => r#"section = "placed_ID""#,
            Used => "used",
            Align => "align = 4096",
            Name => r#"unsafe, name = "named_ID""#,
            Hidden => r#"unsafe, name = "hidden_ID", visibility = "hidden""#,
            Weak => "weak",
            _ => return None,
        })
    }

    pub fn attribute(self) -> String {
        let call = match self {
            Declaration => "set",
            Entry => "entry(PLAIN)",
            OrderedEntry => "entry(SORTED, order = 1)",
            MapEntry => "entry(KEYED, key = 1)",
            Overrides => "overrides(DEFAULT)",
            Init => "init(unsafe)",
            Fini => "fini(unsafe)",
            Handler => "handler(table::VECTOR_ID)",
            _ => &format!("linkage({})", self.parameters().unwrap()),
        };
        format!("#[linkage::{call}]")
    }

    /// What its attribute refers to.
    pub fn declarations(self, item: Item) -> &'static str {
        match self {
            Declaration => "linkage::submit!(ITEM, 7);",
            Entry => "#[linkage::set] static PLAIN: linkage::Set<Type>;",
            OrderedEntry => "#[linkage::set] static SORTED: linkage::OrderedSet<Type>;",
            MapEntry => "#[linkage::set] static KEYED: linkage::Map<u8, Type>;",
            Overrides if item == Item::Function => "#[linkage::linkage(weak)] fn DEFAULT() {}",
            Overrides => r#"#[linkage::linkage(weak)] static DEFAULT: &str = "default";"#,
            Handler => {
                r#"linkage::vector_table! { #[section = "vectors"] pub unsafe mod table { VECTOR_ID } }"#
            }
            _ => "",
        }
    }

    /// Statements that fail unless it took effect. What shows only in the file is left to the test.
    pub fn check(self, item: Item) -> &'static str {
        match self {
            Declaration => "assert_eq!(ITEM[..], [7]);",
            Entry => "assert_eq!(PLAIN.len(), 1); reaches(&PLAIN[0]);",
            OrderedEntry => "assert_eq!(SORTED.len(), 1); reaches(&SORTED[0]);",
            MapEntry => {
                "assert_eq!(Vec::from_iter(KEYED.keys()), [1]); reaches(KEYED.values().next().unwrap());"
            }
            Overrides if item == Item::Function => "runs_once(DEFAULT);",
            Overrides => "reaches(&DEFAULT);",
            Init => "assert_eq!(runs_before_main, 1);",
            Fini => "runs_once(linkage::run_fini);",
            Handler => {
                r#"let vector = unsafe { (&raw const table::VECTORS).cast::<extern "C" fn()>().read() };
                runs_once(|| vector());
                println!("{}", vector as usize);"#
            }
            _ => "",
        }
    }
}
