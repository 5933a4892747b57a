enum Interrupt {
    Uart,
}

#[linkage::handler(unsafe, interrupt = Interrupt::Uart)]
fn receive() {}

#[linkage::handler(default)]
fn unexpected(_number: i16) {}

fn main() {}
