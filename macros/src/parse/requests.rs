//! What our attributes ask of one item.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{LitInt, LitStr, Path};

use super::marker::{Marker, Owner};
use super::parameters::{Piece, leading_path, opened, path, pieces};
use super::{Parameters, is_punct};
use crate::errors::Errors;
use crate::identity::position::{self, Position};
use crate::message::{Phase, Reader};

/// Which of our attributes.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Linkage,
    Set,
    Entry,
    Init,
    Fini,
    Overrides,
    Handler,
    Required,
}

impl Kind {
    const NAMES: [(Self, &str); 8] = [
        (Self::Linkage, "linkage"),
        (Self::Set, "set"),
        (Self::Entry, "entry"),
        (Self::Init, "init"),
        (Self::Fini, "fini"),
        (Self::Overrides, "overrides"),
        (Self::Handler, "handler"),
        (Self::Required, "required"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES
            .iter()
            .find(|each| each.1 == name)
            .map(|each| each.0)
    }
}

/// One attribute, with its parameters still unread.
#[derive(Clone)]
pub struct Applied {
    pub kind: Kind,
    /// The whole attribute.
    pub span: Span,
    pub parameters: TokenStream,
}

impl Applied {
    pub fn read(message: &mut Reader) -> Option<Self> {
        let name = message.ident()?;
        Some(Self {
            kind: Kind::from_name(&name.to_string())?,
            span: name.span(),
            parameters: message.contents()?,
        })
    }

