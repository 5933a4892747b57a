//! `#[linkage::handler]`.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use crate::companion;
use crate::errors::{self, Errors};
use crate::syntax::types::Reference;
use crate::syntax::{Attributes, Cursor, Function, Item, Parameters, fragments};

/// State that persists between calls.
struct Local {
    /// Its `cfg` attributes.
    conditions: Attributes,
    ty: TokenStream,
    initial: TokenStream,
}

pub fn expand(parameters: TokenStream, item: TokenStream) -> TokenStream {
    errors::attribute(item, |tokens, errors| {
        let mut function = match Item::parse(tokens) {
            Item::Function(function) => function,
            other => {
                other.refuse("handler", "a function", errors);
                return None;
            }
        };
        let mut cursor = Cursor::new(parameters);
        let missing = "name the vector first, as in `#[linkage::handler(exceptions::SYS_TICK)]`, or write `default`";
        let vector = Parameters::leading_path(&mut cursor, missing, errors);
        let is_default = vector
            .as_ref()
            .is_some_and(|vector| vector.to_string() == "default");
        let krate = Parameters::parse(cursor, &[], errors).krate(errors);
        check_signature(&function, errors);
        function.body.as_ref()?;
        let locals = take_locals(&mut function, is_default, errors);
        // Nothing outside the block can name the function, so nothing can call it.
        function.visibility = TokenStream::new();
        if errors.any() {
            return Some(quote!(#[allow(dead_code)] #function));
        }

        let (name, label) = (&function.name, function.name.unraw().to_string());
        let request = quote!([#vector] #label __linkage_entry);
        let install = match vector.filter(|_| !is_default) {
            Some(vector) => companion::ask(&vector, &krate, "__handler", &request),
            None => quote!(#krate::__handler! { default { #request } }),
        };
        let statics: Vec<_> = (0..locals.len())
            .map(|index| format_ident!("__LINKAGE_LOCAL_{index}"))
            .collect();
        let borrows: Vec<_> = (0..locals.len())
            .map(|index| format_ident!("local_{index}", span = Span::mixed_site()))
            .collect();
        let (types, initials): (Vec<_>, Vec<_>) = locals
            .iter()
            .map(|local| (&local.ty, &local.initial))
            .unzip();
        let conditions: Vec<_> = locals.iter().map(|local| &local.conditions).collect();
        // With its only caller it makes one frame in every profile. Another attribute may rule that out.
        let is_plain = function
            .attributes
            .0
            .iter()
            .all(|attribute| attribute.name == "doc");
        let inline = is_plain.then(|| quote!(#[inline(always)]));
        let section = section(&function).map(|name| quote!(#[unsafe(link_section = #name)]));
        Some(quote! {
            const _: () = {
                #inline #function

                // The borrows end with this call, whatever another attribute makes of the signature.
                #[inline(always)]
                fn __linkage_lend(#(#conditions #borrows: &mut #types),*) {
                    #name(#(#conditions #borrows),*)
                }

                #section
                unsafe extern "C" fn __linkage_entry() {
                    #(#conditions static mut #statics: #types = #initials;)*
                    // SAFETY: the table's author vouched that a vector never runs twice at once.
                    __linkage_lend(#(#conditions unsafe { &mut *&raw mut #statics }),*)
                }

                #install
            };
        })
    })
}

/// The section that another attribute gives the handler. The vector's entry must go there too: the
/// optimiser moves the body into it, and a handler in RAM may have to run while flash is busy.
fn section(function: &Function) -> Option<TokenStream> {
    let attribute = function.attributes.find(&["link_section", "linkage"])?;
    if attribute.name == "link_section" {
        return Some(attribute.arguments.clone());
    }
    let mut parameters = Cursor::new(attribute.arguments.clone());
    parameters.until_keyword("section");
    parameters.keyword("section")?;
    parameters.punct('=')?;
    Some(parameters.until_punct(','))
}

fn check_signature(function: &Function, errors: &mut Errors) {
    function.check_free("#[linkage::handler]", errors);
    if errors.any() {
    } else if !function.generics.is_empty() {
        errors.at(
            &function.generics,
            "a handler's locals are lent for one call; remove the lifetime parameters",
        );
    } else if !function.returns_unit(true) {
        errors.at(
            &function.output,
            "nothing receives a handler's result; return nothing, or `!`",
        );
    } else if let Some(word) = function.qualifier("unsafe") {
        errors.at(word, "no caller upholds a handler's conditions; remove `unsafe` here, and use an `unsafe` block inside");
    }
}

/// Reads the parameters, and takes `#[local]` off them.
fn take_locals(function: &mut Function, is_default: bool, errors: &mut Errors) -> Vec<Local> {
    const FORM: &str = "`#[local(0)] count: &mut u32`";
    let checked = !errors.any();
    let mut locals = Vec::new();
    let mut plain = TokenStream::new();
    for mut parameter in function.split_parameters() {
        let local = parameter.attributes.remove(&["local"]).0;
        let (attributes, pattern, ty) = (&parameter.attributes, &parameter.pattern, &parameter.ty);
        let colon = (!ty.is_empty()).then(|| quote!(:));
        plain.extend(quote!(#attributes #pattern #colon #ty,));
        match (&local[..], borrowed(ty)) {
            _ if !checked => {}
            _ if is_default => errors.at(
                pattern,
                "the default handler can preempt itself, so it has no locals; use an atomic static",
            ),
            ([local], _) if local.arguments.is_empty() => errors.at(
                local,
                format!("a local needs its initial value, as in {FORM}"),
            ),
            ([local], Ok(ty)) => locals.push(Local {
                conditions: parameter.attributes.clone().remove(&["cfg"]),
                ty,
                initial: local.arguments.clone(),
            }),
            ([_], Err(error)) => errors.push(error),
            _ => errors.at(
                pattern,
                format!("nothing passes arguments to a handler; for state, write {FORM}"),
            ),
        }
    }
    function.parameters = fragments::refilled(&function.parameters, plain);
    locals
}

/// The `T` of `&mut T`.
fn borrowed(ty: &TokenStream) -> syn::Result<TokenStream> {
    match Reference::parse(ty) {
        Some(reference) if reference.mutability.is_some() => match reference.named_lifetime() {
            Some(lifetime) => Err(syn::Error::new_spanned(
                lifetime,
                "a local is lent for one call, as the next call borrows it again; remove the lifetime",
            )),
            None => Ok(reference.referent),
        },
        _ => Err(syn::Error::new_spanned(
            ty,
            "a local is passed as `&mut T`; write that",
        )),
    }
}
