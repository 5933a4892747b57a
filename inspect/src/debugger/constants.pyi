# `linkage debugger` writes these at the top of the script, from the format's definitions.

NOTE_SECTIONS: list[str]
NOTE_PREFIX: str
