//! Compares what two images say of one set.

use core::fmt::Display;
use std::collections::HashSet;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::{ImageError, lifetimes, text};
use crate::format::{Descriptor, Field, List, Shape, Type, TypeRef, flags};

type Outcome = Result<(), ImageError>;

/// A difference wins over a part that cannot be compared.
pub(super) fn sets(own: &Descriptor, other: &Descriptor) -> Outcome {
    let element = text(&own.element_name);
    let mut comparison = Comparison {
        same_compiler: text(&own.compiler) == text(&other.compiler),
        seen: HashSet::new(),
        is_lent: false,
        unproved: None,
    };
    if own.kind != other.kind {
        let [expected, found] = [own, other].map(|set| format!("`{:?}`", set.kind));
        return differ("the kind of set".into(), expected, found);
    }
    if !own.key.0.is_null() {
        comparison.types(own.key, other.key, "key")?;
    }
    comparison.types(own.element, other.element, element)?;
    equal("size", element, own.element_size, other.element_size)?;
    equal("alignment", element, own.element_align, other.element_align)?;
    if own.record != other.record {
        let [expected, found] = [own, other].map(|set| format!("{:?}", set.record));
        return differ("linkage's own record of an entry".into(), expected, found);
    }
    comparison.unproved.map_or(Ok(()), Err)
}

fn differ(what: String, expected: impl Display, found: impl Display) -> Outcome {
    Err(ImageError::Layout {
        what,
        expected: expected.to_string(),
        found: found.to_string(),
    })
}

fn equal<T: PartialEq + Display>(property: &str, part: &str, expected: T, found: T) -> Outcome {
    match expected == found {
        true => Ok(()),
        false => differ(format!("the {property} of `{part}`"), expected, found),
    }
}

pub(super) fn items<T>(list: &List<T>) -> &'static [T] {
    // SAFETY: both images are held while they are compared.
    unsafe { list.items() }
}

pub(super) fn described(description: TypeRef) -> Option<&'static Type> {
    // SAFETY: as above.
    unsafe { description.0.as_ref() }
}

/// A type may move to another module in a compatible release.
fn title(ty: &Type) -> String {
    match (ty.shape, text(&ty.name)) {
        (Shape::Struct | Shape::Enum | Shape::Enclosing, path) => {
            format!("`{}`", path.rsplit("::").next().unwrap_or(path))
        }
        (Shape::Function, signature) if ty.flags & flags::SIGNATURE != 0 => {
            format!("`{signature}`")
        }
        (Shape::Function, _) => "a function pointer".into(),
        (Shape::Array, _) => format!("an array of {}", ty.length),
        (Shape::Tuple, "") => "a tuple".into(),
        (Shape::Slice, borrow) => format!("`{borrow}[_]`"),
        (Shape::Reference, borrow) => format!("`{borrow}_`"),
        (_, name) => format!("`{name}`"),
    }
}

fn representation(ty: &Type) -> String {
    let names = [
        (flags::REPR_C, "C"),
        (flags::PACKED, "packed"),
        (flags::TRANSPARENT, "transparent"),
    ];
    listed(
        names
            .into_iter()
            .filter(|(flag, _)| ty.flags & flag != 0)
            .map(|(_, name)| name),
    )
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names
        .map(|name| if name.is_empty() { "_" } else { name })
        .collect();
    names.sort_unstable();
    format!("{{{}}}", names.join(", "))
}

struct Comparison {
    same_compiler: bool,
    /// Pairs already entered, with `is_lent`, which ends cycles.
    seen: HashSet<(*const Type, *const Type, bool)>,
    /// Whether a signature's lifetimes reach the part being compared. Elsewhere all are `'static`.
    is_lent: bool,
    unproved: Option<ImageError>,
}

impl Comparison {
    fn doubt(&mut self, part: &str, reason: &'static str) -> Outcome {
        self.unproved.get_or_insert_with(|| ImageError::Unproved {
            part: part.into(),
            reason,
        });
        Ok(())
    }

