//! Passes an `impl` block's header on to its methods.
//!
//! The block's attribute runs before `cfg_attr` on the methods is resolved. So it only leaves a marker on
//! each, and a method's own attribute does the work.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::companion::ours;
use crate::syntax::{Attributes, Cursor, fragments, is_punct, types};

/// The `impl` block around a method.
pub struct Owner {
    pub ty: TokenStream,
    implemented: TokenStream,
    /// A type or const parameter of the block.
    pub generic: Option<TokenStream>,
}

impl Owner {
    pub fn take(attributes: &mut Attributes) -> Option<Self> {
        let marker = attributes.remove(&["__impl_header"]).0.pop()?;
        let mut cursor = Cursor::new(marker.arguments);
        Some(Self {
            ty: cursor.contents(),
            implemented: cursor.contents(),
            generic: Some(cursor.contents()).filter(|generic| !generic.is_empty()),
        })
    }

    /// Names `method` without `Self`, which nested items cannot use.
    pub fn path(&self, method: &Ident) -> TokenStream {
        let Self {
            ty, implemented, ..
        } = self;
        let (cast, method) = ((!implemented.is_empty()).then(|| quote!(as)), ours(method));
        quote!(<#ty #cast #implemented>::#method)
    }
}

pub fn annotate(krate: &TokenStream, block: TokenStream) -> Option<TokenStream> {
    let mut cursor = Cursor::new(block);
    let attributes = Attributes::parse(&mut cursor);
    let body = cursor.body()?;
    let header: TokenStream = cursor.clone().rest().into_iter().collect();

    cursor.keyword("unsafe");
    cursor.keyword("impl")?;
    let generic = types::first_non_lifetime(&cursor.generics());
    let mut subject = Cursor::new(cursor.until_keyword("where"));
    let first = subject.until_keyword("for");
    let (ty, implemented) = match subject.keyword("for") {
        Some(_) => (subject.rest().into_iter().collect(), first),
        None => (first, TokenStream::new()),
    };
    let ty = types::detached(ty, &TokenStream::new());
    let implemented = types::detached(implemented, &ty);
    let marker = quote!(#[#krate::__private::__impl_header([#ty] [#implemented] [#generic])]);

    let marked = fragments::refilled(&body, mark(body.stream(), &marker));
    Some(quote!(#attributes #header #marked))
}

/// Adds `marker` after each run of outer attributes that has more than documentation.
fn mark(items: TokenStream, marker: &TokenStream) -> TokenStream {
    let mut output = TokenStream::new();
    let mut tokens = fragments::guarded(items).into_iter().peekable();
    let mut wanted = false;
    while let Some(token) = tokens.next() {
        if is_punct(Some(&token), '#')
            && let Some(brackets) = tokens.next_if(|next| matches!(next, TokenTree::Group(_)))
        {
            let attribute = quote!(#token #brackets);
            wanted |= Attributes::parse(&mut Cursor::new(attribute.clone()))
                .find(&["doc"])
                .is_none();
            output.extend(attribute);
            continue;
        }
        match token {
            // An `$item` brings attributes of its own.
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::None
                    && is_punct(group.stream().into_iter().next().as_ref(), '#') =>
            {
                output.extend(mark(group.stream(), marker));
            }
            token => {
                if wanted {
                    output.extend(marker.clone());
                }
                token.to_tokens(&mut output);
            }
        }
        wanted = false;
    }
    output
}
