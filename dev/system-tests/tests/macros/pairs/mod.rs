//! Two attributes on one item both take effect, or the build fails with a message of ours.

mod case;
mod feature;

use linkage_testkit::{Binary, Build, Diagnostic, Outcome, Package, run_batch};

use self::case::Case;
use self::feature::{Feature, Item};
use crate::report::assert_none;

#[test]
fn each_attribute_works_alone() {
    let case = |(item, feature): (Item, Feature)| Case::new(item, &[feature], &feature.attribute());
    check(singles().map(case).collect());
}

#[test]
fn two_attributes_in_either_order() {
    let case = |(item, pair): (Item, [Feature; 2])| {
        let case = Case::new(item, &pair, &pair.map(Feature::attribute).join(" "));
        case.refusable(!is_documented(pair))
    };
    check(pairs().map(case).collect());
}

#[test]
fn two_attributes_that_are_imported_under_other_names() {
    let case = |(item, pair): (Item, [Feature; 2])| {
        let imports = Feature::ATTRIBUTES
            .map(|name| format!("{name} as our_{name}"))
            .join(", ");
        let attributes = pair
            .map(Feature::attribute)
            .join(" ")
            .replace("#[linkage::", "#[our_");
        Case::new(item, &pair, &attributes)
            .importing(&format!("linkage::{{{imports}}}"))
            .refusable(true)
    };
    check(pairs().map(case).collect());
}

#[test]
fn two_parameters_of_one_attribute_in_either_order() {
    let case = |(item, pair): (Item, [Feature; 2])| {
        let [first, second] = pair.map(Feature::parameters);
        let attribute = format!("#[linkage::linkage({}, {})]", first?, second?);
        let conflicts = |one, other| pair.contains(&one) && pair.contains(&other);
        let refusable = item == Item::Set
            || conflicts(Feature::Weak, Feature::Align)
            || conflicts(Feature::Name, Feature::Hidden);
        Some(Case::new(item, &pair, &attribute).refusable(refusable))
    };
    check(pairs().filter_map(case).collect());
}

#[test]
fn another_crates_attribute_is_never_taken_for_ours() {
    let mut cases = Vec::new();
    for (item, feature) in singles() {
        // A tool's attribute, a procedural macro by its path, and the same by an import.
        for prefix in ["rustfmt::", "other::", ""] {
            // rustc has a `linkage` attribute of its own, which an import would make ambiguous.
            let names = Feature::ATTRIBUTES
                .into_iter()
                .filter(|it| !prefix.is_empty() || *it != "linkage");
            let foreign =
                names.map(|name| format!("#[{prefix}{name}(unsafe, section = \"foreign_ID\")]"));
            let (foreign, ours) = (Vec::from_iter(foreign).join(" "), feature.attribute());
            for attributes in [format!("{foreign} {ours}"), format!("{ours} {foreign}")] {
                let imports = "other::{entry, fini, handler, init, overrides, set}";
                let case = Case::new(item, &[feature], &attributes);
                cases.push(if prefix.is_empty() {
                    case.importing(imports)
                } else {
                    case
                });
            }
        }
    }
    check(cases);
}

fn singles() -> impl Iterator<Item = (Item, Feature)> {
    [Item::Static, Item::Function]
        .into_iter()
        .flat_map(|item| item.features().iter().map(move |it| (item, *it)))
}

fn pairs() -> impl Iterator<Item = (Item, [Feature; 2])> {
    let mut pairs = Vec::new();
    for item in [Item::Static, Item::Function, Item::Set] {
        for &first in item.features() {
            let others = item.features().iter().filter(|it| **it != first);
            pairs.extend(others.map(|&second| (item, [first, second])));
        }
    }
    pairs
        .into_iter()
        .filter(|(item, pair)| *item != Item::Set || pair.contains(&Feature::Declaration))
}

/// Whether the manual promises this pair.
fn is_documented(pair: [Feature; 2]) -> bool {
    let promised = [
        [Feature::Init, Feature::Fini],
        [Feature::Handler, Feature::Section],
    ];
    promised
        .iter()
        .any(|it| it.iter().all(|feature| pair.contains(feature)))
}

/// rustc's own errors have a code, or state a fact without going on to a remedy.
fn is_ours(error: &Diagnostic) -> bool {
    let has_a_remedy = ["; ", ": ", ", so "]
        .iter()
        .any(|it| error.message.contains(it));
    let is_from_a_tool = ["linking with", "<inline asm>"]
        .iter()
        .any(|it| error.message.contains(it));
    error.code.is_none() && error.place.is_some() && has_a_remedy && !is_from_a_tool
}

/// Procedural macros with the names of ours, which leave their item alone.
fn other_crate() -> Package {
    let attributes = Feature::ATTRIBUTES.map(|name| {
        format!("#[proc_macro_attribute] pub fn {name}(_: TokenStream, item: TokenStream) -> TokenStream {{ item }}")
    });
    let source = format!(
        "extern crate proc_macro; use proc_macro::TokenStream; {}",
        attributes.concat()
    );
    Package::proc_macro("other", &source).without_linkage()
}

#[track_caller]
fn check(cases: Vec<Case>) {
    let sources = Vec::from_iter(cases.iter().enumerate().map(|(id, case)| case.source(id)));
    // At a fixed address, the addresses that a case prints are those in the file.
    let outcomes = run_batch(&sources, |package| {
        Build::new(&package.dependency(&other_crate())).non_pie()
    });

    let problem = |id: usize, case: &Case, outcome: &Outcome| match outcome {
        Outcome::Refused(errors) if case.is_refusable() && errors.iter().any(is_ours) => None,
        Outcome::Ran(program, finished) if outcome.succeeded() => {
            case.problem_in_file(id, &Binary::read(program.path()), &finished.stdout)
        }
        _ => Some(outcome.to_string()),
    };
    let results = cases.iter().zip(&outcomes).enumerate();
    assert_none(
        results.filter_map(|(id, (case, outcome))| {
            Some((case.to_string(), problem(id, case, outcome)?))
        }),
    );
}
