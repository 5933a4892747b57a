//! One run of rustc, as the wrapper recorded it.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::check::Error;

/// A crate as cargo had it compiled.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Unit {
    arguments: Vec<String>,
    /// Where rustc ran.
    folder: PathBuf,
    pub package: String,
    pub version: String,
    /// The linker's command; empty if rustc ran none.
    pub link_command: String,
}

/// An `--extern`.
pub(super) struct Dependency<'a> {
    /// What the dependent crate calls it.
    pub name: &'a str,
    pub file: &'a Path,
}

impl Unit {
    /// The unit that this process was started for.
    pub fn current(arguments: Vec<String>) -> std::io::Result<Self> {
        Ok(Self {
            arguments,
            folder: env::current_dir()?,
            package: env::var("CARGO_PKG_NAME").unwrap_or_default(),
            version: env::var("CARGO_PKG_VERSION").unwrap_or_default(),
            link_command: String::new(),
        })
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = fs::read(path).map_err(Error::io(path))?;
        serde_json::from_slice(&text).map_err(|_| Error::UnrecordedBuild(path.to_owned()))
    }

    /// The values of an option, written as `--name value` or `--name=value`.
    fn values<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        let words = self.arguments.iter().enumerate();
        words.filter_map(move |(index, word)| match word.strip_prefix(option)? {
            "" => self.arguments.get(index + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        })
    }

    pub fn crate_name(&self) -> &str {
        self.values("--crate-name").next().unwrap_or_default()
    }

    pub fn has_type(&self, crate_type: &str) -> bool {
        self.values("--crate-type").any(|own| own == crate_type)
    }

    pub fn is_program(&self) -> bool {
        self.has_type("bin") || self.values("--crate-type").next().is_none()
    }

    pub fn has_rlib(&self) -> bool {
        self.has_type("lib") || self.has_type("rlib")
    }

    pub fn runs_linker(&self) -> bool {
        self.is_program() || self.has_type("cdylib") || self.has_type("dylib")
    }

    pub fn is_for_bare_metal(&self) -> bool {
        self.values("--target")
            .any(|target| target.split('-').any(|part| part == "none"))
    }

    /// The crate's own object files, where the wrapper had rustc keep them.
    pub fn objects(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.link_words().filter(|word| word.ends_with(".rcgu.o"));
        names
            .map(|name| self.output_folder().join(name))
            .filter(|path| path.is_file())
    }

    /// The words of the linker's command, with each path in pieces.
    pub fn link_words(&self) -> impl Iterator<Item = &str> {
        self.link_command.split(['"', '/', '\\', ' '])
    }

    /// Its package, as `name@version`.
    pub fn package_id(&self) -> String {
        format!("{}@{}", self.package, self.version)
    }

    pub fn is_edition_2015(&self) -> bool {
        self.values("--edition").all(|edition| edition == "2015")
    }

    /// The hash that cargo adds to the names of the crate's files, if it adds one.
    pub fn file_suffix(&self) -> &str {
        let mut options = self.values("-C");
        let suffix = options.find_map(|option| option.strip_prefix("extra-filename="));
        suffix.unwrap_or_default()
    }

    /// What the names of the crate's files have between their prefix and extension.
    pub fn stem(&self) -> String {
        [self.crate_name(), self.file_suffix()].concat()
    }

    pub fn output_folder(&self) -> PathBuf {
        let folder = self.values("--out-dir").next();
        self.folder.join(folder.unwrap_or_default())
    }

    pub fn rlib(&self) -> PathBuf {
        self.output_folder()
            .join(format!("lib{}.rlib", self.stem()))
    }

    /// The crate's root source file.
    pub fn source(&self) -> PathBuf {
        let mut words = self
            .arguments
            .iter()
            .skip_while(|word| *word != "--crate-name");
        let source = words.by_ref().skip(2).find(|word| !word.starts_with('-'));
        self.folder.join(source.map_or("", String::as_str))
    }

    pub fn dependencies(&self) -> impl Iterator<Item = Dependency<'_>> {
        self.values("--extern").filter_map(|value| {
            let (name, file) = value.split_once('=')?;
            Some(Dependency {
                // The name may follow options, as in `--extern priv:name=file`.
                name: name.rsplit(':').next()?,
                file: Path::new(file),
            })
        })
    }

    /// Whether `file` is one of the crate's outputs, going by its place and name.
    pub fn made(&self, file: &Path) -> bool {
        let stem = file.file_stem().and_then(|stem| stem.to_str());
        stem.is_some_and(|stem| self.owns_stem(stem))
            && file.parent() == Some(&self.output_folder())
    }

    pub fn owns_stem(&self, stem: &str) -> bool {
        let own = self.stem();
        stem == own || stem.strip_prefix("lib") == Some(&own)
    }
}
