//! Whether a type's spelling shows all its lifetimes.
//!
//! Two images compare lifetimes by their spelling, but any path may be an alias that adds, drops or swaps
//! some. So the compiler is asked about each path. The answer is a constant expression of type `bool`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, Lifetime, PathArguments, ReturnType, Type, TypeFnPtr, TypePath};

use super::lifetimes::{are_spelt, has_clear_bounds};
use crate::parse::describe::Described;
use crate::parse::fragments::refilled;
use crate::parse::{is_punct, ungrouped};

/// The answer for a function pointer that mentions no type parameter.
pub fn in_signature(krate: &TokenStream, function: &TypeFnPtr) -> TokenStream {
    let mut questions = Questions::new(krate, None);
    let answer = questions.function(function);
    questions.block(answer)
}

/// The answer for the fields of a type that has lifetime parameters, inside an `impl` for it.
pub fn in_fields(input: &Described) -> TokenStream {
    let mut questions = Questions::new(&input.krate, Some(input));
    let mut answers = vec![has_clear_bounds(input).then(|| quote!(true))];
    for (_, field) in input.fields().into_iter().filter(|it| !it.1.is_skipped) {
        (questions.has_self, questions.has_arguments) = (false, false);
        // `Self` adds nothing to the digest, so beside another path it could change places unseen.
        let shown = questions.ty(&field.ty);
        let shown = shown.filter(|_| !(questions.has_self && questions.has_arguments));
        // A whole field may spell lifetimes that lead to no data, as a `PhantomData` does.
        answers.push(Some(either(questions.is_plain(&field.ty), shown)));
    }
    questions.block(all(answers))
}

