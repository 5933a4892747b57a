//! Collects mistakes, so that they are reported together and expansion can go on.

use std::fmt::Display;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::syntax::Cursor;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(error(&tokens, &message));
    }

    /// Reports at the whole attribute or macro call.
    pub fn here(&mut self, message: impl Display) {
        self.at(TokenStream::new(), message);
    }

    pub fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    pub fn any(&self) -> bool {
        !self.0.is_empty()
    }

    /// The errors, then `output`.
    pub fn before(self, output: TokenStream) -> TokenStream {
        if self.0.is_empty() {
            return output;
        }
        let errors = self.0.into_iter().map(syn::Error::into_compile_error);
        quote!(#(#errors)* #output)
    }
}

/// Runs an attribute macro. If it gives up, the item stays as written, so that one mistake is one message.
pub fn attribute(
    item: TokenStream,
    expand: impl FnOnce(TokenStream, &mut Errors) -> Option<TokenStream>,
) -> TokenStream {
    let mut errors = Errors::default();
    let output = expand(item.clone(), &mut errors).unwrap_or(item);
    errors.before(output)
}

/// An error that takes effect only if a macro of the platform layer expands it.
pub fn deferred(tokens: impl ToTokens, message: impl Display) -> TokenStream {
    error(&tokens, &message).into_compile_error()
}

/// One instance of syn's function serves every caller.
fn error(tokens: &dyn ToTokens, message: &dyn Display) -> syn::Error {
    syn::Error::new_spanned(tokens, message)
}

/// `[tokens] ["parts" "of a message"]`: lets a declarative macro point at the user's tokens.
pub fn error_at(input: TokenStream) -> TokenStream {
    let mut input = Cursor::new(input);
    let (tokens, parts) = (input.contents(), input.contents());
    deferred(tokens, parts.into_iter().map(text).collect::<String>())
}

/// The value of a string literal that our own macros wrote.
pub fn text(token: TokenTree) -> String {
    syn::parse2::<syn::LitStr>(token.into()).map_or_else(|_| String::new(), |text| text.value())
}
