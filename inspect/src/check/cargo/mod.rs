//! Checks what cargo builds.

mod build;
mod graph;
mod unit;
mod wrapper;

use std::collections::hash_map::{Entry, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use wrapper::run_as_rustc_wrapper;

use super::archive::Archive;
use super::registry::{Evidence, Registry};
use super::{Cause, Crate, Error, Missing, Report};
use crate::Image;
use build::{Build, Product};
use graph::{Fate, Graph, Libraries, rlibs_linked_by};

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
    let losses = registry.losses(|owner| match (graph.nodes[owner].fate, &image) {
        (Fate::Unloaded, _) => Evidence::Absent,
        (Fate::Linked, Some(image)) => Evidence::LookIn(image),
        (Fate::Linked, None) | (Fate::InDylib, _) => Evidence::Present,
    });

    let mut report = Report::new(file, image.as_ref())?;
    report.registered = registry.len();
    for (owners, lost) in losses.map_err(Error::binary(file))? {
        let cause = match graph.nodes[owners[0]].fate {
            Fate::Unloaded => Cause::NeverNamed(graph.imports_for(owners[0])?),
            Fate::Linked | Fate::InDylib => Cause::NotKept,
        };
        let units = owners.iter().map(|&owner| graph.nodes[owner].unit);
        let crates = units.map(|unit| Crate {
            name: unit.crate_name().to_owned(),
            package: Some(format!("{}@{}", unit.package, unit.version)),
        });
        report
            .missing
            .push(Missing::new(crates.collect(), lost, cause));
    }
    Ok(report)
}
