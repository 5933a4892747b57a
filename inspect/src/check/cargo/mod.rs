//! Checks what cargo builds.

mod build;
mod copies;
mod graph;
mod unit;
mod verdict;
mod wrapper;

use std::collections::BTreeMap;
use std::collections::hash_map::{Entry, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use wrapper::run_as_rustc_wrapper;

use super::archive::{Archive, Member};
use super::firmware::Placed;
use super::objects::Objects;
use super::registry::Registry;
use super::{Cause, Crate, Error, Missing, Report};
use crate::Image;
use build::{Build, Product};
use graph::{Graph, Libraries, rlibs_linked_by};
use verdict::{Judge, Reason, Verdict};

/// Runs `cargo build` with `arguments` in the current folder, and checks each program, shared library and
/// static library that it makes.
///
/// The build has a folder of its own, `linkage-check` within cargo's target folder. `wrapper` is a
/// program that calls [`run_as_rustc_wrapper`], such as `linkage`. Cargo's messages go to standard error.
pub fn check_build(wrapper: &Path, arguments: &[OsString]) -> Result<Vec<Report>, Error> {
    let build = Build::run(wrapper, arguments)?;
    if build.products.is_empty() {
        return Err(Error::NothingLinked);
    }
    let libraries = Libraries::among(&build.units);
    let mut rlibs = HashMap::new();
    let check = |product| check_product(product, &build, &libraries, &mut rlibs);
    build.products.iter().map(check).collect()
}

/// `rlibs` keeps those that have been read, as products share most of them.
fn check_product(
    product: &Product,
    build: &Build,
    libraries: &Libraries,
    rlibs: &mut HashMap<PathBuf, Archive>,
) -> Result<Report, Error> {
    let (file, root) = (&product.file, &build.units[product.unit]);
    let (image, graph) = if product.is_archive {
        let stems = Archive::read(file)?.stems;
        let inputs = stems.iter().map(String::as_str).collect();
        (None, Graph::new(root, &inputs, libraries)?)
    } else {
        let image = Image::open(file).map_err(Error::binary(file))?;
        (
            Some(image),
            Graph::new(root, &rlibs_linked_by(root), libraries)?,
        )
    };

    let nodes = graph.nodes.iter().enumerate().skip(1);
    let dependencies: Vec<_> = nodes
        .filter(|(_, node)| node.unit.has_rlib())
        .map(|(owner, node)| (owner, node.unit.rlib()))
        .collect();
    for (_, rlib) in &dependencies {
        if let Entry::Vacant(entry) = rlibs.entry(rlib.clone()) {
            entry.insert(Archive::read(rlib)?);
        }
    }
    let registry = Registry::collect(
        dependencies
            .iter()
            .flat_map(|(owner, rlib)| rlibs[rlib].members.iter().map(|member| (*owner, member))),
    )?;
    let judge = Judge::new(product, &graph, &registry);
    let (mut lost, mut sought) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    let mut registered = registry.items.len();
    for item in &registry.items {
        match judge.verdict(item) {
            Verdict::Irrelevant => registered -= 1,
            Verdict::Fine => {}
            Verdict::Doubtful => sought.push(item),
            Verdict::Lost(reason) => lost
                .entry((vec![item.owner], reason))
                .or_default()
                .push(registry.loss(item)),
        }
    }

    let mut report = Report {
        file: file.clone(),
        target: product.target.clone(),
        manifest: Some(product.manifest.clone()),
        registered,
        ..Report::default()
    };
    if let Some(image) = &image {
        let not_kept = registry
            .missing_from(image, sought)
            .map_err(Error::binary(file))?;
        lost.extend(
            not_kept
                .into_iter()
                .map(|(owners, losses)| ((owners, Reason::NotKept), losses)),
        );
        let own = root
            .objects()
            .map(|path| Member::read(&path))
            .collect::<Result<Vec<_>, _>>()?;
        let own = Objects::link(&Vec::from_iter(&own))
            .map_err(|(_, error)| Error::binary(file)(error))?;
        let placed = [&own, &registry.objects]
            .into_iter()
            .flat_map(Placed::all_in);
        report
            .examine(image, &registry, &Vec::from_iter(placed))
            .map_err(Error::binary(file))?;
    }
    for ((owners, reason), losses) in lost {
        let cause = match reason {
            Reason::NeverNamed => Cause::NeverNamed(graph.imports_for(owners[0])?),
            Reason::NotKept => Cause::NotKept,
            Reason::OtherCopy {
                registered_in,
                read,
            } => Cause::OtherCopy(copies::describe(&graph, registered_in, read)),
        };
        let units = owners.iter().map(|&owner| graph.nodes[owner].unit);
        let crates = units.map(|unit| Crate {
            name: unit.crate_name().to_owned(),
            package: Some(unit.package_id()),
        });
        report
            .missing
            .push(Missing::new(crates.collect(), losses, cause));
    }
    Ok(report)
}
