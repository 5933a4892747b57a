//! `#[linkage::init]` and `#[linkage::fini]`.

use std::sync::{Mutex, PoisonError};

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::LitInt;
use syn::ext::IdentExt;

use crate::companion;
use crate::errors::{self, Errors, deferred, text};
use crate::identity::{self, Identity};
use crate::syntax::{Cursor, Function, Item, Parameters};

const FORMS: &[&str] = &["unsafe", "priority = 200", "after = path"];

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Init,
    Fini,
}

impl Phase {
    fn name(self) -> &'static str {
        match self {
            Self::Init => "init",
            Self::Fini => "fini",
        }
    }
}

/// What one attribute asks for.
struct Schedule {
    phase: Phase,
    krate: TokenStream,
    priority: u16,
    after: Vec<TokenStream>,
}

impl Schedule {
    fn parse(phase: Phase, tokens: TokenStream, errors: &mut Errors) -> Self {
        let parameters = Parameters::parse(Cursor::new(tokens), FORMS, errors);
        if !errors.any() && parameters.flag("unsafe").is_none() {
            let name = phase.name();
            errors.here(format!(
                "the standard library promises little outside `main`; write `#[linkage::{name}(unsafe)]` to vouch that this function is sound there"
            ));
        }
        let priority = parameters
            .literal::<LitInt>("priority", errors)
            .and_then(|literal| {
                let priority = literal.base10_parse().ok();
                if priority.is_none() {
                    errors.at(
                        literal,
                        "`priority` runs from 0 to 65535; those above 100 are for programs",
                    );
                }
                priority
            });
        let after = parameters.all("after").filter_map(|(_, value)| {
            let path = Parameters::path(value);
            if path.is_none() {
                errors.at(value, "`after` takes the path of one function, as in `after = log::start`; repeat it for more");
            }
            path
        });
        Self {
            phase,
            after: after.collect(),
            priority: priority.unwrap_or(u16::MAX),
            krate: parameters.krate(errors),
        }
    }

