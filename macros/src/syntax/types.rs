//! Rewriting and printing types.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Lifetime;

use super::fragments::{guarded, refilled};
use super::{Attributes, Cursor, GenericKind, GenericParameter, is_punct};
use crate::errors;

/// The first type or const parameter in `<…>`.
pub fn first_non_lifetime(generics: &TokenStream) -> Option<TokenStream> {
    let parameters = GenericParameter::list(generics);
    let first = parameters
        .iter()
        .find(|parameter| parameter.kind != GenericKind::Lifetime)?;
    Some(first.name.clone())
}

/// `&'a mut T`.
pub struct Reference {
    ampersand: TokenTree,
    lifetime: Option<Lifetime>,
    pub mutability: Option<Ident>,
    pub referent: TokenStream,
}

impl Reference {
    pub fn parse(ty: &TokenStream) -> Option<Self> {
        let mut cursor = Cursor::new(ty.clone());
        Some(Self {
            ampersand: cursor.punct('&')?,
            lifetime: cursor.lifetime(),
            mutability: cursor.keyword("mut"),
            referent: cursor.into_stream(),
        })
    }

    /// Its lifetime, unless that is left out or `'_`.
    pub fn named_lifetime(&self) -> Option<&Lifetime> {
        self.lifetime.as_ref().filter(|it| it.ident != "_")
    }

