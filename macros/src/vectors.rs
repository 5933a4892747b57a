//! `vector_table!`.

use proc_macro2::{Delimiter, Ident, Literal, TokenStream};
use quote::quote;
use syn::LitStr;
use syn::ext::IdentExt;

use crate::companion;
use crate::errors::{Errors, deferred};
use crate::identity::Identity;
use crate::placement::check_section_syntax;
use crate::syntax::{Attributes, Cursor, Parameters};

const USAGE: &str = "write `#[section = \"…\"] pub unsafe mod name { VECTOR, _, … }`";

struct Table {
    attributes: Attributes,
    section: LitStr,
    visibility: TokenStream,
    name: Ident,
    /// `None` is a reserved slot.
    slots: Vec<Option<Ident>>,
}

/// The input is `$crate`, perhaps `crate = path,`, and one or more tables.
pub fn expand(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let mut cursor = Cursor::new(input);
    let own_crate = cursor.token();
    let mut krate = quote!(#own_crate);
    if let Some(word) = cursor.keyword("crate") {
        let rest = cursor.expression();
        cursor.punct(',');
        krate = Parameters::parse(Cursor::new(quote!(#word #rest)), &[], &mut errors)
            .krate(&mut errors);
    }
    let mut output = TokenStream::new();
    while let Some(table) = Table::parse(&mut cursor, &mut errors) {
        output.extend(table.expand(&krate));
        if cursor.is_empty() {
            break;
        }
    }
    errors.before(output)
}

impl Table {
    fn parse(cursor: &mut Cursor, errors: &mut Errors) -> Option<Self> {
        let mut attributes = Attributes::parse(cursor);
        let visibility = cursor.visibility();
        let vouched = cursor.keyword("unsafe");
        let header = cursor
            .keyword("mod")
            .and_then(|word| Some((word, cursor.ident()?, cursor.group(Delimiter::Brace)?)));
        let Some((keyword, name, body)) = header else {
            errors.at(cursor.token(), format!("expected a vector table; {USAGE}"));
            return None;
        };
        if vouched.is_none() {
            errors.at(keyword, "write `unsafe mod`, to vouch that no vector preempts itself or runs on two cores at once");
        }
        let section = match &attributes.remove(&["section"]).0[..] {
            [attribute] => syn::parse2::<LitStr>(attribute.arguments.clone()).ok(),
            _ => None,
        };
        let section = match section {
            Some(section) => check_section_syntax(&section, errors).then_some(section),
            None => {
                errors.at(&name, "a table needs one `#[section = \"…\"]`, which the linker script puts where the CPU looks");
                None
            }
        };
        let section = section.unwrap_or_else(|| LitStr::new(".vector_table", name.span()));
        let slots = Self::parse_slots(Cursor::new(body.stream()), errors);
        Some(Self {
            attributes,
            section,
            visibility,
            name,
            slots,
        })
    }

    fn parse_slots(mut cursor: Cursor, errors: &mut Errors) -> Vec<Option<Ident>> {
        let mut slots = Vec::new();
        while !cursor.is_empty() {
            let mut attributes = Attributes::parse(&mut cursor);
            attributes.remove(&["doc"]);
            if let Some(attribute) = attributes.0.first() {
                errors.at(attribute, "a slot takes only doc comments, as its position is its meaning; put `cfg` on the whole table");
            }
            let slot = cursor
                .ident()
                .filter(|_| cursor.punct(',').is_some() || cursor.is_empty());
            match slot {
                Some(name) if name == "_" => slots.push(None),
                Some(name) if slots.contains(&Some(name.clone())) => {
                    errors.at(
                        &name,
                        format!(
                            "`{name}` is in this table twice; give each slot its own name, or `_`"
                        ),
                    );
                }
                Some(name) if name == "VECTORS" || !name.to_string().is_ascii() => {
                    errors.at(name, "a vector's name is its symbol: use ASCII, and not `VECTORS`, which names the table");
                }
                Some(name) => slots.push(Some(name)),
                None => {
                    errors.at(
                        cursor.token(),
                        "expected the vectors' names or `_`, with commas between",
                    );
                    break;
                }
            }
        }
        slots
    }

    fn expand(&self, krate: &TokenStream) -> TokenStream {
        let Self {
            attributes,
            section,
            visibility,
            name,
            slots,
        } = self;
        let id = Identity::of(name);
        let vectors: Vec<_> = slots
            .iter()
            .filter_map(|slot| slot.as_ref().map(companion::ours))
            .collect();
        let symbols: Vec<_> = vectors
            .iter()
            .map(|vector| vector.unraw().to_string())
            .collect();
        let companions = vectors.iter().zip(&symbols).map(|(vector, symbol)| {
            companion::macro_for(&quote!(pub), vector, id, &quote!(Vector [#symbol]))
        });
        let entries = slots
            .iter()
            .map(|slot| match slot.as_ref().map(companion::ours) {
                Some(vector) => quote!({ ::core::option::Option::Some(#vector) }),
                None => quote!({ ::core::option::Option::None }),
            });
        let len = Literal::usize_unsuffixed(slots.len());
        let refusal = deferred(
            name,
            "a vector table needs an ELF target with stable assembly; put it behind `cfg`",
        );
        let table = quote! {
            #krate::__needs_assembler! {
                { #krate::__vectors! { #section #len [#(#vectors #symbols)*] [#(#entries)*] } } else { #refusal }
            }
        };
        quote! {
            #attributes #visibility mod #name {
                #krate::__by_format! {
                    elf { #table } bare { #table } coff { #refusal } macho { #refusal } wasm { #refusal }
                }
                #(#companions)*
            }
        }
    }
}
