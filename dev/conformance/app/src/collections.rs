use core::sync::atomic::Ordering::Relaxed;

use framework::collections::*;
use framework::json::{Pair, print_set};
use shell::println;

#[linkage::entry(STAGES, order = i32::MAX)]
static SERVE: Stage = Stage { name: "serve" };

#[linkage::entry(STAGES)]
static APP_DEFAULT: Stage = Stage {
    name: "app default",
};

#[linkage::entry(COMMANDS, key = "halt")]
static HALT: Command = Command::new("stops the program", || 4);

linkage::submit!(Flag { name: "verbose" }, order = 1);

pub fn print() {
    macro_rules! path {
        ($set:ident) => {
            concat!("framework::collections::", stringify!($set))
        };
    }
    print_set(path!(STAGES), true, || STAGES.iter());
    print_set(path!(NO_STAGES), true, || NO_STAGES.iter());
    print_set(path!(COMMANDS), true, || COMMANDS.iter().map(pair));
    print_set(path!(NO_COMMANDS), true, || NO_COMMANDS.iter().map(pair));
    print_set(path!(ERRORS), true, || ERRORS.iter().map(pair));
    print_set(path!(Flag), true, || linkage::iter::<Flag>.into_iter());
    print_registries();
    print_positions();
    print_lookups();
}

fn pair<K, V>((key, value): (K, V)) -> Pair<K, V> {
    Pair { key, value }
}

fn print_registries() {
    let status = |path| linkage::get::<Route>(path).map(|route| route.status);
    println!("routes: {:?}", ["/", "/write", "ping", "/w"].map(status));
    println!("tokens: {}", linkage::iter::<Token>().count());
}

fn print_positions() {
    let name_at = |index| STAGES.get(index).map(|stage| stage.name);
    println!("stages 1 and 99: {:?} {:?}", name_at(1), name_at(99));
    println!("index of app default: {:?}", STAGES.index_of(&APP_DEFAULT));
    println!("index of serve: {:?}", STAGES.index_of(&SERVE));
    println!("index of halt: {:?}", COMMANDS.index_of(&HALT));
    let key = |(key, _)| key;
    println!("command 1: {:?}", COMMANDS.get_index(1).map(key));
    println!(
        "first command from g: {:?}",
        COMMANDS.range("g"..).next().map(key)
    );
}

fn print_lookups() {
    for name in ["format", "ping", "pin", ""] {
        let command = COMMANDS.get(name);
        let result = command.map(|command| (command.run)());
        let index = command.and_then(|command| COMMANDS.index_of(command));
        println!("command {name:?}: returns {result:?}, index {index:?}");
    }
    println!("errors -5 and 5: {:?} {:?}", ERRORS.get(-5), ERRORS.get(5));
    println!("empty map has help: {}", NO_COMMANDS.get("help").is_some());

    COMMANDS
        .get("halt")
        .expect("it is registered")
        .calls
        .store(9, Relaxed);
    println!(
        "halt's calls, changed through the map: {}",
        HALT.calls.load(Relaxed)
    );
    // A host may run the program again, and expects the same output.
    HALT.calls.store(0, Relaxed);
}
