//! Types that stand for those which no trait implementation can describe.
//!
//! No implementation covers every function pointer, and a generic type's description cannot contain
//! itself. Each stand-in has the layout of the type that it replaces.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use crate::syntax::types::{self, FunctionPointer};
use crate::syntax::{DataType, GenericKind, mentions};

pub struct StandIns<'a> {
    krate: &'a TokenStream,
    /// The type being described, if it has type or const parameters.
    generic: Option<&'a DataType>,
    /// Definitions that the description needs.
    pub items: TokenStream,
    functions: usize,
}

impl<'a> StandIns<'a> {
    pub fn new(krate: &'a TokenStream, generic: Option<&'a DataType>) -> Self {
        Self {
            krate,
            generic,
            items: TokenStream::new(),
            functions: 0,
        }
    }

    pub fn replace(&mut self, ty: &TokenStream) -> TokenStream {
        let krate = self.krate;
        types::rewrite(ty, &mut |ty| match FunctionPointer::parse(ty) {
            Some(function) => Some(self.function(&function)),
            None if self.is_enclosing(ty) => Some(quote!(#krate::__private::Enclosing<Self>)),
            None => None,
        })
    }

    /// The description of the concrete type `ty`, or null.
    pub fn probe(&mut self, ty: &TokenStream) -> TokenStream {
        let (krate, ty) = (self.krate, self.replace(ty));
        quote!({
            use #krate::__private::Undescribed as _;
            #krate::__private::Probe::<#ty>::TYPE
        })
    }

    fn is_enclosing(&self, ty: &TokenStream) -> bool {
        self.generic.is_some_and(|enclosing| {
            let spelt = types::spelling(ty.clone());
            spelt == "Self" || spelt == types::spelling(enclosing.own_type())
        })
    }

    fn function(&mut self, function: &FunctionPointer) -> TokenStream {
        let krate = self.krate;
        let name = format_ident!("__LinkageFunction{}", self.functions);
        self.functions += 1;
        let (head, parameters) = (&function.head, &function.parameters);
        let output = function.result.as_ref().map(|result| quote!(-> #result));
        let ty = quote!(#head (#(#parameters),*) #output);
        let signature = types::spelling(ty.clone());

        let rust_abi = function
            .has_rust_abi
            .then(|| quote!(| #krate::format::flags::RUST_ABI));
        let (listed, arguments) = match self.is_concrete(&ty) {
            true => (
                Some(quote!(| #krate::format::flags::SIGNATURE)),
                self.arguments(function),
            ),
            false => (None, Vec::new()),
        };
        self.items.extend(quote! {
            #[repr(transparent)]
            struct #name(fn());

            unsafe impl #krate::Describe for #name {
                const TYPE: #krate::format::TypeRef = {
                    static __LINKAGE_TYPE: #krate::format::Type = #krate::format::Type {
                        flags: 0 #rust_abi #listed,
                        arguments: #krate::format::List::new(&[#(#arguments),*]),
                        ..#krate::format::Type::of::<#name>(#krate::format::Shape::Function, #signature)
                    };
                    #krate::format::TypeRef(&raw const __LINKAGE_TYPE)
                };
                const NICHE: ::core::option::Option<#krate::__private::Niche> = #krate::__private::FUNCTION_NICHE;
            }
        });
        name.into_token_stream()
    }

    /// Whether a static could name the function's parameters.
    fn is_concrete(&self, function: &TokenStream) -> bool {
        self.generic.is_none_or(|enclosing| {
            let names = |name: &str| mentions(function, &[name]).is_some();
            let mut parameters = enclosing.generics.iter();
            !names("Self")
                && !parameters.any(|parameter| {
                    parameter.kind != GenericKind::Lifetime && names(&parameter.name.to_string())
                })
        })
    }

    /// The descriptions of the parameters, then of the result.
    fn arguments(&mut self, function: &FunctionPointer) -> Vec<TokenStream> {
        let unit = quote!(());
        let mut descriptions = Vec::new();
        for ty in function
            .parameters
            .iter()
            .chain([function.result.as_ref().unwrap_or(&unit)])
        {
            let ty = match &*types::spelling(ty.clone()) {
                "..." => continue,
                "!" => unit.clone(),
                _ => types::detached(ty.clone(), &TokenStream::new()),
            };
            descriptions.push(self.probe(&ty));
        }
        descriptions
    }
}