/// The claims of the library's `Meets` that the type `input` meets.
pub fn claims(input: &Described) -> [TokenStream; 3] {
    let name = &input.name;
    let lifetimes = fresh(input.generics.lifetimes().count());
    let others = input
        .generics
        .params
        .iter()
        .filter_map(crate::parse::parameter_name);
    let ty = quote!(#name<#(#lifetimes,)* #(#others),*>);
    [
        quote!(for<#(#lifetimes),*> fn(*mut #ty)),
        in_order(&ty, &lifetimes),
        how_many(lifetimes.len()),
    ]
}

fn in_order(ty: &dyn ToTokens, lifetimes: &[Lifetime]) -> TokenStream {
    quote!(for<#(#lifetimes),*> fn(*mut #ty #(, *mut &#lifetimes ())*))
}

fn how_many(lifetimes: usize) -> TokenStream {
    quote!([(); #lifetimes])
}

fn fresh(count: usize) -> Vec<Lifetime> {
    let nth = |index| Lifetime::new(&format!("'__linkage{index}"), Span::call_site());
    (0..count).map(nth).collect()
}

/// `None` is a no that needs no compiler.
type Answer = Option<TokenStream>;

fn all(answers: Vec<Answer>) -> Answer {
    let answers: Vec<_> = answers.into_iter().collect::<Option<_>>()?;
    Some(quote!(true #(&& #answers)*))
}

fn either(one: TokenStream, other: Answer) -> TokenStream {
    let other = other.into_iter();
    quote!((#one #(|| #other)*))
}

struct Questions<'a> {
    krate: &'a TokenStream,
    /// The type whose parameters are in scope.
    enclosing: Option<&'a Described>,
    has_self: bool,
    /// Whether a path with lifetime arguments was met.
    has_arguments: bool,
}

impl<'a> Questions<'a> {
    fn new(krate: &'a TokenStream, enclosing: Option<&'a Described>) -> Self {
        Self {
            krate,
            enclosing,
            has_self: false,
            has_arguments: false,
        }
    }

    fn block(&self, answer: Answer) -> TokenStream {
        let krate = self.krate;
        answer.map_or(quote!(false), |answer| {
            quote!({
                use #krate::__private::{Undescribed as _, Unmet as _};
                #answer
            })
        })
    }

    fn is_plain(&self, ty: &dyn ToTokens) -> TokenStream {
        let krate = self.krate;
        quote!(!#krate::__private::Probe::<#ty>::HAS_LIFETIMES)
    }

    fn ty(&mut self, ty: &Type) -> Answer {
        match ungrouped(ty) {
            Type::Array(array) if !are_spelt(&array.len) => self.ty(&array.elem),
            Type::FnPtr(function) => self.function(function),
            Type::Never(_) => Some(quote!(true)),
            Type::Path(path) => self.path(path),
            Type::Reference(reference) => self.ty(&reference.elem),
            Type::Slice(slice) => self.ty(&slice.elem),
            Type::Tuple(tuple) => all(tuple.elems.iter().map(|part| self.ty(part)).collect()),
            _ => None,
        }
    }

    fn function(&mut self, function: &TypeFnPtr) -> Answer {
        let mut answers = Vec::from_iter(function.inputs.iter().map(|input| self.ty(&input.ty)));
        if let ReturnType::Type(_, result) = &function.output {
            answers.push(self.ty(result));
        }
        all(answers)
    }

    fn path(&mut self, ty: &TypePath) -> Answer {
        if ty.qself.is_none() && ty.path.is_ident("Self") {
            self.has_self = true;
            return Some(quote!(true));
        }
        let shown = match option_of(ty) {
            _ if self.is_projection(ty) => None,
            Some(payload) => all(vec![self.ty(payload), Some(self.is_option(ty, payload))]),
            None => self.passes_lifetimes_on(ty),
        };
        match are_spelt(ty) {
            true => shown,
            false => Some(either(self.is_plain(ty), shown)),
        }
    }

    /// An associated type may not exist for every lifetime, so to ask about it could fail the build.
    fn is_projection(&self, ty: &TypePath) -> bool {
        let is_parameter = |name: &syn::Ident| {
            self.enclosing
                .is_some_and(|it| it.generics.type_params().any(|it| it.ident == *name))
        };
        let segments = &ty.path.segments;
        ty.qself.is_some() || (segments.len() > 1 && is_parameter(&segments[0].ident))
    }

    fn is_option(&self, ty: &TypePath, payload: &Type) -> TokenStream {
        let krate = self.krate;
        let (mut free, mut bound) = (Vec::new(), Vec::new());
        let [ty, payload] = [ty.to_token_stream(), payload.to_token_stream()]
            .map(|tokens| renamed(tokens, &mut free, &mut bound));
        let binder = quote!(for<#(#free),*>);
        quote! {
            #krate::__private::Ask::<
                #binder fn(#ty),
                #krate::__private::Equal<#binder fn(::core::option::Option<#payload>)>,
            >::HOLDS
        }
    }

    /// Whether `ty` is a described type, whose lifetimes are the path's arguments or are all elided.
    fn passes_lifetimes_on(&mut self, ty: &TypePath) -> Answer {
        let (mut general, mut inferred) = (ty.clone(), ty.clone());
        let lifetimes = fresh(lifetime_arguments(&mut general).len());
        for (argument, lifetime) in lifetime_arguments(&mut general).into_iter().zip(&lifetimes) {
            *argument = lifetime.clone();
        }
        for argument in lifetime_arguments(&mut inferred) {
            *argument = Lifetime::new("'_", Span::call_site());
        }
        if super::lifetimes::count(ty) != lifetimes.len() {
            return None;
        }
        self.has_arguments |= !lifetimes.is_empty();
        // Such an alias can lend nothing, and may not exist for other lifetimes.
        let (ty, claim) = match has_only_static_arguments(ty) {
            true => (ty, how_many(lifetimes.len())),
            false => (&inferred, in_order(&general, &lifetimes)),
        };
        let krate = self.krate;
        Some(quote!(#krate::__private::Ask::<#ty, #claim>::HOLDS))
    }
}

/// The argument of a path that is spelt like an `Option`.
fn option_of(ty: &TypePath) -> Option<&Type> {
    let last = ty.path.segments.last().filter(|it| it.ident == "Option")?;
    let PathArguments::AngleBracketed(list) = &last.arguments else {
        return None;
    };
    match Vec::from_iter(&list.args)[..] {
        [GenericArgument::Type(payload)] => Some(payload),
        _ => None,
    }
}

fn has_only_static_arguments(ty: &TypePath) -> bool {
    let is_static = |argument: &GenericArgument| matches!(argument, GenericArgument::Lifetime(it) if it.ident == "static");
    let mut segments = ty.path.segments.iter();
    are_spelt(ty)
        && segments.all(|segment| match &segment.arguments {
            PathArguments::AngleBracketed(list) => list.args.iter().all(is_static),
            arguments => arguments.is_none(),
        })
}

fn lifetime_arguments(ty: &mut TypePath) -> Vec<&mut Lifetime> {
    let mut lifetimes = Vec::new();
    if let Some(last) = ty.path.segments.last_mut()
        && let PathArguments::AngleBracketed(list) = &mut last.arguments
    {
        for argument in &mut list.args {
            if let GenericArgument::Lifetime(lifetime) = argument {
                lifetimes.push(lifetime);
            }
        }
    }
    lifetimes
}

/// Gives each named lifetime a name that shadows none. `bound` gathers those that a `for<…>` within `tokens`
/// declares, and `free` the rest.
fn renamed(
    tokens: TokenStream,
    free: &mut Vec<Lifetime>,
    bound: &mut Vec<Lifetime>,
) -> TokenStream {
    let (mut output, mut previous, mut in_binder) = (TokenStream::new(), None, false);
    for token in tokens {
        match &token {
            TokenTree::Ident(name)
                if is_punct(previous.as_ref(), '\'') && name != "static" && name != "_" =>
            {
                let lifetime = Lifetime {
                    apostrophe: Span::call_site(),
                    ident: format_ident!("__linkage_{}", name, span = Span::call_site()),
                };
                lifetime.ident.to_tokens(&mut output);
                let is_known = bound
                    .iter()
                    .chain(&*free)
                    .any(|it| it.ident == lifetime.ident);
                if in_binder {
                    bound.push(lifetime);
                } else if !is_known {
                    free.push(lifetime);
                }
            }
            TokenTree::Group(group) => {
                refilled(group, renamed(group.stream(), free, bound)).to_tokens(&mut output);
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
