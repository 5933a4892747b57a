//! The macro and the type that a declaration leaves under its own name, so that `use` carries them along.
//!
//! Whatever refers to the declaration calls the macro, which knows its facts. The type lets rustc check the
//! two against each other.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Path, Visibility};

use super::{Context, ident, near, ours};
use crate::identity::Identity;
use crate::message::Facts;
use crate::parse::label;
use crate::parse::reference::{Purpose, Reference, Subject};

/// Macros that a function could be named after, and that users have in scope without naming them: from the
/// standard library's prelude, or by a glob from a logging crate. A second macro of such a name would make
/// every use of it ambiguous.
#[rustfmt::skip]
const TAKEN: &[&str] = &[
    "assert", "assert_eq", "assert_ne", "bench", "cfg", "column", "compile_error", "concat", "dbg", "debug_assert",
    "debug_assert_eq", "debug_assert_ne", "derive", "env", "eprint", "eprintln", "file", "format", "format_args",
    "global_allocator", "include", "include_bytes", "include_str", "line", "matches", "module_path", "option_env",
    "panic", "print", "println", "stringify", "test", "thread_local", "todo", "unimplemented", "unreachable", "vec",
    "write", "writeln", "log", "trace", "debug", "info", "warn", "error", "event", "span",
];

fn is_taken(name: &Ident) -> bool {
    TAKEN.contains(&label(name).as_str())
}

/// The name of the macro of a function or a weak static. A static whose name is not ASCII is itself an
/// import, beside which rustc cannot resolve a macro of that name.
fn untaken(name: &Ident, is_static: bool) -> Ident {
    let label = label(name);
    match is_taken(name) || is_static && !label.is_ascii() {
        true => format_ident!("{label}_function", span = name.span()),
        false => name.clone(),
    }
}

/// For a function whose macro has another name, a third name that is imported just as that macro is.
fn witness(name: &Ident) -> Option<Ident> {
    is_taken(name).then(|| format_ident!("__linkage_is_{}", label(name), span = near(name.span())))
}

/// Checks that the macro that [`ask`] calls belongs to the function at `path`. If the macro has another name,
/// an import of the function leaves it behind, and a glob could supply that of a namesake.
pub fn check_function(cx: &Context, path: &Path) -> Option<TokenStream> {
    let (private, mut other) = (&cx.private, path.clone());
    let last = other.segments.last_mut()?;
    last.ident = witness(&last.ident)?;
    Some(quote!(#private::write_the_full_path_of_this_function(&#path, &#other);))
}

pub struct Companion<'a> {
    pub visibility: &'a Visibility,
    pub name: &'a Ident,
    pub id: Identity,
}

impl Companion<'_> {
    /// Defines the macro of a set or a vector. `arms` answer what they can without coming back to us.
    pub fn define(&self, cx: &Context, facts: &Facts, arms: &TokenStream) -> TokenStream {
        let name = ours(self.name);
        self.define_as(cx, facts, arms, &name, &name)
    }

    /// Defines the macro of a function or a weak static, whose name users may also have given to a macro. It
    /// is imported by a glob, which yields to theirs.
    pub fn define_yielding(&self, cx: &Context, facts: &Facts) -> TokenStream {
        self.define_as(
            cx,
            facts,
            &TokenStream::new(),
            &ours(&untaken(
                self.name,
                facts.weak.as_ref().is_some_and(|weak| !weak.is_function),
            )),
            &quote!(*),
        )
    }

    fn define_as(
        &self,
        cx: &Context,
        facts: &Facts,
        arms: &TokenStream,
        name: &Ident,
        import: &dyn ToTokens,
    ) -> TokenStream {
        let (krate, facts, visibility) = (&cx.krate, facts.text(), self.our_visibility());
        // An exported macro is in the crate's root, so its name is the identity's. In a module of its own
        // it is never "non-local", though the declaration be in a function.
        let unique = ident(&format!("__linkage_{}", self.id.text()));
        let (own, export, reach) = match self.visibility {
            Visibility::Public(_) => (
                unique.clone(),
                quote!(#[doc(hidden)] #[macro_export]),
                quote!(#[doc(hidden)] pub),
            ),
            _ => (
                ident("__linkage_macro"),
                TokenStream::new(),
                quote!(pub(crate)),
            ),
        };
        quote! {
            #[doc(hidden)]
            mod #unique {
                #export
                // Debug information then gives an entry's own line, even within the declaring crate.
                #[collapse_debuginfo(yes)]
                macro_rules! #own {
                    #arms
                    ($($request:tt)*) => { #krate::__target! { refer #facts $($request)* } };
                }
                #reach use #own as #name;
            }
            #[doc(hidden)]
            #visibility use #unique::#import;
        }
    }

    /// Defines what [`check_function`] needs.
    pub fn define_witness(&self) -> Option<TokenStream> {
        let (visibility, name, witness) =
            (self.our_visibility(), ours(self.name), witness(self.name)?);
        Some(quote!(#[doc(hidden)] #visibility use #name as #witness;))
    }

    /// Defines the type, which ties `contents` to the identity.
    pub fn define_type(&self, cx: &Context, contents: &dyn ToTokens) -> TokenStream {
        let (private, visibility) = (&cx.private, self.our_visibility());
        let (name, number) = (ours(self.name), self.id.number());
        quote! {
            #[doc(hidden)]
            #visibility type #name = fn(#private::Identity<'static, #number>) -> #contents;
        }
    }

    /// An item's span starts at its visibility, so that too must be ours for lints to stay quiet.
    fn our_visibility(&self) -> TokenStream {
        let mut visibility = TokenStream::new();
        for mut token in self.visibility.to_token_stream() {
            token.set_span(near(token.span()));
            token.to_tokens(&mut visibility);
        }
        visibility
    }
}

/// The `Element` or `Stored` type of the declaration at `path`.
pub fn declared(cx: &Context, path: &dyn ToTokens, part: &str) -> TokenStream {
    let (private, part) = (&cx.private, ident(part));
    quote!(<#path as #private::Declared>::#part)
}

/// Calls the macro of the declaration at `path`.
pub fn ask(path: &Path, purpose: Purpose) -> TokenStream {
    let mut callee = path.clone();
    if let Some(last) = callee.segments.last_mut() {
        match &purpose {
            Purpose::Override { subject, .. } => {
                last.ident = untaken(&last.ident, matches!(subject, Subject::Static(_)))
            }
            Purpose::After { .. } => last.ident = untaken(&last.ident, false),
            _ => {}
        }
    }
    let request = Reference {
        path: path.to_token_stream(),
        purpose,
    };
    quote!(#callee! { #request })
}
