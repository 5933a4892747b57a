//! Loads the plugins named on the command line, and runs every command that they and the host have.

use std::process::ExitCode;

use api::{COMMANDS, Command};

#[linkage::entry(COMMANDS, key = "echo")]
static ECHO: Command = Command {
    help: "repeats its argument",
    run: |text| println!("{text}"),
};

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    let mut plugins = Vec::new();
    for path in std::env::args_os().skip(1) {
        // SAFETY: whoever names a plugin trusts its code.
        match unsafe { libloading::Library::new(&path) } {
            Ok(plugin) => plugins.push(plugin),
            Err(error) => {
                eprintln!("{}: {error}", path.display());
                status = ExitCode::FAILURE;
            }
        }
    }

    COMMANDS.for_each_image(|image, commands| {
        let file = image.path().file_name().unwrap_or_default().display();
        match commands {
            Ok(commands) => {
                for (name, command) in commands {
                    println!("{file}: `{name}` {}", command.help);
                    (command.run)("Ada");
                }
            }
            Err(error) => {
                eprintln!("{file}: {error}");
                status = ExitCode::FAILURE;
            }
        }
    });
    status
}
