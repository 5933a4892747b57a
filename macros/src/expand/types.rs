//! Spelling a user's types and signatures somewhere else than where they were written.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Type, Visibility};

use super::ours;
use crate::identity::Identity;
use crate::parse::fragments::{guarded, refilled, tokens};
use crate::parse::{Attributes, Function, is_punct, label, opaque};

/// The type of a pointer to `function`.
pub fn pointer(function: &Function) -> TokenStream {
    let Function {
        unsafety,
        abi,
        generics,
        output,
        ..
    } = function;
    let types = function.parameters.iter().map(|parameter| &parameter.ty);
    let binder = (!generics.params.is_empty()).then(|| quote!(for #generics));
    quote!(#binder #unsafety #abi fn(#(#types),*) #output)
}

/// The parameters of `function`, each under a plain name, and those names. A name that the user gave is
/// kept for the documentation.
pub fn named_parameters(function: &Function) -> (TokenStream, TokenStream) {
    let (mut parameters, mut names) = (TokenStream::new(), TokenStream::new());
    let mut taken = Vec::new();
    for (index, parameter) in function.parameters.iter().enumerate() {
        // Two names that a macro's hygiene kept apart become one when they become ours.
        let is_unique = |name: &Ident| !taken.contains(name);
        let name = match syn::parse2::<Ident>(parameter.pattern.clone())
            .ok()
            .filter(is_unique)
        {
            Some(name) => ours(&name),
            None => format_ident!("__linkage_argument_{index}", span = Span::mixed_site()),
        };
        taken.push(name.clone());
        let ty = &parameter.ty;
        parameters.extend(quote!(#name: #ty,));
        names.extend(quote!(#name,));
    }
    (parameters, names)
}

/// An `extern` block that declares `function` as `name`. `head` is all that goes before `fn`.
pub fn foreign(function: &Function, head: &TokenStream, name: &Ident) -> TokenStream {
    let Function {
        generics, output, ..
    } = function;
    let parameters = named_parameters(function).0;
    // The declaration must take whatever types the definition could.
    let has_types = !function.parameters.is_empty() || matches!(output, syn::ReturnType::Type(..));
    let lint = (function.abi.is_some() && has_types).then(|| quote!(#[allow(improper_ctypes)]));
    let abi = function.abi_name();
    let (name, import) = foreign_name(head, name);
    quote!(#lint unsafe extern #abi { #head fn #name #generics (#parameters) #output; } #import)
}

/// A constant: the bytes that the arguments of `function` take on a 32-bit stack.
pub fn argument_bytes(function: &Function, owner: Option<&TokenStream>) -> TokenStream {
    let (owner, mut sum) = (owner.cloned().unwrap_or_default(), quote!(0));
    for parameter in &function.parameters {
        let ty = match &parameter.ty {
            Some(ty) => detached(ty, &owner),
            None if is_punct(tokens(parameter.pattern.clone()).first(), '&') => quote!(&#owner),
            None => owner.clone(),
        };
        sum.extend(quote!(+ ::core::mem::size_of::<#ty>().next_multiple_of(4)));
    }
    sum
}

/// A name that an `extern` block takes, which is one in ASCII, and an import of it as `name` if that is
/// another. `head` starts with the item's attributes and visibility.
pub fn foreign_name(head: &dyn ToTokens, name: &Ident) -> (Ident, Option<TokenStream>) {
    let label = label(name);
    if label.is_ascii() {
        return (name.clone(), None);
    }
    let visibility = |input: ParseStream| {
        Attributes::parse(input)?;
        let visibility = input.parse::<Visibility>();
        input.parse::<TokenStream>().and(visibility)
    };
    let visibility = visibility.parse2(head.to_token_stream()).ok();
    let foreign = format_ident!("__linkage_{}", Identity::hash(&[&label]).text());
    (
        foreign.clone(),
        Some(quote!(#visibility use #foreign as #name;)),
    )
}

/// Whether a macro or an attribute in `ty` could make two copies of it differ.
pub fn may_hold_macro(ty: &Type) -> bool {
    ty.to_token_stream().to_string().contains(['!', '#'])
}

/// Makes a type mean the same outside its item: lifetimes become `'static`, and `Self` becomes `own`.
pub fn detached(ty: &dyn ToTokens, own: &TokenStream) -> TokenStream {
    detach(ty.to_token_stream(), own, &mut Vec::new())
}

/// `bound` gathers the lifetimes that `for<…>` declares, which stay as they are.
fn detach(ty: TokenStream, own: &TokenStream, bound: &mut Vec<Ident>) -> TokenStream {
    let (mut output, mut previous, mut in_binder) = (TokenStream::new(), None, false);
    for token in ty {
        match &token {
            TokenTree::Ident(name) if is_punct(previous.as_ref(), '\'') => {
                if in_binder {
                    bound.push(name.clone());
                }
                match bound.contains(name) {
                    true => name.to_tokens(&mut output),
                    false => Ident::new("static", name.span()).to_tokens(&mut output),
                }
            }
            TokenTree::Ident(name) if name == "Self" => own.to_tokens(&mut output),
            TokenTree::Group(group) => {
                let contents = match group.delimiter() {
                    Delimiter::Brace => detached_expression(group.stream(), own),
                    _ => detach(group.stream(), own, bound),
                };
                refilled(group, contents).to_tokens(&mut output);
            }
            _ => {
                let opens = matches!(&token, TokenTree::Ident(word) if word == "for");
                in_binder = opens || (in_binder && !is_punct(Some(&token), '>'));
                token.to_tokens(&mut output);
            }
        }
        previous = Some(token);
    }
    output
}

/// The same for a constant expression, where what looks like a lifetime is a label.
pub fn detached_expression(expression: TokenStream, own: &TokenStream) -> TokenStream {
    let mut output = TokenStream::new();
    for token in guarded(&tokens(expression)) {
        match &token {
            TokenTree::Ident(name) if name == "Self" => own.to_tokens(&mut output),
            TokenTree::Group(group) => {
                refilled(group, detached_expression(group.stream(), own)).to_tokens(&mut output)
            }
            _ => token.to_tokens(&mut output),
        }
    }
    output
}

/// A type as people write it. The compiler's own spacing differs between releases.
pub fn spelling(ty: &dyn ToTokens) -> String {
    let mut text = String::new();
    spell(opaque::unwrapped(ty.to_token_stream(), true), &mut text);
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
                mark @ (',' | ';') => text.push_str(&format!("{mark} ")),
                mark @ ('+' | '=') => text.push_str(&format!(" {mark} ")),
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
