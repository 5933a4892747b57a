//! Collects mistakes, so that they are reported together.

use std::fmt::Display;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    /// Reports at `tokens`, or if there are none, at the whole macro call.
    pub fn at(&mut self, tokens: &dyn ToTokens, message: &dyn Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn at_span(&mut self, span: Span, message: &dyn Display) {
        self.push(syn::Error::new(span, message));
    }

    pub fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    /// How many there are so far. A check that only makes sense after others passed compares two counts.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn any(&self) -> bool {
        !self.0.is_empty()
    }

    /// The errors, then `output`.
    pub fn before(self, output: TokenStream) -> TokenStream {
        if self.0.is_empty() {
            return output;
        }
        let mut all = TokenStream::new();
        for error in self.0 {
            error.into_compile_error().to_tokens(&mut all);
        }
        output.to_tokens(&mut all);
        all
    }
}
