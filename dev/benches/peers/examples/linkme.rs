use linkme::distributed_slice;

#[distributed_slice]
pub static CHECKS: [fn(u32) -> bool];

#[distributed_slice(CHECKS)]
fn is_even(number: u32) -> bool {
    number & 1 == 0
}

#[distributed_slice(CHECKS)]
static IS_SMALL: fn(u32) -> bool = |number| number < 10;

fn main() {
    assert_eq!(CHECKS.iter().filter(|check| check(4)).count(), 2);
}
