//! A cargo package and its dependencies, described in memory and written out for each build.

use std::fs;
use std::path::{Path, PathBuf};

use crate::repository;

/// A fixture package. It depends on this checkout's `linkage` unless told otherwise.
#[derive(Clone, Debug)]
pub struct Package {
    name: String,
    version: String,
    edition: u16,
    crate_type: Option<&'static str>,
    folder: Option<PathBuf>,
    files: Vec<(PathBuf, String)>,
    linkage_key: Option<String>,
    linkage_features: Vec<String>,
    dependencies: Vec<(String, Package)>,
    dev_dependencies: Vec<Package>,
    extra_manifest: String,
}

impl Package {
    /// A program with this `src/main.rs`.
    pub fn bin(name: &str, source: &str) -> Self {
        Self::new(name, None).file("src/main.rs", source)
    }

    /// A Rust library with this `src/lib.rs`.
    pub fn lib(name: &str, source: &str) -> Self {
        Self::new(name, Some("lib")).file("src/lib.rs", source)
    }

    /// A shared library with this `src/lib.rs`.
    pub fn cdylib(name: &str, source: &str) -> Self {
        Self::new(name, Some("cdylib")).file("src/lib.rs", source)
    }

    /// One of Rust's own dynamic libraries, with this `src/lib.rs`.
    pub fn dylib(name: &str, source: &str) -> Self {
        Self::new(name, Some("dylib")).file("src/lib.rs", source)
    }

    /// Procedural macros, with this `src/lib.rs`.
    pub fn proc_macro(name: &str, source: &str) -> Self {
        Self::new(name, Some("proc-macro")).file("src/lib.rs", source)
    }

    /// An archive for a C linker, with this `src/lib.rs`.
    pub fn staticlib(name: &str, source: &str) -> Self {
        Self::new(name, Some("staticlib")).file("src/lib.rs", source)
    }

    fn new(name: &str, crate_type: Option<&'static str>) -> Self {
        Self {
            name: name.to_owned(),
            version: "0.1.0".to_owned(),
            edition: 2024,
            crate_type,
            folder: None,
            files: Vec::new(),
            linkage_key: Some("linkage-attr".to_owned()),
            linkage_features: Vec::new(),
            dependencies: Vec::new(),
            dev_dependencies: Vec::new(),
            extra_manifest: String::new(),
        }
    }

    /// Sets the version, which is 0.1.0 by default.
    pub fn version(mut self, version: &str) -> Self {
        self.version = version.to_owned();
        self
    }

    /// Sets the edition, which is 2024 by default.
    pub fn edition(mut self, edition: u16) -> Self {
        self.edition = edition;
        self
    }

    /// Moves the package, relative to the folder that holds all of a build's packages.
    ///
    /// By default they lie side by side, so dependencies are outside the root package's workspace.
    pub fn folder(mut self, folder: &str) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Adds a file, such as a module, a `build.rs` or a linker script.
    pub fn file(mut self, path: &str, contents: &str) -> Self {
        self.files.push((path.into(), contents.to_owned()));
        self
    }

    /// Adds a path dependency.
    pub fn dependency(self, package: &Package) -> Self {
        self.dependency_as(&package.name, package)
    }

    /// Adds a path dependency under another name.
    pub fn dependency_as(mut self, key: &str, package: &Package) -> Self {
        self.dependencies.push((key.to_owned(), package.clone()));
        self
    }

    /// Adds a path dependency for the package's own tests.
    pub fn dev_dependency(mut self, package: &Package) -> Self {
        self.dev_dependencies.push(package.clone());
        self
    }

    /// Renames the dependency on `linkage`.
    pub fn linkage_as(mut self, key: &str) -> Self {
        self.linkage_key = Some(key.to_owned());
        self
    }

    /// Turns on a feature of `linkage`.
    pub fn linkage_feature(mut self, feature: &str) -> Self {
        self.linkage_features.push(feature.to_owned());
        self
    }

    /// Removes the dependency on `linkage`.
    pub fn without_linkage(mut self) -> Self {
        self.linkage_key = None;
        self
    }

    /// Appends TOML to the manifest, which ends in the `[dependencies]` table.
    pub fn manifest(mut self, toml: &str) -> Self {
        self.extra_manifest += &format!("{toml}\n");
        self
    }

    /// Writes the package and its dependencies under `parent`, and returns the package's own folder.
    pub fn write_workspace(&self, parent: &Path) -> PathBuf {
        let folder = self.write(parent, "[workspace]\n");
        // The same versions as the repository's, so that nothing has to be downloaded.
        fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock"))
            .expect("copy Cargo.lock");
        folder
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    fn write(&self, parent: &Path, workspace_table: &str) -> PathBuf {
        let Self {
            name,
            version,
            edition,
            ..
        } = self;
        let folder = match &self.folder {
            Some(folder) => parent.join(folder),
            None => parent.join(format!("{name}-{version}")),
        };

        let mut manifest = format!(
            "{workspace_table}[package]\nname = '{name}'\nversion = '{version}'\nedition = '{edition}'\n"
        );
        if let Some(crate_type) = self.crate_type {
            manifest += &format!("[lib]\ncrate-type = ['{crate_type}']\n");
        }
        manifest += "[dev-dependencies]\n";
        for package @ Package { name, .. } in &self.dev_dependencies {
            manifest += &path_dependency(name, name, &package.write(parent, ""), "");
        }
        manifest += "[dependencies]\n";
        if let Some(key) = &self.linkage_key {
            let features = format!(", features = {:?}", self.linkage_features);
            manifest += &path_dependency(key, "linkage-attr", repository(), &features);
        }
        for (key, package) in &self.dependencies {
            manifest += &path_dependency(key, &package.name, &package.write(parent, ""), "");
        }
        manifest += &self.extra_manifest;

        write_file(&folder.join("Cargo.toml"), &manifest);
        for (path, contents) in &self.files {
            write_file(&folder.join(path), contents);
        }
        folder
    }
}

fn path_dependency(key: &str, package: &str, folder: &Path, more_keys: &str) -> String {
    // `package =` would also replace the library's own name with the key.
    let rename = if key == package {
        String::new()
    } else {
        format!(", package = '{package}'")
    };
    format!(
        "{key} = {{ path = '{}'{rename}{more_keys} }}\n",
        folder.display()
    )
}

fn write_file(path: &Path, contents: &str) {
    let folder = path.parent().expect("a file lies in a folder");
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(path, contents))
        .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
}
