//! Placing a function.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

use super::methods::Owner;
use super::{Request, sections, weak};
use crate::companion::ours;
use crate::errors::Errors;
use crate::identity::{self, Identity};
use crate::syntax::{Function, is_punct, mentions};

const NEEDS_BLOCK: &str = "put `#[linkage::linkage]` on the `impl` block too, so that the attribute can name this function and see whether it is generic; a trait's default body cannot take it";

pub fn expand(
    request: &Request,
    function: &mut Function,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let owner = Owner::take(&mut function.attributes);
    let self_token = function.self_token();
    check(request, function, owner.as_ref(), errors);
    if errors.any() {
        return None;
    }
    let (section_checks, limit) = (sections::checks(request, None), request.alignment_limit());
    let checks = quote!(#section_checks #limit);

    let mut function = function.clone();
    if let Some(owner) = &owner {
        // Nothing can stand beside a trait's method, so the items go inside.
        let items = symbol_items(request, Some(&owner.ty), &owner.path(&function.name));
        let allow = function.attributes.allow_deprecated();
        if function.attributes.find(&["naked"]).is_none() {
            function.prepend(&quote!(#allow const _: () = { #checks #items };));
        }
        return Some(direct(request, function));
    }
    if let Some(token) = self_token {
        // rustc refuses a generic `Self` in an array's length.
        let own = quote::quote_spanned!(token.span()=> Self);
        function.prepend(&quote! {
            const _: () = { #checks };
            let _: [(); 0 * ::core::mem::size_of::<*const #own>()];
        });
        return Some(direct(request, function));
    }

    let beside = |items| {
        function.beside(
            "PUT_THE_LINKAGE_ATTRIBUTE_ON_THE_IMPL_BLOCK_TOO",
            NEEDS_BLOCK,
            items,
        )
    };
    Some(if request.weak.is_some() {
        let (checks, weak) = (
            function.beside_free("weak", &checks),
            weak::expand_function(request, &function),
        );
        quote!(#weak #checks)
    } else if request.align.is_some() && request.section.is_some() {
        let (checks, placed) = (beside(&checks), behind_aligned_entry(request, &function));
        quote!(#placed #checks)
    } else {
        let items = symbol_items(request, None, &ours(&function.name).into_token_stream());
        let beside = beside(&quote!(#checks #items));
        let placed = direct(request, function.clone());
        quote!(#placed #beside)
    })
}

fn check(request: &Request, function: &Function, owner: Option<&Owner>, errors: &mut Errors) {
    let self_token = function.self_token();
    let is_method = owner.is_some() || self_token.is_some();
    let naked = function.attribute(&["naked"]);
    let align = request.word("align");
    let beyond_section = ["used", "align", "name", "weak"]
        .into_iter()
        .find_map(|name| request.word(name));
    let by_pointer = request
        .moves()
        .or(request.word("used"))
        .or(request.word("visibility"));

    if let Some(parameter) = owner.and_then(|owner| owner.generic.as_ref()) {
        let message = format!(
            "this `impl` is generic over `{parameter}`, so the function has a symbol for each use; put the attribute on a function that calls it with concrete types"
        );
        errors.at(&function.name, message);
    } else if let Some(word) = request.weak.as_ref().filter(|_| is_method) {
        errors.at(
            word,
            "only a free function can be `weak`; write one, and call it from this method",
        );
    } else if let (true, Some(word), Some(_)) = (is_method, align, &request.section) {
        errors.at(word, "only a free function can have both `align` and `section`; write one, and call it from this method");
    } else if let Some(attribute) = naked.as_ref().filter(|_| is_method) {
        errors.at(
            attribute,
            "the attribute cannot add to a naked method; write a free function",
        );
    } else if owner.is_none() && is_method && beyond_section.is_some() {
        errors.at(beyond_section, NEEDS_BLOCK);
    } else if let (Some(attribute), Some(word)) =
        (function.attribute(&["track_caller"]), by_pointer)
    {
        let message = format!(
            "`{word}` acts on the function's address, which `#[track_caller]` gives to a wrapper; remove one"
        );
        errors.at(attribute, message);
    } else if let Some(word) = request.moves() {
        let inline = function
            .attribute(&["inline"])
            .filter(|inline| inline.arguments.to_string() != "never");
        let is_indirect = request.weak.is_some() || request.section.is_some();
        if let Some(constant) = function.qualifier("const") {
            errors.at(constant, format!("`{word}` takes effect in the linker, so this cannot be a `const fn`; remove `const`"));
        } else if let Some(inline) = inline {
            errors.at(
                inline,
                format!("`{word}` needs the function to have one address; remove `#[inline]`"),
            );
        } else if let Some(attribute) = function
            .attribute(&["target_feature"])
            .filter(|_| is_indirect)
        {
            errors.at(
                attribute,
                format!("with `{word}` callers see only the signature; remove `#[target_feature]`"),
            );
        } else if let (Some(_), Some(_), None) = (naked, align, &request.section) {
            errors.at(
                word,
                "a naked function aligns itself; make `.balign N` the first line of its assembly",
            );
        } else if is_indirect {
            check_pointer(function, word, errors);
        }
    }
}

/// Callers of a function that `word` moves reach it through a declaration. The two are checked against one
/// pointer type, so the signature must fit in one.
fn check_pointer(function: &Function, word: &Ident, errors: &mut Errors) {
    let has_bounds = function
        .generics
        .clone()
        .into_iter()
        .any(|token| is_punct(Some(&token), ':'));
    let parameters = function.split_parameters();
    let conditional = parameters
        .iter()
        .find_map(|parameter| parameter.attributes.find(&["cfg", "cfg_attr"]));
    if has_bounds || !function.where_clause.is_empty() {
        let bounds = if has_bounds {
            &function.generics
        } else {
            &function.where_clause
        };
        errors.at(
            bounds,
            format!("with `{word}` the signature must fit a function pointer; remove the bounds"),
        );
    } else if let Some(keyword) = mentions(&function.output, &["impl"]) {
        errors.at(
            keyword,
            format!("with `{word}` the signature must fit a function pointer; name the type"),
        );
    } else if let Some(attribute) = conditional {
        errors.at(
            attribute,
            format!("with `{word}` the parameters cannot vary; put `cfg` on the whole function"),
        );
    }
}

/// What `used` and `visibility` need, for the function at `path`.
fn symbol_items(request: &Request, owner: Option<&TokenStream>, path: &TokenStream) -> TokenStream {
    let (keep, visibility) = (
        keep(request, path),
        request.visibility_directives(owner, path),
    );
    quote!(#keep #visibility)
}

/// rustc's `#[used]` takes only statics, so one points at the function.
pub fn keep(request: &Request, path: &TokenStream) -> Option<TokenStream> {
    let krate = &request.krate;
    request.used.as_ref().map(|_| {
        let site = identity::site();
        quote! {
            #[used]
            static __LINKAGE_USED: #krate::__private::Address = #krate::__private::Address(#path as *const ());
            #krate::__keep! { &raw const __LINKAGE_USED }
            #krate::__anchor! { #site }
        }
    })
}

/// The function itself, with rustc's own attributes. To be aligned, it starts a section of its own.
fn direct(request: &Request, function: Function) -> TokenStream {
    let Request { krate, align, .. } = request;
    let (section, export) = (request.section_attribute(), request.export_attribute());
    if align.is_none() {
        return quote!(#section #export #function);
    }
    let mut aligned = function.clone();
    aligned.prepend(&quote!(#krate::__align_section!(#align);));
    // Otherwise rustc copies a small function into each crate that uses it, and under fat LTO the copies
    // share the section. Inlined, the directive would also raise the alignment of every caller.
    let has_inline = function.attributes.find(&["inline"]).is_some();
    let one_copy = (!has_inline).then(|| quote!(#[inline(never)]));
    let placed = Identity::of(&function.name).per_build(krate, &|id| {
        let id = id.text();
        quote!(#[unsafe(link_section = #krate::__spell!(code_section #id))] #one_copy #export #aligned)
    });
    request.with_assembler("align", &placed, &function.into_token_stream())
}

/// In a shared section the user's name is declared at an aligned jump to the function.
fn behind_aligned_entry(request: &Request, function: &Function) -> TokenStream {
    let Request { krate, align, .. } = request;
    // The entry's directive adds a Mach-O section's type and attributes itself.
    let section = request.section.as_ref().map(|section| {
        let mut name = section.value();
        if let Some((end, _)) = name.match_indices(',').nth(1) {
            name.truncate(end);
        }
        name
    });
    let placed = Identity::of(&function.name).per_build(krate, &|id| {
        let (id, mut function) = (id.text(), function.clone());
        let name = function.name.clone();
        let (symbol, alias) = match &request.name {
            Some(symbol) => (symbol.value(), None),
            None => {
                let symbol = format!("linkage_{id}_{}", name.unraw());
                let alias = quote!(#krate::__hidden_alias! { [] #symbol, __linkage_entry });
                (symbol, Some(alias))
            }
        };
        let allow = function.attributes.allow_deprecated();
        let attributes = function.attributes.remove_public();
        let visibility = std::mem::take(&mut function.visibility);
        let safety = function
            .qualifier("unsafe")
            .map_or(quote!(safe), ToTokens::to_token_stream);
        let (lint, abi, declaration) = (
            function.allow_foreign_types(),
            function.abi(),
            function.declaration(&name),
        );
        let (placement, export) = (request.section_attribute(), request.export_attribute());
        let pointer = function.pointer();
        let items = symbol_items(request, None, &quote!(__linkage_entry));
        quote! {
            #lint
            unsafe extern #abi {
                #attributes
                #[link_name = #krate::__spell!(link_name #symbol)]
                #visibility #safety #declaration
            }
            const _: () = {
                #allow
                let __linkage_declared = #name;
                {
                    #placement #function
                    const _: #pointer = #name;
                    // Each has its own copy of the signature, and they share an array only if those agree.
                    let _ = [__linkage_declared, #name];
                    #krate::__aligned_entry! { [#export] __linkage_entry, #section, #align, #id, #name }
                    #alias #items
                }
            };
        }
    });
    request.with_assembler("align", &placed, &function.to_token_stream())
}
