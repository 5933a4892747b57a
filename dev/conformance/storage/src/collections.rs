use framework::collections::*;

#[linkage::entry(STAGES, order = 10)]
static MOUNT: Stage = Stage { name: "mount" };

// These two tie, and their names sort against their positions.
#[linkage::entry(STAGES)]
static UPPER: Stage = Stage {
    name: "storage upper",
};

#[linkage::entry(STAGES)]
static LOWER: Stage = Stage {
    name: "storage lower",
};

#[linkage::entry(COMMANDS, key = "format")]
static FORMAT: Command = Command::new("erases the flash", || 2);

linkage::submit!(ERRORS, "no space", key = 256);
linkage::submit!(ERRORS, "bad block", key = -5);

linkage::submit!(Flag { name: "sync" });
linkage::submit!(Route { status: 507 }, key = "/write");
linkage::submit!(Token);