    fn position(&self) -> Option<Position> {
        position::of_attribute(self.span, &|| {
            format!("{}({})", self.kind.name(), self.parameters)
        })
    }
}

impl ToTokens for Applied {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (name, parameters) = (Ident::new(self.kind.name(), self.span), &self.parameters);
        quote!(#name (#parameters)).to_tokens(tokens);
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

/// A parameter's value, with its name as written.
#[derive(Clone)]
pub struct Worded<T> {
    pub word: Ident,
    pub value: T,
}

/// `#[linkage::linkage]`.
#[derive(Clone, Default)]
pub struct Placement {
    pub section: Option<Worded<LitStr>>,
    pub used: Option<Ident>,
    pub align: Option<Worded<u32>>,
    pub name: Option<Worded<LitStr>>,
    pub visibility: Option<Worded<Visibility>>,
    pub weak: Option<Ident>,
    pub ram: Option<Ident>,
    pub noinit: Option<Ident>,
    pub generic: Option<Ident>,
    pub is_vouched: bool,
}

/// `#[linkage::set]`.
#[derive(Default)]
pub struct Declaration {
    pub is_per_image: bool,
    pub section: Option<LitStr>,
    pub is_vouched: bool,
}

/// `#[linkage::entry]`, or the same parts of `submit!`.
pub struct Entry {
    pub set: Path,
    /// `order` or `key`, and its value.
    pub position: Option<Worded<TokenStream>>,
    pub written_at: Option<Position>,
}

/// `#[linkage::init]` or `#[linkage::fini]`.
pub struct Schedule {
    pub phase: Phase,
    /// 0 to 65535, or [`Self::LATE`].
    pub priority: i32,
    pub after: Vec<Path>,
    pub written_at: Option<Position>,
}

impl Schedule {
    const LATE: i32 = 1 << 16;
}

/// `#[linkage::handler]`.
pub enum Handler {
    /// Of all vectors that have no other.
    Default,
    /// Of a vector in one of our tables.
    Vector(Path),
    /// Of the vector whose symbol is the name of this variant, in another crate's table.
    Device(Path),
}

/// All that is asked of one item. What has a mistake in it is left out.
#[derive(Default)]
pub struct Requests {
    /// Every attribute, from the top down.
    pub applied: Vec<Applied>,
    pub placement: Placement,
    pub set: Option<Declaration>,
    pub entries: Vec<Entry>,
    pub schedules: Vec<Schedule>,
    /// The weak items that it replaces.
    pub overrides: Vec<Path>,
    pub handler: Option<Handler>,
    /// Each `unsafe` among the parameters.
    pub vouchers: Vec<Ident>,
    pub owner: Option<Owner>,
    pub is_moved: bool,
}

impl Requests {
    /// `markers` are in the item's order, which for deferred attributes is the reverse of the user's.
    pub fn parse(last: Applied, markers: Vec<Marker>, errors: &mut Errors) -> Self {
        let (mut requests, mut applied) = (Self::default(), vec![last]);
        for marker in markers {
            match marker {
                Marker::Deferred(earlier) => applied.insert(0, earlier),
                Marker::Method(owner) => requests.owner = Some(owner),
                Marker::Moved => requests.is_moved = true,
                Marker::Weak => {
                    requests.is_moved |= applied
                        .iter()
                        .any(|it| matches!(it.kind, Kind::Init | Kind::Fini))
                }
                Marker::Pinned => {
                    requests.is_moved |= applied.iter().any(|it| it.kind == Kind::Handler)
                }
            }
        }
        for attribute in &applied {
            requests.add(attribute, errors);
        }
        Self {
            applied,
            ..requests
        }
    }

    pub fn find(&self, kind: Kind) -> Option<&Applied> {
        self.applied.iter().find(|applied| applied.kind == kind)
    }

    fn add(&mut self, applied: &Applied, errors: &mut Errors) {
        let (mut pieces, at) = (pieces(applied.parameters.clone()), applied.span);
        match applied.kind {
            Kind::Linkage => {
                let parameters = self.parameters(pieces, Placement::FORMS, errors);
                self.placement = Placement::parse(&parameters, errors);
            }
            Kind::Set => {
                let parameters = self.parameters(
                    pieces,
                    &["section = \"name\"", "unsafe", "per_image"],
                    errors,
                );
                self.set = Some(Declaration {
                    is_per_image: parameters.get("per_image").is_some(),
                    section: parameters.literal("section", errors),
                    is_vouched: parameters.get("unsafe").is_some(),
                });
            }
            Kind::Entry => {
                let missing = "name the set first, as in `#[linkage::entry(TESTS)]`";
                if let Some(set) = leading_path(&mut pieces, at, missing, errors) {
                    self.entries.push(Entry {
                        set,
                        position: Entry::position(pieces, errors),
                        written_at: applied.position(),
                    });
                }
            }
            Kind::Init => self.add_schedule(Phase::Init, pieces, applied, errors),
            Kind::Fini => self.add_schedule(Phase::Fini, pieces, applied, errors),
            Kind::Overrides => {
                let missing =
                    "name the weak default first, as in `#[linkage::overrides(library::on_idle)]`";
                self.overrides
                    .extend(leading_path(&mut pieces, at, missing, errors));
                Parameters::parse(pieces, &[], errors);
            }
            Kind::Required => drop(Parameters::parse(pieces, &[], errors)),
            Kind::Handler if pieces.iter().any(is_device_parameter) => {
                self.handler = self.device_handler(pieces, at, errors).map(Handler::Device);
            }
            Kind::Handler => {
                let missing = "name the vector first, as in `#[linkage::handler(exceptions::SYS_TICK)]`, or write `default`";
                self.handler = leading_path(&mut pieces, at, missing, errors).map(|vector| {
                    match vector.is_ident("default") {
                        true => Handler::Default,
                        false => Handler::Vector(vector),
                    }
                });
                Parameters::parse(pieces, &[], errors);
            }
        }
    }

    fn parameters(
        &mut self,
        pieces: Vec<Piece>,
        forms: &'static [&'static str],
        errors: &mut Errors,
    ) -> Parameters {
        let parameters = Parameters::parse(pieces, forms, errors);
        self.vouchers.extend(parameters.word("unsafe").cloned());
        parameters
    }

    fn device_handler(
        &mut self,
        pieces: Vec<Piece>,
        at: Span,
        errors: &mut Errors,
    ) -> Option<Path> {
        const FORM: &str = "interrupt = pac::Interrupt::UART0";
        let earlier = errors.count();
        let parameters = self.parameters(pieces, &["unsafe", FORM], errors);
        if errors.count() > earlier {
            return None;
        }
        let Some(given) = parameters.get("interrupt") else {
            errors.at_span(
                at,
                &format!("`unsafe` goes with a device crate's vector; add `{FORM}`"),
            );
            return None;
        };
        if parameters.get("unsafe").is_none() {
            errors.at(&given.name, &"nothing checks another crate's table; add `unsafe` to vouch that it has a vector of this name, which never preempts itself or runs on two cores at once");
        }
        let variant = path(given.value.clone()).filter(|path| path.segments.len() > 1);
        if variant.is_none() {
            errors.at(
                &given.value,
                &format!("`interrupt` takes a variant with its enum, as in `{FORM}`"),
            );
        }
        variant
    }

    fn add_schedule(
        &mut self,
        phase: Phase,
        pieces: Vec<Piece>,
        applied: &Applied,
        errors: &mut Errors,
    ) {
        let earlier = errors.count();
        let parameters = self.parameters(
            pieces,
            &["unsafe", "priority = 200", "after = path"],
            errors,
        );
        if errors.count() == earlier && parameters.get("unsafe").is_none() {
            let name = phase.name();
            errors.at_span(applied.span, &format!(
                "the standard library promises little outside `main`; write `#[linkage::{name}(unsafe)]` to vouch that this function is sound there"
            ));
        }
        let mut schedule = Schedule {
            phase,
            priority: u16::MAX.into(),
            after: Vec::new(),
            written_at: applied.position(),
        };
        if parameters
            .get("priority")
            .is_some_and(|given| given.value.to_string() == "late")
        {
            schedule.priority = Schedule::LATE;
        } else if let Some(literal) = parameters.literal::<LitInt>("priority", errors) {
            match literal.base10_digits().parse::<u16>() {
                Ok(priority) => schedule.priority = priority.into(),
                Err(_) => errors.at(
                    &literal,
                    &"`priority` runs from 0 to 65535, and then `late`; those above 100 are for programs",
                ),
            }
        }
        for given in parameters
            .all()
            .iter()
            .filter(|given| given.name == "after")
        {
            match path(given.value.clone()) {
                Some(path) => schedule.after.push(path),
                None => errors.at(&given.value, &"`after` takes the path of one function, as in `after = log::start`; repeat it for more"),
            }
        }
        self.schedules.push(schedule);
    }
}

/// Whether `piece` is `unsafe` or `interrupt = …`, and so no path of a vector.
fn is_device_parameter(piece: &Piece) -> bool {
    match &opened(piece.tokens.clone())[..] {
        [TokenTree::Ident(word)] => word == "unsafe",
        [TokenTree::Ident(word), next, ..] => word == "interrupt" && is_punct(Some(next), '='),
        _ => false,
    }
}

fn worded<T>(parameters: &Parameters, name: &str, value: Option<T>) -> Option<Worded<T>> {
    let word = parameters.word(name)?.clone();
    Some(Worded {
        word,
        value: value?,
    })
}

impl Placement {
    const FORMS: &[&str] = &[
        "section = \"name\"",
        "used",
        "align = 64",
        "name = \"symbol\"",
        "visibility = \"hidden\"",
        "weak",
        "ram",
        "noinit",
        "generic",
        "unsafe",
    ];

