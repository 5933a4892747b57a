//! Types that stand for those which no trait implementation can describe.
//!
//! No implementation covers every function pointer or trait object, and a generic type's description cannot contain
//! itself. Each stand-in has the layout of the type that it replaces.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, PathArguments, ReturnType, Type, TypeFnPtr};

use super::{flag_list, in_static, own_type, shown};
use crate::expand::types;
use crate::parse::describe::Described;
use crate::parse::{mention, parameter_name, ungrouped};

pub struct StandIns<'a> {
    krate: &'a TokenStream,
    /// The type being described, if it has type or const parameters.
    generic: Option<&'a Described>,
    /// Definitions that the description needs.
    pub items: TokenStream,
    functions: usize,
    /// Whether the type may go without a description, so that a trait object needs no stand-in.
    is_probing: bool,
}

/// A type whose tokens were rewritten.
pub fn reparsed(ty: TokenStream) -> Type {
    syn::parse2(ty.clone()).unwrap_or(Type::Verbatim(ty))
}

fn is_object(ty: &Type) -> bool {
    match ungrouped(ty) {
        Type::Paren(inner) => is_object(&inner.elem),
        other => matches!(other, Type::TraitObject(_)),
    }
}

impl<'a> StandIns<'a> {
    pub fn new(krate: &'a TokenStream, generic: Option<&'a Described>) -> Self {
        Self {
            krate,
            generic,
            items: TokenStream::new(),
            functions: 0,
            is_probing: false,
        }
    }

    /// Puts in the stand-ins, throughout `ty`. What a trait object or a projection names is no part of it.
    pub fn replace(&mut self, ty: &mut Type) {
        if self.is_enclosing(ty) {
            let krate = self.krate;
            return *ty = Type::Verbatim(quote!(#krate::__private::Enclosing<Self>));
        }
        match ty {
            Type::FnPtr(function) => *ty = Type::Verbatim(self.function(function)),
            Type::Array(array) => self.replace(&mut array.elem),
            Type::Group(group) => self.replace(&mut group.elem),
            Type::Paren(parenthesised) => self.replace(&mut parenthesised.elem),
            Type::Ptr(pointer) => self.replace(&mut pointer.elem),
            Type::Reference(reference) if is_object(&reference.elem) && !self.is_probing => {
                let krate = self.krate;
                *ty = Type::Verbatim(quote!(#krate::__private::Object<#reference>));
            }
            Type::Reference(reference) => self.replace(&mut reference.elem),
            Type::Slice(slice) => self.replace(&mut slice.elem),
            Type::Tuple(tuple) => {
                for element in &mut tuple.elems {
                    self.replace(element);
                }
            }
            Type::Path(path) if path.qself.is_none() => {
                for segment in &mut path.path.segments {
                    let PathArguments::AngleBracketed(list) = &mut segment.arguments else {
                        continue;
                    };
                    for argument in &mut list.args {
                        if let GenericArgument::Type(argument) = argument {
                            self.replace(argument);
                        }
                    }
                }
            }
            _ => {}
        }
    }

    /// The description of the concrete type `ty`, or null.
    pub fn probe(&mut self, mut ty: Type) -> TokenStream {
        let krate = self.krate;
        let was_probing = std::mem::replace(&mut self.is_probing, true);
        self.replace(&mut ty);
        self.is_probing = was_probing;
        quote!({
            use #krate::__private::Undescribed as _;
            #krate::__private::Probe::<#ty>::TYPE
        })
    }

    fn is_enclosing(&self, ty: &Type) -> bool {
        self.generic.is_some_and(|enclosing| {
            let spelt = types::spelling(ty);
            spelt == "Self" || spelt == types::spelling(&own_type(enclosing))
        })
    }

    fn function(&mut self, function: &TypeFnPtr) -> TokenStream {
        let (krate, name) = (
            self.krate,
            format_ident!("__LinkageFunction{}", self.functions),
        );
        self.functions += 1;
        // The names of the parameters, and a last comma, are no part of the signature.
        let TypeFnPtr {
            lifetimes,
            unsafety,
            abi,
            inputs,
            variadic,
            output,
            ..
        } = function;
        let mut parameters = Vec::from_iter(inputs.iter().map(|input| input.ty.to_token_stream()));
        parameters.extend(
            variadic
                .as_ref()
                .map(|variadic| variadic.dots.to_token_stream()),
        );
        let ty = quote!(#lifetimes #unsafety #abi fn(#(#parameters),*) #output);

        let (is_listed, mut arguments) = (self.is_concrete(&ty), TokenStream::new());
        let mut is_shown = quote!(false);
        if is_listed {
            is_shown = shown::in_signature(krate, function);
            let result = match output {
                ReturnType::Type(_, result) if !matches!(ungrouped(result), Type::Never(_)) => {
                    result.to_token_stream()
                }
                _ => quote!(()),
            };
            for part in parameters[..inputs.len()].iter().chain([&result]) {
                let description = self.probe(reparsed(types::detached(part, &TokenStream::new())));
                arguments.extend(quote!(#description,));
            }
        }
        let is_rusts = abi
            .as_ref()
            .is_none_or(|abi| abi.name.as_ref().is_some_and(|name| name.value() == "Rust"));
        let (flags, signature) = (
            flag_list(krate, &[(is_rusts, "RUST_ABI"), (is_listed, "SIGNATURE")]),
            types::spelling(&ty),
        );
        let reference = in_static(
            krate,
            &quote! {
                #krate::format::Type {
                    flags: #flags | if #is_shown { #krate::format::flags::LIFETIMES_SHOWN } else { 0 },
                    arguments: #krate::format::List::new(&[#arguments]),
                    ..#krate::format::Type::of::<#name>(#krate::format::Shape::Function, #signature)
                }
            },
        );
        self.items.extend(quote! {
            #[repr(transparent)]
            struct #name(fn());

            // SAFETY: it is laid out as a function pointer, and described as one.
            unsafe impl #krate::Describe for #name {
                const TYPE: #krate::format::TypeRef = #reference;
                const NICHE: ::core::option::Option<#krate::__private::Niche> = #krate::__private::FUNCTION_NICHE;
            }
        });
        name.into_token_stream()
    }

    /// Whether a static could name the function's parameters.
    fn is_concrete(&self, function: &TokenStream) -> bool {
        self.generic.is_none_or(|enclosing| {
            let mut parameters = enclosing.generics.params.iter().filter_map(parameter_name);
            mention(function, "Self").is_none()
                && parameters.all(|name| mention(function, &name.to_string()).is_none())
        })
    }
}
