//! Placing a function.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::statics::{export_attribute, firmware_section, own_symbol, visibility};
use super::symbols::{Aliased, load_object};
use super::{Context, in_block, ours, types};
use crate::identity::Identity;
use crate::parse::marker::{Marker, Owner};
use crate::parse::requests::{Placement, Visibility};
use crate::parse::{Function, label};
use crate::validate::functions::can_be_declared;

/// The function, and the items that go in a block beside it.
pub fn free(cx: &Context, placement: &Placement, function: Function) -> (TokenStream, TokenStream) {
    let path = ours(&function.name).into_token_stream();
    let keep = keep(cx, placement, &function, &path);
    let shared = placement
        .align
        .as_ref()
        .and_then(|align| cx.target.format.aligned_jumps(align.value));
    let section = placement
        .section()
        .or(shared.filter(|_| can_be_declared(&function)));
    match (section, &placement.align) {
        (Some(section), Some(align)) => (
            behind_aligned_jump(cx, placement, function, &section, align.value),
            keep,
        ),
        _ => {
            let visibility = visibility(
                cx,
                placement,
                None,
                &Aliased::function(cx, &function, &path, None),
            );
            (direct(cx, placement, function), quote!(#keep #visibility))
        }
    }
}

/// Nothing can stand beside a trait's method, so `witnesses` and our other items go inside it.
pub fn method(
    cx: &Context,
    placement: &Placement,
    owner: Option<&Owner>,
    mut function: Function,
    witnesses: &TokenStream,
) -> TokenStream {
    let statements = match owner {
        Some(Owner {
            ty, implemented, ..
        }) => {
            // Nested items cannot use `Self`.
            let (cast, name) = (
                (!implemented.is_empty()).then(|| quote!(as)),
                ours(&function.name),
            );
            let path = quote!(<#ty #cast #implemented>::#name);
            let (keep, visibility) = (
                keep(cx, placement, &function, &path),
                visibility(
                    cx,
                    placement,
                    Some(ty),
                    &Aliased::function(cx, &function, &path, Some(ty)),
                ),
            );
            let (allow, items) = (
                function.attributes.lints(),
                in_block(&quote!(#keep #visibility #witnesses)),
            );
            quote!(#allow #items)
        }
        None if placement.generic.is_some() => witnesses.clone(),
        None => {
            // Without word from the `impl` block it could be generic, and rustc refuses a generic `Self` here.
            let at_self = function
                .self_token()
                .map_or_else(Span::call_site, |token| token.span());
            let own = quote_spanned!(at_self=> Self);
            quote!(#witnesses let _: [(); 0 * ::core::mem::size_of::<*const #own>()];)
        }
    };
    function.prepend(&statements);
    direct(cx, placement, function)
}

/// What `used` needs, for the function at `path`.
pub fn keep(
    cx: &Context,
    placement: &Placement,
    function: &Function,
    path: &TokenStream,
) -> TokenStream {
    let retain = placement
        .used
        .as_ref()
        .map(|_| cx.retain_address(path, label(&function.name)));
    retain.unwrap_or_default()
}

pub fn section_attribute(cx: &Context, placement: &Placement, name: &Ident) -> Option<TokenStream> {
    let section = firmware_section(placement, name).or_else(|| {
        let (section, id) = (placement.section()?, Identity::new("section", name));
        Some(cx.target.format.function_section(&section, &id.text()))
    })?;
    Some(quote!(#[unsafe(link_section = #section)]))
}

/// The attribute for that, unless the function has it already or is naked.
pub fn never_inlined(function: &Function) -> Option<TokenStream> {
    function
        .attribute("inline naked")
        .is_none()
        .then(|| quote!(#[inline(never)]))
}

/// The function itself, with rustc's own attributes. To be aligned, it starts a section of its own.
fn direct(cx: &Context, placement: &Placement, mut function: Function) -> TokenStream {
    let export = export_attribute(placement);
    let Some(align) = &placement.align else {
        let section = section_attribute(cx, placement, &function.name);
        let stays = placement
            .word("ram generic")
            .and_then(|_| never_inlined(&function));
        return quote!(#section #stays #export #function);
    };
    let directive = cx.target.align_own_section(align.value);
    // SAFETY: it adds at most a `nop`.
    function.prepend(&quote!(unsafe { ::core::arch::asm!(#directive, options(nomem, nostack, preserves_flags)) };));
    // Otherwise rustc copies a small function into each crate that uses it, and under fat LTO the copies
    // share the section. Inlined, the directive would also raise the alignment of every caller.
    let one_copy = never_inlined(&function);
    if function.attributes.may_hold_macro() {
        function
            .attributes
            .push(Marker::Pinned.attribute(&cx.krate));
    }
    let section = firmware_section(placement, &function.name).unwrap_or_else(|| {
        cx.target
            .format
            .own_code_section(&Identity::new("aligned", &function.name).text())
    });
    quote!(#[unsafe(link_section = #section)] #one_copy #export #function)
}

/// Only the first function of a shared section can be aligned from within. So the user's name is declared
/// at an aligned jump to the function, in `section`.
fn behind_aligned_jump(
    cx: &Context,
    placement: &Placement,
    mut function: Function,
    section: &str,
    align: u32,
) -> TokenStream {
    let (name, id) = (
        function.name.clone(),
        Identity::new("aligned", &function.name),
    );
    let symbol = placement.name().unwrap_or_else(|| own_symbol(id, &name));
    let (export, format) = (export_attribute(placement), &cx.target.format);
    let jump_section = format.naked_section(section, &id.text());
    let mut jump =
        cx.target
            .aligned_jump(&jump_section, align, export.is_none().then_some(&symbol));
    if placement.visibility() == Visibility::Protected {
        jump += &format.protected(&symbol);
    }
    let (jump, load) = (Literal::string(&jump), export.is_none().then(load_object));

    function.hoist_attributes();
    let (allow, attributes) = (
        function.attributes.lints(),
        function.attributes.remove_public(),
    );
    if function.attributes.may_hold_macro() {
        function.attributes.push(Marker::Moved.attribute(&cx.krate));
    }
    let visibility = std::mem::replace(&mut function.visibility, syn::Visibility::Inherited);
    let safety = function
        .unsafety
        .as_ref()
        .map_or(quote!(safe), ToTokens::to_token_stream);
    let link_name = format.link_name(&symbol);
    // SAFETY: the symbol is a jump to the function, whose signature is checked against this one below.
    let head = quote!(#attributes #[link_name = #link_name] #visibility #safety);
    let (declaration, pointer) = (
        types::foreign(&function, &head, &name),
        types::pointer(&function),
    );
    let section = section_attribute(cx, placement, &name);
    quote! {
        #declaration
        #allow
        const _: () = {
            let __linkage_declared = #name;
            {
                #section #function
                const _: #pointer = #name;
                // Each has its own copy of the signature, and they share an array only if those agree.
                let _ = [__linkage_declared, #name];

                // In a block of its own, the jump is out of the body's reach.
                const _: () = {
                    #export
                    #[unsafe(naked)]
                    #[unsafe(link_section = #jump_section)]
                    unsafe extern "C" fn __linkage_jump() { ::core::arch::naked_asm!(#jump, target = sym #name) }
                    static __LINKAGE_JUMP: unsafe extern "C" fn() = __linkage_jump;
                    #load
                };
            }
        };
    }
}
