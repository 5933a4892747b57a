//! `#[linkage::set]`.

use std::sync::{Mutex, PoisonError};

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::LitStr;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use crate::errors::{self, Errors, deferred};
use crate::identity::{self, Identity, cargo};
use crate::syntax::{Cursor, Item, Parameters, Static, types};
use crate::{companion, describe};

const FORMS: &[&str] = &["section = \"name\"", "unsafe"];
const KINDS: &str = "`linkage::Set<T>`, `linkage::OrderedSet<T>` or `linkage::Map<K, V>`";

/// What the static's type says.
struct Shape {
    kind: Ident,
    key: Option<TokenStream>,
    /// `None` behind an alias.
    element: Option<TokenStream>,
}

impl Shape {
    /// Entries expand differently for each kind, so it must be known before types are. Any other name is
    /// taken for an alias of a plain set, which rustc then checks.
    fn parse(tokens: &TokenStream) -> Option<Self> {
        let (mut cursor, mut name) = (Cursor::new(tokens.clone()), None);
        // The `<T as Trait>` of an associated type.
        cursor.generics();
        loop {
            if let Some(segment) = cursor.ident() {
                name = Some(segment.to_string());
            } else if cursor.punct(':').is_none() {
                break;
            }
        }
        let arguments = Cursor::inside_angles(&cursor.generics()).list();
        let name = name.filter(|_| cursor.is_empty())?;
        let (kind, key, element) = match (&*name, &arguments[..]) {
            ("Set", [element]) => ("Set", None, Some(element)),
            ("OrderedSet", [element]) => (
                "OrderedSet",
                Some(quote!(::core::primitive::i32)),
                Some(element),
            ),
            ("Map", [key, element]) => ("Map", Some(key.clone()), Some(element)),
            _ => ("Set", None, None),
        };
        Some(Self {
            kind: Ident::new(kind, Span::call_site()),
            key,
            element: element.cloned(),
        })
    }
}