    fn register(&self, function: &Function, id: Identity) -> TokenStream {
        let Self {
            phase,
            krate,
            priority,
            after,
        } = self;
        let (name, label, id) = (&function.name, function.name.unraw().to_string(), id.text());
        let (kind, shared) = match phase {
            Phase::Init => (format_ident!("Init"), format_ident!("INIT")),
            Phase::Fini => (format_ident!("Fini"), format_ident!("FINI")),
        };
        // As in C, the default priority has no suffix.
        let suffix = if *priority == u16::MAX {
            String::new()
        } else {
            format!(".{priority:05}")
        };
        let (phase, priority) = (phase.name(), Literal::u16_unsuffixed(*priority));
        let after = after.iter().map(|path| {
            companion::ask(
                &companion::function_path(path),
                krate,
                "__after",
                &quote!([#path] #phase #id #label),
            )
        });
        let site = identity::site();
        quote!(#krate::__routine! { #kind #shared #site #id #label #priority #suffix #name [#(#after),*] })
    }
}

pub fn expand(phase: Phase, parameters: TokenStream, item: TokenStream) -> TokenStream {
    errors::attribute(item, |tokens, errors| {
        let mut function = match Item::parse(tokens.clone()) {
            Item::Function(function) => function,
            other => {
                other.refuse(phase.name(), "a function", errors);
                return None;
            }
        };
        // One function has one companion macro, so this attribute does the work of the other too.
        let mut schedules = vec![Schedule::parse(phase, parameters, errors)];
        for attribute in function.attributes.remove(&["init", "fini"]).0 {
            let phase = if attribute.name == "init" {
                Phase::Init
            } else {
                Phase::Fini
            };
            if schedules.iter().any(|schedule| schedule.phase == phase) {
                errors.at(&attribute, "a function runs once; merge the two attributes");
            } else {
                schedules.push(Schedule::parse(phase, attribute.arguments, errors));
            }
        }
        let attribute = format!("#[linkage::{}]", phase.name());
        let (sound, mut signature_errors) = (!errors.any(), Errors::default());
        check_signature(&function, &attribute, &mut signature_errors);
        if signature_errors.any() {
            let item = if function.body.is_some() {
                function.into_token_stream()
            } else {
                tokens
            };
            return Some(signature_errors.before(item));
        }

        let phases: Vec<_> = schedules
            .iter()
            .map(|schedule| schedule.phase.name())
            .collect();
        let registration = Identity::of(&function.name).per_build(&schedules[0].krate, &|id| {
            let mut routines = TokenStream::new();
            if sound {
                for schedule in &schedules {
                    routines.extend(schedule.register(&function, id));
                }
            }
            let routines = function.beside_free(&attribute, &routines);
            let text = id.text();
            let facts = quote!(Routine [#text #(#phases)*]);
            let companion =
                companion::macro_for_function(&function.visibility, &function.name, id, &facts);
            quote!(#routines #companion)
        });
        Some(quote!(#function #registration))
    })
}

fn check_signature(function: &Function, attribute: &str, errors: &mut Errors) {
    function.check_free(attribute, errors);
    if errors.any() {
    } else if !function.parameters.stream().is_empty() {
        errors.at(
            function.parameters.stream(),
            "nothing passes arguments to this function; write `fn()` or `extern \"C\" fn()`",
        );
    } else if !function.returns_unit(false) {
        errors.at(
            &function.output,
            "nothing receives this function's result; write `fn()` or `extern \"C\" fn()`",
        );
    } else if let Some(word) = function.qualifier("unsafe") {
        errors.at(word, "no caller upholds this function's conditions; remove `unsafe` here, and use an `unsafe` block inside");
    }
}

/// "`from` runs after `to`", within one phase.
struct Edge {
    phase: String,
    from: String,
    from_name: String,
    to: String,
}

/// The edges of the crate being compiled. A cycle cannot span crates, and a function is named by a path
/// that only a macro call can resolve, so the call that closes a cycle is the one to see it.
static EDGES: Mutex<Vec<Edge>> = Mutex::new(Vec::new());

/// The input is `Kind [id phases…] { [path] phase id name }`. It expands to the id that `path` has.
pub fn after(input: TokenStream) -> TokenStream {
    let mut input = Cursor::new(input);
    let is_routine = input.keyword("Routine").is_some();
    if !is_routine {
        input.token();
    }
    let facts: Vec<_> = input.contents().into_iter().map(text).collect();
    let mut request = Cursor::new(input.contents());
    let path = request.contents();
    let mut next = || request.token().map(text).unwrap_or_default();
    let (phase, from, from_name) = (next(), next(), next());
    let Some((to, _)) = facts
        .split_first()
        .filter(|(_, phases)| is_routine && phases.contains(&phase))
    else {
        return deferred(
            path,
            format!("`after` must name a function that has `#[linkage::{phase}]`"),
        );
    };

    let mut edges = EDGES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(route) = route(&edges, &phase, to, &from) {
        return deferred(
            path,
            format!(
                "this makes a cycle: `{from_name}` after {route}`{from_name}`; remove one `after`"
            ),
        );
    }
    edges.push(Edge {
        phase,
        from,
        from_name,
        to: to.clone(),
    });
    quote!(#to)
}

/// The names along a way from `start` to `goal`, each followed by "after" and without the last.
fn route(edges: &[Edge], phase: &str, start: &str, goal: &str) -> Option<String> {
    let mut pending = vec![(start, String::new())];
    let mut followed = vec![false; edges.len()];
    while let Some((id, names)) = pending.pop() {
        if id == goal {
            return Some(names);
        }
        for (index, edge) in edges.iter().enumerate() {
            if edge.phase == phase && edge.from == id && !followed[index] {
                followed[index] = true;
                pending.push((&edge.to, format!("{names}`{}` after ", edge.from_name)));
            }
        }
    }
    None
}
