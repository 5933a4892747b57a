//! The binary that a command reads: a file, or what cargo builds.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory};
use linkage_inspect::{Image, project};

use crate::output::outcome::{About, Failure, remark};

/// The options that choose a binary.
#[derive(Args)]
pub struct Input {
    /// The part of a fat Mach-O file to read, such as arm64
    #[arg(long, value_name = "NAME")]
    arch: Option<String>,
    #[command(flatten)]
    build: Build,
}

#[derive(Args)]
#[command(next_help_heading = "Without FILE, cargo builds the binary")]
struct Build {
    /// Build this program
    #[arg(long, value_name = "NAME", group = "product")]
    bin: Option<String>,
    /// Build this example
    #[arg(long, value_name = "NAME", group = "product")]
    example: Option<String>,
    /// Build this integration test
    #[arg(long, value_name = "NAME", group = "product")]
    test: Option<String>,
    /// Build the package's shared library
    #[arg(long, group = "product")]
    lib: bool,
    /// The package that has it
    #[arg(long, short, value_name = "SPEC")]
    package: Option<String>,
    /// Build with the release profile
    #[arg(long, short, conflicts_with = "profile")]
    release: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Build for this target
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Turn these features on
    #[arg(long, short = 'F', value_name = "FEATURES")]
    features: Vec<String>,
    /// Turn all features on
    #[arg(long)]
    all_features: bool,
    /// Turn the default features off
    #[arg(long)]
    no_default_features: bool,
    /// The project's Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<String>,
}

impl Build {
    fn arguments(&self) -> Vec<OsString> {
        let options = [
            ("bin", self.bin.as_slice()),
            ("example", self.example.as_slice()),
            ("test", self.test.as_slice()),
            ("package", self.package.as_slice()),
            ("profile", self.profile.as_slice()),
            ("target", self.target.as_slice()),
            ("features", &self.features),
            ("manifest-path", self.manifest_path.as_slice()),
        ];
        let flags = [
            ("--lib", self.lib),
            ("--release", self.release),
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
        ];
        let options = options.into_iter().flat_map(|(name, values)| {
            values
                .iter()
                .map(move |value| format!("--{name}={value}").into())
        });
        let flags = flags
            .into_iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(flag, _)| flag.into());
        options.chain(flags).collect()
    }
}

impl Input {
    /// Opens `file`, or else builds a binary. It comes with the name that messages give it.
    pub fn open(&self, file: Option<PathBuf>) -> Result<(Image, String), Failure> {
        let file = match (file, &self.build.arguments()[..]) {
            (Some(file), []) => file,
            (Some(_), [option, ..]) => {
                return Err(Failure::new(format!(
                    "`{}` is for cargo, so it cannot be used with a file",
                    option.display()
                )));
            }
            (None, arguments) => project::build(arguments)?,
        };
        Ok((
            open(&file, self.arch.as_deref())?,
            file.display().to_string(),
        ))
    }
}

/// Sorts out the operands `[FILE] SET` of `subcommand`. clap puts a lone one in the first place.
pub fn file_and_set(
    subcommand: &str,
    first: Option<PathBuf>,
    second: Option<String>,
) -> Result<(Option<PathBuf>, String), Failure> {
    match (first, second) {
        (file, Some(set)) => Ok((file, set)),
        (Some(set), None) if !set.is_file() && set.components().count() == 1 => {
            Ok((None, set.display().to_string()))
        }
        _ => {
            let mut command = super::Arguments::command();
            let usage = command
                .find_subcommand_mut(subcommand)
                .map(|it| it.render_usage());
            Err(Failure::new(format!(
                "no set is named; `linkage list` shows them\n{}",
                usage.unwrap_or_default()
            )))
        }
    }
}

/// Opens a binary. Taking one part of a fat file unasked is worth a remark.
pub fn open(file: &Path, architecture: Option<&str>) -> Result<Image, Failure> {
    let image = Image::open_architecture(file, architecture).about(file.display())?;
    if architecture.is_none() && !image.other_architectures().is_empty() {
        let (own, others) = (
            image.architecture(),
            image.other_architectures().join(" or "),
        );
        remark(
            "note",
            format_args!("reading the {own} part of a fat file; `--arch` chooses {others}"),
        );
    }
    Ok(image)
}
