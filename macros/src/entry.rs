//! `#[linkage::entry]` and `submit!`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use crate::errors::{self, Errors};
use crate::syntax::{Attributes, Cursor, Item, Parameters, Static};
use crate::{companion, identity};

const FORMS: &[&str] = &["order = 10", "key = \"name\""];

/// The set, and where in it an entry goes.
struct Destination {
    set: TokenStream,
    krate: TokenStream,
    position: TokenStream,
    ordinal: u32,
}

impl Destination {
    fn new(
        set: TokenStream,
        krate: TokenStream,
        parameters: &Parameters,
        errors: &mut Errors,
    ) -> Option<Self> {
        let position = match (parameters.all("order").next(), parameters.all("key").next()) {
            (Some((order, _)), Some(_)) => {
                errors.at(order, "`order` is for an `OrderedSet` and `key` for a `Map`; remove the one that does not apply");
                return None;
            }
            (Some((word, order)), None) => quote!(order #word { #order }),
            (None, Some((word, key))) => {
                let spellings = literal_key(key);
                quote!(key #word { #key } #spellings)
            }
            (None, None) => TokenStream::new(),
        };
        (!errors.any()).then_some(Self {
            set,
            krate,
            position,
            ordinal: identity::ordinal(),
        })
    }

    fn add(&self, subject: &TokenStream) -> TokenStream {
        let Self {
            set,
            krate,
            position,
            ordinal,
        } = self;
        let site = identity::site_of(*ordinal);
        let request = quote!([#set] #site [#position] #subject);
        let callback = match position.is_empty() {
            true => "__plain_entry",
            false => "__entry",
        };
        let mut output = companion::ask(set, krate, callback, &request);
        if cfg!(feature = "images") {
            output.extend(companion::ask(set, krate, "__contribute", &quote!([#set])));
        }
        output
    }

    /// The block hides the call from the walks that [`Self::add_in_place`] describes.
    fn add_in_block(&self, subject: &TokenStream) -> TokenStream {
        let call = self.add(subject);
        quote!(const _: () = { #call };)
    }

    /// Keeps the compile time of thousands of calls in one module linear.
    ///
    /// rustc puts off calls to a macro of the same crate until it has resolved imports, and then expands
    /// them last to first. Each lookup of the macro's name walks past all calls above it that are still
    /// put off. So in a crowded crate a call waits for two imports in turn, whose paths need no such
    /// walk, and that restores the order.
    fn add_in_place(&self, subject: &TokenStream) -> TokenStream {
        /// Below this ordinal, the walks cost less than the waiting.
        const CROWDED: u32 = 200;

        let call = self.add(subject);
        if self.ordinal < CROWDED {
            return call;
        }
        let alias = |round| {
            Ident::new(
                &format!("__linkage_{round}_{}", self.ordinal),
                Span::call_site(),
            )
        };
        let (first, second) = (alias("first"), alias("second"));
        let krate = &self.krate;
        quote!(use #krate::__private as #first; #first::wait! { #second { #call } })
    }
}

/// The subject for a value that has no static yet.
fn unnamed(label: &str, value: &TokenStream) -> TokenStream {
    quote!(value __LINKAGE_ENTRY #label [_] { #value })
}

/// A literal key as part of a symbol: as readable as an assembler allows, and as any linker script does.
fn literal_key(key: &TokenStream) -> Option<TokenStream> {
    let text = match syn::parse2(key.clone()).ok()? {
        syn::Lit::Str(text) => text.value(),
        syn::Lit::Int(number) => number.base10_digits().to_owned(),
        syn::Lit::Byte(byte) => byte.value().to_string(),
        _ => return None,
    };
    let escape = |keep: fn(char) -> bool, mark: char| {
        let mut spelt = String::new();
        for letter in text.chars() {
            match keep(letter) {
                true => spelt.push(letter),
                false => spelt += &format!("{mark}{:x}{mark}", u32::from(letter)),
            }
        }
        spelt
    };
    let readable = escape(
        |letter| !letter.is_control() && !"\"\\{}@%".contains(letter),
        '%',
    );
    let plain = escape(
        |letter| letter.is_ascii_alphanumeric() || letter == '_',
        '.',
    );
    Some(quote!(#readable #plain))
}

pub fn expand(parameters: TokenStream, item: TokenStream) -> TokenStream {
    errors::attribute(item, |tokens, errors| {
        let mut cursor = Cursor::new(parameters);
        let set = Parameters::leading_path(
            &mut cursor,
            "name the set first, as in `#[linkage::entry(TESTS)]`",
            errors,
        )?;
        let parameters = Parameters::parse(cursor, FORMS, errors);
        let destination = Destination::new(set, parameters.krate(errors), &parameters, errors)?;
        match Item::parse(tokens.clone()) {
            Item::Static(item) => {
                let value = item.definition(errors)?;
                let Static {
                    attributes,
                    visibility,
                    name,
                    ty,
                    ..
                } = &item;
                if let Some(word) = &item.mutability {
                    errors.at(word, "the set shares its entries, so this cannot be `mut`; use an atomic or a lock");
                }
                if let Some(conflict) = check_attributes(attributes, errors) {
                    // Without the second attribute, which would only report this again.
                    let mut item = item;
                    item.attributes.remove(&[conflict]);
                    return Some(quote!(#item));
                }
                let label = name.unraw().to_string();
                if errors.any() {
                    None
                } else if destination.position.is_empty() {
                    // A macro in the type may expand differently each time. Any attribute makes
                    // `__entry!` check the static itself, and not just a copy of its type.
                    let doubt = ty
                        .to_string()
                        .contains(['!', '#'])
                        .then(|| quote!(#[cfg(true)]));
                    // The set may be a plain one, which has to place the static itself.
                    let subject = quote!(static [#doubt #attributes #visibility] #name #label [#ty] { #value });
                    Some(destination.add_in_place(&subject))
                } else {
                    let record = destination.add_in_block(&quote!(defined #name #label [#ty]));
                    let (allowances, allow) =
                        (attributes.allowances(), attributes.allow_deprecated());
                    Some(quote!(#tokens #allowances #allow #record))
                }
            }
            Item::Function(function) => {
                function.check_free("#[linkage::entry]", errors);
                let (name, label) = (&function.name, function.name.unraw().to_string());
                let entry = destination.add(&unnamed(&label, &quote!(#name)));
                let entry = function.beside_free("#[linkage::entry]", &entry);
                (!errors.any()).then(|| quote!(#tokens #entry))
            }
            other => {
                other.refuse("entry", "a static or a function", errors);
                None
            }
        }
    })
}

pub const PLACED: &str = "an entry lies where its set puts it, so it cannot take `section`, `align` or `weak`; to align it, use `#[repr(align(…))]` on its type";

/// Refuses an attribute that would move the static, and gives its name.
fn check_attributes(attributes: &Attributes, errors: &mut Errors) -> Option<&'static str> {
    let moves = |arguments| crate::syntax::mentions(arguments, &["section", "align", "weak"]);
    if let Some(word) = attributes
        .find(&["linkage"])
        .and_then(|attribute| moves(&attribute.arguments))
    {
        errors.at(word, PLACED);
        Some("linkage")
    } else if let Some(attribute) = attributes.find(&["link_section"]) {
        errors.at(attribute, PLACED);
        Some("link_section")
    } else if let Some(attribute) = attributes.find(&["entry", "overrides"]) {
        errors.at(attribute, "a static is the element itself, so it can be in only one place; add a reference to it with `linkage::submit!`");
        Some(if attribute.name == "entry" {
            "entry"
        } else {
            "overrides"
        })
    } else {
        None
    }
}

/// The input is `$crate SET, value, parameters…`.
pub fn submit(input: TokenStream) -> TokenStream {
    const USAGE: &str = "write `linkage::submit!(SET, value)`";
    let mut errors = Errors::default();
    let mut cursor = Cursor::new(input);
    let own_crate = cursor.token();
    let output = Parameters::leading_path(
        &mut cursor,
        &format!("name the set first: {USAGE}"),
        &mut errors,
    )
    .and_then(|set| {
        let value = cursor.value();
        cursor.punct(',');
        if value.is_empty() {
            errors.here(format!("the value is missing: {USAGE}"));
        }
        let parameters = Parameters::parse(cursor, FORMS, &mut errors);
        let krate = match parameters.flag("crate") {
            Some(_) => parameters.krate(&mut errors),
            None => quote!(#own_crate),
        };
        let destination = Destination::new(set, krate, &parameters, &mut errors)?;
        Some(destination.add_in_block(&unnamed("", &value)))
    });
    errors.before(output.unwrap_or_default())
}
