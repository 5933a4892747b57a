use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

static STAGE: AtomicU32 = AtomicU32::new(0);

#[ctor::ctor(unsafe, priority = 200)]
fn start_log() {
    STAGE.store(1, Relaxed);
}

#[ctor::ctor(unsafe, priority = 300)]
fn start_metrics() {
    STAGE.store(STAGE.load(Relaxed) * 10, Relaxed);
}

#[dtor::dtor(unsafe)]
fn stop() {
    STAGE.store(0, Relaxed);
}

fn main() {
    assert_eq!(STAGE.load(Relaxed), 10);
}