pub fn expand(parameters: TokenStream, item: TokenStream) -> TokenStream {
    errors::attribute(item, |item, errors| {
        let parameters = Parameters::parse(Cursor::new(parameters), FORMS, errors);
        let krate = parameters.krate(errors);
        let item = match Item::parse(item) {
            Item::Static(item) => item,
            other => {
                other.refuse(
                    "set",
                    "a static, as in `static NAME: linkage::Set<T>;`",
                    errors,
                );
                return Some(TokenStream::new());
            }
        };
        let Some(shape) = Shape::parse(&item.ty) else {
            errors.at(&item.ty, format!("write the type as {KINDS}"));
            return Some(TokenStream::new());
        };
        check_static(&item, errors);
        let section = named_section(&parameters, &shape, errors);
        let limits = section
            .as_ref()
            .map(|section| format_limits(&krate, section));
        let declaration = Identity::of(&item.name).per_build(&krate, &|id| {
            declare(&krate, &item, &shape, section.as_ref(), id)
        });
        Some(quote!(#declaration #limits))
    })
}

fn check_static(item: &Static, errors: &mut Errors) {
    if let Some(word) = &item.mutability {
        errors.at(
            word,
            "a set cannot be `mut`; remove it, and give the entries atomics or locks",
        );
    }
    if let Some(value) = &item.value {
        errors.at(
            value,
            "a set takes no initialiser, as the linker fills it; end the static after its type",
        );
    }
}

fn named_section(parameters: &Parameters, shape: &Shape, errors: &mut Errors) -> Option<LitStr> {
    let section: LitStr = parameters.literal("section", errors)?;
    let name = section.value();
    let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if errors.any() {
        return None;
    } else if shape.kind != "Set" {
        errors.at(
            &section,
            "only a plain `Set` can share a section with C; remove `section`, or declare a `Set`",
        );
    } else if !is_identifier {
        errors.at(&section, "the linker gives bounds only to a section named like a C identifier, such as \"shell_cmds\"");
    } else if parameters.flag("unsafe").is_none() {
        errors.at(&section, "nothing checks what else is in this section; add `unsafe` to vouch that all of it has the element's type");
    }
    (!errors.any()).then_some(section)
}

fn format_limits(krate: &TokenStream, section: &LitStr) -> TokenStream {
    let macho = (section.value().len() > 16).then(|| {
        deferred(
            section,
            "a Mach-O section's name has at most 16 bytes; shorten it",
        )
    });
    let wasm = deferred(
        section,
        "wasm has no sections in memory; remove `section` for this target with `cfg_attr`",
    );
    quote!(#krate::__by_format! { elf {} bare {} coff {} macho { #macho } wasm { #wasm } })
}

fn declare(
    krate: &TokenStream,
    item: &Static,
    shape: &Shape,
    section: Option<&LitStr>,
    id: Identity,
) -> TokenStream {
    let Static {
        attributes,
        visibility,
        keyword,
        name,
        ty,
        ..
    } = item;
    let Shape { kind, key, element } = shape;
    let (text, number, label) = (id.text(), id.number(), name.unraw().to_string());
    first_mention(number.to_string());
    let place = match section.map(LitStr::value) {
        Some(name) => {
            // The start of a name that sorts just before this one.
            let mut before = name.clone();
            let last = before.pop().map(|last| char::from(last as u8 - 1));
            before.extend(last);
            quote!((named #name #before))
        }
        None => quote!((hashed #text)),
    };
    let alias = companion::ours(name);
    let declared = companion::element(krate, name, id);
    let (spelt, described) = match element {
        Some(element) => (element.clone(), element.clone()),
        None => (ty.clone(), declared.clone()),
    };
    let at_element = spelt.span().resolved_at(Span::call_site());
    let spelt = types::spelling(spelt);
    let facts = [
        cargo("CARGO_PKG_NAME"),
        cargo("CARGO_PKG_VERSION"),
        identity::compiler(),
        if element.is_some() {
            spelt
        } else {
            format!("{spelt}::Element")
        },
    ];
    let description = describe::if_described(krate, &described);
    let sized = quote_spanned! {at_element=>
        const _: () = ::core::assert!(
            ::core::mem::size_of::<#declared>() != 0,
            "entries of no size cannot be counted or told apart; give the type a field, or use a reference to it"
        );
    };
    // An alias could be called `Set` too, and the description is of the type as written.
    let as_written = element.as_ref().map(|element| {
        let key = key.as_ref().filter(|_| kind == "Map").into_iter();
        quote!(const _: *const #krate::#kind<#(#key,)* #element> = &raw const #alias;)
    });
    let (allowances, allow) = (attributes.allowances(), attributes.allow_deprecated());
    let companion_macro =
        companion::macro_for(visibility, name, id, &quote!(#kind #place #number #label));
    let companion_type = companion::type_for(krate, visibility, name, id, ty);
    let end = quote_spanned!(name.span()=> ;);
    // Without a group the type's last `>` would join our `=`, and errors about it would lose their place.
    let ty = Group::new(Delimiter::None, ty.clone());
    let mut value = quote! {
        #krate::__declare! { #kind #place #text #number #alias [#key] #description [#label #(#facts)*] }
    };
    if element.is_none() {
        value = quote!(#krate::__private::aliased::<#ty>(#value));
    }
    quote! {
        #attributes #visibility #keyword #name: #ty = #value #end
        #allowances #allow
        const _: () = { #sized #as_written };
        #companion_macro
        #allowances
        #companion_type
    }
}

/// Whether the crate being compiled has neither declared nor added to this set before.
fn first_mention(number: String) -> bool {
    static MENTIONED: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut mentioned = MENTIONED.lock().unwrap_or_else(PoisonError::into_inner);
    let is_first = !mentioned.contains(&number);
    if is_first {
        mentioned.push(number);
    }
    is_first
}

/// The input is `number { items }`. Only a crate's first call for another crate's set gives the items.
pub fn once_per_set(input: TokenStream) -> TokenStream {
    let mut input = Cursor::new(input);
    let is_first = first_mention(input.token().into_token_stream().to_string());
    if is_first {
        input.contents()
    } else {
        TokenStream::new()
    }
}
