//! Tables of interrupt vectors.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::companion::Companion;
use super::handler::DEFAULT;
use super::symbols::Aliased;
use super::{Context, ident, in_block, ours, vouched};
use crate::errors::Errors;
use crate::identity::Identity;
use crate::message::Facts;
use crate::parse::table::Table;
use crate::parse::{Attributes, label};
use crate::target::plain;

/// The sections of the tables of cortex-m-rt and its device crates. For each, the `linkage-attr-scripts` package has a
/// linker script of the same name that fails the link if the program has such a table.
const CORTEX_M_RT: [&str; 2] = [".vector_table.exceptions", ".vector_table.interrupts"];

/// The table's module. `refusal` says why the target cannot have the table, if it cannot.
pub fn expand(cx: &Context, table: &Table, refusal: Errors) -> TokenStream {
    let Table {
        attributes,
        visibility,
        name,
        ..
    } = table;
    let (table_id, mut vectors) = (Identity::new("table", name).text(), Vec::new());
    let mut items = TokenStream::new();
    for vector in table.slots.iter().filter_map(|slot| slot.vector.as_ref()) {
        if vectors.contains(&vector) || vector == "VECTORS" {
            continue;
        }
        let companion = Companion {
            visibility: &syn::Visibility::Public(Default::default()),
            name: vector,
            id: Identity::hash(&[&table_id, &label(vector)]),
        };
        let facts = Facts {
            vector: Some(label(vector)),
            ..Facts::default()
        };
        items.extend(companion.define(cx, &facts, &TokenStream::new()));
        vectors.push(vector);
    }
    if let Some(word) = &table.unsafety {
        items.extend(vouched(
            &[Ident::new("unsafe", word.span)],
            &Attributes::default(),
        ));
    }
    if !refusal.any() {
        items.extend(array(cx, table, &vectors));
    }
    let items = refusal.before(items);
    quote!(#attributes #visibility mod #name { #items })
}

/// Each vector is a weak alias of one stub, since an alias cannot follow another weak symbol to its
/// override. Where the default handler is in the same object file, as under fat LTO, they alias that
/// instead, and the linker drops the stub.
fn array(cx: &Context, table: &Table, vectors: &[&Ident]) -> TokenStream {
    let (target, mut declarations) = (&cx.target, TokenStream::new());
    let [mut direct, mut through_stub, mut claims, mut names] = [const { String::new() }; _];
    for vector in vectors {
        let (symbol, vector) = (label(vector), ours(vector));
        declarations.extend(quote!(#[link_name = #symbol] fn #vector();));
        direct += &target.weak_alias(&symbol, &symbol, DEFAULT);
        through_stub += &target.weak_alias(&symbol, &symbol, "{target}");
        claims += &target
            .format
            .claim(&format!("linkage.two_tables_declare_the_vector.{symbol}"));
        names += &format!("{symbol} ");
    }
    let aliases = format!(
        "/* {{target}} */\n{}",
        target.if_overridden_here(DEFAULT, &direct, &through_stub)
    );
    let aliases = cx.late_directives(&aliases, &Aliased::plain(&ident("__linkage_unhandled")));
    let default = cx.late_directives(
        &target.weak_alias(DEFAULT, DEFAULT, "{target}"),
        &Aliased::plain(&ident("__linkage_halt")),
    );
    let (claims, note) = (
        cx.plain_directives(&claims),
        cx.note("vectors", "VECTORS", &names),
    );

    let mut slots = TokenStream::new();
    for slot in &table.slots {
        slots.extend(
            match slot
                .vector
                .as_ref()
                .filter(|vector| vectors.contains(vector))
                .map(ours)
            {
                Some(vector) => quote!(::core::option::Option::Some(#vector),),
                None => quote!(::core::option::Option::None,),
            },
        );
    }
    let section = table
        .section
        .as_ref()
        .map_or_else(|| ".vector_table".to_owned(), syn::LitStr::value);
    let sole = target.runs_from_flash.then(|| claim_section(cx, &section));
    let len = Literal::usize_unsuffixed(table.slots.len());
    let (jump, spin) = (
        target.cpu.far_jump(),
        format!("2:\n{} 2b", target.cpu.jump()),
    );
    quote! {
        /// The table, with `None` in each reserved slot.
        #[used]
        #[unsafe(link_section = #section)]
        pub static VECTORS: [::core::option::Option<unsafe extern "C" fn()>; #len] = {
            unsafe extern "C" {
                #declarations
                #[link_name = #DEFAULT]
                fn __linkage_default();
            }
            // Naked, so that they are as small in every profile.
            #[unsafe(naked)]
            extern "C" fn __linkage_unhandled() { ::core::arch::naked_asm!(#jump, target = sym __linkage_default) }
            #[unsafe(naked)]
            extern "C" fn __linkage_halt() { ::core::arch::naked_asm!(#spin) }
            #default #aliases #claims #sole #note
            [#slots]
        };
    }
}

/// Two tables in one section would be joined, and the CPU would see only the first.
fn claim_section(cx: &Context, section: &str) -> TokenStream {
    let mut items = cx.claim(&format!(
        "linkage.two_vector_tables_in_the_section.{}",
        plain(section)
    ));
    if cx.target.is_cortex_m && CORTEX_M_RT.contains(&section) {
        // To define their table's symbol would not do: the linker would then leave theirs in its archive.
        let script = format!("linkage{section}.x");
        items.extend(quote!(
            #[link(name = #script, modifiers = "+verbatim")]
            unsafe extern "C" {}
        ));
    }
    in_block(&items)
}
