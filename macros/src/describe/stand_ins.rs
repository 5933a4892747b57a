//! Types that stand for those which no trait implementation can describe.
//!
//! No implementation covers every function pointer, and a generic type's description cannot contain
//! itself. Each stand-in has the layout of the type that it replaces.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, ReturnType, Type, TypeFnPtr};

use crate::syntax::{mentions, types};

pub struct StandIns<'a> {
    krate: &'a TokenStream,
    /// The type being described, if it has type or const parameters.
    generic: Option<&'a DeriveInput>,
    /// Definitions that the description needs.
    pub items: TokenStream,
    functions: usize,
}

impl<'a> StandIns<'a> {
    pub fn new(krate: &'a TokenStream, generic: Option<&'a DeriveInput>) -> Self {
        Self {
            krate,
            generic,
            items: TokenStream::new(),
            functions: 0,
        }
    }

    pub fn replace(&mut self, ty: &Type) -> TokenStream {
        let krate = self.krate;
        let mut ty = ty.clone();
        types::walk(&mut ty, &mut |ty| {
            let stand_in = match ty {
                Type::FnPtr(function) => self.function(function),
                Type::Path(_) if self.is_enclosing(ty) => {
                    quote!(#krate::__private::Enclosing<Self>)
                }
                _ => return true,
            };
            *ty = Type::Verbatim(stand_in);
            false
        });
        ty.into_token_stream()
    }

    /// The description of the concrete type `ty`, or null.
    pub fn probe(&mut self, ty: &Type) -> TokenStream {
        let (krate, ty) = (self.krate, self.replace(ty));
        quote!({
            use #krate::__private::Undescribed as _;
            #krate::__private::Probe::<#ty>::TYPE
        })
    }

    fn is_enclosing(&self, ty: &Type) -> bool {
        self.generic.is_some_and(
            |DeriveInput {
                 ident, generics, ..
             }| {
                let (spelt, (_, arguments, _)) = (
                    types::spelling(ty.to_token_stream()),
                    generics.split_for_impl(),
                );
                spelt == "Self" || spelt == types::spelling(quote!(#ident #arguments))
            },
        )
    }

    fn function(&mut self, function: &mut TypeFnPtr) -> TokenStream {
        let krate = self.krate;
        let name = format_ident!("__LinkageFunction{}", self.functions);
        self.functions += 1;
        function
            .inputs
            .iter_mut()
            .for_each(|input| input.name = None);
        let signature = types::spelling(function.to_token_stream());

        let abi = function
            .abi
            .as_ref()
            .map(|abi| abi.name.as_ref().map_or("C".to_owned(), syn::LitStr::value));
        let rust_abi = abi
            .is_none_or(|abi| abi == "Rust")
            .then(|| quote!(| #krate::format::flags::RUST_ABI));
        let (listed, arguments) = match self.is_concrete(function) {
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
    fn is_concrete(&self, function: &TypeFnPtr) -> bool {
        self.generic.is_none_or(|DeriveInput { generics, .. }| {
            let types = generics
                .type_params()
                .map(|parameter| parameter.ident.to_string());
            let names: Vec<_> = types
                .chain(
                    generics
                        .const_params()
                        .map(|parameter| parameter.ident.to_string()),
                )
                .collect();
            let names: Vec<_> = names.iter().map(String::as_str).chain(["Self"]).collect();
            mentions(&function.to_token_stream(), &names).is_none()
        })
    }

    /// The descriptions of the parameters, then of the result.
    fn arguments(&mut self, function: &TypeFnPtr) -> Vec<TokenStream> {
        let result = match &function.output {
            ReturnType::Type(_, ty) if !matches!(**ty, Type::Never(_)) => ty.to_token_stream(),
            _ => quote!(()),
        };
        let parameters = function
            .inputs
            .iter()
            .map(|input| input.ty.to_token_stream());
        let probe = |tokens| {
            let tokens = types::detached(tokens, &TokenStream::new());
            self.probe(&syn::parse2(tokens.clone()).unwrap_or(Type::Verbatim(tokens)))
        };
        parameters.chain([result]).map(probe).collect()
    }
}