    fn types(&mut self, own: TypeRef, other: TypeRef, part: &str) -> Outcome {
        let (Some(own), Some(other)) = (described(own), described(other)) else {
            return self.doubt(part, "its type does not derive `Describe`");
        };
        if !self.seen.insert((own, other, self.is_lent)) {
            return Ok(());
        }
        let either = |shape| own.shape == shape || other.shape == shape;
        if either(Shape::Opaque) {
            let reason = match text(&own.name) {
                "Option" => "its tag lies in a part that is not described",
                _ => "its layout is not described",
            };
            self.doubt(part, reason)?;
        } else if own.shape == Shape::Function
            && other.shape == Shape::Function
            && own.flags & other.flags & flags::SIGNATURE == 0
        {
            self.doubt(part, "its signature is generic or behind a type alias")?;
        } else {
            equal("type", part, title(own), title(other))?;
            equal(
                "shape",
                part,
                format!("{:?}", own.shape),
                format!("{:?}", other.shape),
            )?;
            let was_lent = self.is_lent;
            self.is_lent = match own.shape {
                Shape::Function => true,
                Shape::Struct | Shape::Enum => was_lent && lifetimes::has_parameters(own),
                _ => was_lent,
            };
            self.contents(own, other, part)?;
            self.hidden_lifetimes(own, other, part)?;
            self.is_lent = was_lent;
        }
        equal("size", part, own.size, other.size)?;
        equal("alignment", part, own.align, other.align)
    }

    /// Lifetimes are compared by their spelling, which proves nothing if it leaves some out.
    fn hidden_lifetimes(&mut self, own: &Type, other: &Type, part: &str) -> Outcome {
        if own.flags & other.flags & flags::LIFETIMES_SHOWN != 0 {
            Ok(())
        } else if own.shape == Shape::Function && !lifetimes::are_all_references(own) {
            self.doubt(part, "its signature may hide a lifetime")
        } else if self.is_lent && lifetimes::has_parameters(own) {
            self.doubt(part, "its definition may hide a lifetime")
        } else {
            Ok(())
        }
    }

    fn contents(&mut self, own: &Type, other: &Type, part: &str) -> Outcome {
        if own.shape == Shape::Pointer {
            self.doubt(part, "a raw pointer's target is not described")?;
        }
        if own.flags & flags::RUST_ABI != 0 && !self.same_compiler {
            self.doubt(
                part,
                "different compilers built them and it is not `extern \"C\"`",
            )?;
        }

        // Two types of one layout are passed differently if their `repr` differs.
        equal("`repr`", part, representation(own), representation(other))?;
        if own.length != other.length {
            return differ(
                format!("the use of lifetimes in `{part}`"),
                "one way",
                "another",
            );
        }

        let (variants, other_variants) = (items(&own.variants), items(&other.variants));
        let [names, other_names] = [variants, other_variants]
            .map(|all| listed(all.iter().map(|variant| text(&variant.name))));
        equal("list of variants", part, names, other_names)?;
        self.fields(items(&own.fields), items(&other.fields), part)?;
        for variant in variants {
            let name = text(&variant.name);
            for twin in other_variants
                .iter()
                .filter(|twin| text(&twin.name) == name)
            {
                let part = format!("{part}::{name}");
                equal(
                    "tag",
                    &part,
                    u128::from_le_bytes(variant.tag),
                    u128::from_le_bytes(twin.tag),
                )?;
                self.fields(items(&variant.fields), items(&twin.fields), &part)?;
            }
        }

        let (arguments, other_arguments) = (items(&own.arguments), items(&other.arguments));
        equal(
            "number of type arguments",
            part,
            arguments.len(),
            other_arguments.len(),
        )?;
        for (index, (&argument, &twin)) in arguments.iter().zip(other_arguments).enumerate() {
            let part = match own.shape {
                Shape::Function if index + 1 == arguments.len() => format!("{part}(result)"),
                Shape::Function => format!("{part}(parameter {})", index + 1),
                Shape::Slice | Shape::Array => format!("{part}[_]"),
                _ => format!("*{part}"),
            };
            self.types(argument, twin, &part)?;
        }
        Ok(())
    }

    fn fields(&mut self, own: &[Field], other: &[Field], part: &str) -> Outcome {
        let [names, other_names] =
            [own, other].map(|all| listed(all.iter().map(|field| text(&field.name))));
        equal("list of fields", part, names, other_names)?;
        let pairs = own.iter().flat_map(|field| {
            let name = text(&field.name);
            let twins = other
                .iter()
                .filter(move |twin| !name.is_empty() && text(&twin.name) == name);
            twins.map(move |twin| (format!("{part}.{name}"), field, twin))
        });
        // A field of another type moves its neighbours, so types name the cause better than offsets.
        for (part, field, twin) in pairs.clone() {
            self.types(field.description, twin.description, &part)?;
        }
        for (part, field, twin) in pairs {
            equal("offset", &part, field.offset, twin.offset)?;
        }

        let [skipped, other_skipped] =
            [own, other].map(|all| all.iter().filter(|field| text(&field.name).is_empty()));
        for (field, twin) in skipped.zip(other_skipped) {
            equal("size of a skipped field", part, field.size, twin.size)?;
            equal("offset of a skipped field", part, field.offset, twin.offset)?;
            self.doubt(part, "it has a skipped field")?;
        }
        Ok(())
    }
}
