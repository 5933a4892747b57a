use std::collections::HashMap;

pub struct Flag {
    name: &'static str,
    short: char,
}

inventory::collect!(Flag);

inventory::submit!(Flag {
    name: "verbose",
    short: 'v'
});

fn main() {
    let flags = inventory::iter::<Flag>.into_iter();
    let by_name: HashMap<_, _> = flags.map(|flag| (flag.name, flag)).collect();
    assert_eq!(by_name["verbose"].short, 'v');
}
