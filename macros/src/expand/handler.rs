//! Interrupt handlers.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Type;
use syn::parse::Parser;

use super::companion::ask;
use super::{Context, functions, ident, in_block, placed_functions};
use crate::parse::fragments::{guarded, tokens};
use crate::parse::marker::Marker;
use crate::parse::reference::Purpose;
use crate::parse::requests::{Handler, Placement};
use crate::parse::{Attributes, Function, Requests, label, ungrouped};

/// The symbol of the handler for vectors that have none.
pub const DEFAULT: &str = "LINKAGE_DEFAULT_HANDLER";

/// State that persists between calls.
pub struct Local {
    /// Its `cfg` attributes.
    conditions: Attributes,
    ty: Type,
    initial: TokenStream,
}

/// Takes `#[local]` off the parameters.
pub fn take_locals(function: &mut Function) -> Vec<Local> {
    let mut locals = Vec::new();
    for parameter in &mut function.parameters {
        if let Some(local) = parameter.attributes.remove("local").0.first()
            && let Some(Type::Reference(reference)) = parameter.ty.as_ref().map(ungrouped)
        {
            locals.push(Local {
                conditions: parameter.attributes.clone().remove("cfg"),
                ty: (*reference.elem).clone(),
                initial: guarded(&tokens(Attributes::arguments(local))),
            });
        }
    }
    locals
}

pub fn expand(
    cx: &Context,
    requests: &Requests,
    request: &Handler,
    mut function: Function,
) -> TokenStream {
    let (name, entry_name) = (function.name.clone(), ident("__linkage_entry"));
    let (mut parameters, mut arguments) = (TokenStream::new(), TokenStream::new());
    let (mut statics, mut borrows) = (TokenStream::new(), TokenStream::new());
    for (
        index,
        Local {
            conditions,
            ty,
            initial,
        },
    ) in take_locals(&mut function).iter().enumerate()
    {
        let state = format_ident!("__LINKAGE_LOCAL_{index}");
        let borrow = format_ident!("__linkage_local_{index}", span = Span::mixed_site());
        parameters.extend(quote!(#conditions #borrow: &mut #ty,));
        arguments.extend(quote!(#conditions #borrow,));
        statics.extend(quote!(#conditions static mut #state: #ty = #initial;));
        // SAFETY: the table's author vouched that a vector never runs twice at once.
        borrows.extend(quote!(#conditions unsafe { &mut *&raw mut #state },));
    }

    // The vector points at the entry, so that is what `align` is about. It shares the handler's section: the
    // optimiser moves the body into it, and a handler in RAM may have to run while flash is busy.
    let placement = &requests.placement;
    let section = function.attributes.find("link_section");
    let head = quote!(#section unsafe extern "C" fn #entry_name());
    let mut entry = Function::parse_head
        .parse2(head)
        .unwrap_or_else(|_| function.clone());
    entry.body = Some(Group::new(
        Delimiter::Brace,
        quote!(#statics __linkage_lend(#borrows)),
    ));
    let of_entry = Placement {
        section: placement.section.clone(),
        align: placement.align.clone(),
        ..Placement::default()
    };
    let (entry, _) = placed_functions::free(cx, &of_entry, entry);

    // Nothing outside the block can name the function, so nothing can call it.
    function.visibility = syn::Visibility::Inherited;
    let mut others = function.attributes.clone();
    others.remove("doc");
    if others.may_hold_macro() {
        function.attributes.push(Marker::Moved.attribute(&cx.krate));
    } else if others.0.is_empty() && requests.applied.len() == 1 {
        // With its only caller it makes one frame in every profile. Another attribute may rule that out.
        function.attributes.push(quote!(#[inline(always)]));
    }
    let (written, of_body) = (
        function.to_token_stream(),
        Placement {
            align: None,
            ..placement.clone()
        },
    );
    let allow = function.attributes.lints();
    let function = functions::expand(cx, requests, &of_body, function, written);

    let install = match &request.vector {
        Some(vector) => ask(
            vector,
            Purpose::Handler {
                label: label(&name),
                entry: entry_name,
            },
        ),
        None => install(cx, DEFAULT, &label(&name), &entry_name),
    };
    in_block(&quote! {
        #function
        // The borrows end with this call, whatever another attribute makes of the signature.
        #allow
        #[inline(always)]
        fn __linkage_lend(#parameters) { #name(#arguments) }
        #entry #install
    })
}

/// Makes `entry` the handler of `vector`. Where there can be no table, the table's error is the only one.
pub fn install(cx: &Context, vector: &str, label: &str, entry: &Ident) -> TokenStream {
    if !cx.target.has_assembler {
        return TokenStream::new();
    }
    let claim = cx
        .target
        .format
        .claim(&format!("linkage.two_handlers_for.{vector}"));
    let mut items = cx.directives(
        &(cx.target.strong_alias(vector, vector) + &claim),
        &quote!(target = sym #entry),
    );
    items.extend(cx.note("override", label, vector));
    items
}
