//! The attribute's parameters, and what can be checked without the item.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::{LitInt, LitStr};

use crate::errors::{Errors, deferred};
use crate::syntax::{Cursor, Parameters};

const FORMS: &[&str] = &[
    "section = \"name\"",
    "used",
    "align = 64",
    "name = \"symbol\"",
    "visibility = \"hidden\"",
    "weak",
    "unsafe",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Default,
    Hidden,
    Protected,
}

pub struct Request {
    parameters: Parameters,
    pub krate: TokenStream,
    pub section: Option<LitStr>,
    pub used: Option<Ident>,
    pub align: Option<Literal>,
    pub name: Option<LitStr>,
    pub visibility: Visibility,
    pub weak: Option<Ident>,
    pub vouched: bool,
    /// The alignment is more than PE and Mach-O loaders honour.
    beyond_page: bool,
}

impl Request {
    pub fn parse(tokens: TokenStream, errors: &mut Errors) -> Self {
        let parameters = Parameters::parse(Cursor::new(tokens), FORMS, errors);
        let align = parameters
            .literal("align", errors)
            .and_then(|align| alignment(&align, errors));
        let request = Self {
            krate: parameters.krate(errors),
            section: parameters
                .literal("section", errors)
                .filter(|section| super::sections::check_syntax(section, errors)),
            used: parameters.flag("used").cloned(),
            align: align.map(Literal::u32_unsuffixed),
            beyond_page: align > Some(4096),
            name: parameters.literal("name", errors),
            visibility: parameters
                .literal("visibility", errors)
                .map_or(Visibility::Default, |text| visibility(&text, errors)),
            weak: parameters.flag("weak").cloned(),
            vouched: parameters.flag("unsafe").is_some(),
            parameters,
        };
        if !errors.any() {
            request.check_combination(errors);
        }
        request
    }

    /// The parameter's name as written.
    pub fn word(&self, name: &str) -> Option<&Ident> {
        self.parameters.flag(name)
    }

    pub fn first_effect(&self) -> Option<&Ident> {
        ["section", "used", "align", "name", "visibility", "weak"]
            .into_iter()
            .find_map(|name| self.word(name))
    }

    /// The parameter for which the definition moves behind the name that users see.
    pub fn moves(&self) -> Option<&Ident> {
        self.word("weak").or(self.word("align"))
    }

    pub fn check_not_empty(&self, errors: &mut Errors) {
        if !errors.any() && self.first_effect().is_none() {
            errors
                .here("this does nothing; add one of `section`, `used`, `align`, `name` or `weak`");
        }
    }

    fn check_combination(&self, errors: &mut Errors) {
        let is_plain = |letter: char| letter.is_ascii_graphic() && !"\"\\{};".contains(letter);
        match (&self.name, self.word("visibility")) {
            (Some(name), _) if name.value().is_empty() || !name.value().chars().all(is_plain) => {
                errors.at(name, "a symbol is printable ASCII without spaces, quotes, braces, `;` or `\\`, such as \"plugin_entry\"");
            }
            (Some(_), _) if !self.vouched => {
                errors.at(self.word("name"), "`name` can replace any symbol in the program; add `unsafe` to vouch that this one is yours to define");
            }
            (None, Some(word)) => errors.at(
                word,
                "`visibility` applies to a named symbol; add `unsafe, name = \"…\"`",
            ),
            (Some(_), Some(word))
                if self.weak.is_some() && self.visibility != Visibility::Hidden =>
            {
                errors.at(word, "rustc cannot export a weak symbol; remove `visibility`, and export a function that uses this");
            }
            _ => {}
        }
        if let (Some(_), Some(word)) = (&self.weak, self.word("align")) {
            errors.at(word, "an override would not have this alignment; remove `align`, or put `#[repr(align(…))]` on the type");
        }
    }

    /// The attributes that rustc itself has for this request.
    pub fn section_attribute(&self) -> Option<TokenStream> {
        let (krate, section) = (&self.krate, self.section.as_ref()?);
        let name = match super::sections::coff_suffix(section) {
            Some(suffix) => quote!(#krate::__spell!(shared_section #section #suffix)),
            None => quote!(#section),
        };
        Some(quote!(#[unsafe(link_section = #name)]))
    }

    pub fn export_attribute(&self) -> Option<TokenStream> {
        let name = self
            .name
            .as_ref()
            .filter(|_| self.visibility != Visibility::Hidden)?;
        Some(quote!(#[unsafe(export_name = #name)]))
    }

    /// Gives `target` its visibility. `owner` is the type whose method it is.
    pub fn visibility_directives(
        &self,
        owner: Option<&TokenStream>,
        target: impl ToTokens,
    ) -> Option<TokenStream> {
        let (krate, name) = (&self.krate, self.name.as_ref()?);
        let directives = match self.visibility {
            Visibility::Default => return None,
            Visibility::Hidden => quote!(#krate::__hidden_alias! { [#owner] #name, #target }),
            Visibility::Protected => {
                quote!(#krate::__directives! { [#owner]; #krate::__spell!(protected #name) })
            }
        };
        Some(self.with_assembler("visibility", &directives, &TokenStream::new()))
    }

    /// `items` where there is an assembler. Elsewhere `parameter` is refused, and `instead` stands in.
    pub fn with_assembler(
        &self,
        parameter: &str,
        items: &TokenStream,
        instead: &TokenStream,
    ) -> TokenStream {
        let krate = &self.krate;
        let message = format!(
            "here `{parameter}` needs assembly, which is not stable for this target; leave it out with `cfg_attr`"
        );
        let refusal = deferred(self.word(parameter), message);
        quote!(#krate::__needs_assembler! { { #items } else { #refusal #instead } })
    }

    pub fn weak_name_limit(&self) -> Option<TokenStream> {
        let krate = &self.krate;
        let message = "this target has no weak symbols, so a `weak` item cannot have a `name`; leave that out with `cfg_attr`";
        self.name.as_ref().map(|_| {
            let refusal = deferred(self.word("name"), message);
            quote!(#krate::__unless_weak_symbols! { #refusal })
        })
    }

    pub fn alignment_limit(&self) -> Option<TokenStream> {
        let krate = &self.krate;
        let message = "this target's loader aligns an image to only 4096 bytes; use that or less";
        let refusal = deferred(self.word("align"), message);
        self.beyond_page.then(|| quote!(#krate::__by_format! { elf {} bare {} coff { #refusal } macho { #refusal } wasm {} }))
    }
}

fn alignment(literal: &LitInt, errors: &mut Errors) -> Option<u32> {
    let align = literal
        .base10_parse::<u32>()
        .ok()
        .filter(|align| align.is_power_of_two() && *align <= 1 << 29);
    if align.is_none() {
        errors.at(literal, "`align` is a power of two up to 2^29, such as 64");
    }
    align
}

fn visibility(text: &LitStr, errors: &mut Errors) -> Visibility {
    match &*text.value() {
        "hidden" => Visibility::Hidden,
        "protected" => Visibility::Protected,
        other => {
            if other != "default" {
                errors.at(
                    text,
                    "`visibility` is \"default\", \"hidden\" or \"protected\"",
                );
            }
            Visibility::Default
        }
    }
}
