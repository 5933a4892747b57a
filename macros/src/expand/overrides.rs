//! The answer of a weak item's macro to its override.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::companion::declared;
use super::symbols::Aliased;
use super::{Context, ident, images, in_block, statics};
use crate::identity::Site;
use crate::message::DeclaredWeak;
use crate::parse::reference::{Subject, Undefined};
use crate::target::plain;

pub fn answer(
    cx: &Context,
    weak: &DeclaredWeak,
    path: &TokenStream,
    site: &Site,
    subject: &Subject,
) -> TokenStream {
    let (private, id, number) = (&cx.private, weak.id.text(), weak.id.number());
    let (expected, storage) = (declared(cx, path, "Element"), ident("__LINKAGE_OVERRIDE"));
    // The symbols alone would not fail under fat LTO, where the later alias replaces the earlier.
    let claim = cx.claim(&format!(
        "linkage.two_overrides_of.{}.{id}",
        plain(&weak.label)
    ));
    let mut note = cx.note("override", &site.label, &id);
    note.extend(images::require_home(
        cx,
        weak.id,
        &images::default_is_elsewhere(weak),
    ));
    let address = match subject {
        Subject::Function(..) => quote!(#storage as *const ()),
        _ => quote!(::core::ptr::null()),
    };
    let (symbol, proof) = (&weak.symbol, weak.proof());
    // Without a default to write over, the override's own static can be the variable.
    let export = (weak.is_required && !weak.is_alias(cx)).then(|| {
        note.extend(quote! {
            #[unsafe(export_name = #proof)]
            extern "C" fn __linkage_proof() -> *const () { #address }
        });
        quote!(#[unsafe(export_name = #symbol)])
    });
    let install = |aliased| match weak.is_alias(cx) {
        true => Some(strong_alias(cx, weak, &aliased)),
        false => (!weak.is_required).then(|| overwrite(cx, weak, site, &expected)),
    };
    match subject {
        Subject::Function(name, bytes) => {
            let pointer = match weak.is_alias(cx) {
                true => quote!(const _),
                false => quote!(static #storage),
            };
            let replacement = install(Aliased {
                path: name.to_token_stream(),
                bytes: bytes.clone(),
            });
            quote! {
                const _: () = #private::check_declared::<#path>(#number);
                #pointer: #expected = #name;
                #replacement #claim #note
            }
        }
        Subject::Static(item) => {
            let Undefined {
                head,
                name,
                ty,
                lints,
                value,
                ..
            } = &**item;
            // The optimiser takes two statics to be at two addresses, so both names are the one symbol.
            let declaration = statics::declaration(cx, head, false, name, ty, &weak.symbol);
            let replacement = install(Aliased::plain(&storage));
            quote! {
                #declaration
                #lints
                const _: () = {
                    #export static #storage: #ty = #value;
                    #replacement #claim #note
                    #private::check_element::<#path, #ty>(#number);
                    #private::check_address::<#ty>(&raw const #name);
                    #private::check_storage(&raw const #name, &raw const #storage);
                };
            }
        }
        Subject::Value(_) => TokenStream::new(),
    }
}

fn strong_alias(cx: &Context, weak: &DeclaredWeak, target: &Aliased) -> TokenStream {
    let directives = cx
        .target
        .strong_alias(&weak.id.text(), &target.decorated(&weak.symbol))
        + &weak.visibility(cx);
    cx.directives(&directives, &target.operands())
}

/// Has an early constructor write `__LINKAGE_OVERRIDE`, which is a `ty`, over the default.
fn overwrite(cx: &Context, weak: &DeclaredWeak, site: &Site, ty: &TokenStream) -> TokenStream {
    let (private, symbol, anchor) = (&cx.private, &weak.symbol, cx.anchor(site));
    let write = cx.early(&quote! {
        unsafe extern "Rust" {
            #[link_name = #symbol]
            static mut __LINKAGE_WEAK: #ty;
        }
        // wasm runs constructors again before each exported function.
        static __LINKAGE_WRITTEN: #private::Gate = #private::Gate::new();
        if __LINKAGE_WRITTEN.enter() {
            // SAFETY: the types were checked to be equal, no code of the program has run yet, and the source
            // is never used again.
            unsafe { (&raw mut __LINKAGE_WEAK).copy_from(&raw const __LINKAGE_OVERRIDE, 1) };
        }
    });
    in_block(&quote!(#anchor #write))
}