    fn parse(parameters: &Parameters, errors: &mut Errors) -> Self {
        let align = parameters
            .literal::<LitInt>("align", errors)
            .and_then(|literal| {
                let align = literal.base10_digits().parse().unwrap_or(0_u32);
                if !align.is_power_of_two() || align > 1 << 29 {
                    errors.at(
                        &literal,
                        &"`align` is a power of two up to 2^29, such as 64",
                    );
                    return None;
                }
                Some(align)
            });
        let visibility = parameters
            .literal::<LitStr>("visibility", errors)
            .and_then(|text| {
                match &*text.value() {
                    "default" => return Some(Visibility::Default),
                    "hidden" => return Some(Visibility::Hidden),
                    "protected" => return Some(Visibility::Protected),
                    _ => errors.at(
                        &text,
                        &"`visibility` is \"default\", \"hidden\" or \"protected\"",
                    ),
                }
                None
            });
        Self {
            section: worded(parameters, "section", parameters.literal("section", errors)),
            used: parameters.word("used").cloned(),
            align: worded(parameters, "align", align),
            name: worded(parameters, "name", parameters.literal("name", errors)),
            visibility: worded(parameters, "visibility", visibility),
            weak: parameters.word("weak").cloned(),
            ram: parameters.word("ram").cloned(),
            noinit: parameters.word("noinit").cloned(),
            generic: parameters.word("generic").cloned(),
            is_vouched: parameters.get("unsafe").is_some(),
        }
    }

    /// The first of the parameters `names` that is there, as written. The names have a space between each.
    pub fn word(&self, names: &str) -> Option<&Ident> {
        names.split(' ').find_map(|name| match name {
            "section" => Some(&self.section.as_ref()?.word),
            "used" => self.used.as_ref(),
            "align" => Some(&self.align.as_ref()?.word),
            "name" => Some(&self.name.as_ref()?.word),
            "visibility" => Some(&self.visibility.as_ref()?.word),
            "weak" => self.weak.as_ref(),
            "ram" => self.ram.as_ref(),
            "noinit" => self.noinit.as_ref(),
            "generic" => self.generic.as_ref(),
            _ => None,
        })
    }

    /// The first parameter that has an effect.
    pub fn any(&self) -> Option<&Ident> {
        self.word("section used align name visibility weak ram noinit generic")
    }

    /// The parameter for which the definition moves behind the name that users see.
    pub fn moves(&self) -> Option<&Ident> {
        self.word("weak align")
    }

    pub fn section(&self) -> Option<String> {
        Some(self.section.as_ref()?.value.value())
    }

    pub fn name(&self) -> Option<String> {
        Some(self.name.as_ref()?.value.value())
    }

    pub fn visibility(&self) -> Visibility {
        self.visibility
            .as_ref()
            .map_or(Visibility::Default, |visibility| visibility.value)
    }
}

impl Entry {
    /// The `order` or the `key`.
    pub(super) fn position(pieces: Vec<Piece>, errors: &mut Errors) -> Option<Worded<TokenStream>> {
        let parameters = Parameters::parse(pieces, &["order = 10", "key = \"name\""], errors);
        let (order, key) = (parameters.get("order"), parameters.get("key"));
        if let (Some(order), Some(_)) = (order, key) {
            errors.at(&order.name, &"`order` is for an `OrderedSet` and `key` for a `Map`; remove the one that does not apply");
        }
        order.or(key).map(|given| Worded {
            word: given.name.clone(),
            value: given.value.clone(),
        })
    }
}