    fn rebuild(&self, lifetime: Option<&Lifetime>, referent: &TokenStream) -> TokenStream {
        let (ampersand, mutability) = (&self.ampersand, &self.mutability);
        quote!(#ampersand #lifetime #mutability #referent)
    }
}

/// `for<'a> unsafe extern "C" fn(A, B) -> R`.
pub struct FunctionPointer {
    /// All before the parameters.
    pub head: TokenStream,
    pub has_rust_abi: bool,
    /// Their types, and C's `...`.
    pub parameters: Vec<TokenStream>,
    pub result: Option<TokenStream>,
}

impl FunctionPointer {
    pub fn parse(ty: &TokenStream) -> Option<Self> {
        let mut cursor = Cursor::new(ty.clone());
        let binder = cursor.keyword("for");
        let lifetimes = binder.is_some().then(|| cursor.generics());
        let (safety, external) = (cursor.keyword("unsafe"), cursor.keyword("extern"));
        let (abi, keyword) = (cursor.literal(), cursor.keyword("fn")?);

        let mut parameters = Cursor::new(cursor.contents()).list();
        for parameter in &mut parameters {
            let mut cursor = Cursor::new(parameter.clone());
            Attributes::parse(&mut cursor);
            let name_or_type = cursor.until_punct(':');
            *parameter = match cursor.punct(':') {
                Some(_) => cursor.into_stream(),
                None => name_or_type,
            };
        }
        let arrow = cursor.punct('-').and(cursor.punct('>'));
        Some(Self {
            head: quote!(#binder #lifetimes #safety #external #abi #keyword),
            has_rust_abi: external.is_none() || abi.is_some_and(|abi| errors::text(abi) == "Rust"),
            parameters,
            result: arrow.map(|_| cursor.into_stream()),
        })
    }
}

/// Whether `tokens` could be a type that no neighbour can split. `dyn A + B` is not, nor is `a < b`.
pub fn is_one_operand(tokens: &TokenStream) -> bool {
    let mut cursor = Cursor::new(tokens.clone());
    if let Some(reference) = Reference::parse(tokens) {
        return is_one_operand(&reference.referent);
    } else if cursor.punct('*').is_some() {
        let mutability = cursor.keyword("const").or_else(|| cursor.keyword("mut"));
        return mutability.is_some() && is_one_operand(&cursor.into_stream());
    } else if FunctionPointer::parse(tokens).is_some() {
        return true;
    } else if cursor.keyword("dyn").is_some() {
        cursor.until_punct('+');
        return cursor.is_empty();
    } else if matches!(cursor.peek(), Some(TokenTree::Group(_))) {
        return cursor.rest().len() == 1;
    }
    loop {
        cursor.ident();
        let close = Cursor::new(cursor.generics()).last();
        if close.is_some() && !is_punct(close.as_ref(), '>') {
            return false;
        } else if cursor.punct(':').and(cursor.punct(':')).is_none() {
            return cursor.is_empty();
        }
    }
}

type Replace<'a> = &'a mut dyn FnMut(&TokenStream) -> Option<TokenStream>;

/// Offers `ty` to `replace`, and if that declines, the types within it. The parameters of function
/// pointers and trait objects are left out, as lifetimes there follow other rules.
pub fn rewrite(ty: &TokenStream, replace: Replace) -> TokenStream {
    if let Some(replacement) = replace(ty) {
        return replacement;
    } else if let Some(reference) = Reference::parse(ty) {
        let referent = rewrite(&reference.referent, replace);
        return reference.rebuild(reference.lifetime.as_ref(), &referent);
    }
    let mut cursor = Cursor::new(ty.clone());
    if let Some(star) = cursor.punct('*') {
        let mutability = cursor.ident();
        let pointee = rewrite(&cursor.into_stream(), replace);
        quote!(#star #mutability #pointee)
    } else if let Some(tuple) = cursor.group(Delimiter::Parenthesis) {
        let parts = rewrite_each(Cursor::new(tuple.stream()), replace);
        refilled(&tuple, parts).into_token_stream()
    } else if let Some(array) = cursor.group(Delimiter::Bracket) {
        let mut inside = Cursor::new(array.stream());
        let element = rewrite(&inside.until_punct(';'), replace);
        let length = inside.into_stream();
        refilled(&array, quote!(#element #length)).into_token_stream()
    } else if cursor.keyword("dyn").is_some() || FunctionPointer::parse(ty).is_some() {
        ty.clone()
    } else {
        rewrite_path(cursor, replace)
    }
}

fn rewrite_path(mut cursor: Cursor, replace: Replace) -> TokenStream {
    // A leading `<T as Trait>` holds no arguments.
    let mut path = cursor.generics();
    loop {
        let mut arguments = Cursor::new(cursor.generics());
        if let (Some(open), Some(close)) = (arguments.token(), arguments.last()) {
            let arguments = rewrite_each(arguments, replace);
            path.extend(quote!(#open #arguments #close));
        }
        match cursor.token() {
            Some(token) => token.to_tokens(&mut path),
            None => return path,
        }
    }
}

/// Keeps the commas as they are, since `(T,)` is not `(T)`.
fn rewrite_each(mut list: Cursor, replace: Replace) -> TokenStream {
    let mut output = TokenStream::new();
    while !list.is_empty() {
        output.extend(rewrite(&list.until_punct(','), replace));
        list.punct(',').to_tokens(&mut output);
    }
    output
}

/// Spells out the `'static` that a static's references may leave out, and an `extern` block's may not.
pub fn with_explicit_lifetimes(ty: &TokenStream) -> TokenStream {
    let implied = Lifetime::new("'static", Span::call_site());
    rewrite(ty, &mut |ty| {
        if Cursor::new(ty.clone())
            .lifetime()
            .is_some_and(|lifetime| lifetime.ident == "_")
        {
            return Some(implied.to_token_stream());
        }
        let reference = Reference::parse(ty)?;
        let lifetime = reference.named_lifetime().unwrap_or(&implied);
        let referent = with_explicit_lifetimes(&reference.referent);
        Some(reference.rebuild(Some(lifetime), &referent))
    })
}

/// Makes `tokens` mean the same outside their item: lifetimes become `'static`, and `Self` becomes `own`.
pub fn detached(tokens: TokenStream, own: &TokenStream) -> TokenStream {
    detach(tokens, own, &mut Vec::new())
}

/// `bound` gathers the lifetimes that `for<…>` declares, which stay as they are.
fn detach(tokens: TokenStream, own: &TokenStream, bound: &mut Vec<Ident>) -> TokenStream {
    let mut output: Vec<TokenTree> = Vec::new();
    let mut in_binder = false;
    for token in guarded(tokens) {
        let after_quote = is_punct(output.last(), '\'');
        match token {
            TokenTree::Ident(ident) if after_quote && (in_binder || bound.contains(&ident)) => {
                bound.push(ident.clone());
                output.push(ident.into());
            }
            TokenTree::Ident(ident) if after_quote => {
                output.push(Ident::new("static", ident.span()).into())
            }
            TokenTree::Ident(ident) if ident == "Self" => output.extend(own.clone()),
            TokenTree::Group(group) => {
                output.push(refilled(&group, detach(group.stream(), own, bound)).into());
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
