//! Rewriting and printing types.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{GenericArgument, GenericParam, Lifetime, PathArguments, Type};

use super::is_punct;

/// The first type or const parameter in `<…>`.
pub fn first_non_lifetime(generics: &TokenStream) -> Option<TokenStream> {
    match syn::parse2::<syn::Generics>(generics.clone()) {
        Ok(generics) => generics
            .params
            .into_iter()
            .find_map(|parameter| match parameter {
                GenericParam::Type(parameter) => Some(parameter.ident.into_token_stream()),
                GenericParam::Const(parameter) => Some(parameter.ident.into_token_stream()),
                GenericParam::Lifetime(_) => None,
            }),
        Err(_) => Some(generics.clone()),
    }
}

/// Calls `visit` on `ty`, and on the types within it unless it answers `false`. The parameters of
/// function pointers and `Fn` bounds are left out, as lifetimes there follow other rules.
pub fn walk(ty: &mut Type, visit: &mut impl FnMut(&mut Type) -> bool) {
    if !visit(ty) {
        return;
    }
    match ty {
        Type::Array(syn::TypeArray { elem, .. })
        | Type::Group(syn::TypeGroup { elem, .. })
        | Type::Paren(syn::TypeParen { elem, .. })
        | Type::Ptr(syn::TypePtr { elem, .. })
        | Type::Reference(syn::TypeReference { elem, .. })
        | Type::Slice(syn::TypeSlice { elem, .. }) => walk(elem, visit),
        Type::Tuple(tuple) => tuple.elems.iter_mut().for_each(|part| walk(part, visit)),
        Type::Path(path) => {
            for segment in &mut path.path.segments {
                if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                    for argument in &mut arguments.args {
                        if let GenericArgument::Type(argument) = argument {
                            walk(argument, visit);
                        }
                    }
                }
            }
        }
        _ => {}
    }
}

/// Spells out the `'static` that a static's references may leave out, and an `extern` block's may not.
pub fn with_explicit_lifetimes(tokens: &TokenStream) -> TokenStream {
    let Ok(mut ty) = syn::parse2::<Type>(tokens.clone()) else {
        return tokens.clone();
    };
    walk(&mut ty, &mut |ty| {
        if let Type::Reference(reference) = ty
            && reference
                .lifetime
                .as_ref()
                .is_none_or(|lifetime| lifetime.ident == "_")
        {
            reference.lifetime = Some(Lifetime::new("'static", Span::call_site()));
        }
        true
    });
    ty.into_token_stream()
}

/// Makes `tokens` mean the same outside their item: lifetimes become `'static`, and `Self` becomes `own`.
pub fn detached(tokens: TokenStream, own: &TokenStream) -> TokenStream {
    let mut output: Vec<TokenTree> = Vec::new();
    let mut binders = Vec::new();
    let mut in_binder = false;
    for token in tokens {
        let after_quote = is_punct(output.last(), '\'');
        match token {
            TokenTree::Ident(ident) if after_quote && (in_binder || binders.contains(&ident)) => {
                binders.push(ident.clone());
                output.push(ident.into());
            }
            TokenTree::Ident(ident) if after_quote => {
                output.push(Ident::new("static", ident.span()).into())
            }
            TokenTree::Ident(ident) if ident == "Self" => output.extend(own.clone()),
            // Lifetimes that `for<…>` declares are used inside the parentheses that follow.
            TokenTree::Group(group) if binders.is_empty() => {
                let mut inner = Group::new(group.delimiter(), detached(group.stream(), own));
                inner.set_span(group.span());
                output.push(inner.into());
            }
            token => {
                let opens = matches!(&token, TokenTree::Ident(ident) if ident == "for");
                in_binder = opens || (in_binder && !is_punct(Some(&token), '>'));
                output.push(token);
            }
        }
    }
    output.into_iter().collect()
}

/// A type as people write it. The compiler's own spacing differs between releases.
pub fn spelling(tokens: TokenStream) -> String {
    let mut text = String::new();
    spell(tokens, &mut text);
    text.trim().replace("  ", " ")
}

fn spell(tokens: TokenStream, text: &mut String) {
    for token in tokens {
        let after_word =
            text.ends_with(|last: char| last.is_alphanumeric() || "_\"".contains(last));
        match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket if after_word => (" [", "]"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::None => ("", ""),
                };
                text.push_str(open);
                spell(group.stream(), text);
                text.truncate(text.trim_end().len());
                text.push_str(close);
            }
            TokenTree::Punct(punct) => match punct.as_char() {
                '-' if punct.spacing() == Spacing::Joint => text.push_str(" -"),
                '>' if text.ends_with('-') => text.push_str("> "),
                mark @ (',' | ';') => text.extend([mark, ' ']),
                mark @ ('+' | '=') => text.extend([' ', mark, ' ']),
                mark => text.push(mark),
            },
            word => {
                if after_word || text.ends_with('>') {
                    text.push(' ');
                }
                text.push_str(&word.to_string());
            }
        }
    }
}
